"""Finding and reading recordings, by the command's rules."""

import ctypes
import functools
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from ctypes import byref, c_char_p, c_double, c_int64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import Floats, library

SOUND_TYPES = ("wav", "flac", "ogg", "opus", "mp3", "aif", "aiff", "au", "caf", "w64", "rf64")
LOG_TYPES = ("csv", "tsv", "txt", "log", "dat")

FORM_HINT = "describe the file, as by csv={'sep': ';', 'decimal': ','}"

# From lib/cli/features/timeline.h.
FIND_CLOCK, NO_CLOCK = -2, -1
AXIS, TIME_OF_DAY, TEXT = range(3)


class _Timeline(ctypes.Structure):
    _fields_ = (
        ("length", c_int64),
        ("columns", c_int64),
        ("values", c_void_p),
        ("names", ctypes.POINTER(c_char_p)),
        ("uses", c_void_p),
        ("clock", c_int64),
        ("axes", c_int64),
        ("was_uneven", c_int64),
        ("fault_row", c_int64),
        ("fault_column", c_int64),
    )


library.timeline_settle.restype = c_char_p
library.timeline_time_of_day.restype = c_double
_natural_order = functools.cmp_to_key(library.strverscmp)


def _walk(folder: Path, types: Sequence[str]) -> Iterator[Path]:
    for item in sorted(os.scandir(folder), key=lambda e: _natural_order(os.fsencode(e.name))):
        if item.name.startswith("."):
            continue
        path = folder / item.name
        if item.is_dir(follow_symlinks=False):
            yield from _walk(path, types)
        elif path.suffix[1:].lower() in types:
            yield path


def expand(recordings: Any, types: Sequence[str]) -> list[Any]:
    """The recordings, with a Path for each file and each folder replaced by its files."""
    if isinstance(recordings, str | os.PathLike) or (
        isinstance(recordings, np.ndarray)
        and recordings.ndim == 1
        and recordings.dtype.kind in "fiu"
    ):
        recordings = [recordings]
    if getattr(recordings, "ndim", None) == 2:
        raise TypeError("a table may be one recording or many: pass [table] or list(table)")
    found: list[Any] = []
    for item in recordings:
        if not isinstance(item, str | os.PathLike):
            found.append(item)
        elif not Path(item).is_dir():
            found.append(Path(item))
        elif files := list(_walk(Path(item), types)):
            found += files
        else:
            raise ValueError(f"{item} holds no recordings, such as .{types[0]} files")
    if not found:
        raise ValueError("there are no recordings")
    return found


def _as_columns(samples: Any) -> NDArray[Any]:
    array = np.asarray(samples)
    if array.ndim not in (1, 2) or array.size == 0 or array.dtype.kind not in "fiu":
        raise ValueError(f"expected length x channels real numbers, not {array.dtype}{array.shape}")
    if np.ma.is_masked(samples):
        raise ValueError("some samples are masked")
    return array.reshape(len(array), -1)


def sound_of_array(samples: Any) -> NDArray[np.float32]:
    """Integers are PCM, as scipy.io.wavfile gives them."""
    array = _as_columns(samples)
    if array.dtype.kind in "iu":
        half = 2.0 ** (8 * array.itemsize - 1)
        array = array / half - (array.dtype.kind == "u")
    return np.ascontiguousarray(array, np.float32)


def _is_number(text: object) -> bool:
    """Also as pandas renames a repeated one: 0.5.1."""
    return bool(re.fullmatch(r"\s*[-+]?[\d.,]*\d[\d.,]*([eE][-+]?[\d.]+)?\s*", str(text)))


def read_log(path: Path, csv: Mapping[str, Any]) -> Any:
    """A DataFrame. A first row with a number in it is no header."""
    import pandas as pd  # slow to import, and only files need it

    settings = {"comment": "#", "skipinitialspace": True, **csv}
    table = pd.read_csv(path, **settings)
    if not {"header", "names"} & set(csv) and any(map(_is_number, table.columns)):
        if list(table.columns) == list(map(str, range(table.shape[1]))):
            raise ValueError("the first row may name the columns: pass csv={'header': 0 or None}")
        table = pd.read_csv(path, header=None, **settings)
    if "index_col" not in csv and not table.index.equals(pd.RangeIndex(len(table))):
        raise ValueError(f"the rows have more cells than the header; {FORM_HINT}")
    return table


def _read_column(name: str, cells: Any) -> tuple[int, Any]:
    if cells.dtype.kind in "mM":
        return AXIS, (cells - cells.iloc[0]).dt.total_seconds()
    if cells.dtype.kind in "fiub":
        return AXIS, cells.to_numpy(float, na_value=np.nan)
    texts = [str(cell) for cell in cells]
    if library.timeline_time_of_day(texts[0].encode()) >= 0:
        return TIME_OF_DAY, [library.timeline_time_of_day(text.encode()) for text in texts]
    are_dates = re.fullmatch(r"\d+([-./])\d+\1\d+", texts[0])
    if not are_dates and any(re.match(r"\s*[-+.]?\d", text) for text in texts):
        raise ValueError(f"column {name!r} mixes numbers and text; correct it, or {FORM_HINT}")
    return TEXT, 0.0


def _read_frame(table: Any) -> tuple[Floats, list[str], list[int]]:
    if table.index.name is not None or table.index.dtype.kind != "i":
        table = table.reset_index()
    if table.size == 0:
        raise ValueError("the log is empty")
    names = [name if isinstance(name, str) else "" for name in table.columns]
    if all(dtype.kind in "fiu" for dtype in table.dtypes):
        return (
            np.array(table.to_numpy(float, na_value=np.nan), order="C"),
            names,
            [AXIS] * len(names),
        )
    values, uses = np.empty(table.shape), []
    for j, (name, column) in enumerate(table.items()):
        use, values[:, j] = _read_column(name, column)
        names[j] = names[j] if column.dtype.kind not in "mM" else "time"
        uses.append(use)
    return values, names, uses


def _find_column(time_column: str | int | None, names: list[str]) -> int:
    if time_column is None or time_column == "none":
        return FIND_CLOCK if time_column is None else NO_CLOCK
    if isinstance(time_column, str) and time_column in names:
        return names.index(time_column)
    if not isinstance(time_column, str) and -len(names) <= time_column < len(names):
        return time_column % len(names)
    raise ValueError(f"there is no column {time_column!r} for time_column")


def even_axes(log: Any, time_column: str | int | None) -> tuple[Floats, list[str]]:
    """The axes of an array or DataFrame at even times, and their names, empty if unknown."""
    if hasattr(log, "columns"):
        values, names, first_uses = _read_frame(log)
    else:
        values = np.array(_as_columns(log), np.float64, order="C")
        names, first_uses = [""] * values.shape[1], [AXIS] * values.shape[1]
    uses = np.array(first_uses, np.int32)
    c_names = (c_char_p * len(names))(*(name.encode() for name in names))
    clock = _find_column(time_column, names)
    line = _Timeline(*values.shape, values.ctypes.data, c_names, uses.ctypes.data, clock)
    if complaint := library.timeline_settle(byref(line)):
        column = names[line.fault_column] or line.fault_column
        raise ValueError(f"row {line.fault_row} of column {column!r} {complaint.decode()}")
    axes = values.ravel()[: line.length * line.axes].reshape(-1, line.axes)
    return axes, [name for name, use in zip(names, uses.tolist(), strict=True) if use == AXIS]
