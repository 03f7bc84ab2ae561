"""1,000 bootstrap rounds, each choosing the cheapest threshold again.

The time, a median of three, runs from unsorted scores to the last choice. One row in ten is positive.
Grouped rows must be drawn one by one, which the app does on request.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.scoring.choosing.bootstrap import ROUNDS, bootstrap_choice
from core.scoring.choosing.choice import Goal
from core.scoring.costs import Costs
from core.scoring.scores import Scores, scores_of

from .measure import Line, seconds


def _scores(rows: int) -> Scores:
    random = np.random.default_rng(0)
    values = random.random(rows) ** 9
    return scores_of(random.random(rows) < values, values)


def _resample(scores: Scores) -> None:
    unswept = replace(scores)
    bootstrap_choice(unswept, Goal("cost"), [], Costs(fn=5, fp=1), seed=0)


def run() -> Iterator[Line]:
    for rows, most in ((50_000, 1), (1_000_000, 3)):
        taken = seconds(partial(_resample, _scores(rows)))
        yield Line(
            f"{ROUNDS:,} rounds on {rows:,} rows", f"{taken:.2f} s", "", f"under {most} s", taken < most
        )
    grouped = replace(_scores(50_000), groups=np.arange(50_000) // 5)
    yield Line(f"{ROUNDS:,} rounds on 50,000 rows in groups", f"{seconds(partial(_resample, grouped)):.2f} s")
