#!/usr/bin/env python3
"""Times and checks VkFFT on a suite, for report.py's --vkfft. It needs pyvkfft and CuPy."""

from __future__ import annotations

import argparse
import math
import multiprocessing
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TextIO

from vkfft_cases import Case, Outcome, read_suite

PLACEMENTS = ("out", "in")
COLUMNS = (
    *("class", "type", "shape", "batch", "placement", "vkfft_us", "out_of_place_us", "in_place_us"),
    *("error", "device", "vkfft_version", "note"),
)
# More would even out the compile times, but a prepared case may hold gigabytes on the GPU.
CASES_PER_WORKER = 4
MOST_WORKERS = 16
PATIENCE_SECONDS = 90

Outcomes = dict[str, Outcome]


def gap(note: str) -> Outcomes:
    return dict.fromkeys(PLACEMENTS, Outcome(note=note))


# ---- In a worker ----


def serve(connection: Connection) -> None:
    """Answers a list of cases by preparing them, and one case by measuring it."""
    # Only workers touch the GPU, so that a fault in VkFFT costs one case and not the run.
    import vkfft_gpu as gpu

    ready: dict[Case, gpu.Prepared] = {}

    def prepare(case: Case) -> None:
        # The other workers may have taken the memory, so measuring tries again before it reports.
        with suppress(Exception):
            prepared = gpu.prepare(case)
            if prepared.is_whole:
                ready[case] = prepared

    def measure(case: Case) -> Outcomes:
        outcomes: Outcomes = {}
        try:
            prepared = ready.pop(case, None) or gpu.prepare(case)
            for placement in PLACEMENTS:
                outcomes[placement] = gpu.measure(case, prepared, placement)
        except Exception as cause:
            return {**gap(f"{type(cause).__name__}: {cause}"), **outcomes}
        return outcomes

    connection.send(gpu.describe())
    while True:
        request = connection.recv()
        outcomes: Outcomes = {}
        if isinstance(request, Case):
            outcomes = measure(request)
        else:
            for case in request:
                prepare(case)
        usable = gpu.is_usable()
        if usable:
            gpu.release_memory()
        connection.send((outcomes, usable))


# ---- In the main process ----


class WorkerLost(Exception):
    pass


class Worker:
    """A process with a CUDA context of its own. One that is lost is replaced when next needed."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()

    def receive(self) -> Any:
        try:
            if self.connection.poll(PATIENCE_SECONDS):
                return self.connection.recv()
        except (EOFError, OSError):
            self.process.join(PATIENCE_SECONDS)
        code = self.process.exitcode
        self.stop()
        raise WorkerLost("its process hung" if code is None else f"its process ended with {code}")

    def ask(self, request: Case | Sequence[Case]) -> None:
        if not self.process.is_alive():
            self.start()
            self.receive()
        with suppress(BrokenPipeError):  # receiving says how it ended
            self.connection.send(request)

    def answer(self) -> Outcomes:
        reply: tuple[Outcomes, bool] = self.receive()
        outcomes, usable = reply
        if not usable:
            self.stop()
        return outcomes


def measure_round(workers: Sequence[Worker], cases: Sequence[Case]) -> Iterator[Outcomes]:
    """All workers compile at once. Then one at a time has the GPU and the processors to itself."""
    for index, worker in enumerate(workers):
        with suppress(WorkerLost):
            worker.ask(cases[index :: len(workers)])
    for worker in workers:
        with suppress(WorkerLost):
            worker.answer()
    for index, case in enumerate(cases):
        worker = workers[index % len(workers)]
        try:
            worker.ask(case)
            yield worker.answer()
        except WorkerLost as cause:
            yield gap(str(cause))


def cell(value: float, style: str) -> str:
    return "-" if math.isnan(value) else format(value, style)


def make_row(case: Case, outcomes: Outcomes, setting: Sequence[str]) -> dict[str, str]:
    timed = [placement for placement in PLACEMENTS if not math.isnan(outcomes[placement].us)]
    faster = min(timed, key=lambda placement: outcomes[placement].us, default="-")
    best = outcomes.get(faster, Outcome())
    notes = "; ".join(f"{name}: {result.note}" for name, result in outcomes.items() if result.note)
    times = (cell(result.us, ".2f") for result in (best, outcomes["out"], outcomes["in"]))
    cells = (case.group, case.type, case.shape_text, str(case.batch), faster, *times)
    note = " ".join(notes.split()) or "-"
    return dict(zip(COLUMNS, (*cells, cell(best.error, ".2e"), *setting, note)))


def measure_suite(cases: Sequence[Case], workers: Sequence[Worker], results: TextIO) -> int:
    """Returns how many cases got a time."""
    start, measured = time.monotonic(), 0
    setting, *_ = [worker.receive() for worker in workers]
    print(f"VkFFT {setting[1]} on {setting[0]}", flush=True)
    print(*COLUMNS, sep="\t", file=results, flush=True)
    size = CASES_PER_WORKER * len(workers)
    for first in range(0, len(cases), size):
        group = cases[first : first + size]
        for case, outcomes in zip(group, measure_round(workers, group)):
            row = make_row(case, outcomes, setting)
            measured += row["vkfft_us"] != "-"
            print(*row.values(), sep="\t", file=results, flush=True)
            print(
                f"[{time.monotonic() - start:.1f} s] {case.type}:{case.shape_text}",
                f"{row['vkfft_us']} us {row['placement']}",
                "" if row["note"] == "-" else row["note"],
                flush=True,
            )
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path, help="such as bench/suite.tsv")
    parser.add_argument("results", type=Path, help="the TSV file to write")
    parser.add_argument(
        "--jobs",
        type=int,
        default=min(os.cpu_count() or 1, MOST_WORKERS),
        help="processes that compile at once; each takes some of the GPU's memory",
    )
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    workers: list[Worker] = []
    try:
        cases = read_suite(options.suite)
        with options.results.open("w") as results:
            workers += (Worker() for _ in range(min(options.jobs, len(cases))))
            measured = measure_suite(cases, workers, results)
    except (OSError, ValueError) as cause:
        sys.exit(f"{parser.prog}: {cause}")
    except WorkerLost as cause:
        sys.exit(f"{parser.prog}: cannot start CuPy and pyvkfft: {cause}")
    finally:
        for worker in workers:
            worker.stop()
    print(f"{measured} of {len(cases)} cases measured")
    sys.exit(0 if measured else 1)


if __name__ == "__main__":
    main()
