"""The report's size, and the time to write it and the other exports, at a million rows.

The rows are made up: one in twenty is positive, and no two scores are equal. Each time is that of one
run, after the threshold is chosen; the report's includes its evidence.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from core import Result, evaluate
from core.study.saved import study_bytes

from .measure import Line

ROWS = 1_000_000
MOST_MEGABYTES = 6


def run() -> Iterator[Line]:
    random = np.random.default_rng(0)
    label = random.random(ROWS) < 0.05
    signals = random.normal(label, 1, (2, ROWS))
    frame = pd.DataFrame({"label": label, "a": signals[0], "b": signals[1]})
    frame["score"] = expit(signals.sum(axis=0) - 4)
    yield from _lines("own scores", evaluate(frame, target="label", score="score", cost="fn=10,fp=1"))
    yield from _lines("trained", evaluate(frame, target="label", drop="score", cost="fn=10,fp=1"))


def _lines(kind: str, result: Result) -> Iterator[Line]:
    exports: dict[str, Callable[[], bytes]] = {
        "Report": lambda: result.to_html().encode(),
        "Decisions as CSV": lambda: result.decide().csv(),
        "Study": lambda: study_bytes(result.study),
    }
    for name, make in exports.items():
        start = time.perf_counter()
        size = len(make()) / 1e6
        line = Line(f"{name}, {ROWS:,} rows, {kind}", f"{size:.2f} MB in {time.perf_counter() - start:.1f} s")
        if name == "Report":
            line = replace(line, target=f"under {MOST_MEGABYTES} MB", holds=size < MOST_MEGABYTES)
        yield line
