"""The library's algorithms on their own. Each takes any option as a keyword."""

import operator
from collections.abc import Callable, Sequence
from ctypes import byref, c_void_p
from typing import Any

import numpy as np

from ._config import Config
from ._data import Data, Sparse, SparseLike, from_scipy, to_scipy
from ._inputs import Heading
from ._library import Floats, Handle, Labels, c, copy_array, outputs
from ._report import Report, read_report
from ._tables import Views


def _cluster(
    function: Callable[..., None], source: Handle, samples: int, **options: Any
) -> tuple[Labels, Report]:
    config, labels, report = Config(options), np.empty(samples, np.int32), Handle("report")
    config.run(function, source, config, labels.ctypes, samples, byref(report))
    return labels, read_report(report)


def kmeans(X: Views, n_clusters: int, **options: Any) -> tuple[Labels, Report]:
    """k-means on complete data as given. The report has the centroids."""
    data = Data(X)
    return _cluster(c.kmeans, data, data.samples, n_clusters=n_clusters, **options)


def gmm(X: Views, n_clusters: int, **options: Any) -> tuple[Labels, Report]:
    """A Gaussian mixture on complete data as given. The report has its parameters."""
    data = Data(X)
    return _cluster(c.gmm, data, data.samples, n_clusters=n_clusters, **options)


def hca(X: Views, n_clusters: int, **options: Any) -> tuple[Labels, Report]:
    """Agglomerative clustering of complete data. The report has SciPy's linkage matrix."""
    data = Data(X)
    return _cluster(c.hca, data, data.samples, n_clusters=n_clusters, **options)


def spectral_cluster(
    graph: SparseLike, n_clusters: int | None = None, **options: Any
) -> tuple[Labels, Report]:
    """Cuts a square matrix of weights, sparse or dense. None estimates the number of clusters."""
    matrix = from_scipy(graph)
    samples = outputs(c.sparse_shape, matrix)[0]
    return _cluster(c.spectral_cluster, matrix, samples, n_clusters=n_clusters, **options)


def coefficients(X: Views, dictionary: Views = None, **options: Any) -> tuple[list[Sparse], Report]:
    """Explains each sample by the others, or by those of `dictionary`: one W for each view."""
    atoms = None if dictionary is None else Data(dictionary)
    data = Data(X, None if atoms is None else lambda: atoms.headings)
    config, report = Config(options), Handle("report")
    matrices = [Handle("sparse") for _ in (data if atoms is None else atoms).headings]
    pointers = (c_void_p * len(matrices))()
    try:
        config.run(c.coefficients, data, atoms, config, pointers, len(matrices), byref(report))
    finally:
        for matrix, pointer in zip(matrices, pointers, strict=True):
            matrix.value = pointer
    return [to_scipy(matrix) for matrix in matrices], read_report(report)


def fuse(coefficients: Sequence[SparseLike], **options: Any) -> Sparse:
    """Joins the W of several views, as the option `fusion` says."""
    matrices = [from_scipy(matrix) for matrix in coefficients]
    config, fused = Config(options), Handle("sparse")
    config.run(c.fuse, (c_void_p * len(matrices))(*matrices), len(matrices), config, byref(fused))
    return to_scipy(fused)


def affinity(fused: SparseLike, **options: Any) -> Sparse:
    """The symmetric graph of fused coefficients, as the options `affinity` and `edges` say."""
    config, graph = Config(options), Handle("sparse")
    config.run(c.affinity, from_scipy(fused), config, byref(graph))
    return to_scipy(graph)


class PrincipalComponents:
    """The result of `pca`: `mean`, orthonormal `axes` in rows, and their descending `variances`."""

    def __init__(self, handle: Handle, inputs: list[Heading]) -> None:
        self._handle, self._inputs = handle, inputs
        components, features = outputs(c.pca_shape, handle)
        mean, axes, variances = outputs(c.pca_arrays, handle)
        self.mean = copy_array(mean, np.float64, features)
        self.axes = copy_array(axes, np.float64, components, features)
        self.variances = copy_array(variances, np.float64, components)

    def transform(self, X: Views, **options: Any) -> Floats:
        """The coordinates of any samples, samples x components."""
        data, config = Data(X, lambda: self._inputs), Config(options)
        scores = np.empty((data.samples, len(self.axes)))
        config.run(c.pca_project, self._handle, data, config, scores.ctypes, scores.size)
        return scores


def pca(X: Views, n_components: int, **options: Any) -> PrincipalComponents:
    """The principal components of complete views, side by side."""
    data, config, handle = Data(X), Config(options), Handle("pca")
    config.run(c.pca_fit, data, config, operator.index(n_components), byref(handle))
    return PrincipalComponents(handle, data.headings)
