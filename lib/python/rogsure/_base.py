"""What all the scikit-learn estimators share."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from ._config import Config, check_option_name
from ._data import Data, Views, as_view, list_of_tables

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
    _parameters: Mapping[str, str]  # the option behind each parameter
    _columns: list[list[object] | None]

    def _store(self, **parameters: Any) -> None:
        """Sets an attribute for each parameter: the value given, or None."""
        # A user's subclass may name fewer parameters, and pass the others on.
        for name in parameters.keys() - self._parameters:
            check_option_name(name)
            raise TypeError(f"{type(self).__name__} does not take {name!r}")
        self.__dict__.update(dict.fromkeys(self._get_param_names()) | parameters)

    def _options(self) -> dict[str, Any]:
        values = ((option, self.__dict__.get(name)) for name, option in self._parameters.items())
        return {option: value for option, value in values if value is not None}

    def _inputs(self, X: Views, *, reset: bool = False) -> tuple[Data, Config]:
        """What every call of the library takes."""
        return Data(self._check(X, reset=reset)), Config(self._options())

    def _check(self, X: Views, *, reset: bool) -> Views:
        """Notes the columns of X in a fit, and compares them afterwards."""
        if reset:
            self.__dict__.pop(self._fitted, None)  # a fit that fails leaves the estimator unfitted
        else:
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
