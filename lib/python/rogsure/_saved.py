"""Saving, loading and pickling a model of the library."""

import ctypes
import os
import re
from collections.abc import Callable, Iterable
from ctypes import byref
from typing import Self, TypeAlias

import numpy as np

from ._library import Handle, c, outputs

FilePath: TypeAlias = str | os.PathLike[str]


def _c_path(path: FilePath) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("the path has a null character")
    return encoded


class Saved:
    """Owns a rogsure_KIND that has the four calls to save and load it."""

    _kind: str

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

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
        getattr(c, f"{self._kind}_save")(self._handle, _c_path(path))

    def to_bytes(self) -> bytes:
        """The content of the file that `save` writes."""
        save = getattr(c, f"{self._kind}_save_memory")
        size = outputs(save, self._handle, None, 0)
        buffer = ctypes.create_string_buffer(size)
        outputs(save, self._handle, buffer, size)
        return buffer.raw

    def __reduce__(self) -> tuple[Callable[[bytes], Self], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)


def write_with_classes(content: bytes, classes: Iterable[object], path: FilePath) -> None:
    """Writes a saved model with the names of its classes."""
    names = [str(name).encode(errors="surrogateescape") for name in classes]
    if any(b"\0" in name for name in names):
        raise ValueError("the name of a class has a null character")
    joined = b"".join(name + b"\0" for name in names)
    c.saved_write(content, len(content), joined, len(joined), _c_path(path))


def read_classes(content: bytes) -> list[int] | list[str]:
    """The classes that a saved model names: integers if all spell one, and otherwise texts."""
    start, size = outputs(c.saved_describe, content, len(content), None)
    names = ctypes.string_at(start, size).decode(errors="surrogateescape").split("\0")[:-1]
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,14}", name) for name in names):
        return [int(name) for name in names]
    return names
