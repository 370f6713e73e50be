"""Usage: options.py LIBRARY PREFIX [BASELINE]

Prints each option of a library with its choices or the ends of its range. Given an earlier such
list, fails unless the library still accepts every value in it.
"""

import ctypes
import sys
from collections.abc import Iterator
from pathlib import Path

NAME, TYPE, RANGE, DEFAULT = 0, 2, 3, 4  # of rogsure_option_field


def settings(library: ctypes.CDLL, prefix: str) -> Iterator[str]:
    describe = library[f"{prefix}_option_describe"]
    describe.argtypes, describe.restype = [ctypes.c_int64, ctypes.c_int], ctypes.c_char_p
    for index in range(library[f"{prefix}_option_count"]()):
        name, kind, span, default = (
            describe(index, field).decode() for field in (NAME, TYPE, RANGE, DEFAULT)
        )
        values = span.split("|" if kind.startswith("choice") else "..")
        if kind.endswith("per view"):
            values.append(f"{values[0]},{values[-1]}")
        if default == "auto":
            values.append(default)
        yield " ".join([name, *values])


def refusals(library: ctypes.CDLL, prefix: str, baseline: Path) -> Iterator[str]:
    config = ctypes.c_void_p()
    library[f"{prefix}_config_create"](ctypes.byref(config))
    for name, *values in map(bytes.split, baseline.read_bytes().splitlines()):
        for value in values:
            if library[f"{prefix}_config_set"](config, name, value):
                yield f"{name.decode()}={value.decode()} is no longer accepted"


def main(path: str, prefix: str, baseline: str | None = None) -> None:
    library = ctypes.CDLL(path)
    if baseline is None:
        print(*sorted(settings(library, prefix)), sep="\n")
    elif refused := "\n".join(refusals(library, prefix, Path(baseline))):
        sys.exit(refused)


if __name__ == "__main__":
    main(*sys.argv[1:])
