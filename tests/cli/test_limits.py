"""Input beyond the limits is refused under a memory cap. Sparse files make it cheap."""

import os
import resource
import struct
from pathlib import Path

import numpy as np
import pytest
from test_mat import V73, A, save

MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
BEYOND = "the limit is half the machine's memory"


@pytest.fixture
def refusal(rogsure):
    """The message of a command line that must fail within 1 GB of address space."""
    sanitized = b"__asan_init" in Path(os.environ["ROGSURE_COMMAND"]).read_bytes()

    def cap():
        if not sanitized:  # its shadow memory alone exceeds any cap
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    return lambda line: rogsure(line, 1, preexec_fn=cap, env=environment).stderr


def write_sparse(path, start, size):
    Path(path).write_bytes(start)
    os.truncate(path, len(start) + size)


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("fit big", b"\x93NUMPY"),
        ("fit big", b"1,2\n3,4\n"),
        ("fit big", b"MATLAB 5.0 MAT-file"),
        ("fit a.npy --truth big", b"1\n2\n"),
        ("predict big a.npy", b""),
        ("info big", b""),
    ],
)
def test_a_file_beyond_memory_is_not_read(refusal, sensors, line, start):
    write_sparse("big", start, MEMORY)
    message = refusal(line)
    assert "big takes" in message
    assert BEYOND in message


def test_too_many_features_or_views_are_refused(refusal):
    np.lib.format.open_memmap("wide.npy", "w+", np.float32, (1, 100_000_001))
    assert "the limit is 100000000" in refusal("fit wide.npy")
    np.save("x", A)
    assert "the limit is 1024" in refusal("fit" + " x.npy" * 1025)


def test_a_dense_method_refuses_many_samples(refusal):
    np.save("x", np.random.default_rng(0).normal(size=(70_000, 3)))
    assert "memory_limit" in refusal("fit x.npy -k 2 --set method=mlrr --set memory_limit=1e10")


@pytest.mark.skipif(not os.environ.get("ROGSURE_READS_MAT"), reason="needs matio")
@pytest.mark.parametrize("views", [A, [A]])
def test_a_small_mat_file_may_not_declare_a_huge_array(refusal, views):
    save(V73, X=views)
    shape, huge = struct.pack("<QQ", *A.T.shape), struct.pack("<QQ", 1 << 20, 1 << 20)
    Path("x.mat").write_bytes(Path("x.mat").read_bytes().replace(shape, huge))
    assert BEYOND in refusal("fit x.mat --no-transpose")


@pytest.mark.skipif(not os.environ.get("ROGSURE_HAS_FEATURES"), reason="needs librogsure-signal")
@pytest.mark.parametrize(
    ("length", "channels", "words"),
    [(2_000_000_001, 1, "more than 2000000000 samples"), (1_000_000_000, 1000, BEYOND)],
)
def test_long_sound_is_not_read(refusal, length, channels, words):
    header = struct.pack(">4s5I", b".snd", 24, 0xFFFFFFFF, 2, 8000, channels)  # AU, of bytes
    write_sparse("long.au", header, length * channels)
    assert words in refusal("features audio long.au -o x.npy")
