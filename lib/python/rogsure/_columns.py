"""What a column of a DataFrame holds. The rules are the command's, in lib/cli/table_kind.c."""

import contextlib
import ctypes
import functools
import math
from collections.abc import Iterable
from ctypes import byref, c_bool, c_char, c_double, c_int64
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from ._library import Floats, c_text, c_texts, library

CATEGORIES, YES_NO, IDS, DATES, FREE_TEXT, QUANTITIES = range(6)  # column_kind
NUMBER, MISSING, TEXT = range(3)  # cell_kind
NO_YES = ["no", "yes"]
COUNTING_ROWS = 5  # fewer may count up by chance

library.names_ids.restype = library.number_is_date.restype = c_bool
library.cell_lacks_category.restype = c_bool


class _Notation(ctypes.Structure):
    _fields_ = (("decimal_mark", c_char), ("has_groups", c_bool))


class Column(NamedTuple):
    """Numbers, or the codes of `categories`. NaN is missing."""

    values: Floats
    categories: list[str] | None = None


def spell(value: object) -> str:
    """The text of an ID or a category. pandas makes 1.0 of 1 when a value is missing beside it."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).strip()


def names_ids(name: str) -> bool:
    return name.startswith("Unnamed: 0") or bool(library.names_ids(c_text(name)))


def kind_of_numbers(name: str, values: Floats, leads: bool) -> int | None:
    """IDS or DATES, or None for a feature. A column that `leads` others may count the rows."""
    if names_ids(name) and not np.any(values > np.floor(values)):
        return IDS
    may_count = leads and len(values) >= COUNTING_ROWS and float(values[0]).is_integer()
    if may_count and np.all(np.diff(values) == 1):
        return IDS

    def is_date(value: float) -> bool:
        return bool(library.number_is_date(c_text(name), c_double(value)))

    if not is_date(next((x for x in values if not math.isnan(x)), math.nan)):
        return None
    return DATES if all(map(is_date, np.unique(values[~np.isnan(values)]))) else None


def _as_number(cell: Any) -> float:
    return cell.total_seconds() if isinstance(cell, timedelta) else float(cell)


def _are_binary(numbers: Floats) -> bool:
    """Such numbers may have been booleans."""
    return bool(np.isin(numbers[~np.isnan(numbers)], (0, 1)).all())


def _parse(texts: Iterable[str], notation: _Notation) -> list[float] | None:
    """None unless each text is a number or missing."""
    numbers, number = [], c_double()
    for text in texts:
        if library.cell_parse(c_text(text), notation, byref(number)) == TEXT:
            return None
        numbers.append(number.value)
    return numbers


class Cells:
    """A column of any type, as its different values and each row's place among them."""

    def __init__(self, name: str, column: Any) -> None:
        self._name, self._dtype = name, column.dtype
        try:
            self._places, distinct = column.factorize()
        except TypeError as error:
            raise TypeError(f"an argument must be made of strings and numbers: {error}") from None
        self._distinct = distinct.tolist()

    @functools.cached_property
    def _texts(self) -> list[str]:
        return list(map(spell, self._distinct))

    @functools.cached_property
    def _names(self) -> list[str | None]:
        """Of the categories. None is missing."""
        return [None if library.cell_lacks_category(c_text(t)) else t for t in self._texts]

    def _spread(self, values: Iterable[float]) -> Floats:
        spread: Floats = np.array([*values, np.nan])[self._places]  # a missing cell's place is -1
        return spread

    def numbers(self) -> Floats | None:
        """None if some cell is neither a number nor missing."""
        with contextlib.suppress(TypeError, ValueError):
            return self._spread(map(_as_number, self._distinct))
        plain, point, comma = (
            _parse(self._texts, _Notation(mark, has_groups))
            for mark, has_groups in [(b".", False), (b".", True), (b",", True)]
        )
        has_dollars_or_pounds = any("$" in text or "£" in text for text in self._texts)
        if not plain and point and comma and not has_dollars_or_pounds:
            raise ValueError("its commas may mark thousands or decimals; convert it to numbers")
        numbers = plain or point or comma
        return None if numbers is None else self._spread(numbers)

    def require_numbers(self) -> Floats:
        numbers = self.numbers()
        if numbers is None:
            texts = (text for text in self._texts if not _parse([text], _Notation(b".", True)))
            raise ValueError(f"{next(texts)!r} is not a plain number")
        return numbers

    def codes(self, known: list[str]) -> Column:
        """The known categories keep their codes, and others follow."""
        names = self._names
        if known == NO_YES:
            truths = {"0": 0, "1": 1}
            answers = [truths.get(text, library.cell_truth(c_text(text))) for text in self._texts]
            names = [name if i < 0 else NO_YES[i] for name, i in zip(names, answers, strict=True)]
        categories = known + sorted(set(filter(None, names)).difference(known))
        codes = {name: code for code, name in enumerate(categories)}
        values = self._spread(np.nan if name is None else codes[name] for name in names)
        return Column(values, categories)

    def _kind(self) -> int:
        distinct = list(set(filter(None, self._names)))
        filled = int(np.nansum(self._spread(name is not None for name in self._names)))
        counts = c_int64(len(distinct)), c_int64(filled)
        kind: int = library.column_kind_of(c_text(self._name), c_texts(distinct), *counts)
        is_declared = self._dtype.name == "category" and len(distinct) < filled
        return CATEGORIES if is_declared and kind != YES_NO else kind

    def judge(self) -> Column | int:
        """The column as a feature, or its kind if it is none."""
        numbers = None if self._dtype.name == "category" else self.numbers()
        if numbers is not None and not _are_binary(numbers):
            return Column(numbers)
        kind = self._kind()
        if kind == YES_NO:
            return self.codes(NO_YES)
        if numbers is not None:
            return Column(numbers)
        if kind == QUANTITIES:
            return Column(self.require_numbers())
        return self.codes([]) if kind == CATEGORIES else kind


def _quick_numbers(column: Any) -> Floats | None:
    """The values if they are numbers, booleans or timedeltas, without a look at each cell."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "fiub" or column.dtype == object:
        with contextlib.suppress(TypeError, ValueError):
            numbers: Floats = column.to_numpy(float, na_value=np.nan)
            return numbers
    return None


def read_known(name: str, column: Any, categories: list[str] | None) -> Column:
    """A column as a model knows it: as those categories, or else as numbers."""
    if categories and not (categories == NO_YES and column.dtype.kind == "b"):
        return Cells(name, column).codes(categories)
    numbers = _quick_numbers(column)
    return Column(Cells(name, column).require_numbers() if numbers is None else numbers, categories)


def read_new(name: str, column: Any, leads: bool) -> Column | int:
    """A column as a feature, or its kind if it is none."""
    if column.dtype.kind == "M":
        return DATES
    if column.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    if column.dtype.kind == "b":
        return read_known(name, column, NO_YES)
    numbers = _quick_numbers(column)
    if numbers is None or (column.dtype == object and _are_binary(numbers)):
        found = Cells(name, column).judge()
    else:
        found = Column(numbers)
    if isinstance(found, int) or found.categories:
        return found
    return kind_of_numbers(name, found.values, leads) or found
