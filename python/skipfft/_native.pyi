"""The C library. Constants are those of skipfft.h; addresses and streams are integers."""

from collections.abc import Callable
from typing import TypeAlias, final

_Integers: TypeAlias = tuple[int, ...]
_Place: TypeAlias = tuple[int, tuple[int, _Integers, _Integers | None]]

MAX_RANK: int
DEVICE_CPU: int
FIRST_GPU: int
C2C: int
R2C: int
C2R: int
R2R: int
DCT1: int
DST1: int
F32: int
F64: int
NORM_BACKWARD: int
NORM_ORTHO: int
NORM_FORWARD: int
NORM_NONE: int
FORWARD: int
INVERSE: int
IN_PLACE: int
REAL_SPECTRUM: int
REAL_INPUT: int
DESCRIBE_ONLY: int
COMPLEX: int
EFFORT_DEFAULT: int
EFFORT_INSTANT: int
EFFORT_TUNED: int
FULL: int
SAME: int
VALID: int

@final
class Plan:
    @classmethod
    def transform(
        cls,
        device: int,
        precision: int,
        shape: _Integers,
        axes: _Integers,
        *,
        kind: int = ...,
        norm: int = ...,
        direction: int = ...,
        flags: int = ...,
        effort: int = ...,
        threads: int = ...,
        in_shape: _Integers | None = ...,
        in_strides: _Integers | None = ...,
        out_strides: _Integers | None = ...,
        r2r: int = ...,
        scale: float = ...,
    ) -> Plan: ...
    @classmethod
    def convolution(
        cls,
        device: int,
        precision: int,
        shape: _Integers,
        axes: _Integers,
        filter_shape: _Integers,
        in_strides: _Integers | None,
        mode: int,
        flags: int,
        /,
    ) -> Plan: ...
    def execute(self, x: int, out: int, stream: int, scratch: int, spectrum: int, /) -> None: ...
    def prepare_filter(self, taps: int, spectrum: int, stream: int, /) -> None: ...
    def query(self) -> tuple[int, int]:
        """The effort, and the bytes of scratch."""

    def spectrum_bytes(self) -> int: ...
    def describe(self) -> str: ...

def version() -> str: ...
def next_fast_length(length: int, /) -> int: ...
def release_caches() -> None: ...
def wait_for(device: int, stream: int, /) -> None: ...
def time_work(device: int, stream: int, work: Callable[[], object], /) -> float:
    """The median of the microseconds that the device spends on one call."""

def read_buffer(array: object, /) -> _Place:
    """The address and the layout, as in _arrays.Layout."""

def read_dlpack(capsule: object, /) -> _Place:
    """The same. It leaves the capsule unconsumed, so the caller must keep the array alive."""

def buffer_address(array: object, /) -> int:
    """The address of an array that can be written."""
