"""pyvkfft's conventions for shapes and pointers, on NumPy. Some lengths go wrong on purpose."""

import ctypes
import math
import os
import signal
from types import SimpleNamespace

import numpy as np

REFUSED_OUT_OF_PLACE, WRONG, CRASHING = 101, 103, 107


def vkfft_version():
    return "0.0.0"


def view(address, shape, dtype):
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return np.frombuffer((ctypes.c_char * size).from_address(address), dtype).reshape(shape)


class VkFFTApp:
    def __init__(self, shape, dtype, ndim, inplace, norm, r2c, r2c_odd):
        assert norm == 0 and r2c == (dtype.kind == "f")
        self.app, self.shape, self.dtype, self.r2c = self, shape, dtype, r2c
        self.axes = tuple(range(-ndim, 0))
        self.length = shape[-1] - (2 - r2c_odd if r2c and inplace else 0)
        if self.length == REFUSED_OUT_OF_PLACE and not inplace:
            raise RuntimeError("VkFFT error 3002")
        if self.length == CRASHING:
            os.kill(os.getpid(), signal.SIGKILL)

    def arrays(self, signal_address, spectrum_address):
        bins = self.length // 2 + 1 if self.r2c else self.length
        complex_type = np.result_type(self.dtype, np.complex64)
        return (
            view(signal_address, self.shape, self.dtype)[..., : self.length],
            view(spectrum_address, (*self.shape[:-1], bins), complex_type),
        )


def forward(app, *addresses):
    source, target = app.arrays(*addresses)
    target[...] = (np.fft.rfftn if app.r2c else np.fft.fftn)(source, axes=app.axes)
    if app.length == WRONG:
        target[-1] *= 1.001
    return 0


def inverse(app, *addresses):
    target, source = app.arrays(*addresses)
    result = np.fft.irfftn(source, target.shape[1:], app.axes, norm="forward")
    source[...] = 0
    target[...] = result
    return 0


_vkfft_cuda = SimpleNamespace(fft=forward, ifft=inverse)
