"""The calibrated Crammer-Singer SVM."""

from ctypes import byref
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin

from ._base import ViewsEstimator, number_classes
from ._data import Views, as_labels
from ._library import Floats, Handle, c
from ._report import read_report

PARAMETERS = {name: f"svm_{name.lower()}" for name in ("C", "scaling", "gain", "tolerance")}
PARAMETERS |= {name: name for name in ("random_state", "n_jobs")}


class CrammerSingerSVM(ClassifierMixin, ViewsEstimator):
    """A linear multiclass SVM with calibrated probabilities, on complete views side by side.

    What is None among `C`, `scaling` and `gain` is chosen by cross-validation. With
    `scaling="none"` and `gain=1` it solves the problem of LinearSVC(multi_class="crammer_singer").

    Parameters
    ----------
    C : the weight of the hinge loss
    scaling : "none", "overall" or "columns"
    gain : the factor on the scores before the softmax
    tolerance : the duality gap at which to stop, as a share of the objective; None is 1e-3

    Attributes
    ----------
    coef_, intercept_ : a row for each class; the probabilities are the softmax of their scores
    classes_ : the classes, in the order of those rows
    report_ : Report
    """

    _fitted = "coef_"
    _parameters = PARAMETERS

    def __init__(
        self,
        C: float | None = None,
        *,
        scaling: str | None = None,
        gain: float | None = None,
        tolerance: float | None = None,
        random_state: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.C, self.scaling, self.gain, self.tolerance = C, scaling, gain, tolerance
        self.random_state, self.n_jobs = random_state, n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Views, y: ArrayLike) -> Self:
        """Learns the classes y, which are numbers or texts."""
        data, config = self._inputs(X, reset=True)
        self.classes_, numbers = number_classes(y)
        weights = np.empty((len(self.classes_), sum(data.features) + 1))
        labels = as_labels(numbers, data.samples).ctypes, data.samples, len(weights)
        report = Handle("report")
        config.run(c.svm_fit, data, *labels, config, weights.ctypes, weights.size, byref(report))
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        self.report_ = read_report(report, stacklevel=2)
        return self

    def predict_proba(self, X: Views) -> Floats:
        """The probability of each class, in a row for each sample."""
        data, config = self._inputs(X)
        weights = np.ascontiguousarray(np.column_stack([self.coef_, self.intercept_]), np.float64)
        found = np.empty((data.samples, len(weights)))
        model = weights.ctypes, weights.size, len(weights)
        config.run(c.svm_predict, *model, data, config, found.ctypes, found.size)
        return found

    def predict(self, X: Views) -> NDArray[Any]:
        """The likeliest class of each sample."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        classes: NDArray[Any] = self.classes_[likeliest]
        return classes
