"""From linear to logistic regression, on five days of biking to work."""

import numpy as np
from scipy.special import expit, logit

from ...views.palette import GOOD, MISSED, MUTED
from ...wording import rough
from ..derivations.model import LOGIT, SLOPE
from ..lesson import WORKED_EXAMPLE, Lesson
from ..maths.data import BIKE, days
from ..maths.logistic import centred_on, chances, fitted, least_squares, log_odds, mistakes
from ..stage.days import RIDING, WARMTH, day_dots, degrees, sigmoid
from ..stage.exercise import RIGHT, Problem, drag, figure, one_of
from ..stage.marks import Mark, boxes, dots, label, line, rings
from ..stage.numbers import fixed, live, plain, rounded, term
from ..stage.panels import Axes, Plot, scale, shares
from ..stage.play import Frame, Play, play, slider, steps

DAYS = day_dots(BIKE)
TODAY = slider("Temperature", steps(0, 40, 0.5), start=20, text=degrees, along="x")
ENDS = WARMTH.spread(2)


lesson = Lesson(
    2,
    "From a line to a probability",
    "The sigmoid, odds and log-odds, on a bike ride.",
    lambda: RIDING.plot(sigmoid(centred_on(18, 0.4)), *DAYS),
    "/model?sample=credit",
)


@lesson.step("Can a straight line give the chance that you bike to work?", WORKED_EXAMPLE)
def straight_line() -> Play:
    weights = least_squares(BIKE)
    axes = Axes("Linear regression", WARMTH, scale("prediction", -0.8, 2, {0: "0", 1: "1"}), steers=True)
    fixed_marks = [
        boxes(ENDS[0], [-0.8, 1], ENDS[1], [0, 2], MISSED, opacity=0.13),
        label(1, 1.75, "more than certain", anchor="start"),
        label(39, -0.55, "less than impossible", anchor="end"),
        line(ENDS, log_odds(weights, ENDS)),
        *DAYS,
    ]

    def draw(today: float) -> Frame:
        (value,) = log_odds(weights, today)
        says = f"prediction = {fixed(weights[0])} + {fixed(weights[1])} × *{today:g}* = {live(value)}"
        return Frame([axes.plot(*fixed_marks, axes.upright(today), dots(today, value, size=1.4))], says)

    cold, hot = log_odds(weights, (5, 35))
    return play(
        draw,
        TODAY,
        at=[35],
        answer=(
            f"No. It says {live(cold)} at 5 °C and {live(hot)} at 35 °C, and a probability lies between 0 and"
            " 1. We need something that levels off at both ends."
        ),
    )


@lesson.step("The hottest day was typed in Fahrenheit. Which fit does that drag?", WORKED_EXAMPLE)
def outlier() -> Play:
    wide, tall = scale("temperature", 0, 105), scale("", -0.3, 1.3, {0: "0", 0.5: "0.5", 1: "1"})
    linear, logistic = (
        Axes(f"{name} regression", wide, tall, steers=True) for name in ("Linear", "Logistic")
    )

    def draw(hottest: float) -> Frame:
        week = days([10, 15, 20, 25, hottest], BIKE.labels.tolist())
        straight, curved = least_squares(week), fitted(week)
        # Shifted down by a half, the line is positive where it says "bike", as log-odds are.
        rules = straight - (0.5, 0), curved
        cuts = [-rule[0] / rule[1] for rule in rules]

        def marks(axes: Axes, fit: Mark, cut: float) -> Plot:
            return axes.plot(axes.level(0.5), axes.upright(cut, GOOD), fit, *day_dots(week))

        fit = line(wide.spread(2), log_odds(straight, wide.spread(2)))
        return Frame(
            [marks(linear, fit, cuts[0]), marks(logistic, sigmoid(curved, axes=logistic), cuts[1])],
            f"The line says bike from {live(cuts[0], 1)} °C, and gets *{mistakes(rules[0], week)}* of 5 days"
            f" wrong. The sigmoid says bike from {live(cuts[1], 1)} °C, and gets *{mistakes(rules[1], week)}*"
            " wrong.",
        )

    return play(
        draw,
        slider("The hottest day", range(30, 101), along="x"),
        at=[86],
        answer=(
            "The line. Squared error punishes it for saying far more than 1 on that day, so it tilts, until"
            " it gets the 20 °C day wrong. The sigmoid is already at 1 there, and has nothing to gain by"
            " moving."
        ),
    )


