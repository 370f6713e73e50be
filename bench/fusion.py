"""The section `events`."""

import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from measure import duration, header, row
from problems import Array
from threadpoolctl import threadpool_limits

import rogsure
from rogsure._data import Data
from rogsure._library import c

SCENARIO = """
    feature speed from radar: fast > 0.5
    feature range from radar: close < 0
    feature section from radar: large > 0.5
    feature displacement from telescope: moving > 0.5
    feature aspect from telescope: long > 0.5
    dangerous = close and ((fast and moving) or large or long)
    safe = not (close or fast or moving or large or long)
"""
FEATURES, WIDTHS, TRAINING = 5, (64, 48), 1000
SIZES = (1, 1000, 10_000, 100_000, 400_000)


def observe(samples: int) -> tuple[list[Array], Array]:
    """Two noisy mixtures of the features, and the features."""
    mixing, random = np.random.default_rng(0), np.random.default_rng(samples)
    values = random.standard_normal((samples, FEATURES))
    clean = [values @ mixing.standard_normal((FEATURES, width)) for width in WIDTHS]
    return [view + 3 * random.standard_normal(view.shape) for view in clean], values


def least_time(work: Callable[[], object], samples: int) -> float:
    calls = max(1, 200 // samples)
    return min(timeit.repeat(work, timer=time.process_time, number=calls, repeat=3)) / calls


def library_time(model: rogsure.EventFusion, views: list[Array]) -> float:
    """The C call alone."""
    data, config = Data(views), model._config()
    objects = np.empty((data.samples, len(model.classes_)))
    outputs = None, 0, objects.ctypes.data, objects.size, None, data.samples
    arguments = model._model._handle, data, config, *outputs
    return least_time(lambda: c.events_predict(*arguments), data.samples)


def command_time(command: Path, model: rogsure.EventFusion, views: list[Array]) -> float:
    """From .npy files to a table of text, with the start of the process."""
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{name}" for name in ("model", "radar.npy", "telescope.npy")]
        model.save(files[0])
        for path, view in zip(files[1:], views, strict=True):
            np.save(path, view)
        line = [str(command), "events", "predict", *files, "--threads=1"]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        return min(
            timeit.repeat(
                lambda: subprocess.run(line, capture_output=True, check=True, env=one_thread),
                number=1,
                repeat=3,
            )
        )


def report(command: Path, model: rogsure.EventFusion, samples: int) -> None:
    views = observe(samples)[0]
    seconds = library_time(model, views)
    recovering = library_time(model, [views[0], np.broadcast_to(np.nan, views[1].shape)])
    row(
        f"{samples:,}",
        duration(seconds),
        f"{1e9 * seconds / samples:.0f} ns",
        f"{1e9 * recovering / samples:.0f} ns",
        duration(least_time(lambda: model.predict_proba(views), samples)),
        duration(command_time(command, model, views)),
    )


def events(bench: Any) -> None:
    """Event-driven fusion on one thread: prediction from 64 + 48 columns"""
    header(["Samples", "C", "Per sample", "With a dead sensor", "Python", "Command"])
    model = rogsure.EventFusion(SCENARIO, n_jobs=1).fit(*observe(TRAINING))
    with threadpool_limits(1):
        for samples in SIZES:
            report(bench.build / "lib/cli/rogsure", model, samples)
