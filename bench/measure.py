"""One measurement, in a process of its own, and the tables that show it."""

import multiprocessing
import resource
import signal
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from problems import Problem
from threadpoolctl import threadpool_limits

MAX_REPEATS, REPEAT_SECONDS = 7, 0.5


@dataclass
class Task:
    """Only `run` is timed. `score` turns its result into an accuracy or an objective."""

    run: Callable[[], Any]
    score: Callable[[Any], float]
    calls: int = 1  # timed together, if one is too short for the clock


@dataclass
class Result:
    seconds: float
    score: float
    megabytes: float  # the peak, with the input and without the idle interpreter


Source = Callable[[], Problem]
Contender = Callable[[Problem, int], Task]

# Forking from a server saves importing the peers for each measurement.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["contenders"])


def _peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


def best(trial: Callable[[], float]) -> float:
    """The least of a few trials' seconds, or those of one that is long."""
    times: list[float] = []
    while len(times) < MAX_REPEATS and sum(times) < REPEAT_SECONDS:
        times.append(trial())
    return min(times)


def _work(
    contender: Contender, source: Source, threads: int, limit: float, out: Connection
) -> None:
    warnings.simplefilter("ignore")
    threadpool_limits(threads)
    idle = _peak_megabytes()
    task = contender(source(), threads)
    outcome = None

    def trial() -> float:
        nonlocal outcome
        start = time.perf_counter()
        for _ in range(task.calls):
            outcome = task.run()
        seconds = time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
        return seconds

    signal.setitimer(signal.ITIMER_REAL, limit)
    seconds = best(trial) / task.calls
    megabytes = _peak_megabytes() - idle
    out.send(Result(seconds, task.score(outcome), megabytes))


def measure(contender: Contender, source: Source, threads: int, limit: float = 0) -> Result:
    """The best of a few runs. Raises TimeoutError if the first outlasts a limit other than 0."""
    receiver, sender = PROCESSES.Pipe(duplex=False)
    process = PROCESSES.Process(target=_work, args=(contender, source, threads, limit, sender))
    process.start()
    process.join()
    if process.exitcode == -signal.SIGALRM:
        raise TimeoutError
    if process.exitcode:
        raise ChildProcessError(f"{contender} ended with status {process.exitcode}")
    result: Result = receiver.recv()
    return result


def fastest(contenders: dict[str, Contender], source: Source, threads: int) -> tuple[str, Result]:
    """Tries each in turn, and abandons those that are clearly behind."""
    results: dict[str, Result] = {}
    for name, contender in contenders.items():
        limit = min((1.5 * result.seconds + 0.2 for result in results.values()), default=0)
        try:
            results[name] = measure(contender, source, threads, limit)
        except TimeoutError:
            continue
    return min(results.items(), key=lambda item: item[1].seconds)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} µs"


def target(text: str, met: bool) -> str:
    return text if met else f"{text}: **missed**"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(columns: Iterable[str]) -> None:
    names = list(columns)
    row(*names)
    print("|---" * len(names) + "|")


def versus_header(score: str = "Accuracy") -> None:
    times = ["Ours", "Peer's", "Ratio", "Target"]
    header(["Work", "Peer", *times, f"{score}, ours", "Peer's", "MB, ours", "Peer's"])


def versus(work: str, peer: str, ours: Result, theirs: Result, least: float = 0) -> None:
    """A row under versus_header. `least` is the target for the ratio of the times."""
    ratio = theirs.seconds / ours.seconds
    row(
        work,
        peer,
        duration(ours.seconds),
        duration(theirs.seconds),
        f"{ratio:.2f}x",
        target(f"{least:g}x", ratio >= least) if least else "",
        *(f"{result.score:.4f}" for result in (ours, theirs)),
        *(f"{result.megabytes:.0f}" for result in (ours, theirs)),
    )
