"""Arrays in and out of the command, and their comparison with NumPy."""

import numpy as np
from command import DEVICE, output_of

ERROR_LIMITS = {np.dtype(np.float32): 1e-6, np.dtype(np.float64): 3e-15}


def random_shape(generator, shortest=1):
    """Of rank 1 to 4, with a few thousand elements at most."""
    rank = generator.integers(1, 5)
    longest = [3000, 80, 20, 9][rank - 1]
    return tuple(generator.integers(shortest, longest, rank).tolist())


def random_array(shape, dtype, seed=0):
    generator, dtype = np.random.default_rng(seed), np.dtype(dtype)
    if dtype.kind == "b":
        return generator.random(shape) < 0.5
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        native = dtype.newbyteorder("=")
        return generator.integers(limits.min, limits.max, shape, native, True).astype(dtype)
    real, imaginary = generator.standard_normal((2, *shape))
    return (real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)


def transform(name, data, *options):
    np.save("in.npy", data)
    return transform_file(name, "in.npy", *options)


def transform_file(name, path, *options):
    output_of(name, path, "out.npy", "--device", DEVICE, *options)
    return np.load("out.npy")


def widened(data):
    return data.astype(np.complex128 if data.dtype.kind == "c" else np.float64)


def numpy_transform(name, data, **options):
    return getattr(np.fft, name + "n")(widened(data), **options)


def assert_close(actual, expected):
    assert actual.shape == expected.shape
    assert actual.dtype.kind == expected.dtype.kind
    limit = ERROR_LIMITS[actual.real.dtype]
    assert np.linalg.norm(actual - expected) <= limit * np.linalg.norm(expected)
