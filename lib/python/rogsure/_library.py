"""The C functions, as `c.fit` for rogsure_fit, and the ownership of what they return."""

import ctypes
import itertools
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.int32]
Scalar = TypeVar("Scalar", bound=np.generic)

# Each function's arguments: s is a string, n an int64_t, d a double and e an int32_t or enum.
# A capital points to one of those, and p is any other pointer.
TYPES: dict[str, Any] = {"p": c_void_p, "s": c_char_p, "n": c_int64, "d": c_double, "e": c_int32}

# Every other status blames the input, and becomes a ValueError.
EXCEPTIONS = {5: MemoryError, 6: OSError, 8: ArithmeticError, 9: InterruptedError}

library = ctypes.CDLL(str(Path(__file__).with_name("librogsure-python.so")))
c = SimpleNamespace()


def _raise_status(status: int, function: Any, _: object) -> None:
    if status:
        raise EXCEPTIONS.get(status, ValueError)(getattr(c, function.last_error)())


def _decode(text: bytes | None, *_: object) -> str | None:
    return None if text is None else text.decode(errors="replace")


def _declare_functions() -> None:
    """The build took their signatures from the headers: see signatures.py."""
    signatures = ctypes.string_at(c_void_p.in_dll(library, "rogsure_python_signatures"))
    for line in signatures.decode().split():
        name, letters, last_error = line.split(",")
        function: Any = library[f"rogsure_{name}"]
        function.letters, function.last_error = letters, last_error
        function.argtypes = [TYPES.get(letter, c_void_p) for letter in letters]
        function.restype = c_int32 if last_error else c_char_p
        function.errcheck = _raise_status if last_error else _decode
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


def outputs(function: Any, *arguments: object) -> Any:
    """Calls a function without its last arguments, and returns the numbers or addresses that it
    stores there: one as it is, and several as a list."""
    places = [TYPES[letter.lower()]() for letter in function.letters[len(arguments) :]]
    function(*arguments, *map(byref, places))
    return [place.value for place in places] if len(places) > 1 else places[0].value


def all_texts(text_of: Callable[[int], str]) -> list[str]:
    """What a function returns for 0, 1, 2 and so on, up to its first NULL."""
    return list(itertools.takewhile(bool, map(text_of, itertools.count())))


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} has a null character")
    return text.encode(errors="surrogateescape")


def c_texts(texts: Sequence[str]) -> ctypes.Array[c_char_p]:
    return (c_char_p * len(texts))(*map(c_text, texts))


def text_at(address: int) -> str:
    """The inverse of `c_text`."""
    return ctypes.string_at(address).decode(errors="surrogateescape")


def copy_array(address: int, dtype: type[Scalar], *shape: int) -> NDArray[Scalar]:
    array = np.empty(shape, dtype)
    ctypes.memmove(array.ctypes.data, address, array.nbytes)
    return array
