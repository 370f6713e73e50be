"""The benchmark's inputs, all in random order."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import normalize

Array = NDArray[Any]

DATA_DIR = os.environ.get("ROGSURE_DATA_DIR")
SUITE = (
    "3sources",
    "bbcsport",
    "cancer_stjude",
    "coil20_32x32",
    "dsa_features_derived",
    "handwritten",
    "hopkins_1R2RC",
    "hopkins_cars10",
    "leaves100",
    "msrc_v1",
    "orl_4view",
    "prokaryotic",
    "sensit300",
    "utd_mhad",
    "yale_3view_derived",
    "yaleb_48x42",
)
DIMENSION, NOISE_LENGTH = 6, 0.5
SOUND_RATE, IMAGE_SIDE = 44_100, 48
ROWS_AT_ONCE = 2000  # keeps the generator out of the peak memory


@dataclass
class Problem:
    views: list[Array]
    truth: Array

    @property
    def clusters(self) -> int:
        return len(np.unique(self.truth))

    def joined(self) -> Array:
        """For a peer that takes one table: each view's rows at unit length, side by side."""
        return np.hstack([normalize(view) for view in self.views])


def real(name: str, seed: int = 0, most: int | None = None) -> Problem:
    """At most so many rows of a set: a folder of .npy files, or an .npz in the folder `wide`."""
    folder = Path(DATA_DIR or "", name)
    if folder.is_dir():
        arrays = {file.stem: np.load(file) for file in folder.glob("*.npy")}
    else:
        arrays = dict(np.load(folder.parent / "wide" / f"{name}.npz"))
    views = [arrays[f"view{t}"] for t in range(sum(key.startswith("view") for key in arrays))]
    if "mask" in arrays:
        views = [np.where(arrays["mask"], view, np.nan) for view in views]
    order = np.random.default_rng(seed).permutation(len(arrays["labels"]))[:most]
    return Problem([view[order] for view in views], arrays["labels"][order])


def subspaces(
    samples: int,
    clusters: int = 10,
    widths: tuple[int, ...] = (60, 40),
    dtype: str = "float64",
    first_share: float | None = None,
) -> Problem:
    """Unit-length samples of random subspaces, plus noise. Clusters are equal but for the first."""
    random = np.random.default_rng(0)
    first = round(samples * (first_share or 1 / clusters))
    others = 1 + np.arange(samples - first) % (clusters - 1)
    truth = random.permutation(np.concatenate([np.zeros(first, int), others]))
    views = [np.empty((samples, width), dtype) for width in widths]
    for view, width in zip(views, widths, strict=True):
        bases = np.linalg.qr(random.normal(size=(clusters, width, DIMENSION))).Q
        for start in range(0, samples, ROWS_AT_ONCE):
            members = truth[start : start + ROWS_AT_ONCE]
            weights = normalize(random.normal(size=(len(members), DIMENSION)))
            rows = random.normal(scale=NOISE_LENGTH / width**0.5, size=(len(members), width))
            for axis in range(DIMENSION):
                rows += bases[members, :, axis] * weights[:, [axis]]
            view[start : start + ROWS_AT_ONCE] = rows
    return Problem(views, truth)


def blobs(samples: int, features: int) -> Problem:
    """Ten Gaussian clusters that overlap a little, whatever the number of features."""
    random = np.random.default_rng(0)
    truth, centres = random.integers(10, size=samples), random.uniform(-10, 10, (10, features))
    table = random.normal(scale=1.4 * features**0.5, size=(samples, features))
    for label, centre in enumerate(centres):
        table[truth == label] += centre
    return Problem([table], truth)


def overlapping(samples: int, features: int, classes: int) -> Problem:
    """Gaussian classes about five deviations apart, in rows of about unit length."""
    random = np.random.default_rng(0)
    truth = random.permutation(samples) % classes
    centres = random.normal(scale=3.5 / features**0.5, size=(classes, features))
    rows = centres[truth] + random.normal(size=(samples, features))
    return Problem([rows / features**0.5], truth)


def shared_signals(samples: int, features: int) -> Problem:
    """Three centred, noisy views of the same signals, with rows of about unit length."""
    random = np.random.default_rng(0)
    count = min(features, 12)
    signals = random.standard_normal((samples, count)) * np.linspace(1, 0.4, count)
    views = []
    for _ in range(3):
        x = np.tanh(signals @ random.standard_normal((count, features)) / np.sqrt(count))
        x += 0.2 * random.standard_normal(x.shape)
        x -= x.mean(0)
        views.append(x / np.sqrt(features * x.var()))
    return Problem(views, np.zeros(samples))


def spiked(source: Callable[[int], Problem], samples: int) -> Problem:
    """With gross errors in 3% of the entries."""
    problem, random = source(samples), np.random.default_rng(0)
    for view in problem.views:
        hit = random.random(view.shape) < 0.03
        view[hit] = random.uniform(-2, 2, hit.sum())
    return problem


def sensor_readings(samples: int) -> Problem:
    """Two noisy mixtures of five quantities, which are the truth."""
    random = np.random.default_rng(0)
    mixings = [random.standard_normal((5, width)) for width in (64, 48)]
    values = random.standard_normal((samples, 5))
    return Problem([random.normal(values @ mixing, 3) for mixing in mixings], values)


def images(count: int) -> Problem:
    return Problem([np.random.default_rng(0).random((count, IMAGE_SIDE**2))], np.zeros(count))


def _passes(count: int, length: int, channels: int) -> Array:
    """Noise that swells and fades, in count x length x channels."""
    swell = 0.01 + 0.15 * np.exp(-(np.linspace(-6, 6, length, dtype=np.float32) ** 2))
    noise = np.random.default_rng(0).standard_normal((count, length, channels), np.float32)
    return np.multiply(noise, swell[:, None], out=noise)


def sounds(count: int) -> Problem:
    """Two seconds each."""
    return Problem([_passes(count, 2 * SOUND_RATE, 1)], np.zeros(count))


def magnetic_logs(count: int) -> Problem:
    """Ten seconds each at 40 Hz: the time and three axes."""
    logs = 100 * _passes(count, 400, 4)
    logs[:, :, 0] = np.arange(400) / 40
    return Problem([logs], np.zeros(count))
