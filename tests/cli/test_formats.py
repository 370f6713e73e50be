"""Reading .npy and .npz files."""

from pathlib import Path

import numpy as np
import pytest
from reading import assert_reads_as

COUNTS = np.random.default_rng(0).integers(1, 100, size=(12, 5))


def write_npy(header, payload):
    text = header.encode() + b"\n"
    Path("x.npy").write_bytes(b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text + payload)


@pytest.mark.parametrize(("byte_order", "order"), [("<", "C"), (">", "F")])
@pytest.mark.parametrize("code", "?bBhHiIqQefdg")
def test_every_real_type_is_read(rogsure, code, byte_order, order):
    kind = np.dtype(code).newbyteorder(byte_order)
    if kind.kind in "iu":  # over the whole range, so that a wrong sign would show
        limits = np.iinfo(kind)
        values = limits.min + COUNTS / 100 * (limits.max - limits.min * 1.0)
    else:
        values = COUNTS > 40 if kind.kind == "b" else (COUNTS - 50) / 7
    array = values.astype(kind, order=order)
    np.save("x", array)
    assert_reads_as(rogsure, "x.npy", array)


def test_half_precision_keeps_subnormals_and_nan(rogsure):
    array = (COUNTS * 1e-6).astype(np.float16)
    array[3, 2] = np.nan
    np.save("x", array)
    assert_reads_as(rogsure, "x.npy", array)


@pytest.mark.parametrize("version", [2, 3])
def test_later_versions_are_read(rogsure, version):
    with open("x.npy", "wb") as stream:
        np.lib.format.write_array(stream, COUNTS, (version, 0))
    assert_reads_as(rogsure, "x.npy", COUNTS)


def test_an_unaligned_array_from_another_writer_is_read(rogsure):
    header = '{"shape":(12L,5L),"fortran_order":False,"descr":"<f8"}'
    write_npy(header, COUNTS.astype("<f8").tobytes())
    assert_reads_as(rogsure, "x.npy", COUNTS)


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (COUNTS.astype(complex), "x.npy: the type '<c16' does not hold real numbers"),
        (COUNTS.astype(object), "pickled Python objects"),
        (np.array(["a", "b"]), "holds text"),
        (COUNTS.astype(str), "does not hold real numbers"),
        (np.zeros(3, dtype=[("a", "f8")]), "does not hold real numbers"),
        (np.zeros((2, 3, 4)), "3 dimensions"),
        (np.float64(1), "0 dimensions"),
        (np.zeros((0, 3)), "is empty"),
        (np.array([[1, 2], [np.inf, 4], [5, 7]]), "view 'x', row 1, column 0"),
    ],
)
def test_an_unusable_array_is_refused(rogsure, array, words):
    np.save("x", array)
    assert words in rogsure("fit x.npy -k 2", 1).stderr


@pytest.mark.parametrize("shape", ["(3, 3)", "(1,)", f"({2**61 + 1}, 2)", "(-1, -2)", "(a)", "(2"])
def test_a_shape_that_does_not_match_the_file_is_refused(rogsure, shape):
    write_npy(f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}}}", bytes(16))
    assert "x.npy: the " in rogsure("fit x.npy", 1).stderr


def test_a_file_cut_anywhere_is_refused(rogsure):
    np.save("x", COUNTS)
    whole = Path("x.npy").read_bytes()
    for length in [*range(13), 60, 127, 128, len(whole) - 1]:
        Path("x.npy").write_bytes(whole[:length])
        assert "rogsure: x.npy" in rogsure("fit x.npy", 1, errors="replace").stderr


def test_an_array_is_transposed_on_request(rogsure):
    np.save("x", COUNTS.T)
    assert_reads_as(rogsure, "x.npy --transpose", COUNTS)


@pytest.mark.parametrize(("dtype", "order"), [("f8", "C"), ("f4", "C"), ("f8", "F")])
def test_named_rows_are_reordered_in_any_storage(rogsure, dtype, order):
    values = np.random.default_rng(0).integers(100, size=(2, 12, 4))
    names = np.array([f"s{i}" for i in range(12)], "S")

    def save(path, array, rows):
        with open(path, "wb") as stream:
            np.save(stream, np.array(array[rows], dtype, order=order))
            np.save(stream, names[rows])

    save("a.npy", values[0], np.arange(12))
    save("same.npy", values[1], np.arange(12))
    save("rolled.npy", values[1], np.roll(np.arange(12), 5))
    for name in ("same", "rolled"):
        rogsure(f"m2cc fit a.npy {name}.npy -d 2 -o {name}_features.npy")
    assert np.load("rolled_features.npy") == pytest.approx(np.load("same_features.npy"), abs=1e-4)


