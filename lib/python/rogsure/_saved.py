"""Saving, loading and pickling a model of the library."""

import ctypes
import functools
import os
import re
from collections.abc import Callable
from ctypes import byref
from typing import Self, TypeAlias

import numpy as np

from ._config import Config
from ._data import Data
from ._inputs import Heading, read_headings
from ._library import Handle, c, outputs, text_at
from ._report import issue_warnings
from ._stream import FEW_SAMPLES
from ._tables import Views

FilePath: TypeAlias = str | os.PathLike[str]

HEADER_SIZE, MAGIC, KIND = 14, slice(0, 8), slice(12, 14)  # see docs/format.md


def _c_path(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("the path has a null character")
    return encoded


class Saved:
    """Owns a rogsure_KIND that has the four calls to save and load it, and knows its inputs."""

    _kind: str

    def __init__(self, handle: Handle) -> None:
        self._handle = handle
        self._inputs = outputs(getattr(c, f"{self._kind}_inputs"), handle)

    @functools.cached_property
    def inputs(self) -> list[Heading]:
        """What the model knows of each view."""
        return read_headings(self._inputs)

    @functools.cached_property
    def classes(self) -> list[int] | list[str] | None:
        """The name of each label: integers if all spell one, or else texts; None if unnamed."""
        _, count = outputs(c.inputs_shape, self._inputs)
        names = [text_at(outputs(c.inputs_class, self._inputs, label)) for label in range(count)]
        if names and all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in names):
            return [int(name) for name in names]
        return names or None

    def _read(self, X: Views) -> Data:
        return X if isinstance(X, Data) else Data(X, lambda: self.inputs)

    def _warn_about(self, data: Data, config: Config) -> None:
        if data.samples <= FEW_SAMPLES and not any(h.name or h.columns for h in data.headings):
            return
        c.inputs_check(self._inputs, data, config, byref(report := Handle("report")))
        issue_warnings(report)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """Reads a file that `save`, the command or the C library wrote."""
        handle = Handle(cls._kind)
        getattr(c, f"{cls._kind}_load")(_c_path(path), byref(handle))
        return cls(handle)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        handle = Handle(cls._kind)
        buffer = np.frombuffer(content, np.uint8)
        getattr(c, f"{cls._kind}_load_memory")(buffer.ctypes, len(buffer), byref(handle))
        return cls(handle)

    def save(self, path: FilePath) -> None:
        """Writes a portable file. Only a model of the same kind, or an empty file, is replaced."""
        encoded = _c_path(path)
        if os.path.isfile(encoded):
            with open(encoded, "rb") as file:
                old, new = file.read(HEADER_SIZE), self.to_bytes()
            if old and (old[MAGIC], old[KIND]) != (new[MAGIC], new[KIND]):
                raise FileExistsError(f"{path} is no model of this kind, so it is not replaced")
        getattr(c, f"{self._kind}_save")(self._handle, encoded)

    def to_bytes(self) -> bytes:
        """The content of the file that `save` writes."""
        save = getattr(c, f"{self._kind}_save_memory")
        size = outputs(save, self._handle, None, 0)
        buffer = ctypes.create_string_buffer(size)
        outputs(save, self._handle, buffer, size)
        return buffer.raw

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)
