"""Event-driven fusion as an estimator."""

from collections.abc import Mapping
from ctypes import byref
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from ._base import ViewsEstimator, with_keywords
from ._config import Config, parameters_of
from ._data import Data
from ._library import Floats, Handle, c, outputs
from ._report import read_report
from ._saved import FilePath, Saved
from ._scenario import Scenario, Table
from ._tables import Views

PARAMETERS = parameters_of("events")


class _Classifiers(Saved):
    """A rogsure_events."""

    _kind = "events"

    def __init__(self, handle: Handle) -> None:
        super().__init__(handle)
        self.scenario = Scenario(c.scenario_text(outputs(c.events_scenario, handle)))
        sensors = range(len(self.scenario.sensors))
        self.view_features = [outputs(c.events_columns, handle, t) for t in sensors]


def _in_order(X: Views, sensors: list[str]) -> Views:
    if not isinstance(X, Mapping):
        return X
    if unknown := [name for name in X if name not in sensors]:
        raise ValueError(f"the scenario has no sensor {unknown[0]!r}, only {sensors}")
    return {name: X.get(name) for name in sensors}


def _has_dead_sensor(X: Views) -> bool:
    views = X.values() if isinstance(X, dict) else X if isinstance(X, list | tuple) else ()
    return any(view is None for view in views)


def _true_values(scenario: Scenario, data: Data, y: Table) -> Floats:
    """The features' values, a row for each sample."""

    def pair(part: Any, title: str) -> Any:
        paired, known = data.pairing.pair(part, title)
        if not isinstance(known, slice):
            raise ValueError(f"{title} lacks the sample {data.pairing.ids[~known][0]!r}")
        return paired

    if isinstance(y, Mapping):
        used = (name for name in y if name in scenario.features)
        values = scenario._values({name: pair(y[name], f"y[{name!r}]") for name in used})
    else:
        values = scenario._values(pair(y, "y"))
    if len(values) != data.samples:
        raise ValueError(f"X has {data.samples} samples, but y has {len(values)}")
    return values


class EventFusion(ViewsEstimator):
    """The probabilities of objects that are defined by events, from the sensors that work.

    X is a list with a view for each sensor, or a dict of them by name. After the fit, a sensor that
    is None or absent from the dict is dead, and so is one with a row of NaN, for that sample.

    Parameters
    ----------
    scenario : str or Scenario
        The sensors, events and objects.
    verbose : bool
        Prints progress to standard error.
    **options
        The library's events_ options without that prefix, such as `rho`; also `random_state`,
        `n_jobs` and `memory_limit`. None is the default.

    Attributes
    ----------
    classes_ : the objects' names and "none": the columns of `predict_proba`
    scenario_ : Scenario, whose `pieces` are the columns of `predict_events`
    rho_ : how the features go together, from 0 to 1
    ids_ : the ID of each training sample, if X has DataFrames
    inputs_ : a Heading for each sensor
    report_ : Report
    """

    _fitted = "_model"
    _parameters = PARAMETERS

    @with_keywords(PARAMETERS)
    def __init__(self, scenario: str | Scenario, *, verbose: bool = False, **options: Any) -> None:
        self._store(verbose=verbose, **options)
        self.scenario = scenario

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def _keep(self, model: _Classifiers) -> None:
        self._model, self.scenario_ = model, model.scenario
        self.rho_ = outputs(c.events_rho, model._handle)
        self.classes_ = np.array(model.scenario.objects)

    def fit(self, X: Views, y: Table) -> Self:
        """y has each feature's true values: in columns by name, or in the scenario's order."""
        self.__dict__.pop("_model", None)  # a fit that fails leaves the estimator unfitted
        scenario = self.scenario if isinstance(self.scenario, Scenario) else Scenario(self.scenario)
        X = _in_order(X, scenario.sensors)
        if _has_dead_sensor(X):
            raise ValueError(f"fit needs a view for each of the sensors {scenario.sensors}")
        data, config = self._start_fit(X)
        values = _true_values(scenario, data, y)
        handle, report = Handle("events"), Handle("report")
        given = scenario._handle, data, values.ctypes, values.size, config
        config.run(c.events_fit, *given, byref(handle), byref(report))
        self._keep(_Classifiers(handle))
        self.report_ = read_report(report)
        return self

    def _read(self, X: Views) -> Data:
        check_is_fitted(self, self._fitted)
        if isinstance(X, list | tuple) and all(view is None for view in X):
            raise ValueError("expected a table for at least one view")
        return super()._read(_in_order(X, self.scenario_.sensors))

    def _predict(self, X: Views, wanted: str) -> NDArray[Any]:
        """One of the three results of rogsure_events_predict."""
        data, config = self._read(X), Config(self._options())
        results: dict[str, NDArray[Any]] = {
            "pieces": np.empty((data.samples, len(self.scenario_.pieces))),
            "objects": np.empty((data.samples, len(self.classes_))),
            "decisions": np.empty(data.samples, np.int32),
        }
        places = list[object]()
        for name, array in results.items():
            places += array.ctypes if name == wanted else None, array.size
        config.run(c.events_predict, self._model._handle, data, config, *places)
        self._model._warn_about(data, config)
        return results[wanted]

    def predict(self, X: Views) -> NDArray[np.str_]:
        """The name of each sample's likeliest object, or "none"; "" if no sensor works."""
        decisions = self._predict(X, "decisions")
        return self.scenario_._spell(decisions)

    def predict_proba(self, X: Views) -> Floats:
        """Samples x `classes_`. A row sums to more than 1 if objects can hold together."""
        return self._predict(X, "objects")

    def predict_events(self, X: Views) -> Floats:
        """Samples x `scenario_.pieces`: the probabilities of the events, before fusion."""
        return self._predict(X, "pieces")

    def fuse(self, probabilities: Table) -> Floats:
        """Scenario.fuse with the fitted `rho_`, for event probabilities of your own."""
        check_is_fitted(self, self._fitted)
        return self.scenario_.fuse(probabilities, self.rho_, n_jobs=vars(self)["n_jobs"])

    def score(self, X: Views, y: Table) -> float:
        """The share of right decisions, given the features' true values as for `fit`."""
        data = self._read(X)
        truth = self.scenario_.truth(_true_values(self.scenario_, data, y))
        if "" in truth:
            raise ValueError("y lacks a value, so not every sample can be scored")
        return float(np.mean(self.predict(X) == truth))

    def save(self, path: FilePath) -> None:
        """Writes the model and its scenario in a portable file, which the command and C read."""
        check_is_fitted(self, self._fitted)
        self._model.save(path)

    @classmethod
    def load(cls, path: FilePath, **parameters: Any) -> Self:
        """A fitted estimator."""
        model = _Classifiers.load(path)
        estimator = cls(model.scenario.text, **parameters)
        estimator._keep(model)
        estimator.n_features_in_ = sum(model.view_features)
        return estimator
