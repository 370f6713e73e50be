"""Recordings of passing vehicles, for the tests of the command and of the Python package."""

import os
import re
import wave
from pathlib import Path

import numpy as np
import pytest

RATE = 8000
TIMES = np.arange(160) / 40
DIRECTIONS = np.array([[1.0, 0.2, -0.5], [-0.3, 1.0, 0.4], [0.2, -0.6, 1.0]])


def sound(kind, random, rate=RATE):
    """Half a second of an engine's harmonics, as 16-bit samples."""
    t = np.arange(rate // 2) / rate
    pitch = (110, 190, 330)[kind] * random.uniform(0.99, 1.01)
    engine = sum(np.sin(2 * np.pi * pitch * h * t) / h for h in range(1, 8))
    swell = np.exp(-(((t - random.uniform(0.22, 0.28)) / 0.06) ** 2))
    return (8000 * swell * engine + random.normal(0, 30, len(t))).astype("<i2")


def field(kind, random, times=TIMES):
    """Three axes in microtesla, to two decimals."""
    u = (times[:, None] - random.uniform(1.8, 2.2)) / random.uniform(0.25, 0.35)
    bump = np.exp(-(u**2)) * (DIRECTIONS[kind] + u * DIRECTIONS[kind - 1])
    return np.round([21, -4, 43] + 9 * bump + random.normal(0, 0.02, bump.shape), 2)


def write_sound(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples[0].size if len(samples) else 1, 2, rate, 0, "NONE", ""))
        file.writeframes(samples.tobytes())


def write_log(path, axes, stamps=None, header="x,y,z"):
    rows = [",".join(f"{value:.2f}" for value in row) for row in axes]
    if stamps is not None:
        rows = [f"{stamp},{row}" for stamp, row in zip(stamps, rows, strict=True)]
    Path(path).write_text("\n".join([header] * bool(header) + rows) + "\n")


def write_study(count=45):
    """microphone/, magnetometer/, and new.wav and new.csv of the first pass's kind: the kinds."""
    random = np.random.default_rng(0)
    kinds = random.permutation(count) % 3
    names = [(f"microphone/pass{i}", f"magnetometer/pass{i}") for i in range(count)]
    Path("microphone").mkdir()
    Path("magnetometer").mkdir()
    for kind, (heard, felt) in zip([*kinds, kinds[0]], [*names, ("new", "new")], strict=True):
        write_sound(f"{heard}.wav", sound(kind, random))
        write_log(f"{felt}.csv", field(kind, random), TIMES, "time,x,y,z")
    return kinds


def manual_blocks(language):
    page = Path(__file__).resolve().parents[2] / "docs/recordings.md"
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def real_folder(name):
    folder = Path(os.environ.get("ROGSURE_DATA_DIR", "/nonexistent")) / name
    if not folder.is_dir():
        pytest.skip(f"needs {name} in ROGSURE_DATA_DIR")
    return folder
