"""Memory and clocks of the host and of a GPU, and the one method that measures both sides."""

from __future__ import annotations

import importlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any, Union

import numpy as np
from fused_cases import Array, Problem

WARM_UP_SECONDS = 0.1
SAMPLES = 7
# Only the first call of a sample leaves the GPU waiting for Python.
CALLS_PER_SAMPLE = 5
# What `skipfft bench` allows cuFFT.
ERROR_LIMIT = 3e-5


@dataclass(frozen=True)
class Outcome:
    """One side of one case. A wrong result gets no time."""

    us: float = math.nan
    error: float = math.nan
    passes: float = math.nan
    note: str = ""
    failure: str = ""


def failed(cause: Exception) -> Outcome:
    return Outcome(failure=f"{type(cause).__name__}: {cause}")


class Host:
    arrays: Any = np

    def address(self, array: Array) -> int:
        return int(array.ctypes.data)

    def fetch(self, array: Array) -> Array:
        return array

    def time_us(self, queue: Callable[[], object], calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            queue()
        return 1e6 * (time.perf_counter() - start) / calls


class Gpu:
    def __init__(self) -> None:
        self.arrays: Any = importlib.import_module("cupy")

    def address(self, array: Array) -> int:
        return int(array.data.ptr)

    def fetch(self, array: Array) -> Array:
        return self.arrays.asnumpy(array)

    def time_us(self, queue: Callable[[], object], calls: int) -> float:
        cuda = self.arrays.cuda
        start, end = cuda.Event(), cuda.Event()
        start.record()
        for _ in range(calls):
            queue()
        end.record()
        end.synchronize()
        return 1000 * float(cuda.get_elapsed_time(start, end)) / calls


Machine = Union[Host, Gpu]


def unwritten_output(machine: Machine, problem: Problem) -> Array:
    """Reused memory could hold the right answer already."""
    shape = (problem.batch, *problem.case.out_shape)
    return machine.arrays.asarray(np.full(shape, np.nan, "float32"))


def measure(machine: Machine, problem: Problem, queue: Callable[[], Array]) -> Outcome:
    """`queue` queues the work and returns the array that will hold its result."""
    machine.time_us(queue, 1)  # it may compile
    # An idle GPU takes a while to raise its clocks.
    warm_at = time.monotonic() + WARM_UP_SECONDS
    while time.monotonic() < warm_at:
        machine.time_us(queue, 1)
    us = median(machine.time_us(queue, CALLS_PER_SAMPLE) for _ in range(SAMPLES))
    # Checking last also catches work that spoils its input or its padding.
    output = queue()
    error = problem.relative_error(lambda index: machine.fetch(output[index]))
    if not error <= ERROR_LIMIT:
        return Outcome(error=error, failure=f"wrong result: error {error:.1e}")
    return Outcome(us, error)
