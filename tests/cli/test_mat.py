"""MATLAB files, written here through matio."""

import ctypes
import ctypes.util
import os
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from reading import assert_reads_as

pytestmark = pytest.mark.skipif(not os.environ.get("ROGSURE_READS_MAT"), reason="needs matio")

RANDOM = np.random.default_rng(0)
A, B = RANDOM.normal(size=(20, 6)), RANDOM.integers(-9, 9, size=(20, 4)).astype(np.int16)
SQUARE = RANDOM.normal(size=(20, 20))
Y = np.arange(20.0)[:, None] % 2 + 1
V5, V73 = 0x100, 0x200
# matio's class and type for each kind of variable.
CODES = {"float64": (6, 9), "int16": (10, 3), "cell": (1, 21), "char": (4, 2), "sparse": (5, 9)}


class Sparse(ctypes.Structure):
    _fields_ = list(
        zip(
            ["nzmax", "ir", "nir", "jc", "njc", "ndata", "data"],
            [ctypes.c_uint32, ctypes.c_void_p] * 2 + [ctypes.c_uint32] * 2 + [ctypes.c_void_p],
            strict=True,
        )
    )

    def __init__(self, dense):
        columns, rows = np.nonzero(dense.T)
        starts = np.searchsorted(columns, range(dense.shape[1] + 1))
        self.shape = dense.shape
        self.arrays = rows.astype("u4"), starts.astype("u4"), dense[rows, columns]
        ir, jc, data = (array.ctypes.data for array in self.arrays)
        super().__init__(len(rows), ir, len(rows), jc, len(starts), len(rows), data)


def save(version=V5, compressed=True, **variables):
    """Writes x.mat. A list becomes a cell array."""
    matio = ctypes.CDLL(ctypes.util.find_library("matio"))
    matio.Mat_CreateVer.restype = matio.Mat_VarCreate.restype = ctypes.c_void_p

    def create(name, value):
        if isinstance(value, list):
            parts = [create(None, part) for part in value]
            kind, shape, data = "cell", (1, len(value)), (ctypes.c_void_p * len(parts))(*parts)
        elif isinstance(value, str):
            kind, shape, data = "char", (1, len(value)), value.encode()
        elif isinstance(value, Sparse):
            kind, shape, data = "sparse", value.shape, ctypes.byref(value)
        else:
            kind, shape, data = value.dtype.name, value.shape, value.tobytes("F")
        sizes = (ctypes.c_size_t * len(shape))(*shape)
        return ctypes.c_void_p(matio.Mat_VarCreate(name, *CODES[kind], len(shape), sizes, data, 0))

    opened = ctypes.c_void_p(matio.Mat_CreateVer(b"x.mat", None, version))
    for name, value in variables.items():
        assert matio.Mat_VarWrite(opened, create(name.encode(), value), int(compressed)) == 0
    matio.Mat_Close(opened)


@pytest.mark.parametrize("version", [V5, V73])
@pytest.mark.parametrize(
    ("variables", "views"),
    [
        ({"X": [A, B], "y": Y, "names": ["a", "b"]}, [A, B]),
        ({"X": [A.T, B.T], "truelabel": [Y.T, Y.T]}, [A, B]),
        ({"X": [A.T, SQUARE.T], "y": Y}, [A, SQUARE]),
        ({"data": [A, B.T, Y]}, [A, B]),
        ({"a": A, "b": B, "gt": Y, "k": np.eye(3), "labels": np.eye(2)[np.arange(20) % 2]}, [A, B]),
        ({"a": A, "w": SQUARE + SQUARE.T, "y": Y}, [A]),
        ({"a": A.T, "kinds": ["cat", "dog"] * 10}, [A]),
        ({"images": A.T.reshape(2, 3, 20, order="F"), "y": Y}, [A]),
        ({"x": np.stack([A[:, ::2], A[:, 1::2], np.ones((20, 3))]), "s": Y}, [A]),
    ],
)
def test_views_and_classes_are_found(rogsure, version, variables, views):
    save(version, **variables)
    assert "accuracy" in assert_reads_as(rogsure, "x.mat", *views).stderr


@pytest.mark.parametrize("version", [V5, V73])
def test_sparse_views_lie_either_way(rogsure, version):
    a = np.where(A > -0.8, A, 0)
    save(version, X=[Sparse(a), Sparse(SQUARE[:, :9].T)])
    assert "6 features, sparse" in assert_reads_as(rogsure, "x.mat", a, SQUARE[:, :9]).stderr


