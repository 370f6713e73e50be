"""Count the test cases in meson's testlog.json; meson itself counts only programs."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CMOCKA = re.compile(r"^\[ +(?P<verdict>OK|FAILED|SKIPPED) +\] (?P<name>\S+)$", re.MULTILINE)
PYTEST = re.compile(r"^\S+::(?P<name>.+?) (?P<verdict>PASSED|FAILED|ERROR|SKIPPED)\b", re.MULTILINE)
OUTCOMES = {"OK": "passed", "PASSED": "passed", "SKIP": "skipped", "SKIPPED": "skipped"}


def cases(output: str, result: str) -> dict[str, str]:
    """Map each case of one program to passed, failed or skipped."""
    found = {
        match["name"]: OUTCOMES.get(match["verdict"], "failed")
        for pattern in (CMOCKA, PYTEST)
        for match in pattern.finditer(output)
    }
    # An example has no cases, and a crash or a leak can fail a program whose cases all passed.
    whole = OUTCOMES.get(result, "failed")
    if not found or (whole == "failed" and "failed" not in found.values()):
        found["(the program)"] = whole
    return found


def main(log: Path) -> None:
    totals: Counter[str] = Counter()
    for line in log.read_text().splitlines():
        program = json.loads(line)
        for name, outcome in cases(program.get("stdout") or "", program["result"]).items():
            totals[outcome] += 1
            if outcome != "passed":
                print(f"{outcome}: {program['name']}: {name}")
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
