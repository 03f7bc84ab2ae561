"""Where the line lies, and what the threshold does to it."""

import numpy as np
from scipy.special import expit, logit

from ...views.palette import POSITIVE
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.marks import dots, rings
from ..stage.numbers import fixed, live, plain
from ..stage.panels import Axes, scale
from ..stage.plane import sides
from ..stage.play import Frame, play, slider
from .cases import STOPS, one_of

PLANE = Axes("Flagged on the orange side", scale("x₁", -3, 3), scale("x₂", -2, 2), equal=True)


def on_the_line(random: np.random.Generator) -> Problem:
    b, w1, w2, x1 = -int(random.integers(2, 10)), *map(int, random.integers((1, 2, 1), (5, 6, 4)))
    x2 = -(b + w1 * x1) / w2
    return figure(
        f"A model has z = *{plain(b)} + {w1} x₁ + {w2} x₂*, and the threshold is 0.5. Where x₁ is"
        f" *{x1}*, at what x₂ is the boundary?",
        "x₂",
        x2,
        f"At p = 0.5, z is 0. So x₂ is ({-b} − {w1} × {x1}) / {w2} = {live(x2)}",
        {
            "The sign is wrong: a term changes sign as it crosses the equals sign.": -x2,
            "That sets z to 0.5. It is p that is 0.5 there, and then z is 0.": x2 + 0.5 / w2,
            "That leaves out the intercept.": -w1 * x1 / w2,
        },
    )


def new_intercept(random: np.random.Generator) -> Problem:
    t = one_of(random, (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9, 0.95))
    return figure(
        f"You move the threshold from 0.5 to *{t}*. From what value of z is a point now flagged?",
        "z",
        logit(t),
        f"It is the log-odds of the threshold: log({t} / {1 - t:.2g}) = {live(logit(t))}",
        {
            "Those are the odds. z is their log.": t / (1 - t),
            "That is the log to base 10. Use the natural log, which is ln on a calculator.": np.log10(
                t / (1 - t)
            ),
            "The odds are upside down: they are t / (1 − t).": -logit(t),
            "That is the log of the threshold, and not of its odds.": np.log(t),
        },
    )


def just_in(random: np.random.Generator) -> Problem:
    x1, x2 = one_of(random, (-1.5, -1, -0.5, 1, 1.5)), one_of(random, (-1, -0.5, 0.5, 1))
    p = expit(x1 + 0.5 * x2)
    best = max(stop for stop in STOPS if stop <= p)
    point = dots(x1, x2, POSITIVE, size=1.2), rings(x1, x2, size=2.2)

    def judge(t: float) -> str:
        if t > p:
            return "The point is not flagged. A higher threshold flags fewer points, so go lower."
        return RIGHT if t == best else "It is flagged, but the threshold can go higher."

    return drag(
        "Here z = x₁ + 0.5 x₂. Find the *highest* threshold that still flags the point at"
        f" (*{plain(x1)}*, *{plain(x2)}*).",
        play(
            lambda t: Frame([PLANE.plot(*sides(np.array([0, 1, 0.5]), logit(t)), *point)]),
            slider("Threshold", STOPS[1:-1], start=0.95, text=fixed),
            answer="",
        ),
        judge,
        f"The last stop that it reaches is {best}, since its probability is 1 / (1 +"
        f" exp({plain(-x1 - 0.5 * x2)})) = {live(p, 3)}",
    )


EXERCISES = {"On the line": on_the_line, "Move the threshold": new_intercept, "Only just flagged": just_in}
