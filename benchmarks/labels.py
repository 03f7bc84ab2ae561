"""Opening a file of several labels, each with its own score."""

import subprocess
import sys
import time
from collections.abc import Iterator

from core import evaluate
from tests.made_up_labels import comments

from .measure import WORK, Line


def run() -> Iterator[Line]:
    for rows, count, most in ((100_000, 20, 3), (100_000, 100, None)):
        path = WORK / f"labels-{count}.csv"
        comments(rows, [f"topic{place}" for place in range(count)]).to_csv(path, index=False)
        start = time.perf_counter()
        repr(evaluate(path))
        seconds, work = time.perf_counter() - start, f"{rows:,} rows by {count} own scores, from CSV"
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "core", "evaluate", path], check=True, capture_output=True)
        beside = f"the whole command: {time.perf_counter() - start:.2f} s"
        target, holds = (f"under {most} s", seconds < most) if most else ("", None)
        yield Line(work, f"{seconds:.2f} s", beside, target, holds)
