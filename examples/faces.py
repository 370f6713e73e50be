"""Recognise faces by M2CC and its special cases, under the AT&T and Yale protocols.

    ROGSURE_DATA_DIR=FOLDER python faces.py

FOLDER holds orl_raw and yale_cropped, each with view0.npy (an image in each row) and labels.npy.
"""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import rogsure

RUNS = 10
DISTANCES = ("euclidean", "cosine")
METHODS = {
    "M2CC": rogsure.M2CC(40),
    "KMCCA": rogsure.KMCCA(40),
    "KPCA, linear": rogsure.KPCA(40, kernels="linear"),
    "KPCA, RBF": rogsure.KPCA(40, kernels="rbf"),
    "M2CC, literal": rogsure.M2CC(40, scaling="literal"),
    "M2CC, 100 components": rogsure.M2CC(100),
}


class Protocol(NamedTuple):
    folder: str
    shape: tuple[int, int]
    principal_components: int
    each: int  # training images per person


PROTOCOLS = {f"AT&T, {each}": Protocol("orl_raw", (112, 92), 150, each) for each in (4, 5, 6, 7)}
PROTOCOLS["Yale, 5"] = Protocol("yale_cropped", (100, 100), 75, 5)


def draw_split(people: NDArray[np.int64], each: int, seed: int) -> NDArray[np.int64]:
    """The rows of `each` random images of every person, in random order."""
    random = np.random.default_rng(seed)
    rows = [random.permutation(np.flatnonzero(people == p))[:each] for p in np.unique(people)]
    return random.permutation(np.concatenate(rows))


def recognise(
    views: Iterable[NDArray[np.float64]],
    people: NDArray[np.int64],
    training: NDArray[np.int64],
    principal_components: int,
) -> NDArray[np.float64]:
    """The percentage of the other images that is named right, methods x distances."""
    testing = np.setdiff1d(np.arange(len(people)), training)
    size = min(principal_components, len(training) - 1)  # centring costs one dimension
    reduced = [rogsure.pca(view[training], size).transform(view) for view in views]
    known, new = ([view[rows] for view in reduced] for rows in (training, testing))
    models = (method.fit(known, people[training]) for method in METHODS.values())
    scores = [
        [model.set_params(distance=name).score(new, people[testing]) for name in DISTANCES]
        for model in models
    ]
    percentages: NDArray[np.float64] = 100 * np.array(scores)
    return percentages


def run(root: Path, protocol: Protocol) -> NDArray[np.float64]:
    """Percentages, runs x methods x distances."""
    views = rogsure.wavelet_views(np.load(root / protocol.folder / "view0.npy"), protocol.shape)
    people = np.load(root / protocol.folder / "labels.npy")
    splits = (draw_split(people, protocol.each, seed) for seed in range(RUNS))
    return np.array([recognise(views, people, s, protocol.principal_components) for s in splits])


def main() -> None:
    root = Path(os.environ.get("ROGSURE_DATA_DIR", ""))
    if not all((root / protocol.folder).is_dir() for protocol in PROTOCOLS.values()):
        sys.exit("Set ROGSURE_DATA_DIR to a folder with orl_raw and yale_cropped.")
    results = np.array([run(root, protocol) for protocol in PROTOCOLS.values()])
    rows = dict(zip(METHODS, results.mean(axis=1).swapaxes(0, 1), strict=True))
    rows["Standard deviation of M2CC"] = results[:, :, 0].std(axis=1, ddof=1)
    print(f"Percent correct as Euclidean / cosine, mean of {RUNS} random splits\n")
    print("| Method |", " | ".join(PROTOCOLS), "|")
    print("|---" * (len(PROTOCOLS) + 1) + "|")
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(f"{a:.1f} / {b:.1f}" for a, b in cells), "|")


if __name__ == "__main__":
    main()
