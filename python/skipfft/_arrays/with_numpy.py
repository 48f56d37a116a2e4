"""NumPy's arrays, through the buffer protocol."""

from typing import Any

import numpy

from skipfft import _native
from skipfft._arrays.family import Allocator, Family, Shape


class NumPy(Family):
    name = "NumPy"
    functions = numpy
    read = staticmethod(_native.read_buffer)
    address = staticmethod(_native.buffer_address)

    def allocator(self, device: int, shape: Shape, dtype: str) -> Allocator:
        parsed = numpy.dtype(dtype)
        return lambda like: numpy.empty(shape, parsed)

    def dtype_name(self, dtype: Any) -> str:
        return str(dtype.name) if dtype.isnative else f"{dtype.name} with swapped bytes"


family = NumPy()