NAMES = np.array(["car", "café", "汽车"] * 4)
NAMED = "3 known classes: café (4), car (4), 汽车 (4)"


@pytest.mark.parametrize(
    "names", [NAMES, NAMES.astype(">U9"), NAMES[:, None], np.char.encode(NAMES, "utf-8")]
)
def test_classes_may_be_names(rogsure, names):
    np.save("x", COUNTS + 1000 * (np.arange(12) % 3)[:, None])
    np.save("y", names)
    said = rogsure("fit x.npy -k 3 --method kmeans --truth y.npy").stderr
    assert NAMED in said
    assert "accuracy: 1.0" in said


def test_names_that_cannot_be_read_are_explained(rogsure):
    np.save("x", COUNTS)
    np.save("y", NAMES.astype(object))
    assert "astype(str)" in rogsure("fit x.npy --truth y.npy", 1).stderr
    np.save("y", np.full(12, 0xD800, "u4").view("U1"))
    assert "y.npy: entry 1 is not valid text" in rogsure("fit x.npy --truth y.npy", 1).stderr


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_holds_views_and_classes(rogsure, save):
    other = np.asfortranarray(COUNTS[:, :3] ** 2, "f4")
    unused = {"k": 3, "note": "text", "extra": {}, "cube": np.ones((2, 2, 2)), "top": [np.inf] * 2}
    save("x", X=COUNTS, **unused, Z=other, y=NAMES, centres=COUNTS[:3])
    said = assert_reads_as(rogsure, "x.npz", COUNTS, other).stderr
    assert NAMED in said
    assert "left out k, note, extra, cube, top (2 x 1), centres (3 x 5)" in said
    assert_reads_as(rogsure, "x.npz:Z,X", other, COUNTS)
    np.save("x", COUNTS)
    for truth in "x.npz", "x.npz:y":
        assert NAMED in rogsure(f"fit x.npy -k 2 --truth {truth}").stderr
    assert "choose with x.npz:NAME from: X (12 x 5)" in rogsure("fit x.npz:W", 1).stderr
    assert "x.npz:cube: the array has 3 dimensions" in rogsure("fit x.npz:cube", 1).stderr


def test_an_archive_has_samples_in_rows_unless_told_otherwise(rogsure):
    np.savez("x", COUNTS, ["m", "m", "s", "s", "s"])
    assert_reads_as(rogsure, "x.npz", COUNTS)
    np.savez("x", COUNTS.T)
    assert_reads_as(rogsure, "x.npz --transpose", COUNTS)
    np.savez("x", X=COUNTS.T, labels=NAMES)
    assert NAMED in assert_reads_as(rogsure, "x.npz", COUNTS).stderr


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_archive_is_refused(rogsure, save):
    save("x", a=COUNTS, b=COUNTS)
    whole = Path("x.npz").read_bytes()
    second = whole.index(b"PK\3\4", 1)
    changed = whole[: second - 9] + bytes([whole[second - 9] ^ 1]) + whole[second - 8 :]
    for content in changed, whole[:100], whole[:second], whole[: second + 100]:
        Path("x.npz").write_bytes(content)
        assert "x.npz" in rogsure("fit x.npz -k 2", 1).stderr


def save_sparse(dense, layout, **changes):
    """As scipy.sparse.save_npz does."""
    lines = dense.T if layout == "csc" else dense
    line, place = np.nonzero(lines)
    parts = {
        "indices": place.astype("i4"),
        "indptr": np.searchsorted(line, range(len(lines) + 1)),
        "format": layout.encode(),
        "shape": dense.shape,
        "data": lines[line, place],
    }
    np.savez_compressed("x", **parts | changes)


@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_a_sparse_matrix_of_scipy_is_read(rogsure, layout):
    dense = np.where(COUNTS > 20, COUNTS, 0)
    save_sparse(dense, layout)
    assert "5 features, sparse" in assert_reads_as(rogsure, "x.npz", dense).stderr


def test_other_sparse_matrices_are_refused(rogsure):
    save_sparse(COUNTS, "coo")
    assert "SciPy sparse matrix in the format coo" in rogsure("fit x.npz", 1).stderr
    for change in {"shape": (99, 5)}, {"indices": [1]}, {"data": [1.0]}, {"indptr": [-1] * 13}:
        save_sparse(COUNTS, "csr", **change)
        assert "x.npz is damaged" in rogsure("fit x.npz", 1).stderr