def element(kind, data):
    """A part of a version 5 file, for what matio does not write."""
    return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)


def variable(kind, name, shape, *parts):
    sizes = element(5, struct.pack("<2i", *shape)) if shape else b""
    flags = element(6, struct.pack("<II", kind, 0))
    return element(14, flags + sizes + element(1, name) + b"".join(parts))


def string_object(name):
    handle = variable(13, b"", (6, 1), element(6, struct.pack("<6I", 0xDD000000, 2, 1, 1, 1, 1)))
    return variable(17, name, None, element(1, b"MCOS"), element(1, b"string"), handle)


def append(*variables, compressed=True):
    with open("x.mat", "ab") as file:
        for data in variables:
            packed = zlib.compress(data)
            file.write(struct.pack("<II", 15, len(packed)) + packed if compressed else data)


@pytest.mark.parametrize("version", [V5, V73])
@pytest.mark.parametrize(
    "bystander",
    [
        np.array([[0, np.inf]]),
        np.full((20, 1), -np.inf),
        np.full((20, 1), np.nan),
        np.zeros((2, 2, 2, 2)),
        np.ones((1, 3)),
        Sparse(np.diag([1, np.inf])),
        ["text", np.array([[np.inf, np.inf]])],
    ],
)
def test_an_unused_variable_does_no_harm(rogsure, version, bystander):
    save(version, class_weights=bystander, X=A, y=Y)
    for line in "x.mat", "x.mat:X --truth x.mat":
        assert "1 (10), 2 (10)" in assert_reads_as(rogsure, line, A).stderr


def test_a_variable_that_cannot_be_used_is_explained_when_needed(rogsure):
    save(deep=np.zeros((2, 2, 2, 2)), holed=Sparse(np.where(A > 1, np.inf, A)), y=Y)
    assert "x.mat:deep: the array has 4 dimensions" in rogsure("fit x.mat:deep", 1).stderr
    assert "x.mat:holed: a sparse matrix cannot hold" in rogsure("fit x.mat", 1).stderr


@pytest.mark.parametrize("compressed", [True, False])
def test_objects_are_left_out_and_named(rogsure, compressed):
    save(X=A)
    fields = struct.pack("<HHi", 5, 4, 8) + element(1, b"text\0\0\0\0")
    append(
        string_object(b"description"),
        variable(3, b"old", (1, 1), element(1, b"inline"), fields, variable(6, b"", (0, 0))),
        variable(2, b"notes", (1, 1), fields, string_object(b"")),
        variable(6, b"y", Y.shape, element(9, Y.tobytes())),
        compressed=compressed,
    )
    content = bytearray(Path("x.mat").read_bytes())
    content[116:124] = struct.pack("<Q", len(content))  # where the objects' insides are
    Path("x.mat").write_bytes(content)
    append(variable(9, b"", (1, 64), element(2, bytes(64))), compressed=compressed)
    said = assert_reads_as(rogsure, "x.mat", A).stderr
    assert "left out old, notes.text, description\n" in said
    assert "1 (10), 2 (10)" in said
    for line in "x.mat:description", "x.mat:X --truth x.mat:description":
        assert "x.mat:description: it is a MATLAB object" in rogsure(f"fit {line}", 1).stderr


@pytest.mark.parametrize(
    ("names", "kind", "encoding"),
    [
        (["car ", "tram"], 16, "utf-8"),
        (["café", "汽车  "], 16, "utf-8"),
        (["café", "汽车  "], 4, "utf-16-le"),
        (["F", "M"], 17, "utf-16-le"),
    ],
)
def test_a_matrix_of_characters_names_the_classes(rogsure, names, kind, encoding):
    save(X=A.T)
    by_columns = "".join(map("".join, zip(*names * 10, strict=True)))
    append(variable(4, b"y", (20, len(names[0])), element(kind, by_columns.encode(encoding))))
    for line in "x.mat", "x.mat:X --truth x.mat:y":
        said = assert_reads_as(rogsure, line, A).stderr
        assert f"classes: {names[0].strip()} (10), {names[1].strip()} (10)" in said


