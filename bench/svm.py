"""The sections `svm` and `svm_defaults`: the SVM against liblinear, and against a fixed C."""

from functools import partial
from typing import Any

import numpy as np
from measure import Task, header, row, versus_header
from problems import DATA_DIR, Problem, overlapping, real
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

import rogsure

TOLERANCE = 1e-5  # about what liblinear reaches with scikit-learn's defaults
SHAPES = ((200, 20, 3), (300, 2000, 10), (3000, 100, 20), (20_000, 50, 5))
SETS = ("bbcsport", "dsa_features_derived", "leaves100", "msrc_v1", "pendigits", "utd_mhad")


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


def _compare_defaults(name: str, problem: Problem) -> None:
    x, new, y, truth = train_test_split(
        problem.joined(), problem.truth, test_size=1 / 3, stratify=problem.truth, random_state=0
    )
    cells = []
    for model in (rogsure.CrammerSingerSVM(), rogsure.CrammerSingerSVM(0.01, scaling="overall")):
        loss = log_loss(truth, model.fit(x, y).predict_proba(new))
        cells += [f"{model.score(new, truth):.3f}", f"{loss:.3f}"]
    row(name, *cells)


def svm_defaults(_: object) -> None:
    """The SVM's accuracy and log loss, by default and with C = 0.01 and overall scaling"""
    header(["Data", "Accuracy", "Log loss", "Accuracy, fixed", "Log loss, fixed"])
    for samples, features, classes in SHAPES:
        name = f"Gaussian, {samples:,} x {features:,}"
        _compare_defaults(name, overlapping(samples, features, classes))
    for name in SETS if DATA_DIR else ():
        _compare_defaults(name, real(name))
