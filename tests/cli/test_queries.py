"""plan, info, the version and the help."""

import math
import re

import pytest
from command import DEVICE, FAILURE, ROOT, USAGE, assert_refused, output_of, run, skip_on_sim

pytestmark = skip_on_sim

NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "SKIPFFT_DEVICE": ""}
FILE_COMMANDS = ["fft", "ifft", "rfft", "irfft", "dct", "idct", "dst", "idst", "convolve"]
COMMANDS = [*FILE_COMMANDS, "plan", "bench", "exec", "info", "cache", "warm"]


def plan(arguments):
    return output_of("plan", *arguments.split(), env=NO_GPU)


def predicted_us(summary):
    return float(re.search(r"about ([\d.]+) us", summary)[1])


def test_plan_shows_passes_radices_scratch_and_cost():
    summary = plan("c2c 1000 --batch 100000")
    assert summary.startswith("1 pass, 0 bytes of scratch")
    radices = re.search(r"pass 1: 1000 = ([\dx]+)", summary)[1]
    assert math.prod(map(int, radices.split("x"))) == 1000
    assert predicted_us(summary) > 10 * predicted_us(plan("c2c 1000")) > 0


def test_plan_follows_the_axes_and_the_placement():
    assert plan("c2c 512x512x512 --axes 1").startswith("1 pass,")
    assert "passes," in plan("c2c 512x512x512")
    assert plan("c2c 16777216 --in-place") != plan("c2c 16777216")


@pytest.mark.parametrize("arch", ["sm_75", "sm_80", "sm_90"])
def test_ptx_has_a_kernel_for_the_architecture(arch):
    ptx = plan(f"r2c 360 --ptx --arch {arch}")
    assert f".target {arch}\n" in ptx and ptx.count(".entry") == 1


@pytest.mark.parametrize(("type_name", "stored"), [("z2d", "f64"), ("c2c-bf16", "bf16")])
def test_ir_has_the_stored_type(type_name, stored):
    assert re.search(rf"store.*\b{stored}", plan(f"{type_name} 64 --ir"))


def test_plan_says_when_it_imagines_the_card():
    assert "planning for sm_90" in run("plan", "c2c", "64", env=NO_GPU).stderr
    assert run("plan", "c2c", "64", "--arch", "sm_80", env=NO_GPU).stderr == ""


@pytest.mark.parametrize(
    ("arguments", "cause", "code"),
    [
        ("c2c", "needs a type and a shape", USAGE),
        ("q2q 64", "unknown type", USAGE),
        ("c2c 64x0", "at least 1", USAGE),
        ("c2c 64x", "not a list", USAGE),
        ("c2c 64 --batch 0", "the batch", USAGE),
        ("c2c 4294967296x4294967296", "too large", USAGE),
        ("c2c 2x2x2x2x2x2x2x2 --batch 2", "more than 8 axes", USAGE),
        ("c2c 64 --ptx --ir", "choose one", USAGE),
        ("c2c 64 --in-place=no", "takes no value", USAGE),
        ("c2c 64 --arch sm_13", "sm_13", FAILURE),
    ],
)
def test_plan_refuses(arguments, cause, code):
    result = run("plan", *arguments.split())
    assert_refused(result, cause, code)
    assert result.stdout == ""


def devices(env):
    return dict(line.split(maxsplit=1) for line in output_of("info", env=env).splitlines())


def test_info_says_why_there_is_no_gpu():
    listed = devices(NO_GPU)
    assert re.match(r"not usable: .*NVIDIA driver.*: .", listed["cuda"])
    assert listed["auto"] == listed["cpu"] != listed["sim"]


def test_info_follows_the_environment():
    listed = devices({"SKIPFFT_DEVICE": "sim"})
    assert listed["auto"] == listed["sim"]


@pytest.mark.skipif(DEVICE != "cuda", reason="it needs a GPU")
def test_info_lists_the_gpu_and_auto_takes_it():
    text = output_of("info", env={"SKIPFFT_DEVICE": ""})
    name = re.search(r"GPU 0: (.+), sm_\d+, [1-9]\d* multiprocessors, [\d.]+ GiB", text)[1]
    assert f"auto  {name}\n" in text


def test_the_version_is_the_headers():
    parts = re.findall(
        r"#define SKIPFFT_VERSION_\w+ (\d+)", (ROOT / "include/skipfft.h").read_text()
    )
    assert output_of("--version") == f"skipfft {'.'.join(parts)}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_has_every_option_of_the_help(name):
    assert name in output_of("--help")
    text = output_of(name, "--help")
    assert name in text.splitlines()[0]
    manual = (ROOT / "docs/command.md").read_text()
    assert [option for option in re.findall(r"--[a-z-]+", text) if option not in manual] == []


def test_no_command_or_an_unknown_one():
    result = run()
    assert result.returncode == USAGE and result.stderr.startswith("usage:")
    assert_refused(run("wavelet"), "unknown command 'wavelet'", USAGE)


def test_a_full_standard_output_is_a_failure():
    with open("/dev/full", "w") as full:
        assert_refused(run("--help", stdout=full), "cannot write to standard output")
