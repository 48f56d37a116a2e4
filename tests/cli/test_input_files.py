"""What the command reads, and what it refuses to."""

import io
import os
import pickle
import struct
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_close, numpy_transform, random_array, transform, transform_file
from command import assert_refused, output_of, run, skip_on_sim

pytestmark = skip_on_sim


def saved(data, save=np.save):
    file = io.BytesIO()
    save(file, data)
    return file.getvalue()


def with_header(text, data=bytes(64)):
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text.encode() + data


def with_shape(shape):
    return with_header(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}")


def assert_file_refused(content, cause):
    Path("in.npy").write_bytes(content)
    result = run("fft", "in.npy", "out.npy", timeout=10)
    assert_refused(result, cause)
    assert "in.npy" in result.stderr
    assert os.listdir() == ["in.npy"]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    "code", ["b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]
)
def test_types_in_either_byte_order(code, order):
    data = random_array((5, 12), order + code)
    result = transform("fft", data)
    assert result.dtype == (np.complex64 if code in ("f2", "f4", "c8") else np.complex128)
    assert_close(result, numpy_transform("fft", data))


def test_every_finite_half_is_read_exactly():
    halves = np.arange(1 << 16).astype(np.uint16).view(np.float16)
    column = halves[np.isfinite(halves), None]
    assert np.array_equal(transform("fft", column, "--axes", "1"), column)


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)], ids=str)
def test_format_versions(version):
    data = random_array((5, 12), np.float32)
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, data, version)
    assert_close(transform_file("fft", "in.npy"), numpy_transform("fft", data))


@pytest.mark.parametrize("dtype", ["<f4", ">c16"])
def test_fortran_order(dtype):
    data = np.asfortranarray(random_array((30, 20, 35), dtype))
    assert b"'fortran_order': True" in saved(data)
    result = transform("fft", data, "--axes", "0,2", "--shape", "32,10")
    assert_close(result, numpy_transform("fft", data, axes=(0, 2), s=(32, 10)))


def test_a_header_from_another_writer():
    header = '{"shape":(2L,2L),"fortran_order":False,"descr":"|u1"}\n'
    Path("in.npy").write_bytes(with_header(header, bytes([1, 2, 3, 4])))
    assert transform_file("fft", "in.npy").tolist() == [[10, -2], [-4, 0]]


def test_a_pipe_whole_and_cut():
    content = saved(np.ones(4))
    result = run("fft", "/dev/stdin", "out.npy", input=content[:-1], text=False)
    assert result.returncode == 1 and b"cut short" in result.stderr
    assert os.listdir() == []
    output_of("fft", "/dev/stdin", "out.npy", input=content, text=False)
    assert np.load("out.npy").tolist() == [4, 0, 0, 0]


def test_a_file_cut_at_any_byte():
    content = saved(np.ones(3))
    for length in range(1, len(content)):
        assert_file_refused(content[:length], "cut short")


REFUSED_FILES = {
    "empty": (b"", "is empty"),
    "text": (b"1,2,3\n4,5,6\n", "not a .npy file"),
    "pickle": (pickle.dumps([1, 2]), "not a .npy file"),
    "npz": (saved(np.ones(4), np.savez), ".npz"),
    "future version": (b"\x93NUMPY\x04\x00" + bytes(64), "version 4.0"),
    "endless header": (b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "too long"),
    "objects": (saved(np.array([1, None])), "unsupported type '|O'"),
    "strings": (saved(np.array(["ab"])), "unsupported type"),
    "dates": (saved(np.zeros(2, "datetime64[s]")), "unsupported type"),
    "records": (saved(np.zeros(2, [("x", "f4")])), "structured type"),
    "long double": (with_shape("(2,)").replace(b"'<f8', ", b"'<f16',"), "unsupported type"),
    "nine axes": (saved(np.ones((1,) * 9)), "more than 8 axes"),
    "negative length": (with_shape("(-4,)"), "malformed"),
    "fractional length": (with_shape("(2.5,)"), "malformed"),
    "terabytes": (with_shape("(1000000, 1000000)"), "cut short"),
    "product overflows": (with_shape(f"({2**32}, {2**32})"), "impossible shape"),
    "length overflows": (with_shape(f"({2**70},)"), "impossible shape"),
    "empty but overflows": (with_shape(f"(0, {2**62})"), "impossible shape"),
    "missing key": (with_header("{'descr': '<f8', 'shape': (2,)}"), "malformed"),
    "open string": (with_header("{'descr"), "malformed"),
    "no dictionary": (with_header("print(1)"), "malformed"),
}


@pytest.mark.parametrize("name", REFUSED_FILES)
def test_foreign_and_impossible_files(name):
    assert_file_refused(*REFUSED_FILES[name])


def test_a_missing_file_and_a_folder():
    assert_refused(run("fft", "in.npy", "out.npy"), "No such file")
    assert_refused(run("fft", ".", "out.npy"), "Is a directory")
    assert os.listdir() == []
