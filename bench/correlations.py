"""The section `kmcca`. All three packages solve the same problem."""

import signal
import time
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
from cca_zoo.nonparametric import KCCA
from measure import PROCESSES, duration, header, row, target
from mvlearn.compose import split
from mvlearn.embed import KMCCA
from problems import Array, shared_signals
from threadpoolctl import threadpool_limits

import rogsure

SAMPLES, COMPONENTS, KAPPA, AGREEMENT = 2000, 10, 0.01, 1e-3
RIDGE = SAMPLES * KAPPA
MIXED = ["linear", "rbf", "polynomial"]
# Features per view, and the kernels.
CASES = ((4, ["rbf"] * 3), (50, MIXED))
SIGNAL_RANKS = (32, 64, 128, 256, 512, 1024)

# mvlearn's splitter lacks the tags that scikit-learn's check now reads.
split.check_is_fitted = lambda _: None


def timed(model: Any, views: list[Array]) -> float:
    start = time.process_time()
    model.fit(views)
    return time.process_time() - start


def disagreement(scores: list[Array], ours: Array) -> float:
    return max(
        float(abs(np.corrcoef(scores[i][:, c], scores[j][:, c])[0, 1] - ours[c, i, j]))
        for i, j in combinations(range(len(scores)), 2)
        for c in range(COMPONENTS)
    )


def peers(kernels: list[str], features: int) -> tuple[dict[str, Any], Any]:
    """mvlearn with ever more of each spectrum, and cca-zoo, which has no setting for speed."""
    gammas: list[float | None] = [0.5 if kernel == "rbf" else 1.0 for kernel in kernels]
    ladder = {
        f"mvlearn, signal_ranks={rank}": KMCCA(
            COMPONENTS,
            kernel=kernels,
            kernel_params=[{"gamma": gamma, "degree": 2} for gamma in gammas],
            filter_params=True,
            regs=RIDGE / (1 + RIDGE),
            signal_ranks=[min(rank, features) if k == "linear" else rank for k in kernels],
            sval_thresh=1e-12,
        )
        for rank in SIGNAL_RANKS
    }
    shrinkage = RIDGE / (RIDGE + SAMPLES - 1)
    return ladder, KCCA(COMPONENTS, shrinkage=shrinkage, kernel=kernels, gamma=gammas, degree=2)


def trial(model: Any, views: list[Array], ours: Array, limit: float = 0) -> tuple[float, float]:
    """The time and the disagreement. A fit beyond a limit other than 0 ends the process."""
    with threadpool_limits(1):
        signal.setitimer(signal.ITIMER_PROF, limit)
        seconds = timed(model, views)
        signal.setitimer(signal.ITIMER_PROF, 0)
    return seconds, disagreement(list(model.transform(views)), ours)


def fastest_peer(views: list[Array], kernels: list[str], ours: Array) -> tuple[str, float, float]:
    """The name, time and disagreement of the fastest that agrees."""
    ladder, zoo = peers(kernels, views[0].shape[1])
    trials = ((name, *trial(model, views, ours)) for name, model in ladder.items())
    best = next((t for t in trials if t[2] <= AGREEMENT), ("none agrees", 0.0, np.nan))
    with suppress(BrokenProcessPool), ProcessPoolExecutor(1, PROCESSES) as pool:
        seconds, difference = pool.submit(trial, zoo, views, ours, best[1]).result()
        if difference <= AGREEMENT:
            return "cca-zoo", seconds, difference
    return best


def kmcca(_: object) -> None:
    """KMCCA on one thread: 10 components of 2,000 samples in 3 views"""
    header(["Views", "Ranks", "Fastest peer", "Ours", "Peer's", "Ratio", "Target", "Difference"])
    for features, kernels in CASES:
        views = shared_signals(SAMPLES, features).views
        same: dict[str, Any] = {
            "kappa": KAPPA,
            "pairs": "distinct",
            "scaling": "literal",
            "width": 1,
        }
        model = rogsure.KMCCA(COMPONENTS, kernels=",".join(kernels), n_jobs=1, **same)
        with threadpool_limits(1):
            ours = min(timed(model, views) for _ in range(3))
        name, theirs, difference = fastest_peer(views, kernels, model.correlations_)
        row(
            f"{features} features; {', '.join(kernels)}",
            ", ".join(f"{rank:.0f}" for rank in np.ravel(model.report_["m2cc_rank"])),
            name,
            duration(ours),
            duration(theirs),
            f"{theirs / ours:.1f}x",
            target("5x", theirs >= 5 * ours),
            f"{difference:.0e}",
        )
