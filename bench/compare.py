"""Runs librogsure and its peers in turn, and prints Markdown tables. Start it with bench/run.sh."""

import argparse
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import mean

import contenders as run
from cepstra import mfcc
from correlations import kmcca
from interfaces import growth, interfaces, interruption
from measure import (
    Contender,
    Result,
    Source,
    Task,
    duration,
    fastest,
    header,
    measure,
    row,
    target,
    versus,
    versus_header,
)
from problems import DATA_DIR, SUITE, blobs, real, subspaces
from programs import highs
from robust import noise, robust
from svm import svm, svm_defaults
from threadpoolctl import threadpool_info

EIGENSOLVERS = ("lobpcg", "amg", "arpack")  # the last can take minutes, so it gets a limit
LARGE = partial(subspaces, 20_000)


@dataclass
class Bench:
    threads: int
    build: Path

    def measure(self, contender: Contender, source: Source) -> Result:
        return measure(contender, source, self.threads)

    def compare(
        self, work: str, source: Source, ours: Contender, peers: dict[str, Contender], least: float
    ) -> tuple[Result, Result]:
        """Prints a row against the fastest of the peers."""
        result = self.measure(ours, source)
        peer, theirs = fastest(peers, source, self.threads)
        versus(work, peer, result, theirs, least)
        return result, theirs

    def program(self, name: str) -> str:
        return subprocess.check_output([self.build / "bench" / name, str(self.threads)], text=True)


def variants(peer: Callable[..., Task], *names: str) -> dict[str, Contender]:
    return {f"scikit-learn, {name}": partial(peer, name) for name in names}


KNN_SPECTRAL = variants(run.knn_spectral, *EIGENSOLVERS)


def conditions(bench: Bench) -> None:
    packages = ("rogsure", "scikit-learn", "scipy", "numpy", "pyamg", "mvlearn", "spams-bin")
    print(f"Threads: {bench.threads}.", ", ".join(f"{p} {version(p)}" for p in packages) + ".")
    print("Times are wall-clock, the best of a few if short. Ratio is the peer's over ours.")
    print("A peer's accuracy is that of its fastest variant, which need not be its most accurate.")
    print("MB is the peak of a process, with its input and without the idle interpreter.\n")
    header(["Used by", "BLAS", "Kernel"])
    for library in threadpool_info():
        if library["user_api"] == "blas":
            folder = Path(library["filepath"]).parent  # a wheel keeps its own in PACKAGE.libs
            user = folder.stem if folder.suffix == ".libs" else "librogsure"
            name = f"{library['internal_api']} {library['version']}"
            row(user, name, library.get("architecture", "not reported"))


def suite(bench: Bench) -> None:
    """The suite, against kNN SpectralClustering with its fastest eigensolver for each set"""
    versus_header()
    pairs = [bench.compare(s, partial(real, s), run.our_fit, KNN_SPECTRAL, 0) for s in SUITE]
    ours, theirs = (
        Result(
            sum(result.seconds for result in side),
            mean(result.score for result in side),
            max(result.megabytes for result in side),
        )
        for side in zip(*pairs, strict=True)
    )
    versus("Total time, mean accuracy, most memory", "", ours, theirs, 1)


def large(bench: Bench) -> None:
    """Larger fits, against kNN SpectralClustering with its fastest eigensolver"""
    versus_header()
    bench.compare("n = 20,000", LARGE, run.our_fit, KNN_SPECTRAL, 2)
    if DATA_DIR:
        bench.compare("pendigits", partial(real, "pendigits"), run.our_fit, KNN_SPECTRAL, 2)
    else:
        row("pendigits: skipped, as ROGSURE_DATA_DIR is not set")


def mvlearn(bench: Bench) -> None:
    """Against co-regularised spectral clustering of standardised views"""
    versus_header()
    source = partial(real, "handwritten")
    bench.compare("handwritten", source, run.our_fit, {"mvlearn": run.coregularised}, 50)


def coefficients(bench: Bench) -> None:
    """The same lasso for each sample, with its own lambda and a zero diagonal"""
    versus_header("Objective")
    source = partial(subspaces, 5000, widths=(60,))
    bench.compare("n = 5,000, m = 60", source, run.our_lasso, {"SPAMS": run.spams_lasso}, 2)


def threads(bench: Bench) -> None:
    """Two threads against one"""
    versus_header()
    one, two = (measure(run.our_fit, LARGE, count) for count in (1, 2))
    versus("n = 20,000 on two threads", "ours on one", two, one, 1.7)


