"""PyTorch on the GPU against PyTorch on the CPU."""

import importlib.util
import sys
import types
import unittest

import pytest
from closeness import TOLERANCES, assert_close, random_array

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch sees no GPU")

TRANSFORMS = [
    family + suffix
    for family in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
    for suffix in ("", "2", "n")
]


@pytest.fixture
def forget_plans():
    return torch.backends.cuda.cufft_plan_cache.clear


@pytest.fixture(scope="module")
def opinfos():
    # PyTorch's test package imports expecttest only for a base class that is not used here.
    if importlib.util.find_spec("expecttest") is None:
        sys.modules["expecttest"] = types.SimpleNamespace(TestCase=unittest.TestCase)
    from torch.testing._internal.opinfo.definitions.fft import op_db

    return {info.name: info for info in op_db}


def random_tensor(shape, dtype):
    return torch.from_numpy(random_array(shape, dtype))


def precise(tensor):
    return tensor.detach().cpu().to(torch.complex128 if tensor.is_complex() else torch.float64)


def assert_tensors_close(actual, expected, what=""):
    tolerance = TOLERANCES[actual.element_size() // (2 if actual.is_complex() else 1)]
    actual, expected = (precise(tensor).numpy(force=True) for tensor in (actual, expected))
    assert_close(actual, expected, what, tolerance)


def assert_same_on_gpu(function, data, what=""):
    assert_tensors_close(function(data.cuda()), function(precise(data)), what)


def samples_of(info, dtypes):
    usable = [dtype for dtype in dtypes if info.supports_dtype(dtype, "cpu")]
    torch.manual_seed(0)
    for dtype in usable:
        for sample in info.sample_inputs("cpu", dtype):
            what = f"for {dtype} {tuple(sample.input.shape)} {sample.args} {sample.kwargs}"
            yield sample.input, lambda x, s=sample: info.op(x, *s.args, **s.kwargs), what


@pytest.mark.parametrize("name", TRANSFORMS)
def test_opinfo_samples(opinfos, name):
    dtypes = (torch.float32, torch.complex64, torch.float64, torch.complex128)
    for data, function, what in samples_of(opinfos[f"fft.{name}"], dtypes):
        assert_same_on_gpu(function, data, what)


def gradient(function, data):
    data = data.detach().requires_grad_()
    result = function(data)
    weights = random_tensor(result.shape, "complex128" if result.is_complex() else "float64")
    return torch.autograd.grad(result, data, weights.to(data.device))[0]


@pytest.mark.parametrize("name", TRANSFORMS)
def test_gradients(opinfos, name):
    dtypes = (torch.float64, torch.complex128)
    for data, function, what in samples_of(opinfos[f"fft.{name}"], dtypes):
        assert_same_on_gpu(lambda x, f=function: gradient(f, x), data, what)


@pytest.mark.parametrize(
    "view",
    [
        lambda x: x.transpose(0, 2),
        lambda x: x[:, 1:, 3:43],
        lambda x: x[..., ::2],
        lambda x: x[0].unfold(1, 16, 4),
    ],
    ids=["transposed", "sliced", "strided", "overlapping"],
)
@pytest.mark.parametrize("name", ["fft", "rfft", "fft2", "irfft2"])
def test_views(name, view):
    data = random_tensor((6, 10, 48), "float32" if name == "rfft" else "complex64")
    assert_same_on_gpu(lambda x: getattr(torch.fft, name)(view(x)), data)


def test_long_transform_with_a_new_work_area_each_time():
    for _ in range(2):
        assert_same_on_gpu(torch.fft.fft, random_tensor((2, 1000003), "complex64"))


@pytest.mark.parametrize("n_fft", [400, 512])
def test_stft_and_its_inverse(n_fft):
    def options(x):
        window = torch.hann_window(n_fft, dtype=x.real.dtype, device=x.device)
        return {"n_fft": n_fft, "hop_length": 160, "window": window}

    def stft(x):
        return torch.stft(x, return_complex=True, **options(x))

    audio = random_tensor((3, 16000), "float32")
    assert_same_on_gpu(stft, audio)
    assert_same_on_gpu(lambda x: torch.istft(x, **options(x)), stft(audio))


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "fft2", "rfft2", "irfftn"])
def test_half(name):
    function = getattr(torch.fft, name)
    if name.startswith("irfft"):
        data = random_tensor((4, 16, 33), "complex64").to(torch.complex32)
    else:
        data = random_tensor((4, 16, 64), "float16")
    assert_same_on_gpu(function, data)


@pytest.mark.parametrize("shape", [(8, 131), (4, 1024), (96, 100)])
def test_graph_captured_with_no_plan_and_replayed_without_one(shape, forget_plans):
    def smooth(x):
        return torch.fft.irfft2(torch.fft.rfft2(x)[..., :9], s=shape)

    source = torch.zeros(shape, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = smooth(source)
    forget_plans()
    for seed in range(2):
        data = torch.from_numpy(random_array(shape, "float32", seed))
        source.copy_(data)
        graph.replay()
        assert_tensors_close(result, smooth(precise(data)))
