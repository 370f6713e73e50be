"""Usage: seeds.py TARGET FOLDER. Writes well-formed inputs for a fuzzer to start from."""

import io
import itertools
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np


def npy_bytes(array: Any, version: int = 1) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, (version, 0))
    return stream.getvalue()


def npy() -> Iterator[bytes]:
    types = ["f2", "f4", "f8", "g", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "b1"]
    names = npy_bytes(np.array([b"a.wav", b"b10", b"b2"]))
    for i, (kind, order) in enumerate(itertools.product(types, "<>")):
        values = np.arange(6).astype(order + kind)
        yield npy_bytes(values, 1 + i % 3)
        yield npy_bytes(values.reshape(3, 2, order="F" if i % 4 else "C")) + names
    yield npy_bytes(np.ones((3, 2))) + names + npy_bytes(np.array(b"rate=8000\n"))
    yield npy_bytes(np.array(["car", "café", "car"]))


def table() -> Iterator[bytes]:
    rows = [
        [f"s{i}", f"{i / 50}", f"{np.sin(i):.2f}", f"{i * i % 7}.5", f"{i % 2}"] for i in range(22)
    ]
    flags = [
        "",
        "--transpose\n",
        "--header=no --skip-lines=1 --skip-footer=1 --decimal=point\n",
        "--drop=1-2,y --label-column=last --id-column=none --time-column=none\n",
        "--id-column=id --time-column=2 --header=yes --no-transpose\n",
    ]
    for line, mark, count in itertools.product(flags, ",;\t ", (3, 22)):
        cells = [["id", "time", "x", "y", "label"], *rows[:count]]
        text = "".join(mark.join(row) + "\n" for row in cells)
        yield (line + (text.replace(".", ",") if mark == ";" else text)).encode()
    clocks = [
        [f"23:59:{55 + i}.5" if i < 5 else f"00:00:0{i - 5}.5" for i in range(12)],
        [f"2027-01-02T10:15:{i // 3:02}Z" for i in range(12)],
        [f"{10 * i + i % 3 * 3}" for i in range(12)],
    ]
    for clock, name in itertools.product(clocks, ("t", "stamp", "a")):
        yield (f"{name},x\n" + "".join(f"{t},{rows[i][2]}\n" for i, t in enumerate(clock))).encode()
    for text in [
        "#1.2\n2\t2\nName\tDescription\ta\tb\ng\tna\t1.5\t2\nh\tna\t3\t4.5\n",
        "#1.3\n2\t2\t1\t1\nid\td\ta\tb\nk\tna\tu\tv\ng\tna\t1.5\t2\nh\tna\t3\t4.5\n",
        "3 2 1\n# a b\n0 1 0\n",
        '\ufeffTitle\r\n\r\n,"a\nb",c,\r\n,"1,234.5",NA,\r\n,,,\r\n,2,\u22123,\r\n,Total,3,\r\n',
        "# x y\n1e3 2D-1\n3 true\n",
        "--delimiter=|\na|b\nr|1.5|2\ns|3|4.5\n",
        "id,label\na,car\nb,van\nc,car\n",
    ]:
        yield text.encode()


def settings(folder: str) -> dict[str, list[str]]:
    """Each option in a module's table, with its choices or the ends of its range."""
    table = (Path(__file__).parents[2] / "lib" / folder / "options.def").read_text()
    numbers = re.findall(r'RGS_OPTION\(\w+,\s*"(\w+)",\s*"[^"]+",\s*"([^"]+)"', table)
    choices = re.findall(r'RGS_CHOICE\(\w+, "(\w+)", \w+,((?:\s*RGS_WORD\(.*?\))+)', table)
    return {name: ends.split("..") for name, ends in numbers} | {
        name: re.findall(r'"(.*?)"', words) for name, words in choices
    }


def options() -> Iterator[bytes]:
    """Extreme values in random company, with the jobs and methods that read them."""
    methods = [f"fit\nmethod={method}" for method in settings("core")["method"]]
    readers = {
        "core": [*methods, "parts", "uos", "m2cc", "svm"],
        "prepare": [*methods, "parts", "uos"],
        "solvers": ["fit", "fit\nsolver=admm", "parts"],
        "spectral": ["fit", "parts"],
        "classify": ["fit", "uos"],
        "methods/comparison": [m for m in methods if m.endswith(("msc", "mssc", "lrr"))],
        "methods/robust_ssc": ["fit\nmethod=robust-ssc", "fit\nmethod=knn"],
        "baselines": ["fit\nmethod=kmeans", "fit\nmethod=gmm", "fit\nmethod=hca"],
        "m2cc": ["m2cc"],
        "events": ["svm", "events", "events"],
        "signal": ["audio", "audio", "series"],
    }
    chance = random.Random(0)
    for folder, jobs in readers.items():
        known = settings(folder)
        for _ in range(12 * len(known)):
            names = chance.sample(sorted(known), chance.randint(1, 3))
            lines = [f"{name}={chance.choice(known[name])}" for name in names]
            clusters = ["clusters=2"] if chance.random() < 0.7 and folder != "signal" else []
            yield "\n".join([chance.choice(jobs), *clusters, *lines]).encode()


def scenario() -> Iterator[bytes]:
    chance = random.Random(0)

    def formula(names: list[str], depth: int) -> str:
        if depth == 0:
            return chance.choice(["", "not "]) + chance.choice(names)
        word = chance.choice(["and", "or", "AND\n", "or not"])
        return f"({formula(names, depth - 1)} {word} {formula(names, depth - 1)})"

    features = {
        "feature speed from radar: a < 5, b in [3, 20), c >= 1.5e1": ["a", "b", "c"],
        'feature "the shape" from eye: d, "e e",\n f\u00e9 # classes': ["d", '"e e"', "f\u00e9"],
        "feature weather: wet, dry": ["wet", "dry"],
        "feature range from radar: g <= -300, h > 0, i in (0, 1]": ["g", "h", "i"],
    }
    features |= {f"feature x{i} from eye: p{i}, q{i}": [f"p{i}", f"q{i}"] for i in range(12)}
    for count, start in itertools.product(range(1, 17), ["", "\ufeffsensors radar, eye\r\n"]):
        lines = chance.sample(sorted(features), count)
        names = [name for line in lines for name in features[line]]
        for i in range(chance.randint(1, 4)):
            lines.append(f"o{i} = {formula(names, chance.randint(0, 3))}")
            names.append(f"o{i}")
        yield (start + "\n".join(lines)).encode()


if __name__ == "__main__":
    for number, seed in enumerate(globals()[sys.argv[1]]()):
        Path(sys.argv[2], f"seed-{number}").write_bytes(seed)
