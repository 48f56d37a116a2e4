"""The cases of a suite file, and what vkfft.py finds out about each."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

# The kind, and NumPy's name for the real numbers.
TYPES = {
    "c2c": ("c2c", "float32"),
    "r2c": ("r2c", "float32"),
    "c2r": ("c2r", "float32"),
    "z2z": ("c2c", "float64"),
    "d2z": ("r2c", "float64"),
    "z2d": ("c2r", "float64"),
}


@dataclass(frozen=True)
class Case:
    group: str
    type: str
    shape: tuple[int, ...]
    batch: int

    @property
    def kind(self) -> str:
        return TYPES[self.type][0]

    @property
    def scalar(self) -> str:
        return TYPES[self.type][1]

    @property
    def shape_text(self) -> str:
        return "x".join(map(str, self.shape))


@dataclass(frozen=True)
class Outcome:
    """One placement of one case. Without a time it is a gap, and the note says why."""

    us: float = math.nan
    error: float = math.nan
    note: str = ""


def read_suite(path: Path) -> list[Case]:
    """Reads what `skipfft bench` reads, and raises ValueError for anything else."""
    cases = []
    for number, line in enumerate(path.read_text().splitlines(), start=1):
        fields = line.split()
        if not fields or fields[0] == "class" or fields[0].startswith("#"):
            continue
        try:
            group, type_name, shape, batch = fields[:4]
            cases.append(Case(group, type_name, tuple(map(int, shape.split("x"))), int(batch)))
        except ValueError as cause:
            raise ValueError(f"line {number} of {path} is not a case") from cause
    if not cases:
        raise ValueError(f"{path} has no cases")
    return cases
