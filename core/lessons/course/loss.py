"""What a fit is trying to make small."""

from typing import Any

import numpy as np

from ...arrays import Floats
from ...views.palette import GOOD, MUTED, SERIES
from ..derivations.model import LIKELIHOOD
from ..exercises.loss import EXERCISES
from ..lesson import WORKED_EXAMPLE, Lesson
from ..maths.data import EIGHT_DAYS
from ..maths.logistic import centred_on, chances, loss, mistakes, true_class_score, unpenalised
from ..stage.days import RIDING, WARMTH, day_dots, degrees, sigmoid
from ..stage.marks import dots, line, strokes
from ..stage.numbers import fixed, live, rounded
from ..stage.panels import Axes, Plot, scale
from ..stage.play import Frame, Play, play, slider, steps

COUNTED, LOGGED = SERIES[4], GOOD
ONE_CASE = Axes(
    "The loss on one case",
    scale("probability given to the true class", 0, 1.02),
    scale("loss", -0.2, 5),
    steers=True,
)
GIVEN = np.geomspace(0.005, 1, 80)
BOTH_LOSSES = (
    line([0, 0.5, 0.5, 1], [1, 1, 0, 0], COUNTED, name="0-1 loss"),
    line(GIVEN, -np.log(GIVEN), LOGGED, name="log loss"),
)

lesson = Lesson(
    4,
    "Loss",
    "Why we fit log loss, and not the count of mistakes.",
    lambda: ONE_CASE.plot(*BOTH_LOSSES),
    "/evidence?sample=credit",
    EXERCISES,
)


def fit_to_days(weights: Floats, axes: Axes = RIDING) -> Plot:
    x = EIGHT_DAYS.xy[:, 0]
    gaps = strokes(x, EIGHT_DAYS.labels, x, chances(weights, x), MUTED, size=0.7)
    return axes.plot(axes.level(0.5), gaps, sigmoid(weights), *day_dots(EIGHT_DAYS))


@lesson.step("Is a confident mistake worse than a hesitant one?", WORKED_EXAMPLE)
def one_case() -> Play:
    def draw(p: float) -> Frame:
        markers = dots(p, p < 0.5, COUNTED, size=1.5), dots(p, -np.log(p), LOGGED, size=1.5)
        says = f"0-1 loss = *{int(p < 0.5)}*       log loss = −log(*{p:.2f}*) = {live(-np.log(p), 3)}"
        return Frame([ONE_CASE.plot(ONE_CASE.upright(p), *BOTH_LOSSES, *markers)], says)

    return play(
        draw,
        slider("Given to the truth", steps(0.01, 1, 0.01), start=0.3, text=fixed, along="x"),
        at=[0.01],
        answer=(
            f"To log loss, far worse: giving the truth 0.49 costs {live(-np.log(0.49), 3)}, and giving it"
            f" 0.01 costs {live(-np.log(0.01), 3)}. The 0-1 loss charges 1 for both, and sees no gain from"
            " 0.51 to 0.99."
        ),
    )


@lesson.step("Why not simply fit by counting mistakes?", WORKED_EXAMPLE)
def staircase() -> Play:
    slope, middles = unpenalised(EIGHT_DAYS)[1], WARMTH.spread(421)
    left = Axes(RIDING.title, WARMTH, RIDING.y, steers=True)
    right = Axes("Mean loss", scale("where the curve crosses 0.5, °C", -1, 41), scale("", 0, 2), steers=True)

    def losses(middle: float | Floats) -> tuple[Any, Any]:
        weights = centred_on(middle, slope)
        return mistakes(weights, EIGHT_DAYS) / 8, loss(weights, EIGHT_DAYS)

    counted, logged = losses(middles)
    curves = line(middles, counted, COUNTED, name="0-1 loss"), line(middles, logged, LOGGED, name="log loss")

    def draw(middle: float) -> Frame:
        share, mean = losses(middle)
        markers = dots(middle, share, COUNTED, size=1.5), dots(middle, mean, LOGGED, size=1.5)
        return Frame(
            [fit_to_days(centred_on(middle, slope), left), right.plot(*curves, *markers)],
            f"0-1 loss = *{share * 8:.0f}* / 8 = {live(share, 3)}       log loss = {live(mean, 3)}",
        )

    sliding = slider("Slide the curve", steps(0, 40, 0.5), start=33, text=degrees, along="x")
    lowest = min(sliding.values, key=lambda middle: losses(middle)[1])
    return play(
        draw,
        sliding,
        at=[lowest],
        kept=1,
        answer=(
            "The count is a staircase: flat almost everywhere, so it never says which way to go. Log loss is"
            " one smooth bowl. From anywhere, downhill leads to its bottom, near"
            f" *{lowest:g}* °C."
        ),
    )


@lesson.step("Which slope makes these eight days most likely?", WORKED_EXAMPLE, maths=LIKELIHOOD)
def likelihood() -> Play:
    best, slopes = unpenalised(EIGHT_DAYS), scale("slope", -0.13, 0.93)
    middle = -best[0] / best[1]
    tried = centred_on(middle, slopes.spread())
    likely = Axes(
        "Likelihood", slopes, scale("", 0, 0.025, {0: "0", 0.01: "0.01", 0.02: "0.02"}), steers=True
    )
    logged = Axes("Log loss", slopes, scale("", 0.4, 1.1), steers=True)
    hill = line(slopes.spread(), true_class_score(tried, EIGHT_DAYS).prod(axis=1), SERIES[3])
    bowl = line(slopes.spread(), loss(tried, EIGHT_DAYS), LOGGED)

    def draw(slope: float) -> Frame:
        weights = centred_on(middle, slope)
        each, mean = true_class_score(weights, EIGHT_DAYS), loss(weights, EIGHT_DAYS)
        return Frame(
            [
                fit_to_days(weights, RIDING.titled("Eight days")),
                likely.plot(likely.upright(slope), hill, dots(slope, each.prod(), size=1.4)),
                logged.plot(logged.upright(slope), bowl, dots(slope, mean, size=1.4)),
            ],
            f"likelihood = {' × '.join(map(fixed, each))} = {live(each.prod(), 4)}\n"
            f"log loss = −log({live(each.prod(), 4)}) / 8 = {live(mean, 3)}",
            numbers=rounded(2, third=each[2], log_third=np.log(each[2]), logged=-8 * mean, turned=8 * mean)
            | rounded(4, likelihood=each.prod())
            | rounded(3, loss=mean),
        )

    return play(
        draw,
        slider("Slope", steps(-0.1, 0.9, 0.01), start=0.6, text=fixed, along="x"),
        at=[round(best[1], 2)],
        answer=(
            f"{live(best[1])}. The likelihood multiplies the chance given to what happened on each day, and"
            " it peaks just where log loss bottoms out. The most likely weights and those of least log loss"
            " are the same."
        ),
    )
