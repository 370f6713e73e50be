"""Tell what a person is doing from three kinds of worn sensor, and switch each off in turn.

    ROGSURE_DATA_DIR=FOLDER python activities.py

FOLDER/dsa_features_derived holds the Daily and Sports Activities of Barshan and Altun: view0.npy to
view2.npy, labels.npy (the activity, from 0) and subjects.npy.
"""

import os
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import rogsure

RUNS = 5
SCENARIO = rogsure.Scenario("""
    feature posture   from accelerometer: upright, seated, lying
    feature pace      from gyroscope:     still, moderate, vigorous
    feature equipment from magnetometer:  machine, free

    resting  = still and (seated or lying)
    walking  = upright and moderate and free
    training = machine or vigorous
""")
# The data set has only the activities. Their features follow from their names.
ACTIVITIES = {
    "sitting": "seated still free",
    "standing": "upright still free",
    "lying on the back": "lying still free",
    "lying on the right side": "lying still free",
    "ascending stairs": "upright moderate free",
    "descending stairs": "upright moderate free",
    "standing in an elevator": "upright still free",
    "moving around in an elevator": "upright moderate free",
    "walking in a parking lot": "upright moderate free",
    "walking on a flat treadmill": "upright moderate machine",
    "walking on an inclined treadmill": "upright moderate machine",
    "running on a treadmill": "upright vigorous machine",
    "exercising on a stepper": "upright moderate machine",
    "exercising on a cross trainer": "upright moderate machine",
    "cycling, horizontal": "seated moderate machine",
    "cycling, vertical": "seated moderate machine",
    "rowing": "seated moderate machine",
    "jumping": "upright vigorous free",
    "playing basketball": "upright vigorous free",
}


def trial(
    views: list[NDArray[np.float32]], values: NDArray[np.str_], known: NDArray[np.bool_]
) -> list[float]:
    """Percent right with all sensors, then without each: its feature guessed, and recovered."""
    model = rogsure.EventFusion(SCENARIO).fit([view[known] for view in views], values[known])
    new, truth = [view[~known] for view in views], SCENARIO.truth(values[~known])
    scores = [model.score(new, values[~known])]
    for dead, feature in enumerate(SCENARIO.features):
        events = model.predict_events(new)
        for column, piece in enumerate(SCENARIO.pieces):
            if piece.startswith(f"{feature}:"):
                events[:, column] = np.mean(values[known, dead] == piece.partition(":")[2])
        scores.append(np.mean(model.classes_[model.fuse(events).argmax(axis=1)] == truth))
        others = [None if t == dead else view for t, view in enumerate(new)]
        scores.append(model.score(others, values[~known]))
    return [100 * score for score in scores]


def run(folder: Path, *, by_person: bool, runs: int = RUNS) -> NDArray[np.float64]:
    """Percentages, runs x settings. Half of the segments, or of the people, are for training."""
    random = np.random.default_rng(0)
    activity, person = (np.load(folder / f"{name}.npy") for name in ("labels", "subjects"))
    rows = random.permutation(len(activity))
    views = [np.load(folder / f"view{t}.npy")[rows] for t in range(len(SCENARIO.sensors))]
    values = np.array([features.split() for features in ACTIVITIES.values()])[activity[rows]]
    units = person[rows] if by_person else rows
    halves = (np.array_split(random.permutation(np.unique(units)), 2)[0] for _ in range(runs))
    return np.array([trial(views, values, np.isin(units, half)) for half in halves])


def main() -> None:
    folder = Path(os.environ.get("ROGSURE_DATA_DIR", ""), "dsa_features_derived")
    if not folder.is_dir():
        sys.exit("ROGSURE_DATA_DIR must name a folder that holds dsa_features_derived")
    titles = ["All three"]
    titles += [f"No {name}, {how}" for name in SCENARIO.sensors for how in ("guessed", "recovered")]
    splits = [run(folder, by_person=by_person).T for by_person in (False, True)]
    print("| Sensors | Shuffled segments | New people |\n|---|---|---|")
    for title, *scores in zip(titles, *splits, strict=True):
        print("|", title, *(f"| {s.mean():.1f} ± {s.std(ddof=1):.1f}" for s in scores), "|")


if __name__ == "__main__":
    main()
