"""exec: a program runs with the drop-in preloaded, and is otherwise left alone."""

import shutil
import signal
import sys
from pathlib import Path

import pytest
from command import DROP_INS, PROGRAMS, USAGE, assert_refused, output_of, run

CUFFT_CLIENT = """
import ctypes, sys
cufft, plan = ctypes.CDLL(sys.argv[1]), ctypes.c_int()
sys.exit(cufft.cufftPlan1d(ctypes.byref(plan), 100, 0x29, 3))
"""


def run_client(soname, **env):
    return run("exec", "--", sys.executable, "-c", CUFFT_CLIENT, soname, env=env)


@pytest.mark.parametrize("soname", ["libcufft.so.12", "libcufft.so.11"])
def test_the_log_proves_who_answered(soname):
    logged, quiet = run_client(soname, SKIPFFT_LOG="1"), run_client(soname, SKIPFFT_LOG="")
    assert logged.returncode == quiet.returncode == 0
    assert "skipfft: cufftPlan1d: planned C2C 100, batch 3" in logged.stderr
    assert quiet.stderr == ""


def test_a_program_that_loads_by_path_needs_a_link_and_no_preload():
    link = Path("libcufft.so.12.0.0.61").absolute()
    link.symlink_to(DROP_INS / "libcufft.so.12")
    result = run("-c", CUFFT_CLIENT, link, program=sys.executable, env={"SKIPFFT_LOG": "1"})
    assert result.returncode == 0 and "planned C2C 100" in result.stderr


def test_the_drop_in_never_falls_back_to_the_cpu():
    result = run_client(
        "libcufft.so.12", SKIPFFT_LOG="1", SKIPFFT_DEVICE="", CUDA_VISIBLE_DEVICES=""
    )
    assert_refused(result, "returns CUFFT_INTERNAL_ERROR", code=5)


def test_only_the_preload_changes():
    def environment(*prefix):
        env = {"LD_PRELOAD": "libm.so.6"}
        return set(output_of(*prefix, "env", "-0", program="env", env=env).split("\0"))

    before, after = environment(), environment(PROGRAMS / "skipfft", "exec", "--")
    ours = ":".join(str((DROP_INS / f"libcufft.so.{major}").resolve()) for major in (12, 11))
    assert before ^ after == {"LD_PRELOAD=libm.so.6", f"LD_PRELOAD=libm.so.6:{ours}"}


@pytest.mark.parametrize("dashes", [["--"], []])
def test_arguments_input_and_status_pass_through(dashes):
    script = 'cat; printf "[%s]" "$@"; exit 42'
    result = run("exec", *dashes, "sh", "-c", script, "sh", "--help", "a b", "", input="in")
    assert (result.returncode, result.stdout) == (42, "in[--help][a b][]")


def test_a_signal_passes_through():
    assert run("exec", "--", "sh", "-c", "kill -TERM $$").returncode == -signal.SIGTERM


def test_a_program_that_cannot_run():
    Path("data").write_text("")
    assert_refused(run("exec", "--"), "needs a command", USAGE)
    assert_refused(run("exec", "--", "./data"), "Permission denied", 126)
    assert_refused(run("exec", "--", "./missing"), "No such file", 127)


def test_without_the_drop_in_nothing_runs():
    Path("bin").mkdir()
    lone_copy = shutil.copy(PROGRAMS / "skipfft", "bin")
    libraries = {"LD_LIBRARY_PATH": str(DROP_INS.parent)}
    result = run("exec", "--", "echo", "ran", program=lone_copy, env=libraries)
    assert_refused(result, "cannot find libcufft.so.12", 125)
    assert result.stdout == ""
