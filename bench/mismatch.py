"""How often a batch without names is warned of. Start it with bench/run.sh mismatch."""

import argparse
import warnings
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.random import Generator
from problems import DATA_DIR, Array, Problem, real

import rogsure

MOST_SAMPLES, SMALL = 1000, 5


def batches(fresh: Problem, random: Generator) -> Iterator[tuple[str, list[Array]]]:
    views, truth = fresh.views, fresh.truth
    yield "Held-out samples", views
    for label in np.unique(truth):
        if np.sum(truth == label) >= SMALL:
            yield "Those of one class", [view[truth == label] for view in views]
    for _ in range(10):
        rows = random.choice(len(truth), SMALL, replace=False)
        yield "Five of them", [view[rows] for view in views]
    yield "A fifth missing", [np.where(random.random(v.shape) < 0.2, np.nan, v) for v in views]

    shuffled = [random.permutation(view, axis=1) for view in views]
    yield "Columns shuffled", shuffled
    for t in range(len(views)):
        yield "Shuffled in one view", [*views[:t], shuffled[t], *views[t + 1 :]]
    yield "Columns reversed", [view[:, ::-1] for view in views]
    yield "One view times 1,000", [1000.0 * views[0], *views[1:]]
    for t, u in combinations(range(min(len(views), 3)), 2):
        if views[t].shape == views[u].shape:
            yield "Two views swapped", [views[{t: u, u: t}.get(v, v)] for v in range(len(views))]


def is_doubted(model: rogsure.SubspaceClassifier, views: list[Array]) -> bool:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.predict(views)
    return any("worse" in str(warning.message) for warning in caught)


def main() -> None:
    folder = Path(DATA_DIR or "")
    every = [file.parent.name for file in folder.glob("*/view0.npy")]
    every += [file.stem for file in folder.glob("wide/*.npz")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=sorted(every))
    verdicts = defaultdict(list)
    for name in parser.parse_args().sets:
        problem = real(name, most=MOST_SAMPLES)
        first = len(problem.truth) * 7 // 10
        model = rogsure.SubspaceClassifier(geometry="plain", subspace_dimension=1)
        model.fit([view[:first] for view in problem.views], problem.truth[:first])
        fresh = Problem([view[first:] for view in problem.views], problem.truth[first:])
        for kind, views in batches(fresh, np.random.default_rng(0)):
            verdicts[kind].append(is_doubted(model, views))
    print("| Batch | Warned of |\n|---|---|")
    for kind, found in verdicts.items():
        print(f"| {kind} | {sum(found)} of {len(found)} |")


if __name__ == "__main__":
    main()
