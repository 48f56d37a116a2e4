"""Runs the built command, which run.sh names together with the device."""

import os
import subprocess
from pathlib import Path

import pytest

DEVICE = os.environ.get("SKIPFFT_TEST_DEVICE", "cpu")
PROGRAMS = Path(os.environ.get("SKIPFFT_TEST_PROGRAMS", "build/bin")).resolve()
DROP_INS = PROGRAMS.parent / "lib" / "skipfft"
ROOT = Path(__file__).resolve().parents[2]
FAILURE, USAGE = 1, 2

skip_on_sim = pytest.mark.skipif(DEVICE == "sim", reason="the run on cpu covers it")


def run(*arguments, program=PROGRAMS / "skipfft", env=None, **options):
    """Device `auto` is the one under test, unless `env` says otherwise."""
    options = {"stdout": subprocess.PIPE, "text": True, "timeout": 120, **options}
    return subprocess.run(
        [program, *map(str, arguments)],
        env={**os.environ, "SKIPFFT_DEVICE": DEVICE, **(env or {})},
        stderr=subprocess.PIPE,
        **options,
    )


def listed(values):
    return ",".join(map(str, values))


def output_of(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, f"{result.stdout}\n{result.stderr}"
    return result.stdout


def assert_refused(result, cause, code=FAILURE):
    assert result.returncode == code, result.stderr
    lines = result.stderr.splitlines()
    assert any(line.startswith("skipfft: ") and cause in line for line in lines), result.stderr
