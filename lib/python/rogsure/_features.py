"""An array that remembers how its features were made."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._report import warn


class Features(np.ndarray[Any, np.dtype[Any]]):
    """Recordings x features. A model keeps their `settings`, and refuses features made otherwise.

    Slices, copies, arithmetic, stacked rows and pickles keep the settings; np.asarray drops them.
    """

    settings: str | None

    def __new__(cls, values: ArrayLike, settings: str | None) -> Self:
        features = np.asarray(values).view(cls)
        features.settings = settings
        return features

    def __array_finalize__(self, source: object) -> None:
        self.settings = getattr(source, "settings", None)

    def __array_wrap__(self, array: Any, *_: Any) -> Any:
        return Features(array, self.settings) if array.ndim else array[()]

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        result = super().__array_function__(function, types, arguments, keywords)
        if function not in (np.concatenate, np.vstack, np.stack):
            return result
        parts = [part for part in arguments[0] if getattr(part, "settings", None)]
        if not parts or result.ndim != 2 or result.shape[1:] != parts[0].shape[-1:]:
            return np.asarray(result)  # they are not stacked as rows
        if differing := [part for part in parts if part.settings != parts[0].settings]:
            lines = set(parts[0].settings.split("\n")) ^ set(differing[0].settings.split("\n"))
            warn(f"these features were made with different settings: {', '.join(sorted(lines))}")
        return Features(result, parts[0].settings)

    def __reduce__(self) -> tuple[type[Self], tuple[ArrayLike, str | None]]:
        return type(self), (np.asarray(self), self.settings)
