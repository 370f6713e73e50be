"""rogsure events fit, predict and fuse."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

SCENARIO = """sensors radar, camera
feature speed from radar: fast >= 15
feature shape from camera: round, flat, "very long"
dangerous = fast and not round
safe = round and not fast
"""
SKY = """feature speed: fast >= 15
feature range: close <= 300
feature section: large > 20
feature displacement: moving >= 90
feature aspect: long > 1.5
dangerous = close and ((fast and moving) or large or long)
safe = not (close or fast or moving or large or long)
"""
SHAPES = ["round", "flat", "very long"]
FIT = "events fit scenario.txt radar.npy camera.npy --model m --values"
PREDICT = "events predict m radar.npy camera.npy"


def write(path, rows):
    with Path(path).open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)


def table(done):
    return list(csv.reader(done.stdout.splitlines(), delimiter="\t"))


@pytest.fixture(autouse=True)
def truth(rogsure):
    """Both sensors see both features. Writes the files and a model, and returns the objects."""
    random = np.random.default_rng(0)
    speed, shape = random.choice([5.5, 25.5], 120), random.integers(3, size=120)
    state = np.column_stack([speed / 20, np.eye(3)[shape]])
    for name, width in [("radar", 9), ("camera", 7)]:
        clean = state @ random.normal(size=(4, width))
        np.save(name, clean + 0.02 * random.normal(size=clean.shape))
    Path("scenario.txt").write_text(SCENARIO)
    Path("sky.txt").write_text(SKY)
    np.save("values", np.asfortranarray(np.column_stack([speed, shape])))
    rows = [(f"s{i}", SHAPES[shape[i]], "dry", speed[i]) for i in range(120)]
    write("values.csv", [("id", "shape", "weather", "Speed"), *rows])
    rogsure(f"{FIT} values.csv")
    fast = speed > 15
    return np.select([fast & (shape > 0), ~fast & (shape == 0)], ["dangerous", "safe"], "none")


def test_the_table_and_json_agree(rogsure, truth):
    header, *rows = table(rogsure(PREDICT))
    assert header == ["decision", "dangerous", "safe", "none"]
    assert [row[0] for row in rows] == list(truth)
    write("truth.txt", truth[:, None])
    found = json.loads(rogsure(f"{PREDICT} --json --truth truth.txt").stdout)
    assert (found["labels"], found["objects"], found["accuracy"]) == (list(truth), header[1:], 1)
    assert np.allclose(np.array(rows)[:, 1:].astype(float), found["probabilities"], 0, 5.1e-7)
    assert np.allclose(np.sum(found["probabilities"], axis=1), 1, 0, 1e-12)
    assert "accuracy: 1.0000" in rogsure(f"{PREDICT} --values values.csv").stderr


def test_values_by_position_give_the_same_model(rogsure):
    by_name = Path("m").read_bytes()
    rogsure(f"{FIT} values.npy")
    assert Path("m").read_bytes() == by_name


def test_values_are_paired_by_id(rogsure):
    by_row = Path("m").read_bytes()
    rows = [(f"s{i}", *row) for i, row in enumerate(np.load("radar.npy").tolist())]
    write("radar.csv", rows)
    header, *lines = Path("values.csv").read_text().splitlines()
    Path("values.csv").write_text("\n".join(["Trial 7", header, *reversed(lines)]))
    rogsure(f"{FIT} values.csv".replace("radar.npy", "radar.csv"))
    assert Path("m").read_bytes() == by_row


@pytest.mark.parametrize(("dead", "working"), [("radar", "camera"), ("camera", "radar")])
def test_three_ways_to_say_that_a_sensor_is_dead(rogsure, truth, dead, working):
    absent = table(rogsure(f"events predict m {working}.npy --without {dead}"))
    assert [row[0] for row in absent[1:]] == list(truth)
    assert table(rogsure(f"{PREDICT} --without {dead}")) == absent != table(rogsure(PREDICT))
    np.save(dead, np.load(f"{dead}.npy") * np.nan)
    assert table(rogsure(PREDICT)) == absent


def test_a_sample_without_sensors_has_no_decision(rogsure):
    radar = np.load("radar.npy")
    radar[0] = np.nan
    np.save("radar", radar)
    done = rogsure(f"{PREDICT} --without camera")
    assert table(done)[1] == ["-1", "nan", "nan", "nan"]
    assert "no evidence for 1 sample," in done.stderr
    found = json.loads(rogsure(f"{PREDICT} --without camera --json").stdout)
    assert found["probabilities"][0] == [None] * 3


def test_fuse_repeats_predict(rogsure):
    Path("pieces.tsv").write_text(rogsure(f"{PREDICT} --pieces").stdout)
    found = json.loads(rogsure(f"{PREDICT} --pieces --json").stdout)
    np.save("pieces", found["piece_probabilities"])
    for name, tolerance in [("pieces.tsv", 1e-5), ("pieces.npy", 1e-12)]:
        fused = json.loads(rogsure(f"events fuse m {name} --json").stdout)
        assert np.allclose(fused["probabilities"], found["probabilities"], 0, tolerance)


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("", ["0.594800", "0.008100", "0.397100"]),
        ("--rho 0.5", ["0.697400", "0.004050", "0.298550"]),
    ],
)
def test_fuse_gives_the_rest_to_absent_pieces(rogsure, flag, expected):
    header = ["name", "long", "fast", "range:other", "large", "moving"]
    write("own.csv", [header, ["=1+1", 0.1, 0.7, 0.2, 0.4, 0.75]])
    rows = table(rogsure(f"events fuse sky.txt own.csv --ids {flag}"))
    assert rows[1] == ["'=1+1", "dangerous", *expected]


def test_info_repeats_the_fit(rogsure):
    fit = json.loads(rogsure(f"{FIT} values.csv --rho 0.25 --json").stdout)
    info = json.loads(rogsure("info m --json").stdout)
    assert info.items() <= fit.items()
    assert info == {
        "kind": "events",
        "rho": 0.25,
        "views": [{"features": 9, "name": "radar"}, {"features": 7, "name": "camera"}],
        "sensors": ["radar", "camera"],
        "pieces": ["speed:fast", "speed:other", *(f"shape:{name}" for name in SHAPES)],
        "objects": ["dangerous", "safe", "none"],
        "scenario": SCENARIO,
    }
    assert "view 1: camera, 7 columns\n" in rogsure("info m").stdout


@pytest.mark.parametrize(
    ("line", "text", "words"),
    [
        (f"{FIT} x", "speed,size\n1,2\n", "no column for the feature 'shape'"),
        (f"{FIT} x", "speed,shape\n1,oval\n", "line 2, column 2: 'oval' is not among"),
        (f"{FIT} x", "speed,shape\nquick,flat\n", "'quick' is not a number"),
        (f"{FIT} x", "speed,shape\n1,flat\n", "x has 1 rows, but radar.npy has 120"),
        (f"{FIT} x", "speed,shape,speed\n1,flat,2\n", "two columns for 'speed'"),
        (f"{FIT} x", "1,2\n3,4\n", "needs a header"),
        (f"{FIT} x", "speed,shape\n", "no rows below its header"),
        (f"{FIT} radar.npy", "", "each of the 2 features"),
        ("events fuse x values.csv", "feature a: b, c\nd = b or e", "x: line 2, column 10"),
        ("events fuse m x", "fast,round\n0.5,0.5\n", "neither 'shape:flat' nor"),
        ("events fuse m x", "fast,round,flat\n0.5,0.7,0.7\n", "shape"),
        ("events predict m radar.npy", "", "name the absent ones by --without"),
        ("events predict m radar.npy --without sonar", "", "no sensor 'sonar'"),
        ("events predict m camera.npy --without camera", "", "the sensor 'radar'"),
        ("events fit scenario.txt radar.npy --values values.csv --model n", "", "sensor"),
        (f"{FIT} values.csv --model values.csv", "", "overwrite the input"),
        (f"{FIT} values.csv --model scenario.txt", "", "overwrite the input"),
        (f"{FIT} values.csv --model camera.npy", "", "overwrite the input"),
        ("predict m radar.npy camera.npy", "", "rogsure events predict"),
    ],
)
def test_mistakes_are_named(rogsure, line, text, words):
    Path("x").write_text(text)
    assert words in rogsure(line, status=1).stderr.splitlines()[-1]


def test_scoring_needs_values(rogsure):
    Path("x").write_text("speed,shape,fast,round,flat\n20,,1,0,0\n")
    assert "every sample lacks a value" in rogsure("events fuse m x --values x", status=1).stderr


@pytest.mark.parametrize(
    "line", ["events fit scenario.txt radar.npy camera.npy", "events fuse m x --rho 2"]
)
def test_wrong_usage(rogsure, line):
    rogsure(line, status=2)
