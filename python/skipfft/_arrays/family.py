"""What skipfft needs from a kind of array."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypeAlias

from skipfft import _native

Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
# The device, the shape and the strides in elements. Without strides, the library cannot read the
# array where it lies.
Layout: TypeAlias = tuple[int, Shape, Shape | None]
# Makes an unwritten, packed array beside the one that it is given.
Allocator: TypeAlias = Callable[[Array], Array]


class Family(ABC):
    name: ClassVar[str]
    # The module with the functions that the frameworks share, such as broadcast_to.
    functions: Any
    # False if the framework's later work does not wait for what is queued on our stream.
    shares_stream = True
    # For a framework with gradients or tracing: whether it must be told of work on an array.
    is_tracked: Callable[[Array], bool] | None = None

    @abstractmethod
    def read(self, x: Array, /) -> tuple[int, Layout]:
        """The address of the element with index zero, and the layout."""

    @abstractmethod
    def address(self, out: Array, /) -> int:
        """The address of an array that is about to be written."""

    @abstractmethod
    def allocator(self, device: int, shape: Shape, dtype: str) -> Allocator: ...

    def stream_finder(self, device: int) -> Callable[[], int]:
        """What gives the caller's current stream. Zero is the default one, and serves the host."""
        return lambda: 0

    def dtype_name(self, dtype: Any) -> str:
        """NumPy's name for the type."""
        return str(dtype.name)

    def copy(self, x: Array, dtype: str, shape: Shape) -> Array:
        """A packed copy of this type, with zeros after each axis up to `shape`."""
        out = self.allocator(self.read(x)[1][0], shape, dtype)(x)
        if shape != x.shape:
            out[...] = 0
        out[corner(x.shape)] = x
        return out

    def will_overwrite(self, out: Array) -> None:
        """Raises unless the caller's array may be written."""
        self.address(out)


def is_gpu(device: int) -> bool:
    return device >= _native.FIRST_GPU


def device_name(device: int) -> str:
    return f"GPU {device - _native.FIRST_GPU}" if is_gpu(device) else "the host"


def corner(shape: Shape) -> tuple[slice, ...]:
    """The index of the first so many elements of each axis."""
    return tuple(slice(length) for length in shape)


def packed_strides(shape: Shape) -> Shape:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


def is_packed(layout: Layout) -> bool:
    _, shape, strides = layout
    return strides is not None and all(
        length == 1 or stride == packed
        for length, stride, packed in zip(shape, strides, packed_strides(shape), strict=True)
    )
