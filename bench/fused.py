#!/usr/bin/env python3
"""Times and checks convolutions, a spectrogram and cosine transforms beside plain pipelines of
cuFFT's plans. It needs SciPy, and for a GPU CuPy."""

from __future__ import annotations

import argparse
import math
import multiprocessing
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import scipy
from fused_binding import DEVICES, Library
from fused_cases import CASES, Problem, draw_problem, sizes_text
from fused_measure import Gpu, Host, Outcome, failed
from fused_skipfft import measure_skipfft

BUILT_LIBRARY = Path(__file__).resolve().parents[1] / "build/lib/libskipfft.so"
COLUMNS = (
    *("case", "batch", "passes", "skipfft us", "peer us", "speed-up"),
    *("error", "peer error", "note"),
)
GPU_MIB, HOST_MIB = 512, 0.1
PATIENCE_SECONDS = 120


# ---- In a process of its own ----
# Only these touch the GPU, so that a fault costs one side of one case and not the run.


def describe_setting(path: Path, device: str) -> Outcome:
    library = Library(path)
    parts = [f"skipfft {library.version()} on {library.device_name(DEVICES[device])}"]
    if device == "cuda":
        import fused_peer

        parts.append(fused_peer.versions())
    return Outcome(note=", ".join((*parts, f"NumPy {np.__version__}, SciPy {scipy.__version__}")))


def run_skipfft(path: Path, device: str, problem: Problem) -> Outcome:
    machine = Gpu() if device == "cuda" else Host()
    return measure_skipfft(Library(path), DEVICES[device], machine, problem)


def run_peer(problem: Problem) -> Outcome:
    import fused_peer

    return fused_peer.measure_peer(problem)


# ---- In the main process ----


def isolated(work: Callable[[], Outcome]) -> Outcome:
    # Forking hands over the data without a copy. It is safe while this process never starts CUDA.
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def answer() -> None:
        try:
            sender.send(work())
        except Exception as cause:
            sender.send(failed(cause))

    process = context.Process(target=answer)
    process.start()
    sender.close()
    try:
        if not receiver.poll(PATIENCE_SECONDS):
            return Outcome(failure="its process hung")
        outcome: Outcome = receiver.recv()
        return outcome
    except EOFError:
        process.join()
        return Outcome(failure=f"its process ended with {process.exitcode}")
    finally:
        process.kill()
        process.join()
        receiver.close()


def cell(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)


def print_row(*cells: str) -> None:
    print("|", " | ".join(" ".join(text.replace("|", "/").split()) for text in cells), "|")
    sys.stdout.flush()


def print_case(name: str, problem: Problem, ours: Outcome, peer: Outcome) -> None:
    sides = {"skipfft": ours, "peer": peer}
    notes = [f"{side} FAILED: {each.failure}" for side, each in sides.items() if each.failure]
    if peer.note:
        notes.append(f"peer: {peer.note}")
    print_row(
        f"{name} {sizes_text(problem.case)}",
        str(problem.batch),
        cell(ours.passes, ".0f"),
        cell(ours.us, ".1f"),
        cell(peer.us, ".1f"),
        cell(peer.us / ours.us, ".2f"),
        cell(ours.error, ".1e"),
        cell(peer.error, ".1e"),
        "; ".join(notes) or "-",
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--device", choices=DEVICES, default="cuda", help="cpu and sim run small cases and no peer"
    )
    parser.add_argument(
        "--only", nargs="+", choices=CASES, default=CASES, metavar="CASE", help=", ".join(CASES)
    )
    parser.add_argument("--mib", type=float, help=f"of input to each case; {GPU_MIB} on a GPU")
    parser.add_argument("--library", type=Path, default=BUILT_LIBRARY, metavar="PATH")
    options = parser.parse_args()
    if options.mib is None:
        options.mib = GPU_MIB if options.device == "cuda" else HOST_MIB
    if not 0 < options.mib < math.inf:
        parser.error("--mib must be a positive number")
    return options


def main() -> None:
    options = parse_options()
    on_gpu = options.device == "cuda"
    setting = isolated(partial(describe_setting, options.library, options.device))
    if setting.failure:
        sys.exit(f"fused.py: cannot start: {setting.failure}")
    print(setting.note, end="\n\n")
    print_row(*COLUMNS)
    print_row("---", *["---:"] * (len(COLUMNS) - 2), "---")
    failures = []
    for name in options.only:
        large, small = CASES[name]
        problem = draw_problem(large if on_gpu else small, options.mib)
        ours = isolated(partial(run_skipfft, options.library, options.device, problem))
        peer = isolated(partial(run_peer, problem)) if on_gpu else Outcome()
        print_case(name, problem, ours, peer)
        if ours.failure or peer.failure:
            failures.append(name)
    if failures:
        sys.exit(f"fused.py: failed: {', '.join(failures)}")


if __name__ == "__main__":
    main()
