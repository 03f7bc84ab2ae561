"""Where a logistic model changes its mind, on two blobs."""

import numpy as np
from scipy.special import expit, logit
from sklearn.model_selection import train_test_split

from ...scoring.scores import scores_of
from ...views.explorer.scene import Words
from ...views.palette import GOOD, MUTED, POSITIVE
from ...wording import percent
from ..derivations.model import BOUNDARY
from ..lesson import Lesson
from ..maths.data import BLOBS, Points
from ..maths.logistic import chances, fitted, log_odds, mistakes, true_class_score
from ..stage.cases import STOPS
from ..stage.exercise import RIGHT, USES_BASE_TEN, Problem, drag, figure, one_of
from ..stage.explorer import Explorer
from ..stage.marks import dots, line, rings
from ..stage.numbers import fixed, live, plain, rounded, term
from ..stage.panels import Axes, scale, shares
from ..stage.plane import boundary, graded, scatter, sides
from ..stage.play import Frame, Play, handle, play, slider, steps

X1, X2 = scale("x₁", -1.6, 2.6), scale("x₂", -0.4, 2.4)
PLANE = Axes("The blobs", X1, X2, equal=True)
CLOUD = scatter(BLOBS, size=0.8)
FEW = BLOBS.taken(slice(24))


lesson = Lesson(
    3,
    "The decision boundary",
    "Move the weights, then the threshold, then the points.",
    lambda: PLANE.plot(*sides(np.array([1.5, -1, -1])), *scatter(BLOBS, size=0.55)),
    "/model?sample=credit&view=Boundary",
)


@lesson.step("Two weights make a line. Can you find a pair that parts the blobs?")
def weights() -> Play:
    best, choices = fitted(BLOBS), steps(-8, 2, 0.5)
    pad = Axes(
        "The weights: drag here", scale("w₁", -8.4, 2.4), scale("w₂", -8.4, 2.4), equal=True, steers=True
    )
    cross = pad.level(0), pad.upright(0)

    def draw(w1: float, w2: float) -> Frame:
        tried = np.array([best[0], w1, w2])
        arrow = line([0, w1], [0, w2]), dots(w1, w2, size=1.8)
        return Frame(
            [pad.plot(*cross, *arrow), PLANE.plot(*sides(tried), *CLOUD)],
            f"Orange where {fixed(best[0])} {term(w1, 1)} x₁ {term(w2, 1)} x₂ ≥ 0.   Wrong:"
            f" *{mistakes(tried, BLOBS)}* of 200.",
        )

    return play(
        draw,
        slider("w₁", choices, start=1, along="x"),
        slider("w₂", choices, start=-5, along="y"),
        at=[-3.5, -3.5],
        kept=1,
        answer=(
            f"Try *−3.5* for both: scikit-learn finds {fixed(best[1])} and {fixed(best[2])}, with the"
            f" intercept {fixed(best[0])}. The weights are an arrow that points to the orange side, and the"
            " boundary always lies square across it."
        ),
    )


@lesson.step(
    "Keep the weights, and move the threshold. What does the line do?",
    "Synthetic data: the points that the model was fitted to.",
    maths=BOUNDARY,
)
def threshold() -> Play:
    best, stops = fitted(BLOBS), steps(0.01, 0.99, 0.01)
    scores = scores_of(BLOBS.labels, chances(best, BLOBS.xy))
    explorer = Explorer(scores, ("matrix",), words=Words("orange", "blue"), stops=stops)
    shown = explorer.at(0.5, "At {threshold}: {tp} of {positives} orange caught, {fp:false alarm}.")
    half = boundary(best, MUTED, dashed=True, size=0.7, name="at 0.5")

    def draw(cut: float) -> Frame:
        z = logit(cut)
        return Frame(
            [PLANE.plot(half, *sides(best, z), *CLOUD)],
            f"p ≥ *{cut:g}* wherever {fixed(best[0])} − {fixed(-best[1])} x₁ − {fixed(-best[2])} x₂ ≥"
            f" log(*{cut:g}* / *{1 - cut:.2g}*) = {live(z)}",
            shown,
            rounded(2, t=cut, z=z, height=(z - best[0]) / best[2], tilt=best[1] / best[2]),
        )

    return play(
        draw,
        handle(stops, start=0.5),
        at=[0.9],
        beside=True,
        answer=(
            "It slides, and never turns. A new threshold is the same as a new intercept, so nothing has to be"
            " trained again: the model ranks the points as before, and you cut the ranking elsewhere."
        ),
    )


