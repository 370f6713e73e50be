"""The page that --report writes."""

import base64
import json
import re
import struct
import zlib
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
import test_mat

pytestmark = pytest.mark.usefixtures("sensors")


class Page(HTMLParser):
    """The tags and texts of r.html, which must be well nested and have only finite numbers."""

    def __init__(self):
        super().__init__()
        self.tags, self.texts, self.open = [], [], []
        self.source = Path("r.html").read_text()
        self.feed(self.source)
        assert not self.open
        assert not re.search(r"\b(nan|inf)\b", re.sub("base64,[^']*", "", self.source))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag != "meta":
            self.open.append(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.texts.append(data)

    def pictures(self):
        return [decode(found["href"]) for tag, found in self.tags if tag == "image"]


def decode(address):
    """The palette indices of a PNG with one byte a pixel and no filter."""
    png = base64.b64decode(address.removeprefix("data:image/png;base64,"), validate=True)
    width, height = struct.unpack(">II", png[16:24])
    stream, start = b"", 8
    while start < len(png):
        size, kind = struct.unpack(">I4s", png[start : start + 8])
        stream += png[start + 8 : start + 8 + size] if kind == b"IDAT" else b""
        start += size + 12
    rows = np.frombuffer(zlib.decompress(stream), np.uint8).reshape(height, width + 1)
    assert not rows[:, 0].any()
    return rows[:, 1:]


def fit(rogsure, line):
    return json.loads(rogsure(f"fit {line} --json --report r.html").stdout), Page()


def test_the_matrices_are_ordered_by_cluster(rogsure):
    found, page = fit(rogsure, "a.npy b.npy -k 3")
    ordered = np.sort(found["labels"])
    within = ordered[:, None] == ordered
    assert len(page.pictures()) == 3
    for picture in page.pictures():
        assert picture[within].sum() > 0.95 * picture.sum()
    assert "k = 3" in page.texts


def test_the_page_needs_nothing_else(rogsure):
    _, page = fit(rogsure, "a.npy b.npy -k 3")
    assert not {"script", "link", "img"} & {tag for tag, _ in page.tags}
    assert all(found.get("href", "#").startswith(("#", "data:")) for _, found in page.tags)


def test_the_confusion_matrix_agrees_with_the_labels(rogsure):
    found, page = fit(rogsure, "a.npy b.npy -k 2 --truth truth.npy")
    pairs, counts = np.unique([np.load("truth.npy"), found["labels"]], axis=1, return_counts=True)
    expected = {f"{a} in cluster {b}: {n}" for (a, b), n in zip(pairs.T, counts, strict=True)}
    assert {text for text in page.texts if " in cluster " in text} == expected
    right = re.findall(r"class='right.*?: (\d+)</title>", page.source, re.DOTALL)
    assert sum(map(int, right)) == round(150 * found["accuracy"])


def test_names_are_escaped(rogsure):
    name = "<script>&amp;'\"%s.npy"
    Path("a.npy").rename(name)
    classes = ["<script>x</script>", "R&amp;D", "é" * 30]
    Path("c.txt").write_text("".join(f"{classes[c]}\n" for c in np.load("truth.npy")))
    _, page = fit(rogsure, f"{name} -k 3 --truth c.txt")
    assert {name, *classes[:2], "é" * 20 + "…"} <= set(page.texts)
    assert "<script" not in page.source


def test_a_baseline_with_unlabelled_samples(rogsure):
    a = np.load("a.npy")
    a[:4] = np.nan
    np.save("a", a)
    found, page = fit(rogsure, "a.npy -k 3 --method kmeans --truth truth.npy")
    assert {"Label -1: 4", *found["warnings"]} <= set(page.texts)
    assert not page.pictures()
    assert "Spectrum" not in page.texts


@test_mat.pytestmark
@pytest.mark.parametrize("flag", ["--no-transpose", "--transpose"])
def test_a_sparse_view_is_drawn_like_a_dense_one(rogsure, flag):
    a = np.maximum(np.load("a.npy"), 0)
    np.save("a", a)
    test_mat.save(X=test_mat.Sparse(a.T if flag == "--transpose" else a))
    pages = [fit(rogsure, f"{view} -k 3")[1] for view in ("a.npy", f"x.mat {flag}")]
    dense, sparse = ([found for tag, found in page.tags if tag == "circle"] for page in pages)
    assert dense == sparse


def test_the_size_of_the_page_is_bounded(rogsure):
    np.save("many", np.random.default_rng(0).normal(size=(6000, 3)))
    np.save("each", np.arange(6000))
    _, page = fit(rogsure, "many.npy -k 2 --truth each.npy")
    assert {picture.shape for picture in page.pictures()} == {(240, 240)}
    assert len(page.source) < 600_000


@pytest.mark.parametrize(
    ("values", "clusters"),
    [
        ([[1.0, 2.0]], 1),
        (np.ones((9, 3)), 1),
        (np.eye(5), 5),
        (np.arange(1.0, 31), 2),
        (1e150 * np.arange(60).reshape(20, 3), 2),
        (1e-150 * np.arange(60).reshape(20, 3), 2),
    ],
)
def test_degenerate_input_is_drawn(rogsure, values, clusters):
    np.save("odd", values)
    _, page = fit(rogsure, f"odd.npy -k {clusters}")
    assert page.source.split("Samples in two dimensions")[1].count("<circle") == len(values)
