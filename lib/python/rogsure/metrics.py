"""Comparing a clustering with known classes, which may be numbers or names.

A label of -1 means "no cluster": it is matched to no class, and otherwise counts as a cluster.
Two Series pair by their index.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._data import as_labels
from ._join import Pairing, rows_of
from ._library import c, outputs

__all__ = ["accuracy", "ari", "confusion", "matching", "nmi"]


def _paired(truth: Any, labels: Any) -> tuple[Any, Any]:
    if not (hasattr(truth, "iloc") and hasattr(labels, "iloc")):
        return truth, labels
    truth, known = Pairing([rows_of(labels, "labels")]).pair(truth, "truth")
    return np.asarray(truth), np.asarray(labels)[known]


def _arguments(truth: ArrayLike, labels: ArrayLike) -> tuple[object, object, int]:
    truth, labels = _paired(truth, labels)
    samples = np.size(truth)
    numbers = np.unique(truth, return_inverse=True)[1].reshape(np.shape(truth))
    return as_labels(numbers, samples).ctypes, as_labels(labels, samples).ctypes, samples


def accuracy(truth: ArrayLike, labels: ArrayLike) -> float:
    """The share of samples that are right under the best matching of clusters to classes."""
    return float(outputs(c.accuracy, *_arguments(truth, labels)))


def nmi(truth: ArrayLike, labels: ArrayLike) -> float:
    """Mutual information over the arithmetic mean of the two entropies."""
    return float(outputs(c.nmi, *_arguments(truth, labels)))


def ari(truth: ArrayLike, labels: ArrayLike) -> float:
    """The adjusted Rand index."""
    return float(outputs(c.ari, *_arguments(truth, labels)))


def confusion(truth: ArrayLike, labels: ArrayLike) -> NDArray[np.int64]:
    """Counts, classes x clusters, each in ascending order."""
    truth, labels = _paired(truth, labels)
    counts = np.empty((len(np.unique(truth)), len(np.unique(labels))), np.int64)
    c.confusion(*_arguments(truth, labels), counts.ctypes, *counts.shape)
    return counts


def matching(truth: ArrayLike, labels: ArrayLike) -> dict[int, Any]:
    """The class of each cluster that has one in the matching behind the accuracy."""
    truth, labels = _paired(truth, labels)
    classes, clusters = np.unique(truth).tolist(), np.unique(labels)
    matched = np.empty(len(clusters), np.int32)
    c.matching(*_arguments(truth, labels), matched.ctypes, len(matched))
    pairs = zip(clusters, matched, strict=True)
    return {int(cluster): classes[number] for cluster, number in pairs if number >= 0}
