"""SciPy's signatures and errors, the back end, and what only NumPy's arrays can be."""

import inspect
import pickle
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from reference import FOURIER, R2R, assert_close, expected_transform, random_array

import skipfft

X = random_array((4, 6), "float64")


def parameters(function):
    return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]


@pytest.mark.parametrize("name", [*FOURIER, *R2R, "fftconvolve", "correlate"])
def test_signature(name):
    ours, theirs = getattr(skipfft, name), scipy.fft if name in FOURIER + R2R else scipy.signal
    expected = parameters(getattr(theirs, name))
    assert parameters(ours)[0][0] == expected[0][0]
    assert parameters(ours)[1 : len(expected)] == expected[1:]
    assert name in ours.__doc__
    assert pickle.loads(pickle.dumps(ours)).__name__ == name


MISTAKES = [
    *[("fft", X, {option: value}) for option in ("n", "workers") for value in (0, -999)],
    *[(name, X, {"n": 2.5}) for name in ("fft", "irfft", "dct")],
    *[(name, X, {"axis": axis}) for name in ("fft", "irfft", "dst") for axis in (2, -3, 0.0)],
    *[(name, X, {"norm": "none"}) for name in ("ifft", "rfftn", "dctn")],
    *[("fftn", X, {"axes": axes}) for axes in ((0, 0), (0, -2), (2,), (0.5,), "a")],
    *[("fftn", X, {"s": s}) for s in ((1, 2, 3), (0, 1), (-2, 2), (1.5, 2))],
    *[(name, X, {"type": type}) for name in ("dct", "idstn") for type in (0, 5, "2")],
    *[(name, X + 1j, {}) for name in ("rfft", "ihfftn")],
    *[(name, X, {"axes": ()}) for name in ("rfftn", "irfftn")],
    *[(name, np.ones((3, 0)), {}) for name in ("fft", "rfftn", "irfft", "dct")],
    ("fftn", X, {"s": (2, 2), "axes": (0,)}),
    ("fft", X, {"plan": object()}),
    ("fft", 1.0, {}),
    ("fft", ["a", "b"], {}),
    ("fft2", X[0], {}),
    ("irfft", X[:, :1], {}),
    ("dct", X[:, :1], {"type": 1}),
]


@pytest.mark.parametrize(("name", "x", "options"), MISTAKES)
def test_errors_are_scipys(name, x, options):
    with pytest.raises(Exception) as theirs:
        getattr(scipy.fft, name)(x, **options)
    with pytest.raises(theirs.type):
        getattr(skipfft, name)(x, **options)


@pytest.mark.parametrize(
    ("name", "x", "options"),
    [
        ("fftn", X, {"axes": ()}),
        ("fftn", X, {"s": (-1, 3)}),
        ("fftn", X, {"s": 3, "workers": -1}),
        ("irfftn", X[:, :1], {}),
        ("irfft", X, {"n": 1}),
        ("ifft", X.astype(">f4"), {}),
        ("fft", X.astype(object), {}),
        ("fft2", np.broadcast_to(X[0] + 1j, (5, 6)), {}),
        ("fft", np.frombuffer(b"1234" + X.astype("f4").tobytes(), "complex64", offset=4), {}),
        ("rfft", np.array([(1, value) for value in X[0]], "u1,f8")["f1"], {}),
        *[(name, X[:, :1], {"type": 3, "orthogonalize": True}) for name in ("dct", "idst")],
    ],
)
def test_odd_but_valid(name, x, options):
    assert_close(getattr(skipfft, name)(x, **options), expected_transform(name, x, **options))


def test_impossible_sizes():
    with pytest.raises((ValueError, OverflowError)):
        skipfft.fft(X, n=2**70)
    with pytest.raises((ValueError, MemoryError)):
        skipfft.fft(X, n=2**55)


def test_next_fast_len():
    smooth = {2**a * 3**b * 5**c * 7**d for a, b, c, d in np.ndindex(11, 7, 5, 4)}
    for target in range(1, 1000):
        assert skipfft.next_fast_len(target) == min(n for n in smooth if n >= target)
    assert skipfft.next_fast_len(0) == 0
    with pytest.raises(ValueError, match="positive"):
        skipfft.next_fast_len(-1)


def test_strided_input_is_not_copied():
    x = random_array((64, 512), "complex64")[::-1, ::2].T
    skipfft.fft(x, n=100)
    tracemalloc.start()
    result = skipfft.fft(x, n=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.nbytes <= peak < result.nbytes + x.nbytes / 4


def test_other_threads_run_meanwhile():
    x = np.ones((64, 4096), "complex64")
    plan, out, progress = skipfft.Plan(skipfft.fft, x), np.empty_like(x), []
    gate = threading.Event()
    thread = threading.Thread(target=lambda: gate.wait() and progress.append(1))
    interval = sys.getswitchinterval()
    # Now the other thread gets the lock only if this one gives it up.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        gate.set()
        deadline = time.monotonic() + 10
        while not progress and time.monotonic() < deadline:
            assert plan(x, out=out) is out
        assert progress
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_no_framework_is_imported():
    script = """
import sys, skipfft
loaded = lambda: {"numpy", "scipy", "torch", "cupy", "jax"} & set(sys.modules)
assert not loaded()
skipfft.fft([1, 2])
assert loaded() == {"numpy"}
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_backend_declines_what_it_lacks():
    wide = X.astype(np.longdouble)
    with pytest.raises(TypeError, match="long double"):
        skipfft.fft(wide)
    with scipy.fft.set_backend(skipfft.scipy_backend, only=True):
        assert np.array_equal(scipy.fft.rfft(x=X, n=9), skipfft.rfft(X, 9))
        for declined in (lambda: scipy.fft.fft(wide), lambda: scipy.fft.fht(X, 1, 0)):
            with pytest.raises(NotImplementedError):
                declined()
    with scipy.fft.set_backend(skipfft.scipy_backend):
        assert scipy.fft.fft(wide).dtype == np.clongdouble
