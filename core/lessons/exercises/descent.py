"""A gradient, a step, and a learning rate."""

import numpy as np

from ...views.palette import MUTED, POSITIVE
from ..stage.exercise import RIGHT, Problem, drag, figure, fill_in
from ..stage.marks import dots, line
from ..stage.numbers import fixed, live, plain
from ..stage.panels import Axes, scale
from ..stage.play import Frame, play, slider, steps
from .cases import one_of


def one_row(random: np.random.Generator) -> Problem:
    p, y, x = int(random.integers(1, 10)) / 10, int(random.integers(2)), one_of(random, (-3, -2, 2, 3, 4))
    error = p - y
    return fill_in(
        f"A row has x = *{plain(x)}* and the label *{y}*, and the model gives it p = *{p}*. What is"
        " the gradient of its log loss?",
        {"Along b": error, "Along w": error * x},
        f"Along b it is the error, {p} − {y} = {live(error)}. Along w it is ({p} − {y}) × {plain(x)}"
        f" = {live(error * x)}",
        {
            "That is y − p, which points downhill. The gradient points uphill: p − y.": (-error, -error * x),
            "Along w, the error is multiplied by x.": (error, error),
            "They are the wrong way round: x belongs with w.": (error * x, error),
        },
    )


def one_step(random: np.random.Generator) -> Problem:
    w, rate = int(random.integers(-15, 25)) / 10, one_of(random, (0.1, 0.2, 0.5))
    slope = one_of(random, (-1.2, -0.8, -0.6, 0.4, 0.6, 1.4))
    return figure(
        f"The weight is *{plain(w)}*, the gradient *{plain(slope)}* and the learning rate *{rate}*."
        " What is the weight after one step of descent?",
        "Weight",
        w - rate * slope,
        f"Step against the gradient: {plain(w)} − {rate} × ({plain(slope)}) = {live(w - rate * slope)}",
        {
            "That goes uphill. Descent subtracts the gradient.": w + rate * slope,
            "That leaves out the learning rate.": w - slope,
            "That is the step alone. Add it to the weight.": -rate * slope,
        },
    )


def best_rate(random: np.random.Generator) -> Problem:
    bend, start = one_of(random, (1.25, 2, 2.5, 4, 5)), one_of(random, (-2, 1.5, 2))
    axes = Axes("Four steps of descent", scale("w", -3.2, 3.2), scale("loss", -0.3 * bend, 4.5 * bend))
    bowl = line(axes.x.spread(41), bend * axes.x.spread(41) ** 2 / 2, MUTED)

    def draw(rate: float) -> Frame:
        path = start * (1 - rate * bend) ** np.arange(5)
        heights = bend * path**2 / 2
        return Frame([axes.plot(bowl, line(path, heights, POSITIVE), dots(path, heights))])

    def judge(rate: float) -> str:
        if (stride := round(rate * bend, 9)) == 1:
            return RIGHT
        if stride < 1:
            return "The first step stops short of the bottom."
        return "The first step jumps past the bottom" + (
            "." if stride < 2 else ", so far that it never settles."
        )

    return drag(
        f"This loss is *{bend}* w² / 2, and you start at w = *{plain(start)}*. Which learning rate"
        " reaches the bottom in *one* step?",
        play(draw, slider("Learning rate", steps(0.05, 1.2, 0.05), text=fixed), answer=""),
        judge,
        f"The gradient is {bend} w. Dividing it by the curvature is Newton's step, so the rate is 1 /"
        f" {bend} = {live(1 / bend)}",
    )


EXERCISES = {"A gradient": one_row, "One step": one_step, "The best rate": best_rate}
