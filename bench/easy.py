"""Seeded inputs that textbook methods solve, and so must we. Start it with bench/run.sh easy."""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from sklearn.cluster import AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

import rogsure

Array = NDArray[Any]

SOLVED, REQUIRED = 0.99, 0.97  # accuracies: of a textbook method, and of ours
MOST_SAMPLES, FEWEST_MEMBERS = 3000, 5


@dataclass
class EasyInput:
    seed: int
    kind: str
    views: list[Array]
    truth: Array

    @property
    def clusters(self) -> int:
        return int(self.truth.max()) + 1

    def __str__(self) -> str:
        sizes, widths = np.bincount(self.truth), [view.shape[1] for view in self.views]
        return (
            f"seed {self.seed}: {self.kind}, widths {widths}, "
            f"{self.clusters} clusters of {sizes.min()} to {sizes.max()}"
        )


def log_uniform(chance: Generator, low: float, high: float, size: int | None = None) -> Any:
    return np.exp(chance.uniform(np.log(low), np.log(high), size))


def draw_classes(chance: Generator, k: int, most_ratio: float) -> Array:
    """Sizes are equal, graded, or one large among small ones."""
    ratio = chance.choice([1, log_uniform(chance, 1, most_ratio), most_ratio])
    shares = ratio ** (chance.permutation(k) / (k - 1) if chance.random() < 0.7 else np.eye(k)[0])
    samples = log_uniform(chance, 60, MOST_SAMPLES)
    sizes = shares * max(samples / shares.sum(), FEWEST_MEMBERS)
    return chance.permutation(np.repeat(np.arange(k), sizes.astype(int)))


def blobs(chance: Generator, truth: Array, width: int) -> Array:
    """The closest two centres are 5 to 40 deviations apart. Some features may be idle."""
    k, shape = truth.max() + 1, (len(truth), width)
    centres = chance.normal(size=(k, width))
    if chance.random() < 0.25:
        centres[:, chance.integers(1, width + 1) :] = 0
    if not centres[:, 1:].any():
        centres[:, 0] = chance.permutation(np.cumsum(chance.uniform(1, 2, k)))
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    centres *= log_uniform(chance, 5, 40) / apart[apart > 0].min()
    noises = chance.normal(size=shape), chance.uniform(-2, 2, shape), chance.laplace(0, 0.7, shape)
    noise = noises[chance.choice(3, p=[0.7, 0.15, 0.15])]
    if chance.random() < 0.3:
        noise = noise * log_uniform(chance, 0.3, 1.5, k)[truth, None]
    if chance.random() < 0.25:
        turn = np.linalg.qr(chance.normal(size=(width, width)))[0]
        noise = noise * log_uniform(chance, 0.2, 2, width) @ turn
    return np.asarray(centres[truth] + noise)


def counts(chance: Generator, truth: Array, width: int) -> Array:
    rates = chance.gamma(1, log_uniform(chance, 1, 50), (truth.max() + 1, width))
    return chance.poisson(rates[truth]).astype(float)


def answers(chance: Generator, truth: Array, width: int) -> Array:
    usual = chance.random((truth.max() + 1, width)) < chance.uniform(0.15, 0.5)
    flipped = chance.random((len(truth), width)) < chance.uniform(0.01, 0.12)
    return np.asarray(usual[truth] ^ flipped, float)


