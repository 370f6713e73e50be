"""Objects defined by events, and the fusion of the events' probabilities."""

from collections.abc import Callable, Mapping
from ctypes import byref
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._config import Config
from ._library import Floats, Handle, Labels, all_texts, c, outputs

# Columns by name (a DataFrame, a dict or a structured array), or an array with all in order.
Table: TypeAlias = Any
SENSOR, FEATURE, PIECE, OBJECT = range(4)  # rogsure_scenario_part


class _Feature(NamedTuple):
    name: str
    pieces: list[str]
    has_classes: bool


def _named_columns(table: Table) -> dict[Any, Any] | None:
    if isinstance(table, Mapping):
        return dict(table)
    names = getattr(table, "columns", getattr(getattr(table, "dtype", None), "names", None))
    if names is None or not any(isinstance(name, str) for name in names):
        return None
    return {name: table[name] for name in names}


def _rows(table: Table, width: int, what: str, dtype: type | None) -> NDArray[Any]:
    array: NDArray[Any] = np.asarray(table, dtype)
    if array.ndim == 1:
        array = array[:, None] if width == 1 else array[None]
    if array.ndim != 2 or array.shape[1] != width:
        raise ValueError(f"expected a column for each of the {width} {what}, not {np.shape(table)}")
    return array


def _side_by_side(columns: list[Any]) -> Floats:
    if any(np.ndim(column) > 1 for column in columns) or len(set(map(np.size, columns))) > 1:
        raise ValueError(f"expected columns of one length, not {list(map(np.shape, columns))}")
    return np.column_stack(columns)


def _numbers(feature: _Feature, column: Any) -> Floats:
    """A feature's values. Texts name its classes; numbers count them from 0."""
    given = np.asarray(column)
    if feature.has_classes and given.dtype.kind in "OU":
        numbers = {name: number for number, name in enumerate(feature.pieces)}
        items = given.ravel().tolist()
        if unknown := {item for item in set(items) if isinstance(item, str)} - numbers.keys():
            raise ValueError(f"feature {feature.name!r} has no class {min(unknown)!r}")
        given = np.reshape([numbers.get(item, item) for item in items], given.shape)
    try:
        return given.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"feature {feature.name!r}: {error}") from None


def _probabilities(feature: _Feature, columns: dict[Any, Any]) -> list[Any]:
    """A column for each of a feature's pieces. One that is left out gets the rest."""
    found, absent = [], []
    for piece in feature.pieces:
        column = columns.get(f"{feature.name}:{piece}")
        if column is None and piece != "other":
            column = columns.get(piece)
        if column is None:
            absent.append(piece)
        else:
            found.append(np.asarray(column, np.float64))
    if len(absent) > 1 or not found:
        raise ValueError(f"feature {feature.name!r} has no columns for {absent}; one may be absent")
    if absent:
        rest = np.maximum(1 - _side_by_side(found).sum(axis=1), 0)
        found.insert(feature.pieces.index(absent[0]), rest)
    return found


class Scenario:
    """Sensors, events and objects, from a text such as

        feature speed from radar: fast >= 15
        feature shape from camera: round, long
        dangerous = fast and not round

    Attributes
    ----------
    text : the definition
    sensors, features : their names, in order
    pieces : the disjoint events of all features, as "speed:fast" and "speed:other"
    objects : their names, and then "none"
    """

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a scenario is a text, not {type(text).__name__}; read a file first")
        self.text, self._handle, encoded = text, Handle("scenario"), text.encode()
        c.scenario_parse(encoded, len(encoded), byref(self._handle))
        self.sensors, self.features = self._names(SENSOR), self._names(FEATURE)
        self.objects, pieces = self._names(OBJECT), self._names(PIECE)
        self._features = []
        for index, name in enumerate(self.features):
            _, first, count, has_classes = outputs(c.scenario_feature, self._handle, index)
            self._features.append(_Feature(name, pieces[first : first + count], bool(has_classes)))
        self.pieces = [f"{f.name}:{piece}" for f in self._features for piece in f.pieces]

    def __repr__(self) -> str:
        return f"Scenario({self.text!r})"

    def __reduce__(self) -> tuple[Callable[[str], Self], tuple[str]]:
        return type(self), (self.text,)

    def _names(self, part: int) -> list[str]:
        return all_texts(lambda index: c.scenario_name(self._handle, part, index))

    def _values(self, values: Table) -> Floats:
        columns = _named_columns(values)
        if columns is None:
            dtype = None if isinstance(values, np.ndarray) else object
            rows = _rows(values, len(self.features), "features", dtype)
            columns = dict(zip(self.features, rows.T, strict=True))
        if absent := [name for name in self.features if name not in columns]:
            raise ValueError(f"there is no column for the feature {absent[0]!r}")
        return _side_by_side([_numbers(f, columns[f.name]) for f in self._features])

    def _spell(self, decisions: Labels) -> NDArray[np.str_]:
        return np.array([*self.objects, ""])[decisions]

    def truth(self, values: Table) -> NDArray[np.str_]:
        """The name of the first object that holds for each sample's feature values, or "none"."""
        rows = self._values(values)
        decisions = np.empty(len(rows), np.int32)
        c.scenario_truth(self._handle, rows.ctypes, rows.size, decisions.ctypes, len(rows))
        return self._spell(decisions)

    def fuse(self, probabilities: Table, rho: float = 0, **options: Any) -> Floats:
        """The probabilities of `objects`, a row per sample, from those of `pieces`.

        A named column is called "speed:fast" or "fast", and one piece of each feature may be left
        out. `rho` runs from 0, for independent features, to 1. A sample with a NaN gets NaN.
        """
        columns, config = _named_columns(probabilities), Config(options)
        if columns is None:
            rows = np.ascontiguousarray(_rows(probabilities, len(self.pieces), "pieces", float))
        else:
            rows = _side_by_side([p for f in self._features for p in _probabilities(f, columns)])
        objects = np.empty((len(rows), len(self.objects)))
        given = rows.ctypes, rows.size, float(rho), config
        results = objects.ctypes, objects.size, None, len(rows)
        config.run(c.scenario_fuse, self._handle, *given, *results)
        return objects
