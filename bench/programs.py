"""The section `highs`. HiGHS is timed on some samples' programs, without setting them up."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from measure import duration, header, row, target
from problems import Array, subspaces
from scipy import sparse
from scipy.optimize import linprog
from threadpoolctl import threadpool_limits

import rogsure

SHAPES = ((400, 8), (100, 50), (400, 50), (400, 200))  # samples and features
NOISE, TRIED = 0.25, 5

Program = dict[str, Any]


def dantzig(y: Array, i: int, bound: float) -> Program:
    """Over the positive and negative parts of b, and the bounded products of the residual."""
    others = np.delete(y, i, axis=0)
    count = len(others)
    gram = others @ others.T - NOISE**2 * np.eye(count)
    return {
        "c": np.repeat([1, 0], [2 * count, count]),
        "A_eq": sparse.csc_array(np.hstack([gram, -gram, np.eye(count)])),
        "b_eq": others @ y[i],
        "bounds": [(0, None)] * (2 * count) + [(-bound, bound)] * count,
    }


def affine(y: Array, i: int, price: float) -> Program:
    """Over the positive and negative parts of b and of the residual."""
    count, width = len(y) - 1, y.shape[1]
    atoms = np.vstack([np.delete(y, i, axis=0).T, np.ones(count)])
    errors = np.eye(width + 1, width)
    return {
        "c": np.repeat([price, 1], [2 * count, 2 * width]),
        "A_eq": sparse.csc_array(np.hstack([atoms, -atoms, errors, -errors])),
        "b_eq": np.append(y[i], 1),
    }


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    with threadpool_limits(1):
        start = time.process_time()
        result = call()
        return time.process_time() - start, result


def compare(form: str, y: Array) -> None:
    options = {"method": "robust-ssc", "robust_form": form, "robust_noise": NOISE, "n_jobs": 1}
    seconds, ((w,), report) = timed(partial(rogsure.coefficients, y, **options))
    ours, weight, b = seconds / len(y), report["robust_lambda"], w.toarray()[:TRIED]
    objective = abs(b).sum()
    if form == "affine":
        objective = weight * objective + abs(y[:TRIED] - b @ y).sum()
    programs = [(affine if form == "affine" else dantzig)(y, i, weight) for i in range(TRIED)]
    solve: Callable[..., Any] = partial(linprog, method="highs")
    seconds, optimum = min(
        timed(lambda: sum(solve(**each, options={"presolve": True}).fun for each in programs)),
        timed(lambda: sum(solve(**each, options={"presolve": False}).fun for each in programs)),
    )
    ratio = seconds / TRIED / ours
    row(
        f"{form}, {len(y)} x {y.shape[1]}",
        duration(ours),
        duration(seconds / TRIED),
        f"{ratio:.0f}x",
        target("2x", ratio >= 2),
        f"{objective:.6f}",
        f"{optimum:.6f}",
    )


def highs(_: object) -> None:
    """Robust SSC's linear programs, per sample on one thread, against SciPy's linprog (HiGHS)"""
    header(["Program", "Ours", "Peer's", "Ratio", "Target", "Objective, ours", "Peer's"])
    for form in ("dantzig", "affine"):
        for samples, features in SHAPES:
            compare(form, subspaces(samples, 4, (features,)).joined())
