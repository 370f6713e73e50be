"""Usage: signatures.py HEADERS

Prints a C string with a line for each public function that returns a status or a text:
`status,fit,ppp`. _library.py reads it from the built library, and explains the letters.
"""

import re
import sys
from pathlib import Path

DECLARATION = r"ROGSURE_API (rogsure_status|const char \*)\s*rogsure_(\w+)\(([^)]*)\)"
LETTERS = {"void": "", "int64_t": "n", "double": "d"}


def letter(parameter: str) -> str:
    if "*" in parameter or "callback" in parameter:
        return "s" if "char" in parameter and "**" not in parameter else "p"
    kind = parameter.split()[0]
    return "e" if kind.startswith("rogsure_") else LETTERS[kind]


print("#include <rogsure/base.h>\nROGSURE_API const char *const rogsure_python_signatures =")
for header in sorted(Path(sys.argv[1]).glob("*.h")):
    status = "signal_status" if header.stem == "signal" else "status"
    for returned, name, parameters in re.findall(DECLARATION, header.read_text()):
        result = status if returned == "rogsure_status" else "text"
        print(f'    "{result},{name},{"".join(map(letter, parameters.split(",")))}\\n"')
print(";")
