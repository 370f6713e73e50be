"""The sections `robust` and `noise`: the speed of robust-ssc and knn, and their accuracy."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import spams
from measure import Contender, Task, header, row, versus_header
from problems import DATA_DIR, Array, Problem, real, subspaces
from scipy import sparse
from sklearn import cluster, neighbors, preprocessing

import rogsure

NOISE, SCALE, NEIGHBOURS, WIDTH = 0.25, 0.25, 6, 0.5
CONSTRAINED, PENALISED = 1, 2  # SPAMS's modes
SETS = (
    *("3sources", "cancer_leukemia", "cancer_novartis", "cancer_stjude", "hopkins_1R2RC"),
    *("hopkins_cars10", "msrc_v1", "orl_4view", "prokaryotic", "sensit300", "utd_mhad"),
    "yale_3view_derived",
)


def _rows(problem: Problem) -> Array:
    rows: Array = preprocessing.normalize(problem.joined()).astype(np.float32)
    return rows


def _l1_norm(coefficients: Any) -> float:
    return float(abs(coefficients).sum())


def our_two_step(problem: Problem, threads: int) -> Task:
    options: dict[str, Any] = {"method": "robust-ssc", "robust_noise": NOISE, "n_jobs": threads}
    run = partial(rogsure.coefficients, _rows(problem), **options)
    return Task(run, lambda found: _l1_norm(found[0][0]))


def spams_two_step(problem: Problem, threads: int) -> Task:
    """One call a step, in single precision. Weights give each sample its lambda, and a prohibitive
    one keeps it from explaining itself."""
    columns = _rows(problem).T
    weights = np.empty((columns.shape[1],) * 2, np.float32, order="F")

    def solve(penalties: Array | float, mode: int, level: float) -> Any:
        weights[:] = penalties
        np.fill_diagonal(weights, 1e6)
        return spams.lassoWeighted(
            columns, columns, weights, mode=mode, lambda1=level, numThreads=threads
        )

    def run() -> Any:
        norms = abs(solve(1, CONSTRAINED, 4 * NOISE**2)).sum(axis=0)
        return solve(SCALE / np.asarray(norms), PENALISED, 1)

    return Task(run, _l1_norm)


def our_knn(problem: Problem, threads: int) -> Task:
    estimator = rogsure.KNNSpectral(problem.clusters, n_jobs=threads)
    run = partial(estimator.fit_predict, _rows(problem))
    return Task(run, partial(rogsure.metrics.accuracy, problem.truth))


def sklearn_knn(solver: str, problem: Problem, threads: int) -> Task:
    rows = _rows(problem)

    def run() -> Any:
        graph = neighbors.kneighbors_graph(rows, NEIGHBOURS, mode="distance", n_jobs=threads)
        graph.data = np.exp(-(graph.data.astype(float) ** 2) / WIDTH)
        graph = sparse.csr_matrix(graph.maximum(graph.T))
        return cluster.spectral_clustering(
            graph, n_clusters=problem.clusters, eigen_solver=solver, random_state=0
        )

    return Task(run, partial(rogsure.metrics.accuracy, problem.truth))


def robust(bench: Any) -> None:
    """Robust SSC: the two-step lasso against SPAMS, and method knn against scikit-learn"""
    versus_header("Sum of magnitudes")
    for n in (200, 1000, 6000):
        source = partial(subspaces, n)
        bench.compare(f"Two-step, n = {n:,}", source, our_two_step, {"SPAMS": spams_two_step}, 2)
    print()
    versus_header()
    peers: dict[str, Contender] = {
        f"scikit-learn, {solver}": partial(sklearn_knn, solver)
        for solver in ("lobpcg", "amg", "arpack")
    }
    for n in (200, 20_000):
        bench.compare(f"knn, n = {n:,}", partial(subspaces, n), our_knn, peers, 2)


def _noisy(level: float) -> Problem:
    """400 samples of 8 subspaces of dimension 12 in 50 features."""
    random = np.random.default_rng(0)
    truth = random.permutation(400) % 8
    bases = np.linalg.qr(random.normal(size=(8, 50, 12))).Q[truth]
    rows = np.einsum("nmd,nd->nm", bases, preprocessing.normalize(random.normal(size=(400, 12))))
    return Problem([rows + random.normal(scale=level / 50**0.5, size=rows.shape)], truth)


def _score(name: str, problem: Problem) -> list[float]:
    k = problem.clusters
    models = rogsure.RobustSSC(k), rogsure.RobustSSC(k, robust_noise=0.1), rogsure.KNNSpectral(k)
    with warnings.catch_warnings(action="ignore", category=rogsure.FitWarning):
        found = [model.fit_predict(problem.views) for model in models]
    scores = [rogsure.metrics.accuracy(problem.truth, labels) for labels in found]
    row(name, *(f"{value:.3f}" for value in (models[0].report_["robust_noise"], *scores)))
    return scores


def noise(_: object) -> None:
    """The two-step lasso's accuracy with the noise estimated and fixed, and that of knn"""
    header(["Data", "Estimate", "Accuracy with it", "With 0.1", "knn"])
    for level in (0.05, 0.2, 0.4, 0.7):
        _score(f"Generated, noise {level}", _noisy(level))
    if DATA_DIR:
        means = np.mean([_score(name, real(name)) for name in SETS], axis=0)
        row("Mean of the real sets", "", *(f"{mean:.3f}" for mean in means))
