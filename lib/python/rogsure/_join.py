"""Pairing the rows of views, and of labels, by their IDs. The rules are those of join.h."""

from collections.abc import Iterable
from ctypes import byref, c_void_p
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import names_ids, spell
from ._library import Handle, c, c_text, c_texts, outputs, text_at
from ._report import read_report, warn

VIEW, LABELS = range(2)  # rogsure_join_role
SAVED_INDEX = ("Unnamed: 0", "index")  # what pandas calls an unnamed index that became a column

# For each sample, its row in a table, or -1. None stands for the rows as they are.
Order = NDArray[np.int64] | None


@dataclass(slots=True)
class Rows:
    """The rows of one table. `index` and `ids` are pandas indexes, or None."""

    title: str
    count: int
    index: Any = None
    ids: Any = None  # the index if it is more than row numbers, or else a column of IDs


def rows_of(table: Any, title: str, id_columns: Iterable[int] = ()) -> Rows:
    """Of a DataFrame or a Series. The first of `id_columns` without repeats may give the IDs."""
    index = table.index
    if any(index.names) or index.dtype.kind not in "iu":
        return Rows(title, len(index), index, index)
    columns = (table.iloc[:, j] for j in id_columns)
    unique = [column for column in columns if column.is_unique]
    return Rows(title, len(index), index, table.set_index(unique[0]).index if unique else None)


def _is_default(index: Any) -> bool:
    """Whether it is the 0, 1, 2, ... that pandas gives by itself."""
    return not any(index.names) and np.array_equal(index, np.arange(len(index)))


def _has_every_row_number(index: Any) -> bool:
    return index.dtype.kind in "iu" and np.array_equal(index.sort_values(), np.arange(len(index)))


def _have_ids(frames: list[Rows]) -> bool:
    """Columns of IDs count only if they leave no DataFrame without IDs."""
    if any(rows.ids is None for rows in frames):
        return False
    if len(frames) == 1 or any(rows.count > 1 for rows in frames):
        return True
    # In a single row, a text that never varies looks like an ID, so only a name can tell.
    return all(rows.ids is rows.index or names_ids(str(rows.ids.name)) for rows in frames)


def _texts(index: Any) -> list[str]:
    if getattr(index, "tz", None):
        index = index.tz_convert("UTC")
    return list(map(spell, index.tolist()))


class Pairing:
    """The samples that some views make up.

    Attributes
    ----------
    samples : their number
    ids : a pandas index with the ID of each, or None
    orders : an Order for each view
    """

    def __init__(self, views: list[Rows]) -> None:
        self._views, self._lists = views, 0
        frames = [view for view in views if view.index is not None]
        self._by_ids = _have_ids(frames)
        keys = [self._key(view) for view in frames]
        self.samples = views[0].count
        self.ids: Any = keys[0] if keys else None
        self.orders: list[Order] = [None] * len(views)
        counts = [view.count for view in views]
        if len(keys) < 2 and len(set(counts)) > 1:
            raise ValueError(
                f"the views must have the same samples in rows, but have {counts} rows"
            )
        self._are_alike = len(set(counts)) == 1 and all(key.equals(keys[0]) for key in keys[1:])
        if self._are_alike:
            return
        self._start()
        self.samples, address = outputs(c.join_samples, self._join)
        self.orders = [self._order(number, view) for number, view in enumerate(views)]
        places = {text: i for i, text in enumerate(text for key in keys for text in _texts(key))}
        texts = (c_void_p * self.samples).from_address(address)
        self.ids = keys[0].append(keys[1:]).take([places[text_at(text)] for text in texts])

    def _key(self, rows: Rows) -> Any:
        return rows.ids if self._by_ids and rows.ids is not None else rows.index

    def _start(self) -> None:
        self._join = Handle("join")
        c.join_create(byref(self._join))
        for view in self._views:
            self._add(VIEW, view)

    def _add(self, role: int, rows: Rows) -> None:
        key = self._key(rows)
        ids = None if key is None else c_texts(_texts(key))
        are_named = key is not None and any(key.names) and key.name not in SAVED_INDEX
        c.join_add(self._join, role, c_text(rows.title), ids, rows.count, are_named)
        self._lists += 1

    def _order(self, number: int, rows: Rows) -> Order:
        order, report = np.empty(self.samples, np.int64), Handle("report")
        c.join_rows(self._join, number, order.ctypes, self.samples, byref(report))
        pairing = read_report(report).get("pairing", "by ID")
        if not pairing.endswith("by ID"):  # which is what pandas would do too
            warn(f"{rows.title}: {pairing}")
        return None if np.array_equal(order, np.arange(rows.count)) else order

    def order_of(self, labels: Any, title: str) -> Order:
        """Of an array, a Series or a DataFrame that says something about each sample."""
        if not hasattr(labels, "iloc"):
            if self._are_alike or np.ndim(labels) == 0:
                return None
            return self._order_of(Rows(title, len(labels)))
        names = labels.columns if labels.ndim == 2 else []
        rows = rows_of(labels, title, [j for j, name in enumerate(names) if names_ids(str(name))])
        key = self._key(rows)
        if self.ids is None or (self._are_alike and key.equals(self.ids)):
            return None
        number, first = next((t, v) for t, v in enumerate(self._views) if v.index is not None)
        if self._are_alike and rows.index.equals(first.index) and rows.ids is None:
            return None
        # Labels with IDs pair with a view that has some, even if another has none.
        identified = [view for view in self._views if view.ids is not None]
        if self._are_alike and not self._by_ids and identified and rows.ids is not None:
            return Pairing(identified[:1]).order_of(labels, title)
        # As in scikit-learn, default row numbers on either side say nothing about as many labels.
        is_numbered = _is_default(self.ids) or _is_default(key)
        if self._are_alike and rows.count == self.samples and is_numbered:
            if _has_every_row_number(key) and _has_every_row_number(first.index):
                warn(
                    f"{title} has the samples' row numbers in another order, and is paired by "
                    "position: reindex it to pair by them, or else give it as an array"
                )
            return None
        if rows.ids is not None or self._key(first) is first.index:
            return self._order_of(rows)
        # The views pair by columns of IDs, but the labels have only the first one's row numbers.
        inner = Pairing([replace(first, ids=None)]).order_of(labels, title)
        outer = self.orders[number]
        if inner is None or outer is None:
            return outer if inner is None else inner
        return np.where(outer < 0, -1, inner[outer])

    def _order_of(self, rows: Rows) -> Order:
        if not self._lists:
            self._start()
        self._add(LABELS, rows)
        return self._order(self._lists - 1, rows)

    def pair(self, labels: Any, title: str = "y") -> tuple[Any, NDArray[np.bool_] | slice]:
        """The labels in the order of the samples, and which samples have one."""
        order = self.order_of(labels, title)
        if order is None:
            return labels, slice(None)
        rows = labels.iloc if hasattr(labels, "iloc") else np.asarray(labels)
        return rows[order[order >= 0]], order >= 0 if order.min() < 0 else slice(None)
