"""The MPI example, on local ranks that talk through shared memory."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

PROGRAM = os.environ.get("ROGSURE_CLUSTER_MPI", "")
pytestmark = pytest.mark.skipif(
    not (PROGRAM and shutil.which("mpirun")), reason="Open MPI is not installed"
)

MPIRUN = shlex.split(
    "mpirun --allow-run-as-root --oversubscribe --bind-to none --host localhost"
    " --mca plm isolated --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"
)


def launch(ranks, *arguments):
    # Open MPI itself leaks.
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
    return subprocess.run(
        [*MPIRUN, "-n", str(ranks), PROGRAM, *map(str, arguments)],
        env={**os.environ, "ASAN_OPTIONS": sanitizer},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


def subspaces(random, truth, features):
    bases = random.normal(size=(truth.max() + 1, 5, features))
    clean = np.einsum("nd,ndm->nm", random.normal(size=(len(truth), 5)), bases[truth])
    return clean + 0.3 * random.normal(size=clean.shape)


def descriptors(random, truth, features):
    """Skewed, positive features that vary around one prototype for each class."""
    prototypes = random.normal(size=(truth.max() + 1, features))
    varied = prototypes[truth] + 0.4 * subspaces(random, truth, features)
    return np.exp(0.5 * varied).astype(np.float32)


def accuracy(truth, labels):
    """The share of samples in their class's main cluster, which no two classes may share."""
    counts = np.array([np.bincount(labels[truth == c], minlength=10) for c in np.unique(truth)])
    assert len(set(counts.argmax(axis=1))) == len(counts)
    return counts.max(axis=1).sum() / len(truth)


def save(folder, views):
    paths = [folder / f"view{t}.npy" for t in range(len(views))]
    for path, view in zip(paths, views, strict=True):
        np.save(path, view)
    return paths


def check_ranks_agree(folder, views, truth, atoms, least):
    paths, results = save(folder, views), []
    for ranks in (1, 2, 4):
        output = folder / f"labels{ranks}.txt"
        done = launch(ranks, output, *paths, f"clusters={truth.max() + 1}", f"atoms={atoms}")
        assert done.returncode == 0, done.stderr
        results.append(np.loadtxt(output, dtype=int))
        assert accuracy(truth, results[-1]) >= least
        assert np.mean(results[-1] == results[0]) >= 0.995


@pytest.mark.parametrize("generate", [subspaces, descriptors])
@pytest.mark.parametrize("order", [np.sort, np.asarray], ids=["sorted", "periodic"])
def test_generated(tmp_path, generate, order):
    random = np.random.default_rng(1)
    truth = order(np.arange(3001) % 6)
    views = [generate(random, truth, features) for features in (40, 25)]
    check_ranks_agree(tmp_path, views, truth, 500, 0.98)


def test_thin_shapes(tmp_path):
    random = np.random.default_rng(1)
    truth = np.repeat([0, 1], 1500)
    angle = np.pi * (random.random(len(truth)) + truth)
    moons = np.column_stack([np.cos(angle) + truth, np.sin(angle) + truth / 2])
    check_ranks_agree(tmp_path, [random.normal(moons, 0.05)], truth, 1000, 0.98)


def test_handwritten_digits_sorted_by_class(tmp_path):
    folder = Path(os.environ.get("ROGSURE_DATA_DIR", "absent")) / "handwritten"
    if not folder.is_dir():
        pytest.skip("ROGSURE_DATA_DIR has no handwritten digits")
    truth = np.unique(np.load(folder / "labels.npy"), return_inverse=True)[1]
    order = np.argsort(truth)
    views = [np.load(path)[order].astype(float) for path in sorted(folder.glob("view*.npy"))]
    check_ranks_agree(tmp_path, views, truth[order], 1000, 0.93)


@pytest.mark.parametrize(
    ("second", "option", "words"),
    [
        (np.ones((9, 3)), "clusters=2", "another number of rows"),
        (np.ones((40, 3), dtype=int), "clusters=2", "float32 or float64"),
        (np.ones(40), "clusters=2", "must hold a matrix"),
        (np.eye(40), "colour=red", "colour"),
        (np.diag([1] * 39 + [np.inf]), "atoms=10", "infinit"),
    ],
)
def test_bad_input_ends_every_rank(tmp_path, second, option, words):
    paths = save(tmp_path, [np.random.default_rng(1).normal(size=(40, 5)), second])
    done = launch(2, tmp_path / "labels.txt", *paths, option)
    assert done.returncode == 1
    assert words in done.stderr
    assert not (tmp_path / "labels.txt").exists()
