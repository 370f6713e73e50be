"""NumPy, SciPy and pandas objects as the library's data, sparse matrices and labels, and back."""

from ctypes import byref
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from ._columns import spell
from ._inputs import describe
from ._join import Pairing
from ._library import Handle, Labels, c, c_texts, copy_array, outputs
from ._report import warn
from ._tables import (
    Fitted,
    Table,
    Views,
    as_view,
    read_present,
    read_table,
    read_tables,
    several_tables,
)

Sparse: TypeAlias = "sparse.csr_array[np.float64]"
SparseLike: TypeAlias = Any

MAX_COLUMNS = np.iinfo(np.int32).max
MAX_UNFOLDED = 8192  # a fit folds a wider sparse view: see data.h


def _take_rows(values: Any, order: NDArray[np.int64]) -> Any:
    taken, is_lacking = values[order], order < 0
    if sparse.issparse(values):
        if not is_lacking.any():
            return taken
        # An empty row is a reading. Only a view too wide to hold densely makes do with one.
        if taken.shape[1] > MAX_UNFOLDED:
            return sparse.csr_array(taken.multiply(~is_lacking[:, None]))
        taken = taken.toarray()
    taken[is_lacking] = np.nan
    return taken


def _refuse_gaps(classes: NDArray[Any]) -> None:
    import pandas as pd  # slow to import

    if gaps := np.count_nonzero(pd.isna(classes)):
        raise ValueError(f"y has no class for {gaps} samples; to leave them out, give y.dropna()")


class Data(Handle):
    """A rogsure_data, with everything that it points to."""

    def __init__(self, X: Views, fitted: Fitted | None = None) -> None:
        super().__init__("data")
        several = several_tables(X)
        self.is_single = several is None
        if several is None:
            tables = [read_table(X, None, 0, fitted)]
        else:
            tables = read_tables(several, fitted)
        for _, heading, rows, left_out in tables:
            if heading.width == 0:
                raise ValueError(f"{rows.title}: no column is a feature: {left_out}")
            if left_out:
                warn(f"{rows.title}: these columns are no features, and are left out: {left_out}")
        self.pairing = Pairing([table.rows for table in tables])
        self.samples = self.pairing.samples
        tables = self._arrange(tables, fitted)
        self.headings = [table.heading for table in tables]
        c.data_create(self.samples, byref(self))
        self._sources = [self._add(table.values) for table in tables]
        for view, heading in enumerate(self.headings):
            describe(self, view, heading)

    def _arrange(self, tables: list[Table], fitted: Fitted | None) -> list[Table]:
        """Gives each table a row for each sample."""
        return [
            table if order is None else table._replace(values=_take_rows(table.values, order))
            for table, order in zip(tables, self.pairing.orders, strict=True)
        ]

    def _add(self, view: Any) -> object:
        if sparse.issparse(view):
            matrix = from_scipy(view)
            c.data_add_view_sparse(self, matrix)
            return matrix
        add = c.data_add_view_f32 if view.dtype == np.float32 else c.data_add_view_f64
        (down, across), size = view.strides, view.itemsize
        add(self, view.ctypes.data, view.shape[1], down // size, across // size)
        return view

    def labels(self, numbers: ArrayLike, known: NDArray[np.bool_] | slice) -> Labels:
        """A label for each sample: `numbers` for the known ones, and otherwise -1."""
        labels = np.full(self.samples, -1, np.int32)
        labels[known] = as_labels(numbers, len(labels[known]))
        return labels

    def name_classes(self, y: ArrayLike) -> tuple[NDArray[Any], Labels]:
        """The different classes in order, and each sample's place among them, or -1."""
        y, known = self.pairing.pair(y)
        given = column_or_1d(y, warn=True)
        if given.dtype == object:
            _refuse_gaps(given)
        check_classification_targets(given)
        classes, numbers = np.unique(given, return_inverse=True)
        names = [name if isinstance(name, str) else spell(name) for name in classes]
        c.data_name_classes(self, c_texts(names), len(names))
        return classes, self.labels(numbers, known)


def sample_ids(X: Views) -> Any:
    """The ID behind each row of a result for X, as a pandas index; None if X has no DataFrame."""
    tables = read_present(several_tables(X) or [X], None)
    return Pairing([table.rows for table in tables.values()]).ids


def from_scipy(matrix: SparseLike) -> Handle:
    csr = sparse.csr_array(as_view(matrix))
    rows, columns = csr.shape
    if columns > MAX_COLUMNS:
        raise ValueError(f"a sparse matrix has {columns} columns; the limit is {MAX_COLUMNS}")
    offsets = np.ascontiguousarray(csr.indptr, np.int64)
    indices = np.ascontiguousarray(csr.indices, np.int32)
    values = np.ascontiguousarray(csr.data, np.float64)
    handle = Handle("sparse")
    c.sparse_create(rows, columns, offsets.ctypes, indices.ctypes, values.ctypes, byref(handle))
    return handle


def to_scipy(matrix: Handle | int) -> Sparse:
    rows, columns, entries = outputs(c.sparse_shape, matrix)
    offsets, indices, values = outputs(c.sparse_arrays, matrix)
    # Much of scikit-learn takes 32-bit indices only, and SciPy widens them to match the offsets.
    offset_type: Any = np.int32 if entries <= MAX_COLUMNS else np.int64
    arrays = (
        copy_array(values, np.float64, entries),
        copy_array(indices, np.int32, entries),
        copy_array(offsets, np.int64, rows + 1).astype(offset_type),
    )
    result: Sparse = sparse.csr_array(arrays, shape=(rows, columns))
    result.eliminate_zeros()
    return result


def as_labels(labels: ArrayLike, samples: int) -> Labels:
    given = np.asarray(labels)
    if given.shape not in [(samples,), (samples, 1)]:
        raise ValueError(f"expected {samples} labels in one dimension, not shape {given.shape}")
    if given.dtype.kind in "biuf":
        with np.errstate(invalid="ignore"):
            converted = given.astype(np.int32)
        if np.array_equal(converted, given):
            return converted.ravel()
    raise ValueError("labels must be whole numbers that fit 32 bits")
