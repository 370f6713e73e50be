"""Each promise on accuracy, swept over seeds and sets. Start it with bench/run.sh promises."""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from problems import SUITE, Array, Problem, real
from scipy.optimize import linear_sum_assignment
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import rogsure

SEEDS = range(5)
KNOWN_SHARE = 0.7  # of a set is fitted, and the rest predicted

# Single runs of a double-precision prototype with a dense spectral step.
PROTOTYPE_SETS = ("msrc_v1", "3sources")
PROTOTYPE = {
    "method=mssc": (0.762, 0.657),
    "method=mssc nuclear_share=0.5": (0.814, 0.657),
    "method=kmssc": (0.790, 0.515),
    "method=kmlrr": (0.719, 0.805),
    "method=mlrr": (0.690, 0.343),
    "method=ltmsc": (0.833, 0.669),
    "method=mlrr mlrr_loss=squared": (0.724, 0.763),
    "method=mlrr mlrr_loss=squared alpha=2": (0.833, 0.787),
}

# Returns new views, whose first rows are still the same samples.
Damage = Callable[[list[Array], Generator], list[Array]]


class Row(NamedTuple):
    case: str
    cost: float
    bound: float


def narrow_noise(views: list[Array], random: Generator) -> list[Array]:
    return [*views, 1e6 * random.normal(size=(len(views[0]), 3))]


def uniform_noise(views: list[Array], random: Generator) -> list[Array]:
    return [*views, 1e-6 * random.random((len(views[0]), 10))]


def wide_noise(views: list[Array], random: Generator) -> list[Array]:
    return [*views, random.normal(size=(len(views[0]), 100))]


def constant_view(views: list[Array], random: Generator) -> list[Array]:
    return [*views, np.tile(np.arange(5) + 0.1, (len(views[0]), 1))]


def missing_entries(views: list[Array], random: Generator) -> list[Array]:
    return [np.where(random.random(view.shape) < 0.2, np.nan, view) for view in views]


def missing_views(views: list[Array], random: Generator) -> list[Array]:
    return [np.where(random.random((len(view), 1)) < 0.3, np.nan, view) for view in views]


