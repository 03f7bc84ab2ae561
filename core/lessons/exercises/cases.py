"""A few scored cases, and a handle to drag across them."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Flags
from ...scoring.scores import Scores, scores_of
from ...views.explorer.scene import Words
from ..stage.explorer import Explorer
from ..stage.panels import Listing
from ..stage.play import Frame, Play, handle, play, steps

STOPS = steps(0, 1, 0.05)


def overlapping(random: np.random.Generator, count: int) -> Flags:
    """Labels in a row. Half are positive, mostly the later ones, and no one cut parts them."""
    while True:
        merit = np.arange(count) + random.normal(0, count / 3, count)
        labels = merit > np.median(merit)
        if np.diff(labels).sum() >= 3:
            return labels


def scored_cases(random: np.random.Generator, count: int) -> Scores:
    """Highest score first, each at one of the handle's stops."""
    values = np.sort(random.choice(STOPS[1:-1], count, replace=False))[::-1]
    return scores_of(overlapping(random, count)[::-1], values)


def case_table(cases: Scores) -> Listing:
    rows = [
        [f"{score:.2f}", "positive" if is_positive else "negative"]
        for score, is_positive in zip(cases.y_score, cases.y_true, strict=True)
    ]
    return Listing("", ("Score", "Truth"), rows)


def with_handle(cases: Scores, start: float = 1) -> Play:
    """It shows the counts alone, and leaves the ratios and costs to the student."""
    says = "At {threshold} you flag {tp:positive} and {fp:negative}."
    shown = Explorer(cases, ("matrix",), words=Words("pos.", "neg."), stops=STOPS, dots=True).at(start, says)
    return play(lambda _: Frame(explorer=shown), handle(STOPS, start=start), answer="")


def one_of(random: np.random.Generator, values: Sequence[float]) -> float:
    return values[int(random.integers(len(values)))]
