"""What all the scikit-learn estimators share."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ._data import Views, as_view, list_of_tables

Constructor = TypeVar("Constructor", bound=Callable[..., None])


def with_keywords(names: Iterable[str]) -> Callable[[Constructor], Constructor]:
    """Spells out a constructor's **options in its signature, where get_params and help look."""

    def decorate(constructor: Constructor) -> Constructor:
        signature = inspect.signature(constructor)
        *named, _ = signature.parameters.values()
        options = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in names
            if name not in signature.parameters
        ]
        vars(constructor)["__signature__"] = signature.replace(parameters=named + options)
        return constructor

    return decorate


def number_classes(y: ArrayLike) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The different classes in order, and each sample's place among them."""
    classes = column_or_1d(y, warn=True)
    check_classification_targets(classes)
    return np.unique(classes, return_inverse=True)


def _column_names(table: object) -> list[object] | None:
    columns = getattr(table, "columns", None)
    return None if columns is None else list(columns)


class ViewsEstimator(BaseEstimator):
    """Takes one view or a list of them, and holds new samples to the columns of the fit."""

    _fitted: str  # the attribute that a finished fit sets
    _columns: list[list[object] | None]

    def _store_options(self, names: Iterable[str], options: dict[str, Any]) -> None:
        """Sets an attribute for each name: its value in `options`, or None."""
        for name in options.keys() - names:
            raise TypeError(f"{type(self).__name__} does not take {name!r}")
        self.__dict__.update(dict.fromkeys(names) | options)

    def _check(self, X: Views, *, reset: bool) -> Views:
        """Notes the columns of X in a fit, and compares them afterwards."""
        if not reset:
            check_is_fitted(self, self._fitted)
        tables = list_of_tables(X)
        if tables is None:
            view = as_view(X)
            if reset:
                self._columns = [_column_names(X)]
            elif len(self._columns) > 1:
                raise ValueError(f"expected a list of {len(self._columns)} views, as in the fit")
            validate_data(self, X, reset=reset, skip_check_array=True)
            return view
        columns = [_column_names(table) for table in tables]
        if reset:
            self._columns = columns
            self.__dict__.pop("feature_names_in_", None)
        for view, (fitted, given) in enumerate(zip(self._columns, columns, strict=False)):
            if fitted and given and fitted != given:
                raise ValueError(f"view {view}: the columns differ from those of the fit")
        return tables
