"""The sections `interfaces`, `growth` and `interruption`: the product against itself."""

import os
import signal
import subprocess
import threading
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import partial, update_wrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any
from unittest.mock import patch

import numpy as np
from features import FEATURES, Job
from measure import Task, best, duration, header, row
from problems import Problem, subspaces
from threadpoolctl import threadpool_limits

import rogsure
from rogsure._library import c


@contextmanager
def _scratch_folder() -> Iterator[None]:
    with TemporaryDirectory() as folder, chdir(folder), warnings.catch_warnings(action="ignore"):
        yield


def _times_in_c_and_python(job: Job) -> tuple[float, float]:
    """From the same runs. The first is what the busiest thread spends inside C functions."""
    by_thread: dict[int, float] = defaultdict(float)
    in_c: list[float] = []

    def timed(function: Callable[..., object], *arguments: object) -> object:
        start = time.perf_counter()
        result = function(*arguments)
        seconds = time.perf_counter() - start
        by_thread[threading.get_ident()] += seconds
        return result

    def trial() -> float:
        by_thread.clear()
        seconds = timeit(job.python, number=1)
        in_c.append(max(by_thread.values()))
        return seconds

    wrapped = {name: update_wrapper(partial(timed, call), call) for name, call in vars(c).items()}
    with patch.dict(vars(c), wrapped):
        in_python = best(trial)
    return min(in_c), in_python


def _as_word(part: Any, place: int) -> str:
    if isinstance(part, np.ndarray):
        np.save(name := f"{place}.npy", part)
    elif hasattr(part, "save"):
        part.save(name := f"{place}.model")
    else:
        name = str(part)
    return name


def _time_of_command(job: Job, build: Path, threads: int) -> float:
    words = [_as_word(part, place) for place, part in enumerate(job.command)]
    line = [str(build / "lib/cli/rogsure"), *words, f"--threads={threads}"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": str(threads)}
    run = partial(subprocess.run, line, env=environment, capture_output=True, check=True)
    return best(partial(timeit, run, number=1))


def interfaces(bench: Any) -> None:
    """Each feature through C, the command and Python, on a small and a large input"""
    print("C is the time inside the library, without reading or writing files. The command's")
    print("includes its start, and its files. Python reads files only for recordings.\n")
    header(["Feature", *["n", "C", "Command", "Python"] * 2])
    build = bench.build.resolve()
    for feature in FEATURES:
        cells: list[str] = []
        for size in (feature.small, feature.large):
            with _scratch_folder(), threadpool_limits(bench.threads):
                job = feature.job(feature.source(size), bench.threads)
                in_c, in_python = _times_in_c_and_python(job)
                cells += (
                    f"{size:,}",
                    duration(in_c),
                    duration(_time_of_command(job, build, bench.threads)) if job.command else "",
                    duration(in_python),
                )
        row(feature.name, *cells)


def _task(job: Callable[[Problem, int], Job], problem: Problem, threads: int) -> Task:
    return Task(job(problem, threads).python, lambda _: 0)


def growth(bench: Any) -> None:
    """Each feature through Python at a usual size, and at ten times that"""
    header(["Feature", "Usual n", "Time", "At 10 n", "Factor", "MB", "At 10 n", "Factor"])
    for feature in FEATURES:
        with _scratch_folder():
            usual, tenfold = (
                bench.measure(partial(_task, feature.job), partial(feature.source, size))
                for size in (feature.usual, 10 * feature.usual)
            )
        row(
            feature.name,
            f"{feature.usual:,}",
            *(duration(result.seconds) for result in (usual, tenfold)),
            f"{tenfold.seconds / usual.seconds:.1f}x",
            *(f"{result.megabytes:,.0f}" for result in (usual, tenfold)),
            f"{tenfold.megabytes / usual.megabytes:.1f}x",
        )


def _delays(model: Any, problem: Problem) -> Iterator[float]:
    for wait in (0.05, 0.2, 0.5, 1, 2):
        timer = threading.Timer(wait, os.kill, (os.getpid(), signal.SIGINT))
        start = time.monotonic()
        timer.start()
        try:
            model.fit(problem.views)
            timer.cancel()
        except KeyboardInterrupt:
            yield time.monotonic() - start - wait


def interruption(bench: Any) -> None:
    """How long Ctrl-C takes to end a fit in Python"""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    header(["Fit", "n", "Fits cancelled", "Longest delay"])
    for samples, name, value in (
        (200_000, "method", "rogsure"),
        (3000, "solver", "admm"),
        (200_000, "method", "gmm"),
        (10_000, "method", "hca"),
    ):
        problem, options = subspaces(samples), dict[str, Any]({name: value})
        model = rogsure.Clustering(problem.clusters, n_jobs=bench.threads, **options)
        delays = list(_delays(model, problem))
        row(value, f"{samples:,}", len(delays), duration(max(delays)) if delays else "")