def duplicates(views: list[Array], random: Generator) -> list[Array]:
    rows = random.integers(len(views[0]), size=len(views[0]) // 2)
    return [np.vstack([view, view[rows]]) for view in views]


def zero_samples(views: list[Array], random: Generator) -> list[Array]:
    return [np.pad(view, ((0, len(view) // 2), (0, 0))) for view in views]


def constant_features(views: list[Array], random: Generator) -> list[Array]:
    return [np.pad(view, ((0, 0), (1, 1)), constant_values=(-1234.5, 0)) for view in views]


def extreme_units(views: list[Array], random: Generator) -> list[Array]:
    return [view * random.choice([1e-150, 1e150]) for view in views]


def amplified_samples(views: list[Array], random: Generator) -> list[Array]:
    """As when an amplifier's gain jumps."""
    gains = np.where(np.arange(len(views[0])) % 100 == 0, 1000, 1)
    return [view * gains[:, None] for view in views]


def spiked(view: Array, random: Generator, signs: Sequence[int]) -> Array:
    spikes = 10 * np.abs(view).max() * random.choice(signs, view.shape)
    return np.where(random.random(view.shape) < 0.1, spikes, view)


def positive_spikes(views: list[Array], random: Generator) -> list[Array]:
    return [spiked(view, random, [1]) for view in views]


def signed_spikes(views: list[Array], random: Generator) -> list[Array]:
    return [spiked(view, random, [-1, 1]) for view in views]


def fit(views: list[Array], clusters: int | None, **options: Any) -> rogsure.Clustering:
    return rogsure.Clustering(clusters, n_jobs=1, **options).fit(views)


@cache
def accuracy_after(damage: Damage | None, name: str, seed: int) -> float:
    """Over the original samples. It is 0 unless exactly the added views are switched off."""
    problem = real(name, seed)
    views = [view.astype(float) for view in problem.views]
    if damage:
        views = damage(views, np.random.default_rng([seed, 1]))
    fitted = fit(views, problem.clusters, random_state=seed)
    weights = np.atleast_1d(fitted.report_["view_weights"])
    if not np.array_equal(weights, np.arange(len(views)) < len(problem.views)):
        return 0
    return rogsure.metrics.accuracy(problem.truth, fitted.labels_[: len(problem.truth)])


def cost(damage: Damage, runs: Sequence[tuple[str, int]]) -> float:
    losses = [accuracy_after(None, *run) - accuracy_after(damage, *run) for run in runs]
    return float(np.mean(losses))


def costs(names: Sequence[str], damages: Sequence[Damage], bound: float) -> Iterator[Row]:
    for name in names:
        for damage in damages:
            runs = [(name, seed) for seed in SEEDS]
            yield Row(f"{name}, {damage.__name__}", cost(damage, runs), bound)


def careless_input() -> Iterator[Row]:
    runs = [(name, i % len(SEEDS)) for i, name in enumerate(SUITE)]
    for damage in (duplicates, zero_samples, constant_features, extreme_units):
        yield Row(f"suite, {damage.__name__}", cost(damage, runs), 0.02)


def lost_on_new_samples(problem: Problem) -> float:
    """The accuracy of clustering the known part, less that of predicting the rest."""
    known = int(KNOWN_SHARE * len(problem.truth))
    truth = np.unique(problem.truth, return_inverse=True)[1]
    fitted = fit([view[:known] for view in problem.views], problem.clusters)
    labels = np.concatenate([fitted.labels_, fitted.predict([v[known:] for v in problem.views])])
    members = (labels[:, None] == np.arange(problem.clusters)).astype(int)
    classes = np.eye(problem.clusters)[truth]
    _, class_of = linear_sum_assignment(members[:known].T @ classes[:known], maximize=True)
    right = (class_of[labels] == truth) & (labels >= 0)
    return float(right[:known].mean() - right[known:].mean())


def new_samples() -> Iterator[Row]:
    losses = [lost_on_new_samples(real(name, seed)) for name in SUITE for seed in SEEDS]
    yield Row("suite", float(np.mean(losses)), 0.02)


def finds_the_count(clusters: int) -> bool:
    """Without a warning, for subspaces whose dimension, size, views and noise vary with it."""
    random = np.random.default_rng(clusters)
    dimension, each, noise = 3 + clusters % 4, 30 + clusters % 3 * 10, 0.1 * (clusters % 3)
    views = []
    for width in (40, 30)[: 1 + clusters % 2]:
        bases = np.linalg.qr(random.normal(size=(clusters, width, dimension))).Q
        rows = random.normal(size=(clusters, each, dimension)) @ bases.transpose(0, 2, 1)
        views.append(random.normal(normalize(rows.reshape(-1, width)), noise / width**0.5))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", rogsure.FitWarning)
        return bool(fit(views, None).n_clusters_ == clusters) and not caught


def cluster_count() -> Iterator[Row]:
    yield Row("misses, 2 to 40 subspaces", sum(not finds_the_count(k) for k in range(2, 41)), 0)


def comparison_methods() -> Iterator[Row]:
    for column, name in enumerate(PROTOTYPE_SETS):
        problem = real(name)
        for words, expected in PROTOTYPE.items():
            options = dict(word.split("=") for word in words.split())
            fitted = fit(problem.views, problem.clusters, preset="paper", **options)
            accuracy = rogsure.metrics.accuracy(problem.truth, fitted.labels_)
            yield Row(f"{name}, {words}", abs(accuracy - expected[column]), 0.05)


PROMISES: dict[str, Callable[[], Iterator[Row]]] = {
    "dead_sensors": partial(
        costs,
        ["handwritten", "msrc_v1", "sensit300", "hopkins_cars10"],
        [narrow_noise, uniform_noise, wide_noise, constant_view],
        0.02,
    ),
    "missing_data": partial(costs, ["handwritten"], [missing_entries, missing_views], 0.05),
    "wild_samples": partial(costs, ["msrc_v1", "cancer_novartis"], [amplified_samples], 0.04),
    "spikes": partial(costs, ["handwritten", "orl_4view"], [positive_spikes, signed_spikes], 0.05),
    "careless_input": careless_input,
    "new_samples": new_samples,
    "cluster_count": cluster_count,
    "comparison_methods": comparison_methods,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("promises", nargs="*", help=f"all by default: {', '.join(PROMISES)}")
    asked = parser.parse_args().promises or list(PROMISES)
    if unknown := set(asked) - set(PROMISES):
        parser.error(f"there is no promise named {unknown.pop()!r}")

    warnings.simplefilter("ignore", rogsure.FitWarning)
    threadpool_limits(1)
    broken = 0
    print("| Promise | Case | Cost | Bound | Kept |\n|---|---|---|---|---|")
    for promise in asked:
        for row in PROMISES[promise]():
            kept = row.cost <= row.bound
            broken += not kept
            cells = f"{promise:18} | {row.case:47} | {row.cost:6.3f} | {row.bound:.2f}"
            print(f"| {cells} | {'yes' if kept else 'NO'} |", flush=True)
    sys.exit(f"Cases beyond their bound: {broken}" if broken else 0)


if __name__ == "__main__":
    main()
