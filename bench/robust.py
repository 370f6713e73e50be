"""The section `robust`: the two-step lasso against SPAMS, and the neighbour baseline."""

from functools import partial
from typing import Any

import numpy as np
import spams
from measure import Contender, Task, versus_header
from problems import Array, Problem, subspaces
from scipy import sparse
from sklearn import cluster, neighbors, preprocessing

import rogsure

NOISE, SCALE, NEIGHBOURS, WIDTH = 0.25, 0.25, 6, 0.5
CONSTRAINED, PENALISED = 1, 2  # SPAMS's modes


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
