"""EventFusion and Scenario."""

import json
import os
import pickle
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

import rogsure

SCENARIO = """feature speed from radar: fast >= 15
feature shape from camera: round, flat, long
dangerous = fast and not round
safe = round and not fast
"""
ACTIVITIES = Path(os.environ.get("ROGSURE_DATA_DIR", "absent"), "dsa_features_derived")


def observe(samples, seed):
    """Two sensors that both see both features; the features by name; and the true objects."""
    mixing, random = np.random.default_rng(0), np.random.default_rng(seed)
    speed, shape = random.choice([5.5, 25.5], samples), random.integers(3, size=samples)
    state = np.column_stack([speed / 20, np.eye(3)[shape]])
    clean = [state @ mixing.normal(size=(4, width)) for width in (9, 7)]
    fast = speed > 15
    return (
        [view + 0.02 * random.normal(size=view.shape) for view in clean],
        {"shape": np.array(["round", "flat", "long"])[shape], "speed": speed},
        np.select([fast & (shape > 0), ~fast & (shape == 0)], ["dangerous", "safe"], "none"),
    )


KNOWN, VALUES, _ = observe(150, 1)
NEW, NEW_VALUES, TRUTH = observe(50, 2)


@pytest.fixture(scope="module")
def fusion():
    return rogsure.EventFusion(SCENARIO).fit(KNOWN, VALUES)


def test_the_predictions_agree(fusion):
    probabilities = fusion.predict_proba(NEW)
    assert list(fusion.classes_) == ["dangerous", "safe", "none"]
    assert np.array_equal(fusion.predict(NEW), TRUTH)
    assert np.array_equal(fusion.classes_[probabilities.argmax(axis=1)], TRUTH)
    assert np.allclose(fusion.fuse(fusion.predict_events(NEW)), probabilities, 0, 1e-12)
    assert fusion.score(NEW, NEW_VALUES) == 1 > fusion.score([x[::-1] for x in NEW], NEW_VALUES)


def test_every_form_of_values_gives_the_same_model(fusion):
    numbers = [["round", "flat", "long"].index(name) for name in VALUES["shape"]]
    for values in (
        np.column_stack([VALUES["speed"], numbers]),
        list(zip(VALUES["speed"], VALUES["shape"], strict=True)),
        np.rec.fromarrays(list(VALUES.values()), names=list(VALUES)),
    ):
        again = clone(fusion).fit({"camera": KNOWN[1], "radar": KNOWN[0]}, values)
        assert np.array_equal(again.predict_proba(NEW), fusion.predict_proba(NEW))


def test_three_ways_to_say_that_a_sensor_is_dead(fusion):
    expected = fusion.predict_proba([NEW[0] * np.nan, NEW[1]])
    assert np.array_equal(fusion.predict_proba([None, NEW[1]]), expected)
    assert np.array_equal(fusion.predict_proba({"camera": NEW[1].tolist()}), expected)
    assert np.array_equal(fusion.predict([None, NEW[1]]), TRUTH)
    assert set(fusion.predict([None, NEW[1] * np.nan])) == {""}


def test_fusing_needs_no_fit():
    scenario = pickle.loads(pickle.dumps(rogsure.Scenario(SCENARIO)))
    own = {"fast": [0.6], "shape:round": [0.5], "long": [0.2]}
    assert np.allclose(scenario.fuse(own), [[0.3, 0.2, 0.5]])
    assert np.allclose(scenario.fuse([0.6, 0.4, 0.5, 0.3, 0.2], rho=1), [[0.1, 0, 0.9]])


def test_options_and_cross_validation():
    model = rogsure.EventFusion("feature speed from radar: fast >= 15\nracer = fast", rho=0.25)
    assert clone(model).fit(KNOWN[0], VALUES["speed"]).rho_ == 0.25
    assert min(cross_val_score(model, KNOWN[0], VALUES["speed"], cv=3)) == 1
    assert "svm_c" in model.get_params().keys() - rogsure.Clustering().get_params().keys()


def test_pickling_and_files(fusion, tmp_path):
    fusion.save(tmp_path / "m")
    for copy in (pickle.loads(pickle.dumps(fusion)), rogsure.EventFusion.load(tmp_path / "m")):
        assert (copy.scenario, copy.rho_) == (SCENARIO, fusion.rho_)
        for views in (NEW, [NEW[0], None]):
            assert np.array_equal(copy.predict_proba(views), fusion.predict_proba(views))


@pytest.mark.skipif("ROGSURE_COMMAND" not in os.environ, reason="ROGSURE_COMMAND is not set")
def test_the_command_reads_the_file(fusion, tmp_path):
    fusion.save(tmp_path / "m")
    np.save(tmp_path / "radar", NEW[0])
    line = [os.environ["ROGSURE_COMMAND"], "events", "predict", "m", "radar.npy"]
    printed = subprocess.check_output([*line, "--without=camera", "--json"], cwd=tmp_path)
    assert np.allclose(json.loads(printed)["probabilities"], fusion.predict_proba([NEW[0], None]))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda m: m.fit(KNOWN, {"speed": VALUES["speed"]}), "no column for the feature 'shape'"),
        (lambda m: m.fit(KNOWN, VALUES | {"shape": ["oval"] * 150}), "no class 'oval'"),
        (lambda m: m.fit(KNOWN, VALUES | {"speed": ["low"] * 150}), "feature 'speed'"),
        (lambda m: m.fit(KNOWN, VALUES | {"speed": [1]}), "one length"),
        (lambda m: m.fit(KNOWN, NEW_VALUES), "150 samples, but y has 50"),
        (lambda m: m.fit(KNOWN, np.ones((150, 3))), "each of the 2 features"),
        (lambda m: m.fit([KNOWN[0], None], VALUES), "a view for each"),
        (lambda m: m.set_params(scenario="a = b").fit(KNOWN, VALUES), "line 1, column 5"),
        (lambda m: m.predict([None, None]), "at least one"),
        (lambda m: m.predict(NEW[0]), "list of 2 views"),
        (lambda m: m.predict({"sonar": NEW[0]}), "no sensor 'sonar'"),
        (lambda m: m.score(NEW, VALUES), "50 samples, but y has 150"),
        (lambda m: m.fuse({"fast": [1], "round": [1]}), "'shape' has no columns"),
    ],
)
def test_mistakes_are_named(fusion, call, words):
    with pytest.raises(ValueError, match=words):
        call(pickle.loads(pickle.dumps(fusion)))


def test_an_unfitted_estimator_says_so():
    with pytest.raises(NotFittedError):
        rogsure.EventFusion(SCENARIO).predict(NEW)


@pytest.mark.skipif(not ACTIVITIES.is_dir(), reason="ROGSURE_DATA_DIR lacks dsa_features_derived")
def test_recovery_beats_guessing_on_worn_sensors():
    example = runpy.run_path(Path(__file__).parents[2] / "examples" / "events" / "activities.py")
    (scores,) = example["run"](ACTIVITIES, by_person=False, runs=1)
    assert scores[0] > 90
    assert np.all(scores[2::2] > scores[1::2] + 5)
