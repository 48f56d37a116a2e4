"""CuPy against NumPy and SciPy."""

import numpy as np
import pytest
from closeness import assert_close, random_array

cupy = pytest.importorskip("cupy")
scipy_fft = pytest.importorskip("scipy.fft")
scipy_signal = pytest.importorskip("scipy.signal")
cupy_fft = pytest.importorskip("cupyx.scipy.fft")
cupy_signal = pytest.importorskip("cupyx.scipy.signal")


def has_gpu():
    try:
        return cupy.cuda.runtime.getDeviceCount() > 0
    except RuntimeError:
        return False


pytestmark = pytest.mark.skipif(not has_gpu(), reason="CuPy sees no GPU")


@pytest.fixture
def forget_plans():
    return cupy.fft.config.get_plan_cache().clear


def input_for(name, shape, precision):
    takes_real = name.startswith(("rfft", "ihfft", "dct", "dst"))
    return random_array(shape, precision if takes_real else np.result_type(precision, 1j))


def assert_same_on_gpu(on_gpu, on_cpu, data, **options):
    expected = on_cpu(data.astype(np.result_type(data, np.float64)), **options)
    assert_close(on_gpu(cupy.asarray(data), **options).get(), expected, f"for {options}")


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_one_axis(name, precision):
    data = input_for(name, (12, 100), precision)
    for options in ({}, {"n": 131, "norm": "ortho"}, {"axis": 0}):
        assert_same_on_gpu(getattr(cupy.fft, name), getattr(np.fft, name), data, **options)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("name", ["fftn", "ifftn", "rfftn", "irfftn"])
def test_several_axes(name, order):
    data = np.asarray(input_for(name, (6, 20, 18), np.float32), order=order)
    for axes in (None, (1, 2), (0, 1), (0, 2)):
        assert_same_on_gpu(getattr(cupy.fft, name), getattr(np.fft, name), data, axes=axes)


@pytest.mark.parametrize("name", ["fft", "ifft2", "rfft2", "irfftn", "hfft", "dct", "dstn"])
def test_scipy_interface(name):
    data = input_for(name, (30, 64), np.float64)
    assert_same_on_gpu(getattr(cupy_fft, name), getattr(scipy_fft, name), data)


@pytest.mark.parametrize("shape", [(3, 1 << 18), (48, 40, 36)])
def test_in_place(shape):
    data = random_array(shape, np.complex64)
    axes = (1,) if len(shape) == 2 else None
    assert_same_on_gpu(cupy_fft.fftn, scipy_fft.fftn, data, axes=axes, overwrite_x=True)


def test_explicit_plan_on_another_stream():
    data = random_array((4, 1000), np.complex64)
    with cupy.cuda.Stream(non_blocking=True):
        on_gpu = cupy.asarray(data)
        with cupy_fft.get_fft_plan(on_gpu, axes=1):
            result = cupy_fft.fft(on_gpu).get()
    assert_close(result, np.fft.fft(data.astype(np.complex128)))


@pytest.mark.parametrize(
    ("shape", "kernel_shape", "dtype"),
    [((5000,), (301,), np.float64), ((120, 90), (11, 7), np.float32), ((64, 50), (5, 5), complex)],
)
def test_fftconvolve(shape, kernel_shape, dtype):
    data, kernel = random_array(shape, dtype), random_array(kernel_shape, dtype, seed=1)
    for mode in ("full", "same"):
        result = cupy_signal.fftconvolve(cupy.asarray(data), cupy.asarray(kernel), mode)
        assert_close(result.get(), scipy_signal.fftconvolve(data, kernel, mode), mode)


def test_planning_during_capture():
    data = random_array(131, np.complex128)
    on_gpu = cupy.asarray(data)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        result = cupy.fft.fft(on_gpu)
        stream.end_capture().launch()
        stream.synchronize()
    assert_close(result.get(), np.fft.fft(data))
