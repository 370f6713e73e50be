"""The face protocols of examples/faces.py, against an independent double-precision prototype."""

import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import rogsure

DATA = Path(os.environ.get("ROGSURE_DATA_DIR", "absent"))
faces = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "examples" / "faces.py"))

pytestmark = pytest.mark.skipif(
    not all((DATA / name).is_dir() for name in ("orl_raw", "yale_cropped")),
    reason="ROGSURE_DATA_DIR lacks orl_raw or yale_cropped",
)


@pytest.mark.parametrize(("distance", "expected"), [("euclidean", 84.0), ("cosine", 90.5)])
def test_training_on_each_persons_first_five_images(distance, expected):
    views = rogsure.wavelet_views(np.load(DATA / "orl_raw" / "view0.npy"), (112, 92))
    people = np.load(DATA / "orl_raw" / "labels.npy")
    rows = np.random.default_rng(0).permutation(400)
    training, testing = rows[rows % 10 < 5], rows[rows % 10 >= 5]
    model = rogsure.M2CC(40, pca=150, distance=distance)
    model.fit([view[training] for view in views], people[training])
    score = model.score([view[testing] for view in views], people[testing])
    assert 100 * score == pytest.approx(expected, abs=1.5)


# The first four methods. Without scaling, the fifth's eigenvalues tie and rounding picks its axes.
@pytest.mark.parametrize(
    ("protocol", "expected"),
    [
        ("AT&T, 4", [(89.5, 92.9), (90.2, 92.8), (92.0, 92.7), (92.1, 92.8)]),
        ("AT&T, 7", [(96.3, 96.7), (96.3, 96.7), (97.0, 97.5), (97.3, 97.4)]),
        ("Yale, 5", [(76.2, 77.6), (76.4, 77.2), (75.2, 74.7), (74.8, 74.7)]),
    ],
)
def test_random_splits(protocol, expected):
    scores = faces.run(DATA, faces.PROTOCOLS[protocol])[:, : len(expected)]
    error_of_difference = scores.std(axis=0, ddof=1) * np.sqrt(2 / faces.RUNS)
    assert np.all(abs(scores.mean(axis=0) - expected) < 3 * error_of_difference)
