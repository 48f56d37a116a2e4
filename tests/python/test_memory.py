"""The caches are bounded in bytes, and are emptied when memory runs out."""

import subprocess
import sys

import numpy as np
import pytest
from places import only_on

import skipfft
from skipfft._arrays.with_numpy import NumPy
from skipfft._execution import shared_engine

MB = 1 << 20

HELD_ON_HOST = """
import os, sys, numpy, skipfft
def resident():
    return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
x = numpy.ones(400000)
{start}
before = resident()
for n in range(300001, 300001 + 2 * 64, 2):
    {call}
print(resident() - before)
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's count of pages")


def held_on_host(call, start=""):
    script = HELD_ON_HOST.format(call=call, start=start)
    return int(
        subprocess.run([sys.executable, "-c", script], check=True, capture_output=True).stdout
    )


@on_linux
@pytest.mark.parametrize(
    "call", ["skipfft.rfft(x[:n])", "skipfft.fftconvolve(x[:n], x[:9], 'circular')"]
)
def test_long_odd_lengths_numpy(call):
    """Without a bound, the first of these would hold 480 MB."""
    assert held_on_host(call) < 300e6


@on_linux
@only_on("jax_cpu")
def test_the_plans_of_xlas_programs(place):
    start = "import jax; x = jax.numpy.ones(400000); skipfft.rfft(x[:9]).block_until_ready()"
    assert held_on_host("skipfft.rfft(x, n).block_until_ready()", start) < 450e6


@only_on("cupy")
def test_long_lengths_on_a_gpu(place):
    """The free memory is the whole GPU's, so no other process may allocate meanwhile."""
    cupy = place.cupy
    x, free = cupy.ones(9_000_000, "float32"), cupy.cuda.runtime.memGetInfo
    skipfft.rfft(x[:100])
    before = free()[0]
    for n in np.random.default_rng(0).integers(7_000_000, 9_000_000, 24):
        assert abs(skipfft.rfft(x[:n])[0] / n - 1) < 1e-5
    cupy.get_default_memory_pool().free_all_blocks()
    assert before - free()[0] < 1536 * MB


def test_the_latest_plans_stay_numpy():
    skipfft.release_caches()
    skipfft.fft(np.ones(7))
    (often_used,) = shared_engine.cache.plans()
    for n in range(8, 600):
        skipfft.fft(np.ones(n))
        skipfft.fft(np.ones(7))
    assert often_used in shared_engine.cache.plans()
    assert 100 < len(shared_engine.cache.plans()) <= 256


@pytest.mark.parametrize("failures", [1, 2])
def test_a_failed_allocation_empties_the_caches_numpy(monkeypatch, failures):
    allocator, cached_at_attempt = NumPy.allocator, []

    def failing_allocator(*arguments):
        def allocate():
            cached_at_attempt.append(len(shared_engine.cache.plans()))
            if len(cached_at_attempt) <= failures:
                raise MemoryError
            return allocator(*arguments)()

        return allocate

    skipfft.release_caches()
    skipfft.fft(np.ones(5))
    monkeypatch.setattr(NumPy, "allocator", failing_allocator)
    if failures == 1:
        assert np.allclose(skipfft.rfft(np.ones(4)), [4, 0, 0])
    else:
        with pytest.raises(MemoryError):
            skipfft.rfft(np.ones(4))
    assert cached_at_attempt == [2, 1]
    skipfft.release_caches()
