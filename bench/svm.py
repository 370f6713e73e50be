"""The section `svm`: the Crammer-Singer SVM against liblinear, to the same objective."""

from functools import partial
from typing import Any

import numpy as np
from measure import Task, versus_header
from problems import Problem
from sklearn.svm import LinearSVC

import rogsure

TOLERANCE = 1e-5  # about what liblinear reaches with scikit-learn's defaults
SHAPES = ((200, 20, 3), (300, 2000, 10), (3000, 100, 20), (20_000, 50, 5))


def overlapping(samples: int, features: int, classes: int) -> Problem:
    """Gaussian classes about five deviations apart, in rows of about unit length."""
    random = np.random.default_rng(0)
    truth = random.permutation(samples) % classes
    centres = random.normal(scale=3.5 / features**0.5, size=(classes, features))
    rows = centres[truth] + random.normal(size=(samples, features))
    return Problem([rows / features**0.5], truth)


def _task(model: Any, problem: Problem) -> Task:
    x, y = problem.joined(), problem.truth

    def objective(fitted: Any) -> float:
        scores = x @ fitted.coef_.T + fitted.intercept_ + 1 - np.eye(len(fitted.coef_))[y]
        hinge = scores.max(axis=1) - scores[np.arange(len(y)), y]
        norm = np.sum(fitted.coef_**2) + np.sum(fitted.intercept_**2)
        return float(0.5 * norm + fitted.C * hinge.sum())

    return Task(partial(model.fit, x, y), objective)


def ours(c: float, problem: Problem, threads: int) -> Task:
    model = rogsure.CrammerSingerSVM(c, scaling="none", gain=1, tolerance=TOLERANCE, n_jobs=threads)
    return _task(model, problem)


def liblinear(c: float, problem: Problem, _: int) -> Task:
    return _task(LinearSVC(C=c, multi_class="crammer_singer", random_state=0), problem)


def svm(bench: Any) -> None:
    """The Crammer-Singer SVM against scikit-learn's LinearSVC"""
    versus_header("Objective")
    for samples, features, classes in SHAPES:
        source = partial(overlapping, samples, features, classes)
        for c in (0.01, 1, 10):
            work = f"{samples:,} x {features:,}, {classes} classes, C = {c}"
            bench.compare(work, source, partial(ours, c), {"LinearSVC": partial(liblinear, c)}, 2)
