"""NumPy and SciPy objects as the library's data, sparse matrices and labels, and back."""

from ctypes import byref
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array

from ._library import Handle, Labels, c, copy_array, outputs

# A table (array, DataFrame, sparse matrix, list of rows) is one view; a list of tables is several.
Views: TypeAlias = Any
Sparse: TypeAlias = "sparse.csr_array[np.float64]"
SparseLike: TypeAlias = Any

MAX_COLUMNS = np.iinfo(np.int32).max


def list_of_tables(X: Views) -> list[Any] | None:
    """The items of X if they are tables; None if they are the rows of one."""
    if isinstance(X, np.ndarray) and X.dtype == object and X.size in X.shape:
        X = list(X.flat)  # SciPy reads a MATLAB cell as one row or column of objects
    if not isinstance(X, list | tuple) or not X:
        return None
    has_tables = np.ndim(X[0]) >= 2 or any(getattr(item, "ndim", 0) >= 2 for item in X)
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


def _as_views(tables: list[Any]) -> list[Any]:
    views = []
    for number, table in enumerate(tables):
        try:
            views.append(as_view(table))
        except ValueError as error:
            raise ValueError(f"view {number}: {error}") from None
    rows = [view.shape[0] for view in views]
    if len(set(rows)) > 1:
        raise ValueError(f"the views must have the same samples in rows, but have {rows} rows")
    return views


class Data(Handle):
    """A rogsure_data, with everything that it points to."""

    def __init__(self, X: Views) -> None:
        super().__init__("data")
        tables = list_of_tables(X)
        views = _as_views(tables) if tables else [as_view(X)]
        self._is_list = tables is not None
        self.samples: int = views[0].shape[0]
        self.features: list[int] = [view.shape[1] for view in views]
        c.data_create(self.samples, byref(self))
        self._sources = [self._add(view) for view in views]

    def _add(self, view: Any) -> object:
        if sparse.issparse(view):
            matrix = from_scipy(view)
            c.data_add_view_sparse(self, matrix)
            return matrix
        add = c.data_add_view_f32 if view.dtype == np.float32 else c.data_add_view_f64
        add(self, view.ctypes, view.shape[1], *(step // view.itemsize for step in view.strides))
        return view

    def per_view(self, results: list[Any]) -> Any:
        """One result for each view, as a list if the views came as one."""
        return results if self._is_list else results[0]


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
