"""fft, ifft, rfft and irfft against NumPy's fftn family."""

import os

import numpy as np
import pytest
from arrays import assert_close, numpy_transform, random_array, transform
from command import USAGE, assert_refused, listed, output_of, run

each_transform = pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])


def input_for(name, shape, precision=np.float64):
    """For irfft it is not Hermitian, and the result must still be NumPy's."""
    return random_array(shape, precision if name == "rfft" else np.result_type(precision, 1j))


@each_transform
@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize(
    "shape", [(2,), (1019,), (20000,), (33, 50), (1, 7, 12), (2,) * 8], ids=str
)
def test_all_axes_by_default(name, precision, shape):
    data = input_for(name, shape, precision)
    result = transform(name, data)
    assert result.real.dtype == precision
    assert_close(result, numpy_transform(name, data))


@each_transform
@pytest.mark.parametrize("axes", [(0,), (1,), (-1,), (0, 2), (2, 0), (-2, -3, -1)], ids=str)
def test_axes(name, axes):
    data = input_for(name, (6, 7, 10))
    result = transform(name, data, "--axes", listed(axes))
    assert_close(result, numpy_transform(name, data, axes=axes))


@each_transform
@pytest.mark.parametrize(
    ("axes", "lengths"),
    [((1,), (4,)), ((2,), (19,)), ((2, 0), (5, 9)), ((0, 2), (1, 1)), ((1, 2), (-1, 12))],
    ids=str,
)
def test_shape_cuts_and_pads(name, axes, lengths):
    data = input_for(name, (6, 7, 10))
    result = transform(name, data, "--axes", listed(axes), "--shape", listed(lengths))
    lengths = [data.shape[axis] if n == -1 else n for axis, n in zip(axes, lengths)]
    assert_close(result, numpy_transform(name, data, axes=axes, s=lengths))


@each_transform
def test_shape_alone_means_the_last_axes(name):
    data = input_for(name, (6, 7, 10))
    result = transform(name, data, "--shape=8,9")
    assert_close(result, numpy_transform(name, data, axes=(1, 2), s=(8, 9)))


@each_transform
@pytest.mark.parametrize("norm", ["backward", "ortho", "forward", "none"])
def test_norms(name, norm):
    data = input_for(name, (6, 10))
    unscaled = "forward" if name.startswith("i") else "backward"
    expected = numpy_transform(name, data, norm=unscaled if norm == "none" else norm)
    assert_close(transform(name, data, "--norm", norm), expected)


@pytest.mark.parametrize("name", ["fft", "ifft", "irfft"])
def test_real_input_counts_as_complex(name):
    data = random_array((6, 10), np.float64)
    assert_close(transform(name, data), numpy_transform(name, data))


@each_transform
def test_an_empty_batch_gives_an_empty_array(name):
    data = input_for(name, (0, 10))
    assert_close(transform(name, data, "--axes", "1"), numpy_transform(name, data, axes=(1,)))


def test_a_nan_stays_in_its_own_row():
    data = random_array((4, 15), np.float32)
    data[1, 3] = np.nan
    result = transform("rfft", data, "--axes", "1")
    assert np.isnan(result[1]).all()
    assert_close(result[[0, 2, 3]], numpy_transform("rfft", data[[0, 2, 3]], axes=(1,)))


@pytest.mark.parametrize(
    ("photograph", "dtype"), [("camera", np.uint8), ("camera", np.float32), ("chelsea", np.float32)]
)
def test_a_photograph_survives_rfft_and_irfft(photograph, dtype):
    """The cat is in colour, and has the odd width 11 x 41."""
    pixels = getattr(pytest.importorskip("skimage.data"), photograph)()
    size = pixels.shape[:2]
    spectrum = transform("rfft", pixels.astype(dtype), "--axes", "0,1")
    assert_close(spectrum, numpy_transform("rfft", pixels, axes=(0, 1)))
    restored = transform("irfft", spectrum, "--axes", "0,1", "--shape", listed(size))
    assert_close(restored, numpy_transform("irfft", spectrum, axes=(0, 1), s=size))
    assert np.array_equal(np.rint(restored), pixels)


@pytest.mark.parametrize(
    ("name", "data", "options", "cause"),
    [
        ("rfft", np.ones(4, complex), "", "needs real input"),
        ("fft", np.float64(1), "", "scalar"),
        ("fft", np.ones((0, 4)), "", "0 points"),
        ("irfft", np.ones((4, 1)), "", "0 points"),
        ("fft", np.ones((4, 4)), "--axes 2", "out of range"),
        ("fft", np.ones((4, 4)), "--axes -3", "out of range"),
        ("fft", np.ones((4, 4)), "--axes 1,-1", "named twice"),
        ("fft", np.ones((4, 4)), "--axes one", "not a list"),
        ("fft", np.ones((4, 4)), "--axes 0 --shape 4,4", "same number"),
        ("fft", np.ones((4, 4)), "--shape 4,4,4", "rank 2"),
        ("fft", np.ones((4, 4)), "--shape 0", "0 points"),
        ("fft", np.ones((4, 4)), "--shape 4000000000,4000000000", "too large"),
        ("fft", np.ones((4, 4)), "--shape 100000000,100000000", "out of memory"),
    ],
)
def test_a_request_that_does_not_fit_the_array(name, data, options, cause):
    np.save("in.npy", data)
    assert_refused(run(name, "in.npy", "out.npy", *options.split()), cause)
    assert os.listdir() == ["in.npy"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.npy", "needs two files"),
        ("in.npy out.npy more.npy", "unexpected argument"),
        ("in.npy out.npy --norm unit", "unknown norm"),
        ("in.npy out.npy --device tpu", "unknown device"),
        ("in.npy out.npy --shape", "needs a value"),
        ("in.npy out.npy --shape 99999999999999999999", "not a list"),
        ("in.npy out.npy --fast", "no option --fast"),
    ],
)
def test_bad_arguments(arguments, cause):
    assert_refused(run("fft", *arguments.split()), cause, USAGE)


def test_a_missing_gpu_is_an_error_only_if_it_was_asked_for():
    np.save("in.npy", np.ones(4))
    no_gpu = {"CUDA_VISIBLE_DEVICES": "", "SKIPFFT_DEVICE": ""}
    assert_refused(run("fft", "in.npy", "out.npy", "--device", "cuda", env=no_gpu), "NVIDIA driver")
    assert os.listdir() == ["in.npy"]
    output_of("fft", "in.npy", "out.npy", env=no_gpu)
    assert np.load("out.npy").tolist() == [4, 0, 0, 0]


def test_the_option_outranks_the_environment():
    np.save("in.npy", np.ones(4))
    unknown = {"SKIPFFT_DEVICE": "abacus"}
    assert_refused(run("fft", "in.npy", "out.npy", env=unknown), "abacus")
    output_of("fft", "in.npy", "out.npy", "--device", "cpu", env=unknown)
