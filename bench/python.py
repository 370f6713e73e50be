"""What the Python package adds to a fit, and how long Ctrl-C takes to end one.

Usage: python bench/python.py, with the package installed.
"""

import os
import signal
import statistics
import threading
import time
import warnings
from ctypes import byref
from typing import Any

import numpy as np

import rogsure
from rogsure._config import Config
from rogsure._data import Data
from rogsure._library import Floats, Handle, c

CLUSTERS = 10


def subspaces(samples: int) -> list[Floats]:
    random = np.random.default_rng(0)
    truth, views = random.integers(CLUSTERS, size=samples), []
    for width in (50, 100):
        view = 0.1 * random.normal(size=(samples, width))
        for cluster in range(CLUSTERS):
            weights = random.normal(size=(np.count_nonzero(truth == cluster), 5))
            view[truth == cluster] += weights @ random.normal(size=(5, width))
        views.append(view)
    return views


def overhead(samples: int) -> None:
    """Alternates the estimator with a bare rogsure_fit without callbacks, on one thread."""
    views = subspaces(samples)
    data, config = Data(views), Config({"n_clusters": CLUSTERS, "n_jobs": 1})
    c.config_on_cancel(config, None, None)
    bare, ratios = [], []
    for _ in range(41):
        start = time.process_time()
        c.fit(data, config, byref(Handle("model")))
        middle = time.process_time()
        rogsure.RoGSuRe(CLUSTERS, n_jobs=1).fit(views)
        bare.append(middle - start)
        ratios.append((time.process_time() - middle) / bare[-1])
    seconds, added = statistics.median(bare), statistics.median(ratios) - 1
    print(f"n = {samples}: {seconds:.3f} CPU seconds in C, {added:+.1%} from Python")


def interruption(samples: int, **options: Any) -> None:
    views, delays = subspaces(samples), []
    for wait in (0.05, 0.2, 0.5, 1, 2):
        timer = threading.Timer(wait, os.kill, (os.getpid(), signal.SIGINT))
        start = time.monotonic()
        timer.start()
        try:
            rogsure.Clustering(CLUSTERS, **options).fit(views)
            timer.cancel()
        except KeyboardInterrupt:
            delays.append(time.monotonic() - start - wait)
    slowest = max(delays, default=float("nan"))
    print(f"n = {samples}, {options}: {len(delays)} fits cancelled, within {slowest:.3f} s")


if __name__ == "__main__":
    warnings.simplefilter("ignore", rogsure.FitWarning)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for size in (1000, 7000):
        overhead(size)
    interruption(200_000)
    interruption(3000, solver="admm")
    interruption(200_000, method="gmm")
    interruption(10_000, method="hca")