def subspaces(chance: Generator, truth: Array, width: int) -> Array:
    rank = chance.integers(1, max(2, min(width // 3, 8)))
    bases = chance.normal(size=(truth.max() + 1, rank, width))
    points = np.einsum("ir,irj->ij", chance.normal(size=(len(truth), rank)), bases[truth])
    return np.asarray(points + log_uniform(chance, 0.001, 0.1) * chance.normal(size=points.shape))


def shapes(chance: Generator, truth: Array, width: int) -> Array:
    """Rings, interlocking moons or parallel bars, in a plane."""
    along, up = chance.random(len(truth)), 1 - 2 * (truth % 2)
    plane = [
        (1 + truth) * np.exp(2j * np.pi * along),
        truth + np.cos(np.pi * along) + 1j * up * (np.sin(np.pi * along) - 0.25),
        6 * along + 1j * truth,
    ][chance.integers(3)]
    turn = np.linalg.qr(chance.normal(size=(max(width, 2), 2)))[0].T
    points = np.c_[plane.real, plane.imag] @ turn
    return np.asarray(points + chance.uniform(0.01, 0.1) * chance.normal(size=points.shape))


def as_recorded(chance: Generator, view: Array) -> Array:
    """Rounded, in other units, and shifted or centred."""
    width = view.shape[1]
    if chance.random() < 0.2:
        step = log_uniform(chance, 0.01, 0.3) * view.std()
        view = np.round(view / step) * step
    if chance.random() < 0.3:
        view = view * log_uniform(chance, 1, chance.choice([10, 1e4]), width)
    if chance.random() < 0.3:
        view = view + log_uniform(chance, 1, 1000) * view.std(axis=0) * chance.normal(size=width)
    elif chance.random() < 0.4:
        view = scale(view, with_std=chance.random() < 0.5)
    return np.asarray(view * log_uniform(chance, 1e-3, 1e3))


def draw(seed: int) -> EasyInput:
    chance = np.random.default_rng(seed)
    kinds = blobs, counts, answers, subspaces, shapes
    kind = kinds[chance.choice(len(kinds), p=[0.5, 0.1, 0.1, 0.15, 0.15])]
    most_clusters, most_ratio, widest = (4, 4, 6) if kind is shapes else (30, 100, 300)
    truth = draw_classes(chance, int(log_uniform(chance, 2, most_clusters + 1)), most_ratio)
    widths = log_uniform(chance, 1, widest, chance.choice([1, 1, 1, 2, 3])).astype(int)
    views = [as_recorded(chance, kind(chance, truth, width)) for width in widths]
    return EasyInput(seed, kind.__name__, views, truth)


def solves(truth: Array, labels: Array) -> bool:
    """Accuracy alone would pass one cluster for all, where the classes are a hundred to one."""
    accuracy, ari = rogsure.metrics.accuracy(truth, labels), rogsure.metrics.ari(truth, labels)
    return accuracy >= SOLVED and ari >= 0.9


def is_easy(problem: EasyInput) -> bool:
    """Whether two textbook methods solve it, each on the joined views or on those standardised."""
    k, joined = problem.clusters, np.hstack(problem.views)
    covariance = "full" if joined.shape[1] <= 20 else "diag"
    methods = (
        KMeans(k, n_init=5, random_state=0),
        AgglomerativeClustering(k, linkage="average"),
        GaussianMixture(k, covariance_type=covariance, random_state=0),
        AgglomerativeClustering(k, linkage="single"),
        SpectralClustering(k, affinity="nearest_neighbors", random_state=0),
    )
    # On inputs this small, the threads of BLAS only wait for each other.
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        tables = (joined - joined.mean(axis=0)) / (joined.std(axis=0).max() or 1), scale(joined)
        solving = (
            method
            for method in methods
            if any(solves(problem.truth, method.fit_predict(table)) for table in tables)
        )
        return len(list(islice(solving, 2))) == 2


def easy_inputs(first_seed: int = 0) -> Iterator[EasyInput]:
    return filter(is_easy, map(draw, count(first_seed)))


def accuracies(problem: EasyInput) -> tuple[float, float]:
    """Of the default fit's labels, and of its model's predictions for the same samples."""
    with warnings.catch_warnings(action="ignore", category=rogsure.FitWarning):
        fitted = rogsure.RoGSuRe(problem.clusters).fit(problem.views)
    return (
        rogsure.metrics.accuracy(problem.truth, fitted.labels_),
        rogsure.metrics.accuracy(problem.truth, fitted.predict(problem.views)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, nargs="?", default=500)
    parser.add_argument("--first-seed", type=int, default=0)
    request = parser.parse_args()
    reached = np.zeros(2, int)
    for problem in islice(easy_inputs(request.first_seed), request.count):
        scores = accuracies(problem)
        reached += np.array(scores) >= REQUIRED
        if min(scores) < REQUIRED:
            print(f"{problem}: fit {scores[0]:.3f}, predict {scores[1]:.3f}", flush=True)
    print(f"Of {request.count}, {reached[0]} fits and {reached[1]} predictions reach {REQUIRED}.")


if __name__ == "__main__":
    main()
