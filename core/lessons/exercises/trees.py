"""Impurity, before a cut and after it."""

import numpy as np

from ...views.palette import NEGATIVE, POSITIVE
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.marks import dots, line
from ..stage.numbers import live
from ..stage.panels import Axes, Listing, Scale, scale
from ..stage.play import Frame, play, slider, steps
from .cases import overlapping

ROW = Axes("Ten points, one feature", scale("x", 0.4, 10.6), Scale("", -1, 1), steers=True)


def gini(counts: np.ndarray) -> float:
    return 1 - ((counts / counts.sum()) ** 2).sum()


def after_cut(halves: np.ndarray) -> float:
    return np.average([gini(half) for half in halves], weights=halves.sum(axis=1))


def one_box(random: np.random.Generator) -> Problem:
    counts = random.integers((2, 6), (7, 17))
    orange, blue, rows = *counts, counts.sum()
    return figure(
        f"A box holds *{orange}* orange and *{blue}* blue points. What is its Gini impurity?",
        "Impurity",
        gini(counts),
        f"It is the chance that two draws differ: 2 × ({orange} / {rows}) × ({blue} / {rows}) ="
        f" {live(gini(counts))}",
        {
            "That is the chance that two draws agree. Take it from 1.": 1 - gini(counts),
            "That is p(1 − p). Two draws can differ in two ways, so double it.": gini(counts) / 2,
            "That is the share that the leaf gets wrong. Gini is 2p(1 − p).": counts.min() / rows,
        },
    )


def two_boxes(random: np.random.Generator) -> Problem:
    halves = random.integers([[3, 0], [3, 8]], [[7, 2], [8, 14]])
    (left, right), sizes = map(gini, halves), halves.sum(axis=1)
    rows = [[name, *map(str, half)] for name, half in zip(("Left", "Right"), halves, strict=True)]
    return figure(
        "A cut leaves these two boxes. What is the Gini impurity after it?",
        "Impurity",
        after_cut(halves),
        f"Weigh each box's impurity by its points: ({sizes[0]} × {left:.3f} + {sizes[1]} ×"
        f" {right:.3f}) / {sizes.sum()} = {live(after_cut(halves))}",
        {
            "That is the plain mean. The box with more points counts for more.": (left + right) / 2,
            "That adds the two impurities. Take their mean, weighted by points.": left + right,
            "That is the impurity before the cut.": gini(halves.sum(axis=0)),
        },
        shows=Listing("", ("Box", "Orange", "Blue"), rows),
    )


def best_cut(random: np.random.Generator) -> Problem:
    x = np.arange(1, 11)
    is_orange = overlapping(random, 10)
    halves = {
        cut: np.array([np.bincount(is_orange[side], minlength=2) for side in (x < cut, x > cut)])
        for cut in steps(1.5, 9.5, 1)
    }
    after = {cut: round(after_cut(each), 9) for cut, each in halves.items()}
    best = min(after, key=after.__getitem__)
    points = dots(x[is_orange], 0, POSITIVE, size=2.2), dots(x[~is_orange], 0, NEGATIVE, size=2.2)

    def judge(cut: float) -> str:
        if after[cut] == after[best]:
            return RIGHT
        if any(half.sum() <= 2 and not half.all() for half in halves[cut]):
            return (
                "One box is pure, but it is small and counts for little: the impurity is still"
                f" {after[cut]:.3f}."
            )
        return f"That leaves an impurity of {after[cut]:.3f}, and another cut leaves less."

    terms = " + ".join(f"{half.sum()} × {gini(half):.3f}" for half in halves[best])
    return drag(
        "Drag to the cut that a tree would make first.",
        play(
            lambda cut: Frame([ROW.plot(*points, line(cut, [-1, 1]))]),
            slider("Cut", halves, along="x"),
            answer="",
        ),
        judge,
        f"The cut at {best:g} leaves the least impurity: ({terms}) / 10 = {live(after[best], 3)}",
    )


EXERCISES = {"One box": one_box, "After a cut": two_boxes, "Find the cut": best_cut}
