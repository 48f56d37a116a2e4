"""An output is complete or absent, and an old one stays until the new one is complete."""

import io
import os
import resource
import stat
from pathlib import Path

import numpy as np
import pytest
from command import assert_refused, output_of, run, skip_on_sim

pytestmark = skip_on_sim

POINTS = 4096
SPECTRUM = [1] * POINTS


@pytest.fixture(autouse=True)
def impulse(in_an_empty_folder):
    np.save("in.npy", np.eye(1, POINTS)[0])


def run_with_little_room():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (POINTS, POINTS))

    # On the CPU, since the limit would also hit the files of a GPU's driver.
    return run("fft", "in.npy", "out.npy", "--device", "cpu", preexec_fn=limit_file_size)


def test_a_failed_write_leaves_nothing():
    assert_refused(run_with_little_room(), "cannot write out.npy: File too large")
    assert os.listdir() == ["in.npy"]


def test_a_failure_keeps_the_old_output():
    Path("out.npy").write_text("old")
    assert_refused(run_with_little_room(), "cannot write")
    os.truncate("in.npy", 1000)
    assert_refused(run("fft", "in.npy", "out.npy"), "cut short")
    assert Path("out.npy").read_text() == "old"
    assert sorted(os.listdir()) == ["in.npy", "out.npy"]


def test_replacing_keeps_the_mode_and_a_link():
    Path("old.npy").write_text("old")
    os.chmod("old.npy", 0o640)
    os.symlink("old.npy", "out.npy")
    output_of("fft", "in.npy", "out.npy")
    assert os.readlink("out.npy") == "old.npy"
    assert stat.S_IMODE(os.stat("old.npy").st_mode) == 0o640
    assert np.load("old.npy").tolist() == SPECTRUM


def test_a_new_file_follows_the_umask():
    output_of("fft", "in.npy", "out.npy", umask=0o027)
    assert stat.S_IMODE(os.stat("out.npy").st_mode) == 0o640


def test_the_output_may_replace_the_input():
    output_of("fft", "in.npy", "in.npy")
    assert np.load("in.npy", mmap_mode="r").tolist() == SPECTRUM
    assert os.listdir() == ["in.npy"]


def test_a_pipe():
    content = output_of("fft", "in.npy", "/dev/stdout", text=False)
    assert np.load(io.BytesIO(content)).tolist() == SPECTRUM


@pytest.mark.parametrize(
    ("path", "cause"), [("missing/out.npy", "No such file"), (".", "Is a directory")]
)
def test_an_unwritable_path(path, cause):
    assert_refused(run("fft", "in.npy", path), cause)
    assert os.listdir() == ["in.npy"]
