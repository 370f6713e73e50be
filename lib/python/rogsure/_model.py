"""One finished fit."""

from collections.abc import Callable
from ctypes import byref
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._config import Config
from ._data import Data, Sparse, to_scipy
from ._library import Floats, Handle, Labels, borrow, c, sizes
from ._report import Report, read_report
from ._uos import UoS


@dataclass(frozen=True)
class Recovery:
    """X = clean + errors, in the units of X. Each is an array, or a list if X was one."""

    clean: Any
    errors: Any
    report: Report


class Model(Handle):
    """A rogsure_model."""

    def __init__(self, data: Data, config: Config) -> None:
        super().__init__("model")
        config.run(c.fit, data, config, byref(self))
        self.samples, self.views, self.clusters = sizes(c.model_shape, self, count=3)

    def labels(self) -> Labels:
        labels = np.empty(self.samples, np.int32)
        c.model_labels(self, labels.ctypes, self.samples)
        return labels

    def report(self) -> Report:
        return read_report(borrow(c.model_report, self), stacklevel=3)

    def uos(self) -> UoS:
        handle = Handle("uos")
        c.model_uos(self, byref(handle))
        return UoS(handle)

    def coefficients(self) -> list[Sparse] | None:
        found = [self._graph(c.model_coefficients, view) for view in range(self.views)]
        return [matrix for matrix in found if matrix is not None] or None

    def affinity(self) -> "Sparse | None":
        return self._graph(c.model_affinity)

    def _graph(self, function: Callable[..., None], *arguments: int) -> "Sparse | None":
        try:
            matrix = borrow(function, self, *arguments)
        except ValueError:  # the method builds none
            return None
        return to_scipy(matrix)

    def recover(self, data: Data, config: Config) -> Recovery:
        recovery = Handle("recovery")
        config.run(c.recover, self, data, config, byref(recovery))

        def part(function: Callable[..., None]) -> Any:
            arrays: list[Floats] = [np.empty((data.samples, width)) for width in data.features]
            for view, array in enumerate(arrays):
                function(recovery, view, array.ctypes, array.size)
            return data.per_view(arrays)

        report = read_report(borrow(c.recovery_report, recovery), stacklevel=3)
        return Recovery(part(c.recovery_clean), part(c.recovery_errors), report)
