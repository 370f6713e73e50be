"""Event-driven fusion as an estimator."""

from collections.abc import Mapping
from ctypes import byref
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from ._base import ViewsEstimator, with_keywords
from ._config import parameters_of
from ._data import Views, list_of_tables
from ._library import Floats, Handle, c, outputs
from ._report import read_report
from ._saved import FilePath, Saved
from ._scenario import Scenario, Table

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
    return [X.get(name) for name in sensors]


def _has_dead_sensor(X: Views) -> bool:
    return isinstance(X, list | tuple) and any(view is None for view in X)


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
        self.n_features_in_ = sum(model.view_features)

    def fit(self, X: Views, y: Table) -> Self:
        """y has each feature's true values: in columns by name, or in the scenario's order."""
        self.__dict__.pop("_model", None)  # a fit that fails leaves the estimator unfitted
        scenario = self.scenario if isinstance(self.scenario, Scenario) else Scenario(self.scenario)
        X = _in_order(X, scenario.sensors)
        if _has_dead_sensor(X):
            raise ValueError(f"fit needs a view for each of the sensors {scenario.sensors}")
        (data, config), values = self._inputs(X, reset=True), scenario._values(y)
        if len(values) != data.samples:
            raise ValueError(f"X has {data.samples} samples, but y has {len(values)}")
        handle, report = Handle("events"), Handle("report")
        given = scenario._handle, data, values.ctypes, values.size, config
        config.run(c.events_fit, *given, byref(handle), byref(report))
        self._keep(_Classifiers(handle))
        self.report_ = read_report(report, stacklevel=2)
        return self

    def _predict(self, X: Views, wanted: str) -> NDArray[Any]:
        """One of the three results of rogsure_events_predict."""
        check_is_fitted(self, self._fitted)
        X, widths = _in_order(X, self.scenario_.sensors), self._model.view_features
        if _has_dead_sensor(X):
            working = list_of_tables([view for view in X if view is not None])
            if not working or len(X) != len(widths):
                raise ValueError(f"expected {len(widths)} views, and a table for at least one")
            samples = np.shape(working[0])[0]
            X = [
                np.broadcast_to(np.nan, (samples, width)) if view is None else view
                for view, width in zip(X, widths, strict=True)
            ]
        data, config = self._inputs(X)
        results: dict[str, NDArray[Any]] = {
            "pieces": np.empty((data.samples, len(self.scenario_.pieces))),
            "objects": np.empty((data.samples, len(self.classes_))),
            "decisions": np.empty(data.samples, np.int32),
        }
        places = list[object]()
        for name, array in results.items():
            places += array.ctypes if name == wanted else None, array.size
        config.run(c.events_predict, self._model._handle, data, config, *places)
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
        decided, truth = self.predict(X), self.scenario_.truth(y)
        if "" in truth:
            raise ValueError("y lacks a value, so not every sample can be scored")
        if len(truth) != len(decided):
            raise ValueError(f"X has {len(decided)} samples, but y has {len(truth)}")
        return float(np.mean(decided == truth))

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
        estimator._columns = [None for _ in model.view_features]
        return estimator
