"""JAX on the GPU against JAX on the CPU."""

import functools

import numpy as np
import pytest
from closeness import assert_close, random_array

jax = pytest.importorskip("jax")
jnp = jax.numpy
jax.config.update("jax_enable_x64", True)
pytestmark = pytest.mark.skipif(jax.default_backend() != "gpu", reason="JAX sees no GPU")


@pytest.fixture
def forget_plans():
    """A compiled program owns its plans."""
    return jax.clear_caches


def input_for(name, shape, precision):
    takes_real = name.startswith(("rfft", "ihfft"))
    return random_array(shape, precision if takes_real else np.result_type(precision, 1j))


def assert_same_on_gpu(function, data):
    precise = data.astype(np.result_type(data, np.float64))
    expected = function(jax.device_put(precise, jax.devices("cpu")[0]))
    assert_close(function(jax.device_put(data, jax.devices("gpu")[0])), expected)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_one_axis_under_jit(name, precision):
    function = functools.partial(getattr(jnp.fft, name), n=131 if name == "fft" else 100)
    assert_same_on_gpu(jax.jit(function), input_for(name, (12, 100), precision))


@pytest.mark.parametrize("name", ["fft2", "ifftn", "rfft2", "rfftn", "irfft2", "irfftn"])
def test_several_axes_under_jit(name):
    data = input_for(name, (6, 20, 18), np.float32)
    assert_same_on_gpu(jax.jit(getattr(jnp.fft, name)), data)


@pytest.mark.parametrize("axis", [0, 2])
@pytest.mark.parametrize("name", ["fft", "rfft2", "irfft2"])
def test_vmap(name, axis):
    function = jax.jit(jax.vmap(getattr(jnp.fft, name), in_axes=axis))
    assert_same_on_gpu(function, input_for(name, (6, 20, 18), np.float32))


def test_gradient():
    def energy(x):
        return jnp.sum(jnp.abs(jnp.fft.rfft2(x)[:, :5]) ** 2)

    assert_same_on_gpu(jax.jit(jax.grad(energy)), random_array((20, 18), np.float64))


def test_transforms_in_a_loop():
    def step(_, x):
        return jnp.fft.irfft(0.5 * jnp.fft.rfft(x)) + x

    function = jax.jit(lambda x: jax.lax.fori_loop(0, 3, step, x))
    assert_same_on_gpu(function, random_array((2, 1 << 17), np.float32))