@lesson.step(
    "The sigmoid bends a line into a probability. What does the slope do?", WORKED_EXAMPLE, maths=SLOPE
)
def slope() -> Play:
    best = fitted(BIKE)
    middle = -best[0] / best[1]
    straight = Axes("A line, z", WARMTH, scale("z", -12, 12))

    def draw(w: float) -> Frame:
        weights = centred_on(middle, w)
        (z,), (p,) = log_odds(weights, 20), chances(weights, 20)
        return Frame(
            [
                straight.plot(
                    straight.level(0), line(ENDS, log_odds(weights, ENDS)), dots(20, z, GOOD, size=1.4)
                ),
                RIDING.titled("Its sigmoid, p").plot(
                    RIDING.level(0.5), sigmoid(weights), *DAYS, dots(20, p, GOOD, size=1.4)
                ),
            ],
            f"At 20 °C:   z = {live(weights[0])} {term(w)} × 20 = {live(z)}       p = 1 / (1 + exp(−z)) ="
            f" {live(p, 3)}",
            numbers=rounded(2, z=z, w=w)
            | rounded(3, p=p, q=1 - p, bend=p * (1 - p), rise=w * p * (1 - p), steepest=w / 4),
        )

    return play(
        draw,
        slider("Slope", steps(-0.5, 1.5, 0.02), start=0.2, text=fixed),
        at=[0.74],
        kept=1,
        answer=(
            "It sets how fast no turns into yes; at 0 every day is a coin toss. Where z is 0, p is 0.5. With"
            f" C = 1, scikit-learn chooses the slope {live(best[1])} and the intercept {fixed(best[0])}."
        ),
    )


@lesson.step("One degree warmer: what changes by the same amount every time?", WORKED_EXAMPLE, maths=LOGIT)
def odds() -> Play:
    weights, near = fitted(BIKE), scale("temperature, °C", 11, 23)
    views = [
        (Axes("Probability, p", near, shares(""), steers=True), lambda at: chances(weights, at)),
        (
            Axes("Odds, p / (1 − p)", near, scale("", -1.5, 30), steers=True),
            lambda at: np.exp(log_odds(weights, at)),
        ),
        (Axes("Log-odds, z", near, scale("", -5, 4.5), steers=True), lambda at: log_odds(weights, at)),
    ]
    curves = [line(near.spread(), value(near.spread()), MUTED) for _, value in views]

    def draw(today: float) -> Frame:
        p, ratio, z = pairs = [value((today, today + 1)) for _, value in views]
        plots = [
            axes.plot(
                curve,
                line([today, today + 1, today + 1], pair[[0, 0, 1]], GOOD, size=1.3),
                dots(today, pair[0], size=1.3),
            )
            for (axes, _), curve, pair in zip(views, curves, pairs, strict=True)
        ]
        return Frame(
            plots,
            f"z = {fixed(weights[0])} + {fixed(weights[1])} × *{today:g}* = {live(z[0])}       odds = exp(z)"
            f" = *{rough(ratio[0])}*       p = odds / (1 + odds) = {live(p[0], 3)}\nOne degree more:   z"
            f" {term(z[1] - z[0])}       odds × {live(ratio[1] / ratio[0])}       p {term(p[1] - p[0], 3)}",
            numbers={"x": f"{today:g}", "odds": rough(ratio[0]), "p": fixed(p[0], 3)}
            | rounded(2, b=weights[0], z=z[0], ratio=np.exp(weights[1]))
            | rounded(3, w=weights[1]),
        )

    return play(
        draw,
        slider("Temperature", steps(12, 21, 0.25), start=20, text=degrees, along="x"),
        at=[17],
        answer=(
            f"The log-odds: always by the slope, {live(weights[1])}. So each degree multiplies the odds by"
            f" {live(np.exp(weights[1]))}, while the probability moves most near 0.5 and hardly at all near 0"
            " or 1."
        ),
    )


SLOPES = steps(-0.5, 0.8, 0.05)


@lesson.exercise("A probability")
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


@lesson.exercise("An odds ratio")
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


@lesson.exercise("Find the slope")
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
