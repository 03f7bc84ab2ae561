"""A few scored cases, and a handle to drag across them, for exercises."""

import numpy as np

from ...arrays import Flags
from ...scoring.scores import Scores, scores_of
from ...views.explorer.scene import Words
from .explorer import Explorer
from .panels import Listing
from .play import Frame, Play, handle, play, steps

STOPS = steps(0, 1, 0.05)
SWAPPED = "Misses and false alarms are swapped. A miss is a positive that is not flagged."


def overlapping(random: np.random.Generator, count: int) -> Flags:
    """Labels in a row. Half are positive, mostly the later ones, and no one cut parts them."""
    while True:
        merit = np.arange(count) + random.normal(0, count / 3, count)
        labels = merit > np.median(merit)
        if np.diff(labels).sum() >= 3:
            return labels


def scored_cases(random: np.random.Generator, count: int) -> Scores:
    """Random cases, highest score first. Each score is one of the handle's stops."""
    values = np.sort(random.choice(STOPS[1:-1], count, replace=False))[::-1]
    return scores_of(overlapping(random, count)[::-1], values)


def case_table(cases: Scores) -> Listing:
    rows = [
        [f"{score:.2f}", "positive" if is_positive else "negative"]
        for score, is_positive in zip(cases.y_score, cases.y_true, strict=True)
    ]
    return Listing("", ("Score", "Truth"), rows)


def count_table(tp: int, fn: int, fp: int, tn: int) -> Listing:
    rows = [["Positive", str(tp), str(fn)], ["Negative", str(fp), str(tn)]]
    return Listing("", ("Truth", "Flagged", "Not flagged"), rows)


def with_handle(cases: Scores) -> Play:
    """The explorer on these cases. It shows the counts, and leaves the ratios and costs to the student."""
    says = "At {threshold} you flag {tp:positive} and {fp:negative}."
    shown = Explorer(cases, ("matrix",), words=Words("pos.", "neg."), stops=STOPS, dots=True).at(1, says)
    return play(lambda _: Frame(explorer=shown), handle(STOPS, start=1), answer="")
