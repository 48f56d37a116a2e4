"""convolve against SciPy's fftconvolve and correlate."""

import os
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_close, random_array, random_shape, widened
from command import DEVICE, USAGE, assert_refused, listed, output_of, run

signal = pytest.importorskip("scipy.signal")

MODES = ["full", "same", "valid", "circular", "causal"]


def save_pair(a_shape, b_shape, a_dtype=np.float64, b_dtype=np.float64):
    a, b = random_array(a_shape, a_dtype), random_array(b_shape, b_dtype, seed=1)
    np.save("a.npy", a)
    np.save("b.npy", b)
    return widened(a), widened(b)


def convolve(*options, out="out.npy"):
    output_of("convolve", "a.npy", "b.npy", out, "--device", DEVICE, *options)
    return np.load(out)


def reference(a, b, mode, axes, correlate=False):
    """The modes that SciPy lacks are cut or folded from its full result."""
    if correlate:
        b = np.flip(b, axes).conj()
    if mode not in ("circular", "causal"):
        return signal.fftconvolve(a, b, mode, axes)
    result = signal.fftconvolve(a, b, "full", axes)
    for axis in axes:
        n, m = a.shape[axis], b.shape[axis]
        result = np.moveaxis(result, axis, 0)
        if mode == "circular":
            result[: m - 1] += result[n:]
            result = np.roll(result[:n], 1 - m if correlate else 0, 0)
        result = np.moveaxis(result[:n], 0, axis)
    return result


def test_full_on_all_axes_by_default():
    a, b = save_pair((9, 14), (4, 5))
    assert_close(convolve(), signal.fftconvolve(a, b))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize(
    "shapes", [((9, 14), (4, 5)), ((4, 5), (9, 14)), ((1, 3), (4, 6))], ids=str
)
def test_either_array_may_be_the_larger(mode, shapes):
    a, b = save_pair(*shapes, np.complex128, np.complex128)
    assert_close(convolve("--mode", mode), signal.convolve(a, b, mode, "direct"))
    assert_close(convolve("--mode", mode, "--correlate"), signal.correlate(a, b, mode, "fft"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--mode circular", [41, 12, 23, 34]),
        ("--mode circular --correlate", [21, 32, 43, 14]),
        ("--mode causal", [1, 12, 23, 34]),
        ("--mode causal --correlate", [10, 21, 32, 43]),
    ],
)
def test_the_modes_that_scipy_lacks(options, expected):
    np.save("a.npy", [1, 2, 3, 4])
    np.save("b.npy", [1, 10])
    assert_close(convolve(*options.split()), np.array(expected, float))


@pytest.mark.parametrize("seed", range(30))
def test_random_shapes(seed):
    generator = np.random.default_rng(seed)
    mode, correlate = MODES[seed % 5], seed % 2
    a_shape = random_shape(generator)
    rank = len(a_shape)
    axes = generator.permutation(rank)[: generator.integers(rank) + 1].tolist()
    b_shape = [
        generator.integers(n) + 1 if axis in axes else generator.choice([1, n])
        for axis, n in enumerate(a_shape)
    ]
    dtypes = generator.choice([["float32", "complex64"], ["float64", "complex128"]])
    a, b = save_pair(a_shape, b_shape, *generator.choice(dtypes, 2, p=[0.7, 0.3]))
    result = convolve("--mode", mode, "--axes", listed(axes), *["--correlate"] * correlate)
    assert result.real.dtype == dtypes[0]
    assert_close(result, reference(a, b, mode, axes, correlate))


@pytest.mark.parametrize(
    ("mode", "n", "m", "dtype"),
    [
        ("circular", 1019, 1019, np.float32),
        ("circular", 20011, 300, np.float64),
        ("circular", 1 << 16, 1 << 16, np.complex64),
        ("full", 30011, 20011, np.float64),
        ("causal", 50000, 50000, np.float32),
        ("same", 100003, 31, np.float32),
    ],
)
def test_primes_and_lengths_of_several_passes(mode, n, m, dtype):
    a, b = save_pair((n,), (m,), dtype, dtype)
    assert_close(convolve("--mode", mode), reference(a, b, mode, [0]))


