"""The user's tables as views: their numbers, their headings and the IDs of their rows."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from . import _columns
from ._columns import Column
from ._inputs import Heading, numeric_categories
from ._join import SAVED_INDEX, Rows, rows_of

# A table (array, DataFrame, sparse matrix, list of rows) is one view. A list or dict is several.
Views: TypeAlias = Any
# Gives a model's headings. A sparse view, which may be very wide, does without them.
Fitted: TypeAlias = Callable[[], list[Heading]]

LEFT_OUT = {
    _columns.IDS: "IDs",
    _columns.DATES: "dates",
    _columns.FREE_TEXT: "free text, or too many or too few categories",
}


class Table(NamedTuple):
    values: Any  # a float array or a CSR matrix
    heading: Heading
    rows: Rows
    left_out: str = ""  # the columns that are no features, if the user is to be told


def several_tables(X: Views) -> list[Any] | dict[str, Any] | None:
    """The items of X if they are tables; None if X is one."""
    if isinstance(X, Mapping) and not sparse.issparse(X):
        named = {str(name): table for name, table in X.items()}
        if not named or len(named) < len(X):
            raise ValueError(f"a dict needs one or more views with different names, not {list(X)}")
        return named
    if isinstance(X, np.ndarray) and X.dtype == object and X.size in X.shape:
        X = list(X.flat)  # SciPy reads a MATLAB cell as one row or column of objects
    if not isinstance(X, list | tuple) or not X:
        return None
    first: Any = next((item for item in X if item is not None), None)
    has_tables = any(getattr(item, "ndim", 0) >= 2 for item in X) or np.ndim(first) >= 2
    return list(X) if has_tables else None


def as_view(table: Any) -> Any:
    """A float array or CSR matrix, without a copy if it is one. The library checks the values."""
    is_plain = type(table) is np.ndarray and table.ndim == 2 and table.size and table.flags.aligned
    if is_plain and table.dtype in (np.float64, np.float32):
        return table  # check_array would take longer than the prediction of a few samples
    if isinstance(table, np.ma.MaskedArray):
        table = np.ma.filled(table.astype(float), np.nan)
    view = check_array(
        table, accept_sparse="csr", dtype=[np.float64, np.float32], ensure_all_finite=False
    )
    return view if sparse.issparse(view) else np.require(view, requirements="A")


def frame_of(cells: Any, names: Any = None) -> Any:
    import pandas as pd  # slow to import

    return pd.DataFrame(cells, columns=names)


def _as_frame(table: Any) -> Any:
    """A DataFrame if the table has names or cells other than numbers, and otherwise None."""
    if hasattr(table, "iloc"):
        return table if table.ndim == 2 else None
    if hasattr(table, "columns") and all(isinstance(name, str) for name in table.columns):
        return frame_of(np.asarray(table), table.columns)  # that of polars, for one
    if isinstance(table, list | tuple) and table and np.ndim(table[0]) == 1:
        if all(hasattr(row, "iloc") for row in table):
            return frame_of(table)
    elif type(table) is not np.ndarray or table.dtype != object or table.ndim != 2:
        return None
    try:
        np.asarray(table, float)
    except (TypeError, ValueError):
        cells = np.array(table, object)
        return frame_of(cells) if cells.ndim == 2 else None
    return None


def _are_numbering(names: list[str]) -> bool:
    """Whether the names are merely those that pandas gives by default."""
    return names == list(map(str, range(len(names))))


def partner_of(heading: Heading, number: int, fitted: list[Heading]) -> int:
    """Which of a model's views a table is likely to be."""
    columns = set(heading.columns or ())

    def likeness(view: int) -> tuple[bool, bool, int, bool]:
        known = fitted[view]
        shared = len(columns.intersection(known.columns or ()))
        is_named_alike = heading.name is not None and heading.name == known.name
        return is_named_alike, shared == known.width, shared, view == number

    return max(range(len(fitted)), key=likeness)


def find_columns(wanted: list[str], names: list[str]) -> dict[int, int]:
    """The place among `names` of each wanted column that is there. Repeats pair in their order."""
    if wanted == names:
        return {j: j for j in range(len(names))}
    places = defaultdict(list)
    for j in reversed(range(len(names))):
        places[names[j]].append(j)
    return {j: places[name].pop() for j, name in enumerate(wanted) if places[name]}


def _known_columns(names: list[str], fitted: Heading) -> tuple[dict[int, int], bool]:
    """The model's column for each of a table's that it knows, and whether names say so."""
    known = fitted.columns or []
    shared = find_columns(names, known)
    by_name = bool(shared) or not (_are_numbering(names) or _are_numbering(known))
    if len(names) == fitted.width and not by_name:
        shared = {j: j for j in range(len(names))}
    return shared, by_name


def _read_columns(
    frame: Any, names: list[str], known: dict[int, list[str] | None], is_strict: bool
) -> list[Column | int]:
    """`known` has the categories, or None, of the columns that a model knows."""
    columns: list[Column | int] = []
    for j, (name, (_, column)) in enumerate(zip(names, frame.items(), strict=True)):
        try:
            if j in known:
                columns.append(_columns.read_known(name, column, known[j]))
            else:
                columns.append(_columns.read_new(name, column, j == 0 and len(names) > 1))
        except (TypeError, ValueError) as error:
            if j in known or is_strict:
                kind = TypeError if isinstance(error, TypeError) else ValueError
                raise kind(f"column {name!r}: {error}") from None
            columns.append(Column(np.full(len(frame), np.nan)))  # the model will not use it
    return columns


