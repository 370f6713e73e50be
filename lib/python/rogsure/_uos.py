"""The fitted union of subspaces."""

import functools
from ctypes import byref
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._config import Config
from ._data import Data
from ._inputs import numeric_categories
from ._library import Floats, Handle, Labels, c, copy_array, outputs
from ._saved import Saved
from ._stream import Settings, Stream, few_samples
from ._tables import Views


class UoS(Saved):
    """Classifies new samples. It is small and immutable, and holds no training data.

    Get one from an estimator's `uos_`, from `from_labels` or from `load`.
    """

    _kind = "uos"

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        views, self.n_clusters = outputs(c.uos_shape, handle)
        self.view_features = [outputs(c.uos_features, handle, t) for t in range(views)]
        self._idle: list[Stream] = []

    @classmethod
    def from_labels(cls, X: Views, labels: ArrayLike, **options: Any) -> Self:
        """Fits known classes: texts, or numbers from 0, where -1 is none."""
        data = Data(X)
        if np.asarray(labels).dtype.kind in "OU":
            return cls._create(data, data.name_classes(labels)[1], Config(options))
        return cls._create(data, data.labels(*data.pairing.pair(labels, "labels")), Config(options))

    @classmethod
    def _create(cls, data: Data, labels: Labels, config: Config) -> Self:
        handle = Handle("uos")
        config.run(c.uos_create, data, labels.ctypes, data.samples, config, byref(handle))
        return cls(handle)

    def __repr__(self) -> str:
        return f"UoS(n_clusters={self.n_clusters}, view_features={self.view_features})"

    def basis(self, cluster: int, view: int = 0) -> NDArray[np.float32]:
        """Orthonormal rows that span a cluster's subspace, in prepared coordinates."""
        rows, *shape = outputs(c.uos_basis, self._handle, cluster, view)
        return copy_array(rows, np.float32, *shape)

    def predict(self, X: Views, **options: Any) -> Labels:
        """Each sample's cluster; -1 if it has nothing usable or is below `min_confidence`."""
        labels = None if options else self._predict_few(X, (None, None))
        return self._predict(self._read(X), options) if labels is None else labels

    def predict_one(self, features: ArrayLike, min_confidence: float | None = None) -> int:
        """The cluster of one sample, as in `predict`. `features` has its views end to end."""
        if isinstance(features, np.ma.MaskedArray):
            features = np.ma.filled(features.astype(float), np.nan)
        if self._has_numeric_categories:
            starts = np.cumsum(self.view_features)[:-1]
            views = np.hsplit(np.array([features], float), starts)
            return int(self.predict(views, min_confidence=min_confidence)[0])
        stream = self._take_stream((min_confidence, None))
        label = stream.label_one(np.asarray(features, float))
        self._idle.append(stream)
        return label

    @functools.cached_property
    def _has_numeric_categories(self) -> bool:
        """A Stream would take them for codes."""
        return any(map(numeric_categories, self.inputs))

    def _predict_few(self, X: Views, settings: Settings) -> Labels | None:
        """None unless X is a few valid samples in plain arrays."""
        views = few_samples(X, self.view_features)
        if views is None or self._has_numeric_categories:
            return None
        stream = self._take_stream(settings)
        try:
            return stream.label_few(views)
        except ValueError:  # `predict` can name the row
            return None
        finally:
            self._idle.append(stream)

    def _take_stream(self, settings: Settings) -> Stream:
        """Popping is atomic, so threads, signal handlers and forks need no lock."""
        try:
            stream = self._idle.pop()
        except IndexError:
            pass
        else:
            if stream.settings == settings:
                return stream
        return Stream(self._handle, self.view_features, settings)

    def scores(self, X: Views, **options: Any) -> Floats:
        """Samples x clusters. A sample goes to the cluster with the highest score."""
        data = self._read(X)
        scores = np.empty((data.samples, self.n_clusters))
        self._predict(data, options, scores=scores.ctypes)
        return scores

    def confidence(self, X: Views, **options: Any) -> Floats:
        """From 0, an outlier, to 1. About 0.5 or more is typical of the training samples."""
        data = self._read(X)
        confidence = np.empty(data.samples)
        self._predict(data, options, confidence=confidence.ctypes)
        return confidence

    def _predict(
        self, data: Data, options: dict[str, Any], scores: object = None, confidence: object = None
    ) -> Labels:
        # A predictor for each call lets threads share the UoS.
        config, predictor = Config(options), Handle("predictor")
        c.predictor_create(self._handle, config, byref(predictor))
        labels = np.empty(data.samples, np.int32)
        results = labels.ctypes, scores, confidence
        config.run(c.predict_with_confidence, predictor, data, *results, data.samples)
        self._warn_about(data, config)
        return labels
