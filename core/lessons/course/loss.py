"""What a fit is trying to make small."""

from typing import Any

import numpy as np
from sklearn.metrics import log_loss

from ...arrays import Floats
from ...views.palette import GOOD, MUTED, NEGATIVE, POSITIVE, SERIES
from ..derivations.model import LIKELIHOOD
from ..lesson import WORKED_EXAMPLE, Lesson
from ..maths.data import EIGHT_DAYS
from ..maths.logistic import centred_on, chances, loss, mistakes, true_class_score, unpenalised
from ..stage.cases import STOPS
from ..stage.days import RIDING, WARMTH, day_dots, degrees, sigmoid
from ..stage.exercise import RIGHT, USES_BASE_TEN, Problem, drag, figure
from ..stage.marks import dots, line, strokes
from ..stage.numbers import fixed, live, rounded
from ..stage.panels import Axes, Listing, Plot, Scale, scale, shares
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
    "/evidence?sample=credit&view=Calibration",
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
            f" one smooth bowl. From anywhere, downhill leads to its bottom, near *{lowest:g}* °C."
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


ALWAYS_BIKING = "That uses the chance of biking on every day. Where you did not bike, take 1 − p."
TEN_DAYS = Axes(
    "Ten days, and one probability for all", Scale("", -0.6, 9.6), shares("probability"), steers=True
)


def three_days(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray, Listing]:
    """What happened, the chance of biking, the chance given to what happened, and the table."""
    biked = random.permutation([1, 0, int(random.integers(2))])
    p = random.choice(np.arange(2, 10), 3, replace=False) / 10
    rows = [[f"{chance:g}", "biked" if did else "did not"] for chance, did in zip(p, biked, strict=True)]
    return biked, p, np.where(biked, p, 1 - p), Listing("", ("Chance of biking", "What happened"), rows)


@lesson.exercise("A likelihood")
def likelihood_of_days(random: np.random.Generator) -> Problem:
    biked, p, given, table = three_days(random)
    value = np.exp(-log_loss(biked, p, normalize=False))
    return figure(
        "What is the likelihood of these three days?",
        "Likelihood",
        value,
        f"Multiply the chances given to what happened: {' × '.join(f'{each:.1f}' for each in given)}"
        f" = {live(value, 3)}",
        {
            ALWAYS_BIKING: p.prod(),
            "That adds the chances. Those of independent days multiply.": given.sum(),
            "That is their mean. The chances of independent days multiply.": given.mean(),
        },
        decimals=3,
        shows=table,
    )


@lesson.exercise("A log loss")
def mean_loss(random: np.random.Generator) -> Problem:
    biked, p, given, table = three_days(random)
    value = log_loss(biked, p)
    return figure(
        "What is the mean log loss of these three days?",
        "Log loss",
        value,
        "Take the chance given to what happened:"
        f" −({' + '.join(f'log({each:.1f})' for each in given)}) / 3 = {live(value)}",
        {
            ALWAYS_BIKING: -np.log(p).mean(),
            "That is the total. Divide by the three days.": 3 * value,
            USES_BASE_TEN: value / np.log(10),
            "A loss is never negative: it is minus the log.": -value,
        },
        shows=table,
    )


@lesson.exercise("The best guess")
def one_number(random: np.random.Generator) -> Problem:
    rides = int(random.choice([1, 2, 3, 4, 6, 7, 8, 9]))
    biked = np.arange(10) < rides
    days = (
        dots(np.flatnonzero(biked), 1, POSITIVE, size=1.5),
        dots(np.flatnonzero(~biked), 0, NEGATIVE, size=1.5),
    )

    def draw(p: float) -> Frame:
        loss = -np.log(np.where(biked, p, 1 - p)).mean()
        return Frame([TEN_DAYS.plot(*days, line([-0.6, 9.6], p))], f"log loss = {live(loss, 4)}")

    def judge(p: float) -> str:
        if p == rides / 10:
            return RIGHT
        if abs(p - 0.5) >= 0.45 and (p > 0.5) == (rides > 5):
            return "That bets on the majority, as accuracy would. Log loss charges dearly for the other days."
        return f"The loss still falls if you go {'lower' if p > rides / 10 else 'higher'}."

    return drag(
        f"You biked on *{rides}* of ten days. A model with no features gives every day one"
        " probability. Which has the least log loss?",
        play(draw, slider("Probability", STOPS[1:-1], start=0.5, text=fixed, along="y"), answer=""),
        judge,
        f"Log loss rewards the true share, so it is least at {rides} / 10 = {live(rides / 10)}",
    )