@pytest.mark.parametrize("mode", MODES)
def test_other_axes_broadcast_in_both_directions(mode):
    a, b = save_pair((1, 13, 3, 2), (4, 5, 1, 2))
    assert_close(convolve("--mode", mode, "--axes", "-3"), reference(a, b, mode, [1]))
    correlation = convolve("--mode", mode, "--axes", "-3", "--correlate")
    assert_close(correlation, reference(a, b, mode, [1], correlate=True))


@pytest.mark.parametrize("shapes", [((1, 10), (5, 3)), ((6, 3), (1, 8)), ((1, 4), (5, 1))], ids=str)
def test_valid_asks_no_cover_of_an_axis_with_one_element(shapes):
    a, b = save_pair(*shapes)
    assert_close(convolve("--mode", "valid"), signal.fftconvolve(a, b, "valid"))


@pytest.mark.parametrize(
    ("a_dtype", "b_dtype", "promoted"),
    [
        ("float16", "float32", "float32"),
        ("float32", "float64", "float64"),
        ("uint8", "float32", "float64"),
        (">i2", "bool", "float64"),
        ("float32", "complex64", "complex64"),
        ("complex64", "float64", "complex128"),
    ],
)
def test_promotion(a_dtype, b_dtype, promoted):
    a, b = save_pair((20,), (7,), a_dtype, b_dtype)
    result = convolve()
    assert result.dtype == promoted
    assert_close(result, signal.fftconvolve(a, b))


@pytest.mark.parametrize("shapes", [((0, 4), (2, 2)), ((3,), (0,))], ids=str)
def test_an_empty_array_gives_an_empty_array(shapes):
    a, b = save_pair(*shapes)
    assert_close(convolve(), signal.fftconvolve(a, b))


@pytest.mark.parametrize("out", ["a.npy", "b.npy"])
def test_the_output_may_replace_an_input(out):
    a, b = save_pair((20,), (7,))
    assert_close(convolve(out=out), signal.fftconvolve(a, b))


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "options", "cause"),
    [
        ((4, 5), (3,), "", "a.npy (4x5) and b.npy (3) do not fit: they must have the same number"),
        ((4, 5), (3, 2), "--axes 1", "a.npy (4x5) and b.npy (3x2) do not fit: on an axis"),
        ((4, 5), (3, 6), "--mode valid", "a.npy (4x5) and b.npy (3x6) do not fit: in mode valid"),
        ((4,), (5,), "--mode circular", "a.npy (4) and b.npy (5) do not fit: in mode circular"),
        ((4,), (), "", "b.npy holds a scalar"),
        ((), (), "", "a.npy holds a scalar"),
        ((4,), (4,), "--axes 1", "out of range"),
        ((4,), (4,), "--axes 0,-1", "named twice"),
    ],
)
def test_shapes_that_do_not_fit(a_shape, b_shape, options, cause):
    save_pair(a_shape, b_shape)
    assert_refused(run("convolve", "a.npy", "b.npy", "out.npy", *options.split()), cause)
    assert sorted(os.listdir()) == ["a.npy", "b.npy"]


@pytest.mark.parametrize("name", ["a.npy", "b.npy"])
def test_a_bad_file_is_named_and_the_old_output_stays(name):
    save_pair((20,), (7,))
    Path("out.npy").write_text("old")
    os.truncate(name, os.path.getsize(name) - 1)
    assert_refused(run("convolve", "a.npy", "b.npy", "out.npy"), f"{name} is cut short")
    os.remove(name)
    assert_refused(run("convolve", "a.npy", "b.npy", "out.npy"), f"cannot open {name}")
    assert Path("out.npy").read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.npy b.npy", "needs three files"),
        ("a.npy b.npy out.npy more.npy", "unexpected argument"),
        ("a.npy b.npy out.npy --mode wrap", "unknown mode"),
        ("a.npy b.npy out.npy --correlate=yes", "takes no value"),
        ("a.npy b.npy out.npy --device tpu", "unknown device"),
    ],
)
def test_bad_arguments(arguments, cause):
    assert_refused(run("convolve", *arguments.split()), cause, USAGE)
