"""What each side runs. Preparing a peer's input is never timed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import spams
from measure import Task
from mvlearn.cluster import MultiviewCoRegSpectralClustering
from problems import Array, Problem
from scipy import sparse
from scipy.cluster import hierarchy
from sklearn import cluster, decomposition, mixture, neighbors, preprocessing

import rogsure

NEIGHBOURS, RESTARTS, COMPONENTS, PREDICTIONS = 10, 10, 10, 200
GAMMA, TOLERANCE = 5, 1e-4  # tight, since the peer's homotopy is exact


def _labelling(problem: Problem, run: Callable[[], Any]) -> Task:
    return Task(run, partial(rogsure.metrics.accuracy, problem.truth))


def _estimating(problem: Problem, estimator: Any, data: object) -> Task:
    return _labelling(problem, lambda: estimator.fit_predict(data))


def our_fit(problem: Problem, threads: int) -> Task:
    return _estimating(problem, rogsure.RoGSuRe(problem.clusters, n_jobs=threads), problem.views)


def our_fit_of_rare_cluster(problem: Problem, threads: int) -> Task:
    """Scores the first cluster alone, by its best overlap (Jaccard) with one that was found."""
    rare = problem.truth == 0

    def overlap(labels: Array) -> float:
        found = (labels == label for label in np.unique(labels[rare]))
        return max(float(np.sum(rare & members) / np.sum(rare | members)) for members in found)

    return Task(our_fit(problem, threads).run, overlap)


def knn_spectral(solver: str, problem: Problem, threads: int) -> Task:
    estimator = cluster.SpectralClustering(
        problem.clusters,
        affinity="nearest_neighbors",
        eigen_solver=solver,
        n_jobs=threads,
        random_state=0,
    )
    return _estimating(problem, estimator, problem.joined())


def coregularised(problem: Problem, threads: int) -> Task:
    estimator = MultiviewCoRegSpectralClustering(n_clusters=problem.clusters, random_state=0)
    return _estimating(problem, estimator, [preprocessing.scale(view) for view in problem.views])


class _Lasso:
    """min |x - A w|^2 / 2 + lambda |w|_1 for each unit-length x, where A holds the other samples
    and lambda is the largest correlation of x with them, over GAMMA."""

    def __init__(self, problem: Problem) -> None:
        self.rows = problem.joined().astype(np.float32)
        self.penalties = np.empty(len(self.rows), np.float32)
        for number, sample in enumerate(self.rows):
            self.penalties[number] = np.abs(np.delete(self.rows @ sample, number)).max() / GAMMA

    def objective(self, coefficients: Any) -> float:
        """Summed over the samples, whose coefficients are in rows."""
        w = sparse.csr_array(coefficients, dtype=np.float64)
        if w.diagonal().any():
            raise ValueError("a sample explains itself")
        loss = np.sum((self.rows - w @ self.rows) ** 2) / 2
        return float(loss + self.penalties @ abs(w).sum(axis=1))


def our_lasso(problem: Problem, threads: int) -> Task:
    lasso = _Lasso(problem)
    options: dict[str, Any] = {"gamma": GAMMA, "tolerance": TOLERANCE, "n_jobs": threads}
    options |= {"rho": 0, "tau": 0, "nonnegative": 0, "scans": 0}
    return Task(lambda: rogsure.coefficients(lasso.rows, **options)[0][0], lasso.objective)


def spams_lasso(problem: Problem, threads: int) -> Task:
    """One call for all samples, in single precision like ours. Weights give each sample its
    lambda, and a prohibitive one keeps it from explaining itself."""
    lasso = _Lasso(problem)
    columns = lasso.rows.T
    weights = np.repeat(lasso.penalties[:, None], len(lasso.rows), axis=1).T
    np.fill_diagonal(weights, 1e6)
    run = partial(spams.lassoWeighted, columns, columns, weights, lambda1=1, numThreads=threads)
    return Task(run, lambda w: lasso.objective(w.T))


def our_baseline(method: str, options: dict[str, Any], problem: Problem, threads: int) -> Task:
    call = partial(getattr(rogsure, method), problem.views[0], problem.clusters, n_jobs=threads)
    return _labelling(problem, lambda: call(**options)[0])


def sklearn_kmeans(algorithm: str, problem: Problem, threads: int) -> Task:
    peer = cluster.KMeans(problem.clusters, n_init=RESTARTS, algorithm=algorithm, random_state=0)
    return _estimating(problem, peer, problem.views[0])


def sklearn_gmm(problem: Problem, threads: int) -> Task:
    peer = mixture.GaussianMixture(problem.clusters, max_iter=300, random_state=0)
    return _estimating(problem, peer, problem.views[0])


def scipy_hca(problem: Problem, threads: int) -> Task:
    link = partial(hierarchy.linkage, problem.views[0], "complete")
    clusters = problem.clusters
    return _labelling(problem, lambda: hierarchy.fcluster(link(), clusters, "maxclust"))


def _projecting(table: Array, run: Callable[[], Any]) -> Task:
    return Task(run, lambda scores: float(scores.var(axis=0).sum() / table.var(axis=0).sum()))


def our_pca(problem: Problem, threads: int) -> Task:
    table = problem.views[0]
    fit = partial(rogsure.pca, table, COMPONENTS, n_jobs=threads)
    return _projecting(table, lambda: fit().transform(table, n_jobs=threads))


def sklearn_pca(solver: str, problem: Problem, threads: int) -> Task:
    peer = decomposition.PCA(COMPONENTS, svd_solver=solver, random_state=0)
    return _projecting(problem.views[0], lambda: peer.fit_transform(problem.views[0]))


def _graph(problem: Problem) -> Any:
    directed = neighbors.kneighbors_graph(problem.views[0], NEIGHBOURS)
    return (directed + directed.T) / 2


def our_cut(problem: Problem, threads: int) -> Task:
    cut = partial(rogsure.spectral_cluster, _graph(problem), problem.clusters, n_jobs=threads)
    return _labelling(problem, lambda: cut()[0])


def sklearn_cut(solver: str, problem: Problem, threads: int) -> Task:
    peer = cluster.SpectralClustering(
        problem.clusters, affinity="precomputed", eigen_solver=solver, random_state=0
    )
    return _estimating(problem, peer, _graph(problem))


def _predicting(problem: Problem, estimator: Any, data: object, sample: object) -> Task:
    estimator.fit(data)
    accuracy = rogsure.metrics.accuracy(problem.truth, estimator.predict(data))
    return Task(lambda: estimator.predict(sample), lambda _: accuracy, PREDICTIONS)


def our_prediction(problem: Problem, threads: int) -> Task:
    estimator = rogsure.RoGSuRe(problem.clusters, n_jobs=threads)
    return _predicting(problem, estimator, problem.views, [view[:1] for view in problem.views])


def our_streaming(problem: Problem, threads: int) -> Task:
    uos = rogsure.RoGSuRe(problem.clusters, n_jobs=threads).fit(problem.views).uos_
    samples = np.hstack(problem.views)
    accuracy = rogsure.metrics.accuracy(problem.truth, [uos.predict_one(row) for row in samples])
    return Task(partial(uos.predict_one, samples[0]), lambda _: accuracy, PREDICTIONS)


def kmeans_prediction(problem: Problem, threads: int) -> Task:
    table = problem.joined()
    return _predicting(problem, cluster.KMeans(problem.clusters, random_state=0), table, table[:1])
