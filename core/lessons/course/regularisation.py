"""Holding the weights back, and choosing how hard."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ...arrays import Floats
from ...data.samples import load_sample
from ...scoring.formulas import log_loss
from ...scoring.scores import scores_of
from ...views.palette import GOOD, MUTED, NEGATIVE, POSITIVE, SERIES
from ...wording import percent
from ..derivations.further import LASSO, RIDGE
from ..lesson import Lesson, credit
from ..maths.data import Points, moons
from ..maths.logistic import standardised
from ..maths.resampling import folds_of
from ..stage.exercise import RIGHT, Problem, figure, fill_in, pick
from ..stage.marks import boxes, dots, line, rings, x_and_y
from ..stage.numbers import fixed, live, plain, rounded
from ..stage.panels import Axes, Listing, Plot, Scale, scale, slots
from ..stage.plane import plane, scatter, shading
from ..stage.play import Control, Frame, Play, choice, play, slider, steps, timeline

TRAINING, FRESH = moons(60, seed=3, noise=0.3), moons(1000, seed=4, noise=0.3)
LOG_CS = steps(-3, 4, 0.25)
PENALTIES = {"L2": 0, "L1": 1, "Elastic net": 0.5}
TRAINED, VALIDATED = SERIES[4], GOOD


def c_text(log_c: float) -> str:
    return f"{float(f'{10**log_c:.2g}'):,g}"


def c_scale(low: float, high: float, powers: Iterable[int]) -> Scale:
    ticks = {power: c_text(power) for power in powers}
    return scale("C: larger is a weaker penalty", low - 0.1, high + 0.1, ticks)


def c_slider(log_cs: list[float], start: float) -> Control:
    return slider("C", log_cs, start=start, text=c_text, along="x")


LOSSES = Axes("Log loss", c_scale(-3, 4, (-2, 0, 2)), scale("", 0, 1.55), steers=True)


def picture() -> Plot:
    """With uncorrelated features, L1 takes the same amount off every weight, down to 0."""
    log_cs = np.linspace(0, 2, 40)
    paths = [
        line(log_cs, np.sign(weight) * (abs(weight) - 10**-log_cs).clip(0), colour)
        for weight, colour in zip((0.9, -0.7, 0.5, 0.2, -0.3), SERIES, strict=False)
    ]
    return Axes("", Scale("", 0, 2), Scale("", -0.8, 1)).plot(*paths)


lesson = Lesson(
    11,
    "Regularisation and tuning",
    "L1, L2 and elastic net, and five folds to choose C.",
    picture,
    "/model?sample=credit&search=1&view=Search",
)


def curvy_model(points: Points, log_c: float) -> Any:
    """Logistic regression on every product of the two features, up to the seventh power."""
    logistic = LogisticRegression(C=10**log_c, solver="newton-cholesky")
    steps = PolynomialFeatures(7, include_bias=False), StandardScaler(), logistic
    return make_pipeline(*steps).fit(points.xy, points.labels)


def loss_on(points: Points, model: Any) -> float:
    return log_loss(scores_of(points.labels, model.predict_proba(points.xy)[:, 1]))


@cache
def model_at(log_c: float) -> Any:
    return curvy_model(TRAINING, log_c)


@cache
def fit_at(log_c: float) -> Plot:
    axes = plane("The fit")
    return axes.plot(shading(axes, model_at(log_c).predict_proba, across=120), *scatter(TRAINING))


@lesson.step("With 35 features and 60 points, what stops the model fitting the noise?", maths=RIDGE)
def penalty() -> Play:
    # Nearly a log scale, so that small and huge weights both show.
    sizes = scale("", -7.5, 7.5, {np.arcsinh(10 * size): plain(size) for size in (-50, -1, 0, 1, 50)})
    axes = Axes("The 35 weights", scale("powers and products of x₁ and x₂", -1, 35, {}), sizes)

    def draw(log_c: float) -> Frame:
        model, at = model_at(log_c), np.arange(35)
        weights = model[-1].coef_[0]
        summed = loss_on(TRAINING, model) * len(TRAINING.labels)
        return Frame(
            [
                fit_at(log_c),
                axes.plot(axes.level(0), boxes(at - 0.4, 0, at + 0.4, np.arcsinh(10 * weights), TRAINED)),
            ],
            f"It minimises  C × total log loss + ½ Σ w²  =  *{c_text(log_c)}* × {live(summed)} + ½ ×"
            f" {live(weights @ weights)}",
            numbers={"strength": c_text(-log_c)}
            | rounded(2, summed=summed, price=weights @ weights / 2, largest=np.abs(weights).max()),
        )

    return play(
        draw,
        c_slider(LOG_CS, start=4),
        at=[0],
        answer=(
            "A price on large weights. Wild bends need huge weights that cancel each other, so lowering C"
            " smooths the boundary. Lower it too far, and every weight is crushed and every answer is a"
            " shrug."
        ),
    )


def weight_path(points: Points, l1_ratio: float, log_cs: list[float]) -> Floats:
    """The slopes at each C. Each fit starts from the last."""
    model = LogisticRegression(l1_ratio=l1_ratio, solver="saga", tol=1e-3, warm_start=True, random_state=0)
    return np.array(
        [model.set_params(C=10**log_c).fit(points.xy, points.labels).coef_[0].copy() for log_c in log_cs]
    )


@lesson.step(
    "To predict which wines are graded 6 or more: which penalty drops features?", credit("wine"), maths=LASSO
)
def paths() -> Play:
    frame, log_cs = load_sample("wine").frame, steps(-3.5, 0.5, 0.125)
    features = frame.drop(columns="quality")
    wines = standardised(Points(features.to_numpy(float), (frame["quality"].astype(int) >= 6).to_numpy(int)))
    found = {name: weight_path(wines, l1_ratio, log_cs) for name, l1_ratio in PENALTIES.items()}
    order = np.abs(found["L2"][-1]).argsort()
    weights = scale("weight", -0.7, 1.05)
    colours = [POSITIVE if last > 0 else NEGATIVE for last in found["L2"][-1, order]]
    along = Axes(
        "Each weight's path",
        c_scale(-3.5, 0.5, range(-3, 1)),
        weights,
        steers=True,
    )
    now = Axes("The weights at this C", weights, slots(list(features.columns[order])))
    lines = {
        name: [
            line(log_cs, each, colour, size=0.7) for each, colour in zip(path.T[order], colours, strict=True)
        ]
        for name, path in found.items()
    }

    def draw(name: str, log_c: float) -> Frame:
        here, at = found[name][log_cs.index(log_c), order], np.arange(len(order))
        bars = [
            boxes(0, at[rows] - 0.35, here[rows], at[rows] + 0.35, colour)
            for rows, colour in ((here > 0, POSITIVE), (here < 0, NEGATIVE))
        ]
        price = {"L2": "½ Σ w²", "L1": "Σ |w|", "Elastic net": "½ Σ |w| + ¼ Σ w²"}[name]
        return Frame(
            [
                along.plot(along.upright(log_c), *lines[name]),
                now.plot(now.upright(0), *bars, rings(0, at[here == 0], MUTED, name="exactly 0")),
            ],
            f"penalty = {price}       Of {len(here)} features it keeps *{(here != 0).sum()}*, and"
            f" sets *{(here == 0).sum()}* to exactly 0.",
            numbers={"r": plain(PENALTIES[name]), "zeros": str((here == 0).sum())},
        )

    kept = {name: np.count_nonzero(path[log_cs.index(-2)]) for name, path in found.items()}
    return play(
        draw,
        choice("Penalty", PENALTIES),
        c_slider(log_cs, start=-2),
        at=["L1", -2],
        kept=1,
        answer=(
            f"L1. At C = 0.01 it keeps *{kept['L1']}* features, and sets the rest to exactly 0. L2 shrinks"
            f" all *{kept['L2']}* and drops none. Elastic net mixes the two, and keeps"
            f" *{kept['Elastic net']}*. Standardise first, or the units decide."
        ),
    )


@lesson.step("Can the training loss tell you which C is best?")
def validation() -> Play:
    trained, validated = (
        [loss_on(points, model_at(log_c)) for log_c in LOG_CS] for points in (TRAINING, FRESH)
    )
    curves = (
        line(LOG_CS, trained, TRAINED, name="training"),
        line(LOG_CS, validated, VALIDATED, name="validation"),
    )

    def draw(log_c: float) -> Frame:
        at = LOG_CS.index(log_c)
        right = [percent(each.accuracy_of(model_at(log_c))) for each in (TRAINING, FRESH)]
        markers = dots(log_c, trained[at], TRAINED, size=1.5), dots(log_c, validated[at], VALIDATED, size=1.5)
        return Frame(
            [fit_at(log_c), LOSSES.plot(LOSSES.upright(log_c), *curves, *markers)],
            f"On the 60 training points: loss {live(trained[at], 3)}, accuracy *{right[0]}*\n"
            f"On 1,000 that it never saw: loss {live(validated[at], 3)}, accuracy *{right[1]}*",
        )

    best = LOG_CS[int(np.argmin(validated))]
    return play(
        draw,
        c_slider(LOG_CS, start=-2),
        at=[best],
        kept=1,
        answer=(
            f"No: it only ever falls as C grows. The loss on unseen points is lowest at C = *{c_text(best)}*."
            " To the left the model underfits, and to the right it overfits."
        ),
    )


@lesson.step("You have only these 60 points. How do you choose C without new ones?")
def five_folds() -> Play:
    log_cs, folds = LOG_CS[::2], folds_of(TRAINING)
    losses = np.array(
        [
            [loss_on(TRAINING.taken(held), curvy_model(TRAINING.taken(rest), log_c)) for log_c in log_cs]
            for rest, held in folds
        ]
    )
    axes, cloud = Axes("Held-out log loss", LOSSES.x, LOSSES.y), scatter(TRAINING)

    def best_after(count: int) -> int:
        return int(losses[:count].mean(axis=0).argmin())

    def draw(count: int) -> Frame:
        mean, best = losses[:count].mean(axis=0), best_after(count)
        earlier = [line(log_cs, each, MUTED, size=0.5) for each in losses[: count - 1]]
        latest = (
            line(log_cs, losses[count - 1], size=0.7, name="this fold"),
            line(log_cs, mean, VALIDATED, size=1.5, name="mean so far"),
        )
        return Frame(
            [
                plane(f"Fold {count} of 5").plot(
                    *cloud, rings(*x_and_y(TRAINING.xy[folds[count - 1][1]]), size=2, name="held out")
                ),
                axes.plot(*earlier, *latest, dots(log_cs[best], mean[best], VALIDATED, size=1.7)),
            ],
            f"This fold alone would choose C = *{c_text(log_cs[losses[count - 1].argmin()])}*.       The mean"
            f" so far chooses C = *{c_text(log_cs[best])}*, with a loss of {live(mean[best], 3)}.",
        )

    return play(
        draw,
        timeline("Fold", range(1, 6)),
        at=[5],
        kept=1,
        answer=(
            "Hold out a fifth, fit on the rest, and take turns. One fold is noisy; the mean of five chooses"
            f" C = *{c_text(log_cs[best_after(5)])}*. Having chosen on these points, judge the result on"
            " others."
        ),
    )


CS = ("0.01", "0.1", "1", "10", "100")


@lesson.exercise("Two penalties")
def penalties(random: np.random.Generator) -> Problem:
    weights, b = random.choice([0.5, 1, 2, 3, 4], 3, replace=False) * [1, -1, 1], int(random.integers(1, 5))
    l1, l2 = abs(weights).sum(), (weights**2).sum() / 2
    return fill_in(
        f"A model has the weights *{', '.join(map(plain, weights))}* and the intercept *{b}*. What"
        " are its penalties?",
        {"L1: Σ |w|": l1, "L2: ½ Σ w²": l2},
        f"L1 is {' + '.join(map(plain, abs(weights)))} = {live(l1)}, and L2 is"
        f" ({' + '.join(map(plain, weights**2))}) / 2 = {live(l2)}",
        {
            "The intercept is not penalised.": (l1 + b, l2 + b**2 / 2),
            "L1 adds the weights' sizes, without their signs.": (weights.sum(), l2),
            "L2 here is half of the sum of squares.": (l1, 2 * l2),
        },
    )


@lesson.exercise("Choose C")
def choose_c(random: np.random.Generator) -> Problem:
    best = int(random.integers(1, 4))
    away = np.arange(5) - best
    folds = (0.45 + 0.04 * abs(away)[:, None] + random.uniform(-0.015, 0.015, (5, 3))).round(2)
    lucky = best + int(random.choice([-1, 1]))
    folds[lucky] += random.permutation([-0.12, 0.05, 0.08])
    training = 0.42 - 0.06 * away
    rows = [[c, fixed(own), *map(fixed, held)] for c, own, held in zip(CS, training, folds, strict=True)]
    options = dict.fromkeys(
        range(5), "Take the mean of the three folds for each C. For a loss, lower is better."
    )
    options |= {
        4: "That has the lowest training loss, as the largest C always will. Judge on the held-out folds.",
        lucky: "That has the best single fold, which is luck. Compare the means of the three.",
        best: RIGHT,
    }
    return pick(
        "These are log losses from a search. Which C do you choose?",
        {f"C = {CS[at]}": verdict for at, verdict in options.items()},
        f"C = {CS[best]} has the lowest held-out mean: ({' + '.join(map(fixed, folds[best]))}) / 3 ="
        f" {live(folds.mean(axis=1).min(), 3)}",
        Listing("", ("C", "Training", "Fold 1", "Fold 2", "Fold 3"), rows),
    )


@lesson.exercise("Count the fits")
def count_fits(random: np.random.Generator) -> Problem:
    cs, mixes, folds = int(random.integers(4, 9)), int(random.integers(2, 4)), int(random.choice([3, 5, 10]))
    return figure(
        f"GridSearchCV tries *{cs}* values of C and *{mixes}* of l1_ratio, with *{folds}* folds, and"
        " then refits the best on all the rows. How many models does it fit?",
        "Fits",
        cs * mixes * folds + 1,
        f"Every pair in every fold, and the refit: {cs} × {mixes} × {folds} + 1 ="
        f" {live(cs * mixes * folds + 1, 0)}",
        {
            "That leaves out the last fit, on all the rows.": cs * mixes * folds,
            "A grid tries every pair, so the counts multiply.": (cs + mixes) * folds + 1,
            "Each pair is fitted once in every fold.": cs * mixes + 1,
        },
        decimals=0,
    )
