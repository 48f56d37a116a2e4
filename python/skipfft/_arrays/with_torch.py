"""PyTorch's tensors, through DLPack.

Tensor.__dlpack__, torch.empty and torch.cuda.current_stream would cost more than a launch. So this
takes the short cuts of PyTorch's own compiled code, where the installed version has them.
"""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from skipfft import _native
from skipfft._arrays.family import Allocator, Array, Family, Layout, Shape, is_gpu, packed_strides

_short_cuts = getattr(getattr(torch._C, "_dynamo", None), "guards", None)
_current_gpu = getattr(torch._C, "_cuda_getDevice", torch.cuda.current_device)
_current_stream: Callable[[int], int] = getattr(
    torch._C, "_cuda_getCurrentRawStream", lambda gpu: torch.cuda.current_stream(gpu).cuda_stream
)
_is_compiling = torch.compiler.is_compiling
_is_tracing = torch._C._is_tracing
_in_torch_func = torch._C._are_functorch_transforms_active


def _is_tracked(x: Array) -> Any:
    return (
        _is_compiling()
        or (x.requires_grad and torch.is_grad_enabled())
        or forward_ad._current_level >= 0
        or _in_torch_func()
        or _is_tracing()
    )


class PyTorch(Family):
    name = "PyTorch"
    functions = torch
    is_tracked = staticmethod(_is_tracked)
    address = staticmethod(torch.Tensor.data_ptr)

    def read(self, x: Array) -> tuple[int, Layout]:
        # Such a view's memory does not hold its values.
        if x.is_conj() or x.is_neg():
            device = _native.FIRST_GPU + x.device.index if x.is_cuda else _native.DEVICE_CPU
            return 0, (device, tuple(x.shape), None)
        return _native.read_dlpack(to_dlpack(x))

    def allocator(self, device: int, shape: Shape, dtype: str) -> Allocator:
        parsed, strides = getattr(torch, dtype), packed_strides(shape)
        gpu = device - _native.FIRST_GPU
        on_current_gpu = getattr(_short_cuts, "_empty_strided_cuda", None) if gpu >= 0 else None
        where = torch.device("cuda", gpu) if is_gpu(device) else torch.device("cpu")

        def allocate(like: Array) -> Array:
            if on_current_gpu and _current_gpu() == gpu:
                return on_current_gpu(shape, strides, parsed)
            return torch.empty(shape, dtype=parsed, device=where)

        return allocate

    def stream_finder(self, device: int) -> Callable[[], int]:
        if not is_gpu(device):
            return super().stream_finder(device)
        return functools.partial(_current_stream, device - _native.FIRST_GPU)

    def dtype_name(self, dtype: Any) -> str:
        return str(dtype).removeprefix("torch.")

    def will_overwrite(self, out: Array) -> None:
        torch.autograd.graph.increment_version(out)


family = PyTorch()
