#!/usr/bin/env python3
"""Turns the output of `skipfft bench --tsv` into Markdown tables, or into a plot."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from report_format import ReportError, Row, cell, figure, markdown, mean, ratio, read_rows
from report_planning import planning_report

VKFFT_COLUMN = "VkFFT over cuFFT"
NOT_THROUGHPUT = ("headline", "latency")
LENGTH_CLASSES = {
    "pow2": "Powers of two",
    "smooth": "No prime factor above 7",
    "prime": "Primes",
    "arbitrary": "Other lengths",
}


@dataclass(frozen=True)
class Case:
    """A figure that was not measured is NaN, as is every ratio of a case that did not pass."""

    group: str
    type: str
    shape: str
    batch: int
    setting: str
    status: str
    passes: float
    copy_us: float
    skipfft_us: float
    cufft_us: float
    error: float
    cufft_error: float
    vkfft_speedup: float

    @property
    def speedup(self) -> float:
        return self.cufft_us / self.skipfft_us if self.status == "ok" else math.nan

    @property
    def copies(self) -> float:
        return self.skipfft_us / self.copy_us if self.status == "ok" else math.nan

    @property
    def name(self) -> str:
        return f"{self.type} {self.shape}"


# ---- Reading ----


def identity(row: Row) -> tuple[str, ...]:
    return row["type"], row["shape"], row["batch"], row.get("axes", "all")


def parse_case(row: Row, vkfft_us: float, vkfft_version: str) -> Case:
    placement = "in place" if row["placement"] == "in" else "out of place"
    peer = "" if row["cufft_version"] == "-" else f", cuFFT {row['cufft_version']}"
    if vkfft_version:
        peer += f", VkFFT {vkfft_version}"
    return Case(
        group=row["class"],
        type=row["type"],
        shape=row["shape"] + ("" if row["axes"] == "all" else f" (axes {row['axes']})"),
        batch=int(row["batch"]),
        setting=f"{row['device']}, {placement}{peer}",
        status=row["status"],
        passes=figure(row["passes"]),
        copy_us=figure(row["copy_us"]),
        skipfft_us=figure(row["skipfft_us"]),
        cufft_us=figure(row["cufft_us"]),
        error=figure(row["error"]),
        cufft_error=figure(row["cufft_error"]),
        vkfft_speedup=figure(row["cufft_us"]) / vkfft_us,
    )


def read_vkfft(path: Path, devices: set[str]) -> tuple[dict[tuple[str, ...], float], str]:
    """The times that vkfft.py wrote, and VkFFT's version."""
    rows = read_rows(path)
    try:
        times = {identity(row): figure(row["vkfft_us"]) for row in rows}
        [(device, version)] = {(row["device"], row["vkfft_version"]) for row in rows}
    except (KeyError, ValueError) as cause:
        raise ReportError(f"{path} is not a whole table from vkfft.py: {cause}") from cause
    if device not in devices:
        raise ReportError(f"{path} is from another device, {device}")
    return times, version


def read_cases(path: Path, vkfft_path: Path | None) -> list[Case]:
    rows = read_rows(path)
    try:
        devices = {row["device"] for row in rows}
        times, version = read_vkfft(vkfft_path, devices) if vkfft_path else ({}, "")
        cases = [parse_case(row, times.get(identity(row), math.nan), version) for row in rows]
    except (KeyError, ValueError) as cause:
        raise ReportError(f"{path} is not a whole table from skipfft bench: {cause}") from cause
    if len({case.setting for case in cases}) != 1:
        raise ReportError(f"{path} must have cases, all of one device and placement")
    return cases


# ---- Tables ----


def by_class(cases: Sequence[Case]) -> dict[str, list[Case]]:
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.group, []).append(case)
    return groups


def slowest(cases: Sequence[Case]) -> str:
    failed = [case for case in cases if case.status != "ok"]
    if failed:
        return f"{failed[0].status}: {failed[0].name}"
    compared = [case for case in cases if not math.isnan(case.speedup)]
    worst = min(compared, key=lambda case: case.speedup, default=None)
    return f"{ratio(worst.speedup)}, {worst.name}" if worst else "-"


def vkfft_mean(cases: Sequence[Case]) -> str:
    speedups = [case.vkfft_speedup for case in cases if not math.isnan(case.vkfft_speedup)]
    if not speedups:
        return "-"
    gaps = "" if len(speedups) == len(cases) else f" ({len(speedups)} of {len(cases)})"
    return ratio(mean(speedups)) + gaps


def without_empty_vkfft(rows: list[Row]) -> list[Row]:
    if any(row[VKFFT_COLUMN] != "-" for row in rows):
        return rows
    return [{name: text for name, text in row.items() if name != VKFFT_COLUMN} for row in rows]


