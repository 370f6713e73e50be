"""The roadside study's two programs, and the steps that join them to the command."""

import os
import re
import subprocess
import wave
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(os.environ["ROGSURE_BUILD"])
STEPS = Path(__file__).parents[2] / "examples/roadside/steps.sh"


def run(folder, program, *arguments):
    command = [BUILD / "examples/roadside" / program, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def sensor(name, components):
    return name, f"{name}.npy", f"{name}.npy", components


def figures(output, row):
    lines = re.findall(rf" {row}((?: +[\d.]+)+)$", output, re.MULTILINE)
    return [[float(cell) for cell in line.split()] for line in lines]


def first_confusion(output, classes):
    rows = [line for line in output.splitlines() if line.startswith(" ") and "|" in line]
    halves = [row.replace(".", "0").split("|") for row in rows[:classes]]
    return np.array([[half.split() for half in row] for row in halves], int).swapaxes(0, 1)


@pytest.fixture
def folder(tmp_path):
    """Three classes of 25, sorted. They lie apart in clear.npy; noise.npy knows nothing of them."""
    random = np.random.default_rng(1)
    labels = np.repeat(np.arange(3, dtype=np.int32), 25)
    np.save(tmp_path / "labels.npy", labels)
    clear = 10 * random.normal(size=(3, 20))[labels] + random.normal(size=(75, 20))
    np.save(tmp_path / "clear.npy", clear.astype(np.float32))
    np.save(tmp_path / "noise.npy", random.normal(size=(75, 20)))
    return tmp_path


def test_each_row_of_the_tables_uses_its_own_sensors(folder):
    done = run(folder, "study", "labels.npy", *sensor("clear", 5), *sensor("noise", 99))
    assert done.returncode == 0, done.stderr
    assert "48 samples clustered without labels, 27 to validate" in done.stdout
    assert "noise: 20 features; 20 principal components" in done.stdout
    assert "published" not in done.stdout
    clear, noise, fused, validated, compared = figures(done.stdout, "defaults")
    assert clear == fused == validated == [100] * 4
    assert max(noise) < 60
    assert len(compared) == 6


def test_validation_reaches_neither_the_fit_nor_the_matching(folder):
    views = ("labels.npy", *sensor("clear", 5))
    clear = np.load(folder / "clear.npy")

    # Every held-out row gets the features of the class before its own.
    order = held_out_rows(np.load(folder / "labels.npy"), per_class=15)
    before = run(folder, "study", "-q", "-l", 15, *views).stdout
    clear[order] = np.roll(clear, 25, axis=0)[order]
    np.save(folder / "clear.npy", clear)
    after = run(folder, "study", "-q", "-l", 15, *views).stdout
    assert figures(before, "defaults") == [[100, 100, 100, 100]]
    assert figures(after, "defaults") == [[100, 0, 100, 0]]
    assert figures(after, "preset=paper")[0][::2] == figures(before, "preset=paper")[0][::2]


def held_out_rows(labels, per_class):
    """Repeats the study's shuffle for seed 1."""
    order, state = list(range(len(labels))), 1
    for i in range(1, len(order)):
        state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
        j = (state >> 11) * (i + 1) >> 53
        order[i], order[j] = order[j], order[i]
    rows = np.array(order)
    return np.concatenate([rows[labels[rows] == c][per_class:] for c in set(labels)])


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        (np.zeros(75), "int32"),
        (np.zeros((75, 1), np.int32), "int32"),
        (np.zeros(74, np.int32), "one row for each label"),
        (np.full(75, -1, np.int32), "from 0 to"),
        (np.full(75, 100, np.int32), "from 0 to"),
        (np.ones(75, np.int32), "every class"),
    ],
)
def test_bad_labels_are_refused(folder, monkeypatch, labels, words):
    np.save(folder / "labels.npy", labels)
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # the program exits without freeing
    done = run(folder, "study", "labels.npy", *sensor("clear", 5))
    assert done.returncode == 1
    assert words in done.stderr


def test_the_seed_alone_decides_the_recordings(tmp_path):
    def simulate(seed):
        assert run(tmp_path, "simulate", 2, seed).returncode == 0
        return [(tmp_path / name).read_bytes() for name in ("006.wav", "006.csv", "labels.npy")]

    first = simulate(1)
    assert all(a != b for a, b in zip(first, simulate(2), strict=True))
    assert simulate(1) == first
    with wave.open(str(tmp_path / "000.wav")) as sound:
        assert (sound.getframerate(), sound.getnframes()) == (192000, 225600)


def test_recordings_become_a_table_that_says_it_is_simulated(tmp_path):
    for name in ("lib", "examples"):
        (tmp_path / name).symlink_to(BUILD / name)
    script = 'set -eu; out=$1; . "$2"; simulated_study 8 -q'
    output = subprocess.check_output(["sh", "-c", script, "sh", tmp_path, STEPS], text=True)
    assert "simulated, and do not reproduce the paper's result" in output
    assert "audio: 2900 features; 11 principal" in output
    assert "magnetic: 300 features" in output
    assert figures(output, "published") == [[99.1, 96.9, 98.3, 94.8]]

    labels = np.load(tmp_path / "passes-8/labels.npy")
    assert np.count_nonzero(np.diff(labels)) > len(labels) / 2
    learning, validation = first_confusion(output, 7)
    assert list(learning.sum(axis=1)) == [4] * 7
    assert list(validation.sum(axis=1)) == list(np.bincount(labels) - 4)
    shares = [100 * np.trace(counts) / counts.sum() for counts in (learning, validation)]
    assert figures(output, "defaults")[0][:2] == pytest.approx(shares, abs=0.051)
