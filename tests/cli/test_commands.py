"""What fit, predict and info print and write."""

import contextlib
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.usefixtures("sensors")


def labels(done):
    return [int(line) for line in done.stdout.splitlines()]


def test_fit_prints_labels_and_a_summary(rogsure):
    done = rogsure("fit a.npy -k 3 b.npy --truth truth.npy")
    pairs = set(zip(labels(done), np.load("truth.npy"), strict=True))
    assert len(pairs) == len(set(labels(done))) == 3
    assert "view 1: b.npy, 150 samples x 20 features\n" in done.stderr
    sizes = ", ".join(map(str, np.bincount(labels(done))))
    assert re.search(
        rf"\n3 clusters of sizes {sizes}\ngeometry: \w+\nproposal: \w+\nview weights: ", done.stderr
    )
    assert done.stderr.endswith("accuracy: 1.0000\nnmi: 1.0000\nari: 1.0000\n")


def test_the_number_of_clusters_is_estimated(rogsure):
    assert set(labels(rogsure("fit a.npy b.npy"))) == {0, 1, 2}


def test_json_has_the_labels_scores_and_report(rogsure):
    line = "fit a.npy b.npy -k 2 --truth truth.npy"
    found = json.loads(rogsure(f"{line} --json --threads 1").stdout)
    plain = rogsure(f"{line} --threads 3")
    assert found["labels"] == labels(plain)
    assert found["clusters"] == 2
    assert f"accuracy: {found['accuracy']:.4f}" in plain.stderr
    assert f"ari: {found['ari']:.4f}" in plain.stderr
    assert found["report"]["converged"] == 1


def test_warnings_are_shown(rogsure):
    done = rogsure("fit a.npy -k 3 --json --method kmeans --set baseline_iterations=1")
    warnings = json.loads(done.stdout)["warnings"]
    assert warnings
    assert re.findall("^warning: (.*)", done.stderr, re.MULTILINE) == warnings


@pytest.mark.parametrize("method", ["rogsure", "rosure", "jssc", "kmeans", "gmm", "hca"])
def test_every_method_saves_a_model_that_predicts(rogsure, method):
    np.save("apart", np.load("a.npy") + 30 * np.eye(30)[np.load("truth.npy")])
    fitted = labels(rogsure(f"fit apart.npy -k 3 --method {method} --seed 5 --model m.uos"))
    assert set(fitted) == {0, 1, 2}
    assert labels(rogsure("predict m.uos apart.npy")) == fitted


@pytest.mark.parametrize("method", ["mssc", "mlrr", "kmssc", "kmlrr", "ltmsc", "robust-ssc", "knn"])
def test_a_comparison_method_saves_a_model_and_a_page(rogsure, method):
    rogsure(
        f"fit a.npy b.npy -k 3 --method {method} --set preset=paper --model m.uos --report r.html"
    )
    done = rogsure("predict m.uos new_a.npy new_b.npy --truth new_truth.npy --json")
    assert json.loads(done.stdout)["accuracy"] == 1
    assert "blocks on the diagonal" in Path("r.html").read_text()


def test_robust_ssc_labels_an_outlier_minus_one(rogsure):
    for name in "ab":
        view = np.load(f"{name}.npy")
        view[5] = np.random.default_rng(0).normal(size=view.shape[1])
        np.save(f"stray_{name}.npy", view)
    fit = "fit stray_a.npy stray_b.npy --method robust-ssc --set robust_outliers=remove"
    found = labels(rogsure(f"{fit} --model m.uos --report r.html"))
    assert [row for row, label in enumerate(found) if int(label) < 0] == [5]
    assert len(set(found)) == 4
    assert "blocks on the diagonal" in Path("r.html").read_text()


def test_predict_classifies_new_samples(rogsure):
    rogsure("fit a.npy b.npy -k 3 --model m.uos")
    done = rogsure("predict m.uos new_a.npy new_b.npy --truth new_truth.npy --json")
    found = json.loads(done.stdout)
    assert (len(found["labels"]), found["accuracy"]) == (30, 1)
    assert "features" in rogsure("predict m.uos a.npy truth.npy", 1).stderr.splitlines()[-1]
    Path("m.uos").write_bytes(Path("m.uos").read_bytes()[:-9])
    assert "m.uos" in rogsure("predict m.uos a.npy b.npy", 1).stderr


