"""What the reports share: reading TSV, and writing figures and Markdown."""

from __future__ import annotations

import csv
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

Row = dict[str, str]


class ReportError(Exception):
    pass


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", restval=""))


def figure(text: str) -> float:
    return math.nan if text == "-" else float(text)


def mean(values: Iterable[float]) -> float:
    """One missing figure voids the mean, so that a failed case can never improve it."""
    figures = list(values)
    if any(math.isnan(value) for value in figures):
        return math.nan
    return geometric_mean(figures) if all(figures) else 0.0


def cell(value: float, style: str, unit: str = "") -> str:
    return "-" if math.isnan(value) else f"{value:{style}}{unit}"


def ratio(value: float) -> str:
    return cell(value, ".2f", "x")


def markdown(rows: Sequence[Row], text_columns: Sequence[str]) -> str:
    rule = ["---" if heading in text_columns else "--:" for heading in rows[0]]
    lines = [list(rows[0]), rule, *(list(row.values()) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