@lesson.step("Probe any point. Where is the model least sure?")
def probe() -> Play:
    training, test = (BLOBS.taken(rows) for rows in train_test_split(np.arange(200), random_state=42))
    best = fitted(training)
    axes = Axes("Point anywhere", X1, X2, equal=True, steers=True)
    curve = Axes("The sigmoid", scale("z", -13, 13), shares("p"))
    ground = [graded(axes, best), boundary(best), *scatter(training, size=0.8)]
    bend = line(curve.x.spread(), chances(np.array([0, 1]), curve.x.spread()), MUTED)

    def draw(x1: float, x2: float) -> Frame:
        (z,), (p,) = log_odds(best, (x1, x2)), chances(best, (x1, x2))
        return Frame(
            [axes.plot(*ground, rings(x1, x2, size=2.2)), curve.plot(bend, dots(z, p, GOOD, size=1.6))],
            f"z = {fixed(best[0])} − {fixed(-best[1])} × *{plain(x1)}* − {fixed(-best[2])} × *{plain(x2)}* ="
            f" {live(z)}     p = {live(p, 3)}",
        )

    near, between, far = chances(best, [(0, 0), (0.5, 1), (1, 1.5)])
    right = [percent(1 - mistakes(best, part) / len(part.labels), 0) for part in (training, test)]
    return play(
        draw,
        slider("x₁", steps(-1.5, 2.5, 0.125), start=0, along="x"),
        slider("x₂", steps(-0.25, 2.25, 0.125), start=0, along="y"),
        at=[0.5, 1],
        answer=(
            f"On the line. The chance of orange is {live(near, 3)} at (0, 0), {live(between, 3)} at (0.5, 1)"
            f" and {live(far, 3)} at (1, 1.5). This model saw 150 points and gets {right[0]} of them right,"
            f" and {right[1]} of the other 50."
        ),
    )


@lesson.step("Which points hold the line in place? Move some, or add your own.", points=FEW)
def refit(points: Points) -> Play:
    best, axes = fitted(points), Axes("Fitted after each move", X1, X2, equal=True, editable=True)
    before = boundary(fitted(FEW), MUTED, dashed=True, size=0.7, name="at the start")
    pulls = Axes("How hard each point pulls", scale("z", -6, 6), shares("|label − p|"))
    pulling = Points(
        np.column_stack([log_odds(best, points.xy), 1 - true_class_score(best, points)]), points.labels
    )
    plots = [
        axes.plot(graded(axes, best), before, boundary(best)),
        pulls.plot(pulls.upright(0), *scatter(pulling, size=1.2)),
    ]
    says = (
        f"z = {live(best[0])} {term(best[1])} x₁ {term(best[2])} x₂       "
        f"Wrong: *{mistakes(best, points)}* of {len(points.labels)}."
    )
    return play(
        lambda: Frame(plots, says),
        answer=(
            "Those near it, and above all those on its wrong side. A point pulls by the gap between its label"
            " and its probability, so one that is safely right hardly pulls at all."
        ),
    )


FLAGGED_SIDE = Axes("Flagged on the orange side", scale("x₁", -3, 3), scale("x₂", -2, 2), equal=True)


@lesson.exercise("On the line")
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


@lesson.exercise("Move the threshold")
def new_intercept(random: np.random.Generator) -> Problem:
    t = one_of(random, (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.7, 0.75, 0.8, 0.9, 0.95))
    return figure(
        f"You move the threshold from 0.5 to *{t}*. From what value of z is a point now flagged?",
        "z",
        logit(t),
        f"It is the log-odds of the threshold: log({t} / {1 - t:.2g}) = {live(logit(t))}",
        {
            "Those are the odds. z is their log.": t / (1 - t),
            USES_BASE_TEN: np.log10(t / (1 - t)),
            "The odds are upside down: they are t / (1 − t).": -logit(t),
            "That is the log of the threshold, and not of its odds.": np.log(t),
        },
    )


@lesson.exercise("Only just flagged")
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
            lambda t: Frame([FLAGGED_SIDE.plot(*sides(np.array([0, 1, 0.5]), logit(t)), *point)]),
            slider("Threshold", STOPS[1:-1], start=0.95, text=fixed),
            answer="",
        ),
        judge,
        f"The last stop that it reaches is {best}, since its probability is 1 / (1 +"
        f" exp({plain(-x1 - 0.5 * x2)})) = {live(p, 3)}",
    )
