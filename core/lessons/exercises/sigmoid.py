"""Probabilities, odds and slopes."""

import numpy as np
from scipy.special import expit, logit

from ...views.palette import GOOD
from ..maths.logistic import centred_on
from ..stage.days import RIDING, sigmoid
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.marks import rings
from ..stage.numbers import fixed, live, plain
from ..stage.play import Frame, play, slider, steps
from .cases import one_of

SLOPES = steps(-0.5, 0.8, 0.05)


def probability(random: np.random.Generator) -> Problem:
    b, w, x = int(random.integers(-8, -2)), one_of(random, (0.2, 0.3, 0.4)), int(random.integers(10, 28))
    z = round(b + w * x, 1)
    z_text = plain(z)
    return figure(
        f"A model has the intercept *{plain(b)}* and the slope *{w}*. What is the chance of biking at"
        f" *{x} °C*?",
        "Probability",
        expit(z),
        f"z is {plain(b)} + {w} × {x}, or {z_text}. So p is 1 / (1 + exp({plain(-z)})) = {live(expit(z))}",
        {
            "That is z, the log-odds. Put it through the sigmoid.": z,
            "Those are the odds, exp(z). The probability is odds / (1 + odds).": np.exp(z),
            "That is the chance of not biking. The sigmoid has exp(−z), with a minus.": expit(-z),
            "That leaves out the intercept.": expit(w * x),
        },
    )


def odds_ratio(random: np.random.Generator) -> Problem:
    p, ratio = one_of(random, (0.1, 0.2, 0.25, 0.4, 0.6)), one_of(random, (1.5, 2, 3, 4))
    odds, after = p / (1 - p), expit(logit(p) + np.log(ratio))
    return figure(
        f"Under cloud your chance of biking is *{p}*. Sunshine multiplies the odds by *{ratio}*. What"
        " is the chance in the sun?",
        "Probability",
        after,
        f"The odds go from {odds:.3f} to {odds * ratio:.3f}. As a probability, {odds * ratio:.3f} /"
        f" (1 + {odds * ratio:.3f}) = {live(after)}",
        {
            "That multiplies the probability. Turn it into odds first: p / (1 − p).": p * ratio,
            "Those are the new odds. Turn them back with odds / (1 + odds).": odds * ratio,
        },
    )


def find_the_slope(random: np.random.Generator) -> Problem:
    best, x = one_of(random, (-0.3, -0.2, 0.1, 0.15, 0.25, 0.4)), int(random.choice([14, 16, 24, 25]))
    aim = expit(best * (x - 20))

    def draw(w: float) -> Frame:
        plot = RIDING.plot(RIDING.level(0.5), sigmoid(centred_on(20, w)), rings(x, aim, GOOD, size=2))
        return Frame([plot])

    def judge(w: float) -> str:
        if w == best:
            return RIGHT
        if w * best <= 0:
            return (
                "Look at the sign. A positive slope makes warm days likelier, and a negative one cold days."
            )
        way = "steep" if abs(w) > abs(best) else "flat"
        return f"The curve is too {way}: it gives {expit(w * (x - 20)):.2f} at {x} °C."

    return drag(
        f"This curve crosses 0.5 at 20 °C. Set its slope so that the chance at *{x} °C* is *{aim:.2f}*.",
        play(draw, slider("Slope", SLOPES, start=0, text=fixed), answer=""),
        judge,
        f"The slope is the change in log-odds for each degree: log({aim:.3f} / {1 - aim:.3f}) / ({x}"
        f" − 20) = {live(best)}",
    )


EXERCISES = {"A probability": probability, "An odds ratio": odds_ratio, "Find the slope": find_the_slope}
