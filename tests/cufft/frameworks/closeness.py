"""Random arrays, and the comparison of a GPU's result with the CPU's."""

import numpy as np

TOLERANCES = {2: 4e-3, 4: 3e-6, 8: 1e-14}  # by the bytes in a real number


def random_array(shape, dtype, seed=0):
    random = np.random.default_rng(seed)
    values = random.uniform(-1, 1, shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * random.uniform(-1, 1, shape)
    return values.astype(dtype)


def assert_close(actual, expected, what="", tolerance=None):
    """Bound the relative L2 error, by default according to the precision of `actual`."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.shape == expected.shape, what
    tolerance = tolerance or TOLERANCES[actual.real.dtype.itemsize]
    expected = expected.astype(np.complex128)
    error, norm = np.linalg.norm(actual - expected), np.linalg.norm(expected)
    assert error <= tolerance * norm, f"error {error:.3g} in a norm of {norm:.3g} {what}"