def summary_row(label: str, cases: Sequence[Case]) -> Row:
    return {
        "Class": label,
        "Cases": str(len(cases)),
        "skipfft over cuFFT": ratio(mean(case.speedup for case in cases)),
        VKFFT_COLUMN: vkfft_mean(cases),
        "skipfft, copies": cell(mean(case.copies for case in cases), ".2f"),
        "cuFFT, copies": cell(mean(case.cufft_us / case.copy_us for case in cases), ".2f"),
        "skipfft, error": cell(mean(case.error for case in cases), ".1e"),
        "cuFFT, error": cell(mean(case.cufft_error for case in cases), ".1e"),
        "Lowest speed-up": slowest(cases),
    }


def summary_table(cases: Sequence[Case]) -> str:
    groups = by_class(cases)
    others = {name: groups.pop(name) for name in NOT_THROUGHPUT if name in groups}
    if len(groups) > 1:
        groups["**all of these**"] = [case for group in groups.values() for case in group]
    rows = [summary_row(*group) for group in {**groups, **others}.items()]
    return markdown(without_empty_vkfft(rows), text_columns=("Class", "Lowest speed-up"))


def case_row(case: Case) -> Row:
    return {
        "Class": case.group,
        "Case": case.name,
        "Batch": str(case.batch),
        "Passes": cell(case.passes, ".0f"),
        "Copy, µs": cell(case.copy_us, ".1f"),
        "skipfft, µs": cell(case.skipfft_us, ".1f"),
        "cuFFT, µs": cell(case.cufft_us, ".1f"),
        "skipfft over cuFFT": ratio(case.speedup) if case.status == "ok" else case.status,
        VKFFT_COLUMN: ratio(case.vkfft_speedup),
        "Error": cell(case.error, ".1e"),
    }


def case_table(cases: Sequence[Case]) -> str:
    rows = [case_row(case) for group in by_class(cases).values() for case in group]
    return markdown(without_empty_vkfft(rows), text_columns=("Class", "Case"))


# ---- Plot ----


def lengths_by_class(cases: Sequence[Case]) -> dict[str, list[Case]]:
    for case in cases:
        if case.type != "c2c" or not case.shape.isdigit():
            raise ReportError(f"the plot is for 1-D c2c, as in lengths.tsv, not for {case.name}")
        if case.status != "ok":
            raise ReportError(f"{case.name} has the status '{case.status}'")
    return {
        name: sorted(group, key=lambda case: int(case.shape))
        for name, group in by_class(cases).items()
    }


def points_per_ns(case: Case, microseconds: float) -> float:
    return int(case.shape) * case.batch / microseconds / 1000


def plot(cases: Sequence[Case], path: Path) -> None:
    groups = lengths_by_class(cases)
    # The tables need no matplotlib.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    columns = min(len(groups), 2)
    rows = math.ceil(len(groups) / columns)
    picture = Figure(figsize=(10, 0.6 + 2.9 * rows), layout="constrained")
    panels = picture.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).flatten()
    for panel, (name, group) in zip(panels, groups.items()):
        for label, times, color, style in (
            ("skipfft", [case.skipfft_us for case in group], "#0072b2", "o-"),
            ("cuFFT", [case.cufft_us for case in group], "#d55e00", "s-"),
            ("a plain copy", [case.copy_us for case in group], "#777777", "--"),
        ):
            lengths = [int(case.shape) for case in group]
            speeds = [points_per_ns(case, time) for case, time in zip(group, times)]
            panel.semilogx(lengths, speeds, style, color=color, label=label, markersize=3)
        panel.set_title(LENGTH_CLASSES.get(name, name), fontsize="medium")
        panel.grid(alpha=0.25)
    panels[0].set_ylim(bottom=0)
    panels[0].legend(loc="lower left", ncols=3)
    picture.suptitle(f"Batched complex f32 transforms: {cases[0].setting}")
    picture.supxlabel("Length", fontsize="medium")
    picture.supylabel("Billion points a second (higher is faster)", fontsize="medium")
    # The same figures give the same file.
    with rc_context({"svg.hashsalt": "skipfft", "svg.fonttype": "none"}):
        picture.savefig(path, dpi=120, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in {
        "summary": "print the geometric means of each class",
        "cases": "print every case",
        "plot": "draw speed against length, from a run of lengths.tsv",
        "planning": "print the tables of a run with --planning",
    }.items():
        commands.add_parser(name, help=purpose).add_argument("results", type=Path)
    commands.choices["plot"].add_argument("picture", type=Path, help="an .svg or .png file")
    for name in ("summary", "cases"):
        commands.choices[name].add_argument("--vkfft", type=Path, help="the output of vkfft.py")
    commands.choices["planning"].add_argument(
        "--cases", action="store_true", help="print every first transform instead"
    )
    options = parser.parse_args()
    try:
        if options.command == "planning":
            print(planning_report(options.results, options.cases))
        elif options.command == "plot":
            plot(read_cases(options.results, None), options.picture)
        else:
            cases = read_cases(options.results, options.vkfft)
            table = summary_table if options.command == "summary" else case_table
            print(f"{cases[0].setting}:\n\n{table(cases)}")
    except (OSError, ReportError) as cause:
        sys.exit(f"{parser.prog}: {cause}")


if __name__ == "__main__":
    main()
