"""Every feature as a job for Python and for the command, with its input and its sizes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import problems
import soundfile
from problems import Problem

import rogsure

TRAINING = 1000  # samples behind a model whose use is timed
WIDTHS = (45, 72, 28)
SCENARIO = """
    feature speed from radar: fast > 0.5
    feature range from radar: close < 0
    feature section from radar: large > 0.5
    feature displacement from telescope: moving > 0.5
    feature aspect from telescope: long > 0.5
    dangerous = close and ((fast and moving) or large or long)
    safe = not (close or fast or moving or large or long)
"""


@dataclass
class Job:
    """Files are in the working folder. `command` has words, and arrays and models to be saved."""

    python: Callable[[], object]
    command: list[Any]


@dataclass
class Feature:
    name: str
    source: Callable[[int], Problem]
    job: Callable[[Problem, int], Job]
    small: int
    usual: int  # where `growth` starts
    large: int


def _with_training(source: Callable[[int], Problem], samples: int) -> Problem:
    return source(TRAINING + samples)


def _split(problem: Problem) -> tuple[Problem, list[problems.Array]]:
    known = Problem([view[:TRAINING] for view in problem.views], problem.truth[:TRAINING])
    return known, [view[TRAINING:] for view in problem.views]


def fit(method: str, problem: Problem, threads: int) -> Job:
    model = rogsure.Clustering(problem.clusters, method=method, n_jobs=threads)
    words = ["fit", "-k", problem.clusters, "--method", method, *problem.views]
    return Job(partial(model.fit, problem.views), words)


def predict(problem: Problem, threads: int) -> Job:
    known, new = _split(problem)
    model = rogsure.RoGSuRe(known.clusters, n_jobs=threads).fit(known.views)
    return Job(partial(model.predict, new), ["predict", model.uos_, *new])


def recover(problem: Problem, threads: int) -> Job:
    model, views = rogsure.RoGSuRe(problem.clusters, n_jobs=threads), problem.views
    words = ["fit", "-k", problem.clusters, "--clean", "clean", *views]
    return Job(lambda: model.fit(views).recover(views), words)


def audio(problem: Problem, threads: int) -> Job:
    folder = Path(mkdtemp(dir="."))
    for number, sound in enumerate(problem.views[0]):
        soundfile.write(folder / f"{number}.wav", sound, problems.SOUND_RATE)
    words = ["features", "audio", folder, "-o", "out.npy"]
    return Job(partial(rogsure.features.audio, folder, n_jobs=threads), words)


def magnetic(problem: Problem, threads: int) -> Job:
    folder = Path(mkdtemp(dir="."))
    for number, log in enumerate(problem.views[0]):
        np.savetxt(folder / f"{number}.csv", log, "%.3f", ",", header="time,x,y,z", comments="")
    words = ["features", "magnetic", folder, "-o", "out.npy"]
    return Job(partial(rogsure.features.magnetic, folder, n_jobs=threads), words)


def m2cc_fit(problem: Problem, threads: int) -> Job:
    model = rogsure.M2CC(n_jobs=threads)
    return Job(partial(model.fit, problem.views), ["m2cc", "fit", *problem.views, "--model", "out"])


def m2cc_transform(problem: Problem, threads: int) -> Job:
    known, new = _split(problem)
    model = rogsure.M2CC(n_jobs=threads).fit(known.views)
    return Job(partial(model.transform, new), ["m2cc", "transform", model, *new, "-o", "out.npy"])


def wavelets(problem: Problem, threads: int) -> Job:
    (images,), side = problem.views, problems.IMAGE_SIDE
    words = ["m2cc", "wavelets", images, "--size", f"{side}x{side}", "-o", "views"]
    return Job(partial(rogsure.wavelet_views, images, (side, side), n_jobs=threads), words)


def svm(problem: Problem, threads: int) -> Job:
    model = rogsure.CrammerSingerSVM(n_jobs=threads)
    return Job(partial(model.fit, problem.views, problem.truth), [])


def events_fit(problem: Problem, threads: int) -> Job:
    Path("sky.txt").write_text(SCENARIO)
    model = rogsure.EventFusion(SCENARIO, n_jobs=threads)
    words = ["events", "fit", "sky.txt", *problem.views, "--values", problem.truth]
    return Job(partial(model.fit, problem.views, problem.truth), [*words, "--model", "out"])


def events_predict(problem: Problem, threads: int, dead: bool = False) -> Job:
    known, (radar, telescope) = _split(problem)
    model = rogsure.EventFusion(SCENARIO, n_jobs=threads).fit(known.views, known.truth)
    words = ["events", "predict", model, radar, "--without=telescope" if dead else telescope]
    return Job(partial(model.predict_proba, [radar, None if dead else telescope]), words)


# Other shapes than those of the comparisons with peers, on which the code was profiled.
_subspaces = partial(problems.subspaces, clusters=7, widths=WIDTHS)
_signals = partial(problems.shared_signals, features=30)
_readings = partial(_with_training, problems.sensor_readings)
_predict_with_dead_sensor = partial(events_predict, dead=True)
_classes = partial(problems.overlapping, features=80, classes=6)
_FITS = {  # the usual and the large size
    "rogsure": (10_000, 30_000),
    "rosure": (10_000, 30_000),
    "jssc": (300, 600),
    "kmeans": (5000, 15_000),
    "gmm": (3000, 10_000),
    "hca": (1000, 5000),
    "mssc": (500, 2000),
    "mlrr": (400, 2000),
    "kmssc": (500, 3000),
    "kmlrr": (300, 1500),
    "ltmsc": (300, 600),
    "robust-ssc": (2000, 5000),
    "knn": (3000, 10_000),
}
FEATURES = [
    *(Feature(f"Fit, {m}", _subspaces, partial(fit, m), 200, *n) for m, n in _FITS.items()),
    Feature("Predict", partial(_with_training, _subspaces), predict, 1, 50_000, 100_000),
    Feature("Fit and recover", partial(problems.spiked, _subspaces), recover, 200, 10_000, 20_000),
    Feature("Audio features", problems.sounds, audio, 5, 100, 500),
    Feature("Magnetic features", problems.magnetic_logs, magnetic, 5, 500, 500),
    Feature("M2CC fit", _signals, m2cc_fit, 200, 300, 1200),
    Feature("M2CC transform", partial(_with_training, _signals), m2cc_transform, 1, 10_000, 20_000),
    Feature("Wavelet views", problems.images, wavelets, 10, 2000, 5000),
    Feature("SVM fit", _classes, svm, 200, 10_000, 50_000),
    Feature("Event fit", problems.sensor_readings, events_fit, 200, 3000, 5000),
    Feature("Event predict", _readings, events_predict, 1, 50_000, 100_000),
    Feature("Event predict, dead sensor", _readings, _predict_with_dead_sensor, 1, 50_000, 100_000),
]
