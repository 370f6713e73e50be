"""Labelling samples one at a time, where handles and checks would cost more than the work."""

import itertools
from ctypes import byref, c_int32, c_int64, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._config import Config
from ._library import Handle, Labels, c
from ._tables import Views

FEW_SAMPLES = 4  # rogsure_inputs_check needs more to say that a batch fits badly
PLAIN_TYPES = frozenset(map(np.dtype, [np.float64, np.float32, np.int64, np.int32]))

# The options that bear on one sample's label: min_confidence and instructions.
Settings = tuple[float | None, str | None]


class Stream(Handle):
    """A rogsure_predictor with room for one sample, for one caller at a time."""

    def __init__(self, uos: Handle, widths: list[int], settings: Settings) -> None:
        super().__init__("predictor")
        options = {"min_confidence": settings[0], "instructions": settings[1], "n_jobs": 1}
        self._config = Config(options)  # the predictor keeps its callback
        c.predictor_create(uos, self._config, byref(self))
        self.settings = settings
        self._sample, self._label = np.empty(sum(widths)), c_int32()
        self._parts = np.split(self._sample, list(itertools.accumulate(widths[:-1])))
        features = c_void_p(self._sample.ctypes.data), c_int64(self._sample.size)
        self._arguments = c_void_p(self.value), *features, byref(self._label), None, None

    def label_one(self, features: NDArray[Any]) -> int:
        if features.shape != self._sample.shape:
            count = self._sample.size
            raise ValueError(f"expected {count} features in one dimension, not {features.shape}")
        self._sample[...] = features
        c.predict_one(*self._arguments)
        return self._label.value

    def label_few(self, views: list[NDArray[Any]]) -> Labels:
        """Takes views that `few_samples` accepted."""
        labels = np.empty(len(views[0]), np.int32)
        for row in range(len(labels)):
            for number, part in enumerate(self._parts):
                part[...] = views[number][row]
            c.predict_one(*self._arguments)
            labels[row] = self._label.value
        return labels


def few_samples(X: Views, widths: list[int]) -> list[NDArray[Any]] | None:
    """The views of X, if they are plain arrays of these widths with the same few rows."""
    views = X if type(X) is list else [X]
    if len(views) != len(widths):
        return None
    for number, view in enumerate(views):
        if type(view) is not np.ndarray or view.ndim != 2 or view.dtype not in PLAIN_TYPES:
            return None
        if view.shape != (len(views[0]), widths[number]):
            return None
    return views if 0 < len(views[0]) <= FEW_SAMPLES else None
