"""The calibrated Crammer-Singer SVM."""

from ctypes import byref
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from ._base import ViewsClassifier
from ._config import Config
from ._data import Data
from ._inputs import Heading
from ._library import Floats, Handle, c
from ._report import read_report, warn
from ._tables import Fitted, Table, Views, find_columns, partner_of

PARAMETERS = {name: f"svm_{name.lower()}" for name in ("C", "scaling", "gain", "tolerance")}
PARAMETERS |= {name: name for name in ("random_state", "n_jobs")}


def _as_fitted(table: Table, fitted: Heading) -> Table:
    values, given, title = table.values, table.heading, table.rows.title
    if given.settings and fitted.settings and given.settings != fitted.settings:
        lines = set(given.settings.split("\n")) ^ set(fitted.settings.split("\n"))
        raise ValueError(f"{title} and the fit have other settings: {', '.join(sorted(lines))}")
    if given.columns and fitted.columns and given.columns != fitted.columns:
        places = find_columns(fitted.columns, given.columns)
        if lacking := [name for j, name in enumerate(fitted.columns) if j not in places]:
            raise ValueError(f"{title} has no column {lacking[0]!r}, which the model needs")
        if unused := np.delete(given.columns, list(places.values())).tolist():
            warn(f"the model does not use {len(unused)} of the columns of {title}: {unused[:3]}")
        values = values[:, list(places.values())]
    if values.shape[1] != fitted.width:
        raise ValueError(
            f"{title}: X has {values.shape[1]} features, "
            f"but CrammerSingerSVM is expecting {fitted.width} features as input"
        )
    for j, names in fitted.categories.items() if given.categories else ():
        if (unseen := values[:, j] >= len(names)).any():
            warn(f"{title}: {unseen.sum()} categories that the fit did not see count as missing")
            values[unseen, j] = np.nan
    return Table(values, fitted, table.rows)


class _FittedOrder(Data):
    """An SVM is bare weights, so the library cannot match new views to it by name."""

    def _arrange(self, tables: list[Table], fitted: Fitted | None) -> list[Table]:
        tables, headings = super()._arrange(tables, fitted), fitted() if fitted else []
        if len(tables) > len(headings) == 1 and not headings[0].name:
            return tables  # side by side
        if len(tables) != len(headings):
            raise ValueError(f"expected {len(headings)} views, as in the fit, not {len(tables)}")
        partners = [partner_of(table.heading, t, headings) for t, table in enumerate(tables)]
        for table, partner in zip(tables, partners, strict=True):
            names = {table.heading.name, headings[partner].name} - {None}
            if len(names) > 1 or partners.count(partner) > 1:
                raise ValueError(f"{table.rows.title} matches no view of the fit")
        return [_as_fitted(tables[partners.index(t)], known) for t, known in enumerate(headings)]


class CrammerSingerSVM(ViewsClassifier):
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
    _new_data = _FittedOrder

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

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle of version 0.1.0 knows only the names of the columns, and their total number."""
        super().__setstate__(state)
        if "coef_" in state and "_inputs" not in state:
            self.n_features_in_ = state["coef_"].shape[1]
            columns = state["_columns"]
            widths = map(len, columns) if all(columns) else [self.n_features_in_]
            self._inputs = list(map(Heading, widths))

    @property
    def inputs_(self) -> list[Heading]:
        """What the model knows of each view."""
        check_is_fitted(self, self._fitted)
        return self._inputs

    @property
    def _widths(self) -> list[int]:
        return [heading.width for heading in self._inputs]

    def fit(self, X: Views, y: ArrayLike) -> Self:
        """Learns the classes y, which are numbers or texts."""
        data, config = self._start_fit(X)
        self._inputs = data.headings
        self.classes_, numbers = data.name_classes(y)
        features = sum(
            heading.width + sum(len(names) - 1 for names in heading.categories.values())
            for heading in data.headings
        )
        weights = np.empty((len(self.classes_), features + 1))
        labels = numbers.ctypes, data.samples, len(weights)
        report = Handle("report")
        config.run(c.svm_fit, data, *labels, config, weights.ctypes, weights.size, byref(report))
        self.coef_, self.intercept_ = weights[:, :-1], weights[:, -1]
        self.report_ = read_report(report)
        return self

    def predict_proba(self, X: Views) -> Floats:
        """The probability of each class, in a row for each sample."""
        data, config = self._read(X), Config(self._options())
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