def test_class_names_as_hdf5storage_pads_them(rogsure):
    save(V73, X=[A, B], y=Y)
    attribute = rb"(MATLAB_class\0{4}\x13)\0"  # a string's type, then the kind of its padding
    content, count = re.subn(attribute, b"\\1\1", Path("x.mat").read_bytes())
    assert count >= 4
    Path("x.mat").write_bytes(content)
    assert "1 (10), 2 (10)" in assert_reads_as(rogsure, "x.mat", A, B).stderr


def test_variables_are_picked_by_name(rogsure):
    save(X=[A, B], Z=[SQUARE[:, :5], B], y=Y)
    assert "choose with x.mat:NAME from: X{1} (20 x 6)" in rogsure("fit x.mat", 1).stderr
    assert "left out Z{1}" in assert_reads_as(rogsure, "x.mat:X --truth x.mat:y", A, B).stderr
    assert_reads_as(rogsure, "x.mat:Z{2},X{1}", B, A)
    assert "named 'W'" in rogsure("fit x.mat:W", 1).stderr
    assert "would overwrite" in rogsure("fit x.mat:X --model x.mat", 1).stderr


def test_an_open_orientation_is_asked_for(rogsure):
    save(X=A.T)
    assert "--transpose" in rogsure("fit x.mat", 1).stderr
    assert_reads_as(rogsure, "x.mat --transpose", A)
    assert_reads_as(rogsure, "x.mat --no-transpose", A.T)


def test_training_and_test_sets_are_not_taken_for_views(rogsure):
    save(X_train=A[:12], y_train=Y[:12], X_test=A[12:], y_test=Y[12:])
    assert "several sets of samples" in rogsure("fit x.mat", 1).stderr
    assert "y_test holds" in assert_reads_as(rogsure, "x.mat:X_test", A[12:]).stderr


@pytest.mark.parametrize(("version", "compressed"), [(V5, False), (V5, True), (V73, True)])
def test_a_file_cut_short_is_refused(rogsure, version, compressed):
    save(version, compressed, y=Y, X=[A, B])
    whole = Path("x.mat").read_bytes()
    for length in [20, 128, 131, len(whole) // 2, len(whole) - 9]:
        Path("x.mat").write_bytes(whole[:length])
        assert "rogsure: x.mat" in rogsure("fit x.mat", 1).stderr


def test_a_size_beyond_the_file_is_refused(rogsure):
    save(compressed=False, X=A)
    damaged = bytearray(Path("x.mat").read_bytes())
    damaged[161] = 9  # the second byte of the number of rows
    Path("x.mat").write_bytes(damaged)
    assert "x.mat is damaged" in rogsure("fit x.mat --no-transpose", 1).stderr


def test_a_changed_byte_fails_the_checksum(rogsure):
    save(X=[A, B])
    damaged = bytearray(Path("x.mat").read_bytes())
    damaged[600] ^= 1
    Path("x.mat").write_bytes(damaged)
    assert "x.mat is damaged" in rogsure("fit x.mat", 1).stderr


@pytest.mark.skipif("ROGSURE_DATA_DIR" not in os.environ, reason="needs ROGSURE_DATA_DIR")
@pytest.mark.parametrize(
    ("line", "samples", "features"),
    [
        ("3sources.mat", 169, [3560, 3631, 3068]),
        ("3-sources.mat", 169, [3560, 3631, 3068]),
        ("BBCSport.mat", 544, [3183, 3203]),
        ("MSRC-v5.mat", 210, [24, 576, 512, 256, 254]),
        ("Handwritten_fea.mat", 2000, [216, 76, 64, 6, 240, 47]),
        ("synthetic_data.mat", 200, [2, 2]),
        ("arm.mat", 77, [60]),
        ("mfeat-mor.csv --label-column last", 2000, [6]),
        ("pendigits.tes --label-column last", 3498, [16]),
        ("labels.txt --label-column 3", 1214, [4]),
        ("ALL_AML_data.txt --transpose --truth all_aml_train.cls", 38, [5000]),
        ("all_aml_train.gct --truth all_aml_train.cls", 38, [7129]),
    ],
)
def test_published_files(rogsure, line, samples, features):
    folder = Path(os.environ["ROGSURE_DATA_DIR"], "formats")
    summary = rogsure(f"fit {line} -k 2 --method kmeans", cwd=folder).stderr
    shapes = [text.split(", ")[1] for text in summary.splitlines() if " samples x " in text]
    assert shapes == [f"{samples} samples x {count} features" for count in features]
    assert "accuracy" in summary
