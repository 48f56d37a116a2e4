"""Run these as `skipfft exec -- python -m pytest tests/cufft/frameworks`."""

import ctypes
import os

import pytest

os.environ["SKIPFFT_LOG"] = "1"
# JAX would otherwise take most of the GPU's memory from the other frameworks.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def pytest_sessionfinish(session, exitstatus):
    """Report a run in which everything was skipped with 77, as the C tests do."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    clean = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    is_worker = hasattr(session.config, "workerinput")
    if clean and not is_worker and reporter and not reporter.stats.get("passed"):
        session.exitstatus = 77


@pytest.fixture(autouse=True)
def answered_by_skipfft(capfd, forget_plans):
    """Fail a test unless the log shows that our library made a plan for it."""
    assert hasattr(ctypes.CDLL(None), "skipfft_dropin_version"), "run under `skipfft exec`"
    forget_plans()
    yield
    lines = capfd.readouterr().err.splitlines()
    calls = [line for line in lines if line.startswith("skipfft: cufft")]
    refusals = [line for line in calls if " returns CUFFT_" in line]
    assert not refusals, "\n".join(refusals[:3] + calls[-3:])
    assert any(": planned " in line for line in calls), "skipfft made no plan"
