"""What all the scikit-learn estimators share."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted, validate_data

from ._config import Config, check_option_name
from ._data import Data
from ._inputs import Heading
from ._tables import Views, frame_of, several_tables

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


class ViewsEstimator(BaseEstimator):
    """Takes one view, or a list or dict of them."""

    _fitted: str  # the attribute that a finished fit sets
    _parameters: Mapping[str, str]  # the option behind each parameter
    _new_data = Data

    @property
    def inputs_(self) -> list[Heading]:
        """What the model knows of each view."""
        check_is_fitted(self, self._fitted)
        inputs: list[Heading] = getattr(self, self._fitted).inputs
        return inputs

    @property
    def _widths(self) -> list[int]:
        """Quicker to get than `inputs_`."""
        widths: list[int] = getattr(self, self._fitted).view_features
        return widths

    def _store(self, **parameters: Any) -> None:
        """Sets an attribute for each parameter: the value given, or None."""
        # A user's subclass may name fewer parameters, and pass the others on.
        for name in parameters.keys() - self._parameters:
            check_option_name(name)
            raise TypeError(f"{type(self).__name__} does not take {name!r}")
        self.__dict__.update(dict.fromkeys(self._get_param_names()) | parameters)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """An older pickle lacks the options that were added since."""
        super().__setstate__(dict.fromkeys(self._parameters) | state)

    def _options(self) -> dict[str, Any]:
        state = self.__dict__
        given = [name for name in self._parameters if state.get(name) is not None]
        return {self._parameters[name]: state[name] for name in given}

    def _start_fit(self, X: Views) -> tuple[Data, Config]:
        """A fit that fails leaves the estimator unfitted."""
        for name in self._fitted, "classes_", "feature_names_in_", "n_features_in_", "_columns":
            self.__dict__.pop(name, None)
        data = Data(X)
        if data.is_single:
            validate_data(self, X, skip_check_array=True)
        else:
            self.n_features_in_ = sum(heading.width for heading in data.headings)
        self.ids_ = data.pairing.ids
        return data, Config(self._options())

    def _read(self, X: Views) -> Data:
        """New samples. The library matches them to the model."""
        check_is_fitted(self, self._fitted)
        if "_columns" in self.__dict__:
            self._check_pickled_columns(X)
        names = self.__dict__.get("feature_names_in_", ())
        has_all_columns = [self.n_features_in_] == self._widths
        if not has_all_columns and isinstance(X, np.ndarray) and X.shape[1:] == (len(names),):
            X = frame_of(X, names)  # so that those which the fit left out are left out again
        data = self._new_data(X, lambda: self.inputs_)
        if data.is_single and len(self._widths) > 1:
            raise ValueError(
                f"expected a dict or a list of {len(self._widths)} views, as in the fit"
            )
        is_plain = data.is_single and not hasattr(X, "columns") and not data.headings[0].columns
        if is_plain and has_all_columns:  # scikit-learn's checks want its words for a wrong width
            validate_data(self, X, reset=False, skip_check_array=True)
        return data

    def _check_pickled_columns(self, X: Views) -> None:
        """A pickle of version 0.1.0 has the names of the columns, but its model does not."""
        tables = several_tables(X) or ([X] if hasattr(self, "feature_names_in_") else [])
        views = tables.values() if isinstance(tables, dict) else tables
        for view, (table, fitted) in enumerate(zip(views, vars(self)["_columns"], strict=False)):
            if fitted and list(getattr(table, "columns", fitted)) != fitted:
                raise ValueError(f"view {view}: the columns differ from those of the fit")


class ViewsClassifier(ClassifierMixin, ViewsEstimator):
    def score(self, X: Views, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy on the samples that y has a class for."""
        data = self._read(X)
        y, known = data.pairing.pair(y)
        if sample_weight is not None:
            weights, weighted = data.pairing.pair(sample_weight, "sample_weight")
            sample_weight = np.zeros(data.samples)
            sample_weight[weighted] = weights
            sample_weight = sample_weight[known]
        return float(accuracy_score(y, self.predict(X)[known], sample_weight=sample_weight))
