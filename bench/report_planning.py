"""The Markdown tables for the output of `skipfft bench --planning --tsv`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from report_format import ReportError, Row, cell, figure, markdown, mean, ratio, read_rows

FIRST_SPANS = {
    "dlopen": "Loading the library",
    "plan": "The first plan",
    "run": "The first run, and its wait",
    "total": "**These three together**",
    "loop": "Plan, run, wait and destroy again",
    "steady": "A run of the first plan, in steady state",
}
SUMMED_PARTS = {
    "lengths": "Real lengths, each planned, run once and destroyed",
    "suite-cold": "Planning the suite, with empty disk caches",
    "suite-warm": "Planning the suite again, in a new process",
}


@dataclass
class Trial:
    """Both libraries on one case. Times are by span, in microseconds."""

    part: str
    group: str
    name: str
    batch: str
    effort: str
    status: str
    ours: dict[str, float] = field(default_factory=dict)
    theirs: dict[str, float] = field(default_factory=dict)

    def times(self, span: str) -> tuple[float, float]:
        return self.ours.get(span, math.nan), self.theirs.get(span, math.nan)

    def speedup(self, span: str) -> float:
        ours, theirs = self.times(span)
        return theirs / ours


def describe_setting(row: Row) -> str:
    peer = "" if row["cufft_version"] == "-" else f", cuFFT {row['cufft_version']}"
    return f"{row['device']}, {row['asked_effort']} effort{peer}"


def parse_trials(rows: Sequence[Row]) -> list[Trial]:
    trials: list[Trial] = []
    for row in rows:
        # A case's rows are neighbours that start with dlopen or plan; shapes may repeat.
        if not trials or (row["span"] in ("dlopen", "plan") and "plan" in trials[-1].ours):
            name = f"{row['type']} {row['shape']}"
            trials.append(
                Trial(row["part"], row["class"], name, row["batch"], row["effort"], row["status"])
            )
        trials[-1].ours[row["span"]] = figure(row["skipfft_us"])
        trials[-1].theirs[row["span"]] = figure(row["cufft_us"])
    return trials


def duration(us: float) -> str:
    unit, size = ("s", 1e6) if us > 999.9e3 else ("ms", 1e3) if us > 999.9 else ("µs", 1)
    return cell(us / size, ".2f" if us < 10 * size else ".1f", f" {unit}")


def lowest(trials: Sequence[Trial], span: str) -> str:
    failed = [trial for trial in trials if trial.status in ("wrong", "failed")]
    if failed:
        return f"{failed[0].status}: {failed[0].name}"
    compared = [trial for trial in trials if not math.isnan(trial.speedup(span))]
    if len(compared) < 2:
        return "-"
    worst = min(compared, key=lambda trial: trial.speedup(span))
    return f"{ratio(worst.speedup(span))}, {worst.name}"


def summary_row(
    label: str, trials: Sequence[Trial], span: str, combine: Callable[[list[float]], float]
) -> Row:
    """A case that skipfft failed voids its figure. One that only cuFFT lacks is left out."""
    pairs = [trial.times(span) for trial in trials]
    if not all(math.isnan(theirs) for _, theirs in pairs):
        pairs = [pair for pair in pairs if math.isnan(pair[0]) or not math.isnan(pair[1])]
    ours, theirs = (combine([pair[side] for pair in pairs]) for side in (0, 1))
    return {
        "Measure": label,
        "Cases": str(len(pairs)) + ("" if len(pairs) == len(trials) else f" of {len(trials)}"),
        "skipfft": duration(ours),
        "cuFFT": duration(theirs),
        "skipfft over cuFFT": ratio(theirs / ours),
        "Lowest": lowest(trials, span),
    }


def summary_table(title: str, rows: Sequence[Row]) -> str:
    idle = [name for name in ("Cases", "Lowest") if all(row[name] in ("1", "-") for row in rows)]
    rows = [{name: text for name, text in row.items() if name not in idle} for row in rows]
    return f"{title}:\n\n{markdown(rows, text_columns=('Measure', 'Lowest'))}"


def of_part(trials: Sequence[Trial], part: str) -> list[Trial]:
    return [trial for trial in trials if trial.part == part]


def first_table(title: str, trials: Sequence[Trial]) -> str:
    spans = [span for span in FIRST_SPANS if any(span in trial.ours for trial in trials)]
    return summary_table(title, [summary_row(FIRST_SPANS[s], trials, s, mean) for s in spans])


def summary_tables(trials: Sequence[Trial]) -> Iterator[str]:
    first = of_part(trials, "first")
    for trial in first:
        if trial.group != "random":
            yield first_table(f"A first transform, {trial.name}", [trial])
    drawn = [trial for trial in first if trial.group == "random"]
    if drawn:
        yield first_table("Random 7-smooth problems under 1 MiB, geometric means", drawn)

    rows = [
        summary_row(label, of_part(trials, part), "total", sum)
        for part, label in SUMMED_PARTS.items()
        if of_part(trials, part)
    ]
    if rows:
        yield summary_table("Many plans in one process, sums without the loading", rows)

    busy = of_part(trials, "busy")
    labels = [f"{order}, {trial.name}" for order, trial in zip(("First plan", "Next plan"), busy)]
    if busy:
        rows = [summary_row(label, [trial], "plan", sum) for label, trial in zip(labels, busy)]
        queued = duration(busy[0].times("queued")[0])
        yield summary_table(f"Planning while another stream has {queued} of work", rows)


def case_row(trial: Trial) -> Row:
    ours, theirs = trial.times("total")
    return {
        "Case": trial.name,
        "Batch": trial.batch,
        "Effort": trial.effort,
        "First transform": duration(ours),
        "With cuFFT": duration(theirs),
        "First, over cuFFT": ratio(theirs / ours) if trial.status == "ok" else trial.status,
        "Loop, over cuFFT": ratio(trial.speedup("loop")),
        "Steady, over cuFFT": ratio(trial.speedup("steady")),
    }


def planning_report(path: Path, every_case: bool) -> str:
    rows = read_rows(path)
    try:
        trials, settings = parse_trials(rows), {describe_setting(row) for row in rows}
    except (KeyError, ValueError) as cause:
        raise ReportError(f"{path} is not a whole table from bench --planning: {cause}") from cause
    if len(settings) != 1:
        raise ReportError(f"{path} must have cases, all of one device and effort")
    if not every_case:
        return "\n\n".join([f"{settings.pop()}.", *summary_tables(trials)])
    cases = [case_row(trial) for trial in of_part(trials, "first")]
    if not cases:
        raise ReportError(f"{path} has no first transforms")
    return f"{settings.pop()}:\n\n{markdown(cases, text_columns=('Case', 'Effort'))}"
