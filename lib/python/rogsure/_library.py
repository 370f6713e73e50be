"""The C functions, as `c.fit` for rogsure_fit, and the ownership of what they return."""

import ctypes
import itertools
from collections.abc import Callable
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int32]
Scalar = TypeVar("Scalar", bound=np.generic)

# Each function's arguments: p is a pointer, s a string, n an int64_t, d a double and
# e an enumerator.
ARGUMENT_TYPES: dict[str, Any] = {
    "p": c_void_p,
    "s": c_char_p,
    "n": c_int64,
    "d": c_double,
    "e": c_int32,
}

# Every other status blames the input, and becomes a ValueError.
EXCEPTIONS = {5: MemoryError, 6: OSError, 8: ArithmeticError, 9: InterruptedError}

library = ctypes.CDLL(str(Path(__file__).with_name("librogsure-python.so")))
c = SimpleNamespace()


def _raise_status(status: int, *_: object) -> None:
    if status:
        raise EXCEPTIONS.get(status, ValueError)(c.last_error())


def _raise_signal_status(status: int, *_: object) -> None:
    if status:
        raise EXCEPTIONS.get(status, ValueError)(c.signal_last_error())


def _decode(text: bytes | None, *_: object) -> str | None:
    return None if text is None else text.decode(errors="replace")


def _declare_functions() -> None:
    """The build took their signatures from the headers: see signatures.py."""
    checks: dict[str, Any] = {
        "status": _raise_status,
        "signal_status": _raise_signal_status,
        "text": _decode,
    }
    signatures = ctypes.string_at(c_void_p.in_dll(library, "rogsure_python_signatures"))
    for line in signatures.decode().split():
        result, name, arguments = line.split(",")
        function = library[f"rogsure_{name}"]
        function.argtypes = [ARGUMENT_TYPES[letter] for letter in arguments]
        function.restype = c_char_p if result == "text" else c_int32
        function.errcheck = checks[result]
        setattr(c, name, function)


_declare_functions()


class Handle(c_void_p):
    """Owns a rogsure_KIND, once a call has stored one in it through byref()."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self._free = getattr(library, f"rogsure_{kind}_free")
        self._free.restype = None

    def __del__(self) -> None:
        self._free(self)


def sizes(function: Callable[..., None], *arguments: object, count: int) -> list[int]:
    """The `count` int64_t outputs that end a function's arguments."""
    outputs = [c_int64() for _ in range(count)]
    function(*arguments, *map(byref, outputs))
    return [output.value for output in outputs]


def borrow(function: Callable[..., None], *arguments: object) -> c_void_p:
    """The borrowed pointer that ends a function's arguments."""
    pointer = c_void_p()
    function(*arguments, byref(pointer))
    return pointer


def all_texts(text_at: Callable[[int], str]) -> list[str]:
    """What a function returns for 0, 1, 2 and so on, up to its first NULL."""
    return list(itertools.takewhile(bool, map(text_at, itertools.count())))


def copy_array(pointer: c_void_p, dtype: type[Scalar], *shape: int) -> NDArray[Scalar]:
    array = np.empty(shape, dtype)
    ctypes.memmove(array.ctypes.data, pointer, array.nbytes)
    return array