def test_info_describes_a_model(rogsure):
    rogsure("fit a.npy b.npy -k 3 --model m.uos")
    views = [
        {"features": n, "dimensions": [2, 2, 2], "name": name} for name, n in [("a", 30), ("b", 20)]
    ]
    assert json.loads(rogsure("info m.uos --json").stdout) == {"clusters": 3, "views": views}
    assert "view 1: 20 features, subspaces of dimension 2, 2, 2\n" in rogsure("info m.uos").stdout
    rogsure("fit a.npy -k 2 --method gmm --model m.uos")
    assert (
        rogsure("info m.uos").stdout
        == "clusters: 2\nview 0: 30 features, no subspaces\n  name: a\n"
    )


def test_a_terminal_gets_a_progress_bar_that_fits_and_is_wiped(rogsure):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 50, 0, 0))
    command = [os.environ["ROGSURE_COMMAND"], "fit", "a.npy", "-k3"]
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        with contextlib.suppress(OSError):  # how Linux says that the terminal was closed
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    frames = re.findall(r"\r([^\r]*% \[[^\r]*)", shown.decode())
    assert {len(frame) for frame in frames} == {49}
    assert f"\r{' ' * 49}\r3 clusters" in shown.decode()
    assert "% [" not in rogsure("fit a.npy -k3").stderr


def test_clean_removes_gross_errors(rogsure):
    a = np.load("a.npy")
    hit = np.random.default_rng(1).random(a.shape) < 0.01
    np.save("hit", a + 5 * hit)
    rogsure("fit hit.npy b.npy -k 3 --clean out")
    assert sorted(path.name for path in Path("out").iterdir()) == ["view0.npy", "view1.npy"]
    clean = np.load("out/view0.npy")
    np.testing.assert_array_equal(clean[~hit], a[~hit])
    np.testing.assert_allclose(clean[hit], a[hit], atol=1e-4)
    np.testing.assert_allclose(np.load("out/view1.npy"), np.load("b.npy"), atol=0.01)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit absent.npy", "cannot read absent.npy: No such file"),
        ("fit .", "cannot read .: Is a directory"),
        ("fit a.npy new_b.npy", "new_b.npy has 30 rows, but a.npy has 150"),
        ("fit a.npy -k 151", "'clusters' is 151"),
        ("fit a.npy --truth new_truth.npy", "one class for each of the 150 samples"),
        ("fit a.npy --model absent/m.uos", "cannot write absent/m.uos"),
        ("fit a.npy --model ./a.npy", "would overwrite the input a.npy"),
        ("fit a.npy --clean a.npy/out", "cannot create a.npy/out"),
        ("fit a.npy --report absent/r.html", "cannot write absent/r.html"),
        ("fit a.npy --report a.npy", "would overwrite the input a.npy"),
        ("fit a.npy --report .", "not a regular file"),
        ("predict a.npy a.npy", "a.npy"),
        ("info a.npy", "a.npy"),
    ],
)
def test_a_failure_names_its_cause(rogsure, line, words):
    assert words in rogsure(line, 1).stderr.splitlines()[-1]


def test_clean_never_overwrites_a_view(rogsure):
    Path("a.npy").rename("view0.npy")
    assert "would overwrite" in rogsure("fit view0.npy --clean .", 1).stderr


@pytest.mark.parametrize("line", ["fit a.npy -k 3", "options", "--version"])
def test_a_full_standard_output_is_noticed(rogsure, line):
    with open("/dev/full", "w") as full:
        assert "cannot write to standard output" in rogsure(line, 1, stdout=full).stderr


def test_a_locale_with_decimal_commas_changes_no_output(rogsure):
    german = {**os.environ, "LC_ALL": "de_DE.UTF-8"}
    mark = subprocess.run(["locale", "decimal_point"], env=german, capture_output=True, check=False)
    if mark.stdout != b",\n":
        pytest.skip("there is no German locale")
    np.savetxt("a.csv", np.load("a.npy"), delimiter=",")
    line = "fit a.csv -k 3 --truth truth.npy --set rho=0.25"
    plain, local = rogsure(line), rogsure(line, env=german)
    assert plain.stdout == local.stdout
    assert re.search(r"\d\.\d", local.stderr)
    assert not re.search(r"\d,\d", local.stderr)
