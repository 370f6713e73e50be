"""Accuracy on real sets, beside the recorded peers'. Start it with bench/run.sh accuracy."""

import argparse
import csv
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from problems import DATA_DIR, SUITE, Problem, real
from threadpoolctl import threadpool_limits

import rogsure

MOST_ROWS = 6000  # of each shuffle, as the peers had
PEERS = ("umap_kmeans", "leiden", "spectral", "gmm", "ward", "kmeans")
COLUMNS = ("Accuracy", "NMI", "ARI", "Best peer", "Best view", "k", "Seconds")


def table(*path: str) -> list[dict[str, str]]:
    file = Path(DATA_DIR or "", *path)
    return list(csv.DictReader(file.read_text().splitlines())) if file.exists() else []


def best_peers() -> dict[str, float]:
    best: dict[str, float] = defaultdict(lambda: np.nan)
    for row in table("peers.csv"):
        best[row["dataset"]] = np.fmax(best[row["dataset"]], float(row["accuracy"]))
    for row in table("wide", "peers.csv"):
        best[row["dataset"]] = max(float(row[peer]) for peer in PEERS)
    return best


def fit(problem: Problem, options: dict[str, str], seed: int) -> tuple[rogsure.Clustering, float]:
    """The fitted estimator and its time. Of the labels it sees only their number."""
    estimator = rogsure.Clustering(problem.clusters, n_jobs=1, random_state=seed)
    estimator.set_params(**options)
    start = time.process_time()
    return estimator.fit(problem.views), time.process_time() - start


def score(name: str, request: argparse.Namespace, peer: float) -> list[float]:
    """Prints a set's row, and returns its numbers."""
    runs, alone, choices = [], [], set()
    for seed in range(request.seeds):
        problem = real(name, seed, request.rows)
        truth = problem.truth
        fitted, seconds = fit(problem, request.options, seed)
        metrics = (rogsure.metrics.accuracy, rogsure.metrics.nmi, rogsure.metrics.ari)
        runs.append([m(truth, fitted.labels_) for m in metrics] + [fitted.n_clusters_, seconds])
        choices.add(" ".join(str(fitted.report_.get(key, "")) for key in ("geometry", "proposal")))
        if request.single_views and len(problem.views) > 1:
            fits = (fit(Problem([v], truth), request.options, seed)[0] for v in problem.views)
            alone.append([rogsure.metrics.accuracy(truth, single.labels_) for single in fits])
    *scores, clusters, seconds = np.mean(runs, axis=0)
    numbers = [*scores, peer, np.mean(alone, axis=0).max() if alone else np.nan, clusters, seconds]
    print_row(name, numbers, ", ".join(sorted(choices)))
    return numbers


def print_row(name: str, numbers: list[float], choices: str = "") -> None:
    cells = " | ".join("     " if np.isnan(x) else f"{x:.3f}" for x in numbers)
    print(f"| {name:24} | {cells} | {choices} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="suite, wide, a set's name, or PARAMETER=VALUE")
    parser.add_argument("--seeds", type=int, default=3, help="each shuffles and seeds a fit")
    parser.add_argument("--rows", type=int, default=MOST_ROWS, help="the most of a set to fit")
    parser.add_argument("--single-views", action="store_true", help="also fit each view alone")
    request = parser.parse_args()
    request.options = dict(word.split("=", 1) for word in request.words if "=" in word)
    wide = sorted(file.stem for file in Path(DATA_DIR or "", "wide").glob("*.npz"))
    groups = {"suite": list(SUITE), "wide": wide}
    asked = [word for word in request.words if "=" not in word] or list(groups)

    warnings.simplefilter("ignore", rogsure.FitWarning)
    threadpool_limits(1)
    peers = best_peers()
    print(f"| Set | {' | '.join(COLUMNS)} | Choices |\n{'|---' * (len(COLUMNS) + 2)}|")
    for word in asked:
        rows = [score(name, request, peers[name]) for name in groups.get(word, [word])]
        if len(rows) > 1:
            print_row(f"**Mean of {word}**", list(np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
