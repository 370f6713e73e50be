"""Usage: signatures.py HEADERS

Prints a C string with a line for each public function that returns a status or a text:
`fit,ppp,last_error`. The last field names the function that explains a status, and is empty for a
text. _library.py reads it from the built library, and explains the letters.
"""

import re
import sys
from pathlib import Path

DECLARATION = r"ROGSURE_API (rogsure_status|const char \*)\s*rogsure_(\w+)\(([^)]*)\)"
LETTERS = {"void": "", "int64_t": "n", "int32_t": "e", "double": "d", "const char *": "s"}
LETTERS |= {"int64_t *": "N", "double *": "D", "int32_t *": "E"}


def letter(parameter: str) -> str:
    kind = re.sub(r"(?<=[ *])\w+$", "", parameter.strip()).strip()  # without the name
    if kind not in LETTERS and ("*" in kind or "callback" in kind):
        return "p"
    return "e" if kind.startswith("rogsure_") else LETTERS[kind]


print("#include <rogsure/base.h>\nROGSURE_API const char *const rogsure_python_signatures =")
for header in sorted(Path(sys.argv[1]).glob("*.h")):
    last_error = "signal_last_error" if header.stem == "signal" else "last_error"
    for returned, name, parameters in re.findall(DECLARATION, header.read_text()):
        letters = "".join(map(letter, parameters.split(",")))
        print(f'    "{name},{letters},{last_error if returned == "rogsure_status" else ""}\\n"')
print(";")
