"""What every benchmark shares: a line of results, a stopwatch, and a watch on memory."""

import os
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

# Generated files and the peers' environments, kept between runs.
WORK = Path(__file__).resolve().parents[1] / ".bench"


@dataclass(frozen=True)
class Line:
    work: str
    ours: str
    beside: str = ""
    target: str = ""
    holds: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.holds]
        return f"| {self.work} | {self.ours} | {self.beside} | {self.target} | {verdict} |"


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def processor_seconds(work: Callable[[], object]) -> float:
    """Of all threads, and of the workers that ended meanwhile."""

    def used() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    start = used()
    work()
    return used() - start


def megabytes(pid: int) -> float:
    """Resident memory of a process and its children."""
    process = psutil.Process(pid)
    return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6


@dataclass
class Peak:
    megabytes: float = 0.0


@contextmanager
def peak_memory(pid: int) -> Iterator[Peak]:
    peak, done = Peak(), threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            with suppress(psutil.Error):
                peak.megabytes = max(peak.megabytes, megabytes(pid))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()