def baselines(bench: Bench) -> None:
    """Baselines on ten Gaussian clusters; for PCA, the accuracy is the share of variance kept"""
    kmeans = partial(run.our_baseline, "kmeans", {"restarts": run.RESTARTS})
    gmm = partial(run.our_baseline, "gmm", {"restarts": 1})
    hca = partial(run.our_baseline, "hca", {"linkage": "complete"})
    pcas = variants(run.sklearn_pca, "randomized", "covariance_eigh", "arpack")
    cases: list[tuple[str, Contender, dict[str, Contender], tuple[int, int]]] = [
        ("k-means, 10 starts", kmeans, variants(run.sklearn_kmeans, "lloyd", "elkan"), (10**5, 50)),
        ("GMM, full, 1 start", gmm, {"scikit-learn": run.sklearn_gmm}, (50_000, 30)),
        ("HCA, complete", hca, {"SciPy": run.scipy_hca}, (8000, 50)),
        ("PCA, 10 components", run.our_pca, pcas, (50_000, 300)),
        ("Cut of a kNN graph", run.our_cut, variants(run.sklearn_cut, *EIGENSOLVERS), (20_000, 20)),
    ]
    versus_header()
    for name, ours, peers, large_shape in cases:
        for n, m in ((500, 20), large_shape):
            bench.compare(f"{name}: {n:,} x {m}", partial(blobs, n, m), ours, peers, 1)


def predict(bench: Bench) -> None:
    """Predicting one sample of 100 features among 10 clusters"""
    (microseconds,) = re.findall(r"rogsure_predict_one: (\S+)", bench.program("kernels"))
    calls = {
        "rogsure_predict_one": float(microseconds) / 1e6,
        "UoS.predict_one": bench.measure(run.our_streaming, LARGE).seconds,
        "RoGSuRe.predict": bench.measure(run.our_prediction, LARGE).seconds,
    }
    peer = bench.measure(run.kmeans_prediction, LARGE).seconds
    header(["Call", "Ours", "KMeans.predict", "Ratio", "Target"])
    for name, ours in calls.items():
        ratio = peer / ours
        row(name, duration(ours), duration(peer), f"{ratio:.2f}x", target("20x", ratio >= 20))


def scale(bench: Bench) -> None:
    """Scale, with float32 input"""

    def show(work: str, result: Result, goal: str = "", met: bool = True) -> None:
        verdict = target("accuracy 0.99" + goal, result.score >= 0.99 and met)
        row(work, duration(result.seconds), f"{result.score:.4f}", round(result.megabytes), verdict)

    header(["Work", "Time", "Accuracy", "MB", "Target"])
    source = partial(subspaces, samples=100_000, dtype="float32")
    tenth = bench.measure(run.our_fit, source)
    show("n = 100,000", tenth)
    show("n = 100,000, k = 100", bench.measure(run.our_fit, partial(source, clusters=100)))
    rare = bench.measure(run.our_fit_of_rare_cluster, partial(source, first_share=0.0025))
    show("n = 100,000, a cluster of 0.25%: its own overlap (Jaccard)", rare)
    whole = bench.measure(run.our_fit, partial(source, samples=1_000_000))
    growth = whole.seconds / tenth.seconds
    met = growth <= 15 and whole.megabytes < 3000
    show(f"n = 1,000,000: {growth:.1f}x the time of 100,000", whole, ", 15x, 3,000 MB", met)


def kernels(bench: Bench) -> None:
    """The scan and prediction, against sgemm"""
    print(bench.program("kernels"), end="")


def recovery(bench: Bench) -> None:
    """A fit and recovery, against the paper's ADMM; the target is 50x"""
    print(f"```\n{bench.program('recovery')}```")


SECTIONS = {
    section.__name__: section
    for section in (
        *(suite, large, mvlearn, coefficients, threads, baselines),
        *(predict, scale, kernels, recovery, mfcc, kmcca, highs, robust, noise),
        *(svm, svm_defaults, interfaces, growth, interruption),
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(usage="bench/run.sh [THREADS] [SECTION...]")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("words", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    names = arguments.words
    bench = Bench(int(names.pop(0)) if names and names[0].isdecimal() else 1, arguments.build)
    if bench.threads < 1:
        parser.error("THREADS must be at least 1")
    if unknown := set(names) - SECTIONS.keys():
        parser.error(f"no section {unknown.pop()!r}: choose from {', '.join(SECTIONS)}")
    conditions(bench)
    for section in (SECTIONS[name] for name in names or SECTIONS):
        print(f"\n## {section.__doc__}\n", flush=True)
        if section in (suite, mvlearn) and not DATA_DIR:
            print("Skipped, as ROGSURE_DATA_DIR is not set.")
        else:
            section(bench)


if __name__ == "__main__":
    main()