def _plain_numbers(frame: Any, names: list[str], known: dict[int, list[str] | None]) -> Any:
    """The values if each column is a feature as it stands, which needs no copy; otherwise None."""
    kinds = "fiub" if hasattr(frame, "sparse") else "fiu"  # a sparse view has no categories
    if any(known.values()) or not all(dtype.kind in kinds for dtype in set(frame.dtypes)):
        return None
    if not frame.columns.is_unique:  # which scikit-learn refuses
        frame = frame.set_axis(range(len(names)), axis=1)
    values = as_view(frame)
    for j, name in enumerate([] if sparse.issparse(values) else names):
        leads = j == 0 and len(names) > 1
        if j not in known and _columns.kind_of_numbers(name, values[:, j], leads):
            return None
    return values


def _id_columns(names: list[str], columns: list[Column | int]) -> list[int]:
    """Those that may say which sample a row is, the likeliest first: one that is named so, then
    other IDs and dates before the first column of numbers, and last a saved index."""
    ranks, is_leading = {}, True
    for j, column in enumerate(columns):
        if isinstance(column, Column):
            is_leading &= bool(column.categories)
        elif column == _columns.IDS and _columns.names_ids(names[j]):
            ranks[j] = 3 if names[j] in SAVED_INDEX else 0
        elif is_leading and column != _columns.FREE_TEXT:
            ranks[j] = 1 if column == _columns.IDS else 2
    return sorted(ranks, key=ranks.__getitem__)


def _read_frame(frame: Any, name: str | None, number: int, fitted: Fitted | None) -> Table:
    if frame.size == 0:
        raise ValueError(f"the table is empty: its shape is {frame.shape}")
    names, title = list(map(_columns.spell, frame.columns)), title_of(name, number)
    known: dict[int, list[str] | None] = {}
    by_name = True
    if fitted:
        partner = fitted()[partner_of(Heading(len(names), name, names), number, fitted())]
        places, by_name = _known_columns(names, partner)
        known = {j: partner.categories.get(place) for j, place in places.items()}
    values = _plain_numbers(frame, names, known)
    if values is not None:
        return Table(
            values, Heading(len(names), name, names if by_name else None), rows_of(frame, title)
        )
    is_strict = not fitted or not by_name
    columns = _read_columns(frame, names, known, is_strict)
    kept = {j: column for j, column in enumerate(columns) if isinstance(column, Column)}
    left_out = {j: kind for j, kind in enumerate(columns) if isinstance(kind, int)}
    listing = ", ".join(f"{names[j]!r} ({LEFT_OUT[kind]})" for j, kind in left_out.items())
    heading = Heading(
        len(kept),
        name,
        [names[j] for j in kept] if by_name else None,
        {j: column.categories for j, column in enumerate(kept.values()) if column.categories},
    )
    values = np.array([column.values for column in kept.values()]).T
    rows = rows_of(frame, title, _id_columns(names, columns))
    return Table(values, heading, rows, listing if is_strict or not kept else "")


def _read_array(array: Any, name: str | None, number: int, fitted: Fitted | None) -> Table:
    settings = getattr(array, "settings", None) if isinstance(array, np.ndarray) else None
    values = as_view(array if settings is None else np.asarray(array))
    heading = Heading(values.shape[1], name, settings=settings)
    if fitted and not sparse.issparse(values) and any(map(numeric_categories, fitted())):
        # As in DataFrame.to_numpy(), categories that are numbers stand for themselves.
        partner = fitted()[partner_of(heading, number, fitted())]
        if partner.width == heading.width:
            values, heading.categories = np.array(values), dict(partner.categories)
            for j in numeric_categories(partner):
                column = _columns.Cells("", frame_of(values[:, j])[0]).codes(partner.categories[j])
                values[:, j], heading.categories[j] = column.values, column.categories or []
    return Table(values, heading, Rows(title_of(name, number), values.shape[0]))


def title_of(name: str | None, number: int) -> str:
    return f"view {number if name is None else repr(name)}"


def read_table(table: Any, name: str | None, number: int, fitted: Fitted | None) -> Table:
    frame = _as_frame(table)
    if frame is None:
        return _read_array(table, name, number, fitted)
    found = _read_frame(frame, name, number, fitted)
    return found if frame is table else found._replace(rows=Rows(found.rows.title, len(frame)))


def _missing_view(name: str | None, number: int, fitted: Fitted | None, like: Rows) -> Table:
    """What None stands for, once a model says how wide the view is."""
    if not fitted:
        raise ValueError(f"{title_of(name, number)} is None, but a fit needs a table")
    known = fitted()[partner_of(Heading(0, name), number, fitted())]
    values = np.broadcast_to(np.nan, (like.count, known.width))
    return Table(values, Heading(known.width, name, known.columns), like)


def _with_names(tables: list[Any] | dict[str, Any]) -> list[tuple[str | None, Any]]:
    return list(tables.items()) if isinstance(tables, dict) else [(None, t) for t in tables]


def read_present(tables: list[Any] | dict[str, Any], fitted: Fitted | None) -> dict[int, Table]:
    """Those that are not None, by their places."""
    found = {}
    for number, (name, table) in enumerate(_with_names(tables)):
        if hasattr(table, "iloc") and table.ndim == 1:
            table = table.to_frame()
        try:
            if table is not None:
                found[number] = read_table(table, name, number, fitted)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{title_of(name, number)}: {error}") from None
    if not found:
        raise ValueError("expected a table for at least one view")
    return found


def read_tables(tables: list[Any] | dict[str, Any], fitted: Fitted | None) -> list[Table]:
    found = read_present(tables, fitted)
    like = found[min(found)].rows
    return [
        found.get(number) or _missing_view(name, number, fitted, like)
        for number, (name, _) in enumerate(_with_names(tables))
    ]
