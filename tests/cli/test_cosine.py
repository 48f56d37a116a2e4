"""dct, idct, dst and idst against SciPy's dctn family."""

import os

import numpy as np
import pytest
from arrays import assert_close, random_array, random_shape, transform, widened
from command import USAGE, assert_refused, listed, run

fft = pytest.importorskip("scipy.fft")

NAMES = ["dct", "idct", "dst", "idst"]
each_transform = pytest.mark.parametrize("name", NAMES)


def scipy_transform(name, data, **options):
    return getattr(fft, name + "n")(widened(data), **options)


@each_transform
def test_type_2_on_all_axes_by_default(name):
    data = random_array((6, 11), np.float64)
    assert_close(transform(name, data), scipy_transform(name, data))


@each_transform
@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("norm", ["backward", "ortho", "forward"])
def test_types_and_norms(name, kind, norm):
    data = random_array((5, 8), np.float64)
    result = transform(name, data, "--type", kind, "--norm", norm)
    assert_close(result, scipy_transform(name, data, type=kind, norm=norm))


@pytest.mark.parametrize(("name", "unscaled"), [("dct", "backward"), ("idst", "forward")])
def test_norm_none_scales_neither_direction(name, unscaled):
    data = random_array((12,), np.float64)
    assert_close(transform(name, data, "--norm=none"), scipy_transform(name, data, norm=unscaled))


@pytest.mark.parametrize("seed", range(20))
def test_random_shapes_with_a_type_for_each_axis(seed):
    generator = np.random.default_rng(seed)
    name = NAMES[seed % 4]
    shape = random_shape(generator, shortest=2)
    dtype = generator.choice(["float32", "float64", "complex64", "complex128"])
    axes = generator.permutation(len(shape))[: generator.integers(len(shape)) + 1].tolist()
    kinds = generator.integers(1, 5, len(axes)).tolist()
    norm = generator.choice(["backward", "ortho", "forward"])
    expected = data = random_array(shape, dtype)
    for axis, kind in zip(axes, kinds):
        expected = scipy_transform(name, expected, type=kind, axes=[axis], norm=norm)
    result = transform(name, data, "--axes", listed(axes), "--type", listed(kinds), "--norm", norm)
    assert result.dtype == dtype
    assert_close(result, expected)


@pytest.mark.parametrize(
    ("name", "kind", "length", "dtype"),
    [
        ("dct", 2, 1 << 17, np.float32),
        ("idct", 2, 20011, np.float64),
        ("dst", 1, 50000, np.float64),
        ("dct", 4, 45000, np.float64),
        ("dct", 1, 1019, np.float32),
    ],
)
def test_primes_and_lengths_of_several_passes(name, kind, length, dtype):
    data = random_array((length,), dtype)
    assert_close(transform(name, data, "--type", kind), scipy_transform(name, data, type=kind))


@pytest.mark.parametrize(
    ("name", "axes", "lengths"),
    [
        ("dct", (1,), (4,)),
        ("idct", (2, 0), (19, 1)),
        ("dst", (1, 2), (-1, 12)),
        ("idst", None, (8, 9)),
    ],
    ids=str,
)
def test_shape_cuts_and_pads(name, axes, lengths):
    data = random_array((6, 7, 10), np.complex128)
    options = ["--axes", listed(axes)] if axes else []
    result = transform(name, data, "--shape", listed(lengths), *options)
    assert_close(result, scipy_transform(name, data, axes=axes, s=lengths))


@pytest.mark.parametrize("dtype", ["bool", "uint8", ">i4", "float16", "complex64"])
def test_the_result_has_scipys_type(dtype):
    data = np.asfortranarray(random_array((4, 9), dtype))
    result = transform("dct", data)
    assert result.dtype == fft.dctn(data).dtype
    assert_close(result, scipy_transform("dct", data))


def test_a_complex_array_of_the_highest_rank():
    data = random_array((2,) * 8, np.complex128)
    result = transform("dst", data, "--axes", "0,3,7")
    assert_close(result, scipy_transform("dst", data, axes=(0, 3, 7)))


def test_an_empty_batch_gives_an_empty_array():
    result = transform("dct", np.ones((0, 10), np.complex64), "--axes", "1")
    assert (result.shape, result.dtype) == ((0, 10), np.complex64)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (np.float64(1), "", "scalar"),
        (np.ones((0, 4)), "", "0 points"),
        (np.ones((1, 4)), "--type 1", "too short for a DCT of type 1"),
        (np.ones((4, 4)), "--type 1,2,3", "--type has 3 entries"),
        (np.ones((4, 4)), "--type 1,2 --axes 0", "--type has 2 entries"),
        (np.ones((4, 4)), "--axes 2", "out of range"),
        (np.ones((4, 4)), "--shape 100000000,100000000", "out of memory"),
    ],
)
def test_a_request_that_does_not_fit_the_array(data, options, cause):
    np.save("in.npy", data)
    assert_refused(run("dct", "in.npy", "out.npy", *options.split()), cause)
    assert os.listdir() == ["in.npy"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.npy", "needs two files"),
        ("in.npy out.npy --type 0", "unknown type 0"),
        ("in.npy out.npy --type 2,5", "unknown type 5"),
        ("in.npy out.npy --type II", "not a list"),
        ("in.npy out.npy --effort instant", "no option --effort"),
    ],
)
def test_bad_arguments(arguments, cause):
    assert_refused(run("idst", *arguments.split()), cause, USAGE)
