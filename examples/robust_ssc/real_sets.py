"""What the examples share: reading a labelled set, clustering it in random order, and scoring."""

import os
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import rogsure

Array = NDArray[Any]

# Many of these fits are hard on purpose, and their errors are shown.
warnings.filterwarnings("ignore", "The clusters overlap|The spectrum has no gap|Tiny clusters")


def load(name: str, *parts: str) -> list[Array]:
    """The set's samples and labels, and any further parts."""
    root = os.environ.get("ROGSURE_DATA_DIR", "")
    files = [Path(root, name, f"{part}.npy") for part in ("view0", "labels", *parts)]
    for file in files:
        if not root or not file.is_file():
            sys.exit(f"Set ROGSURE_DATA_DIR to a folder that holds {name}/{file.name}.")
    return [np.load(file) for file in files]


def cluster(x: Array, clusters: int, seed: int = 0, **options: Any) -> Array:
    """Labels in the order of `x`, which the fit does not get to see."""
    order = np.random.default_rng(seed).permutation(len(x))
    labels: Array = rogsure.Clustering(clusters, **options).fit(x[order]).labels_
    return labels[np.argsort(order)]


def error(truth: Array, labels: Array) -> float:
    """In percent, after matching the clusters to the classes."""
    return 100 * (1 - rogsure.metrics.accuracy(truth, labels))


def form(name: str, **options: Any) -> dict[str, Any]:
    return {"method": "robust-ssc", "robust_form": name, **options}


def save(figure: Figure, name: str) -> None:
    """To the path on the command line, or else to `name`."""
    path = sys.argv[1] if len(sys.argv) > 1 else name
    figure.savefig(path, dpi=90)
    print(f"Wrote {path}")
