"""Resampling a rare class: how it works, what it buys, and how it fools people."""

import numpy as np

from ...models.rebalancing import MADE_UP
from ...scoring.figures import figures_at
from ...scoring.formulas import roc_auc
from ...scoring.scores import Scores, scores_of
from ...views.explorer.scene import Words
from ...views.palette import GOOD, MUTED, POSITIVE, SERIES
from ...wording import decimal, percent
from ..lesson import Lesson
from ..maths.data import Points, one_in_ten, scattered
from ..maths.logistic import chances, fitted
from ..maths.resampling import births, neighbour_scores, resampled
from ..stage.exercise import Problem, fill_in, one_of
from ..stage.explorer import HUNDREDTHS, Explorer
from ..stage.marks import Mark, dots, line, link, rings, x_and_y
from ..stage.numbers import fixed, live
from ..stage.panels import Axes, Listing, Plot, Scale, scale
from ..stage.plane import plane, scatter, sides
from ..stage.play import Frame, Play, choice, handle, play, slider, steps, timeline

TRAINING, FRESH = one_in_ten(200), one_in_ten(5000, seed=3)
SAMPLERS = {"None": "none", "Undersample": "under", "Oversample": "over", "SMOTE": "smote"}
FEW = one_in_ten(120, seed=6)
CLOSE_UP = Axes("Close up: one rare case", Scale("", -0.85, 2.45), Scale("", -0.7, 1.5), equal=True)


def picture() -> Plot:
    made = births(FEW.of_class(1), 30)
    links = [link(birth.parent, birth.partner, MUTED, size=0.4) for birth in made]
    children = np.array([birth.child for birth in made])
    return Axes("", Scale("", -0.1, 1.6), CLOSE_UP.y).plot(
        *links,
        rings(*x_and_y(children), POSITIVE, size=0.8),
        dots(*x_and_y(FEW.of_class(1)), POSITIVE, size=1.2),
    )


lesson = Lesson(
    10,
    "SMOTE",
    "Making up rare cases, and whether it helps.",
    picture,
    "/imbalance?sample=thyroid&imbalance=smote",
)


def after(points: Points, origin: np.ndarray) -> list[Mark]:
    """Real rows as dots, larger where they were copied, and made-up rows as rings."""
    rows, first, copies = np.unique(origin, return_index=True, return_counts=True)
    copied = points.xy[first[(copies > 1) & (rows != MADE_UP)]]
    made = points.xy[origin == MADE_UP]
    marks = []
    if len(made):
        marks.append(rings(*x_and_y(made), POSITIVE, size=0.56, name="made up"))
    if len(copied):
        marks.append(dots(*x_and_y(copied), POSITIVE, size=2.4, opacity=0.4, name="copied"))
    return [*marks, *scatter(points.taken(first[rows != MADE_UP]), size=0.8)]


def on_fresh_points(weights: np.ndarray) -> Scores:
    return scores_of(FRESH.labels, chances(weights, FRESH.xy))


@lesson.step("SMOTE makes up new cases of the rare class. Where does it put them?")
def one_at_a_time() -> Play:
    made = births(FEW.of_class(1), 60)
    children = rings(*x_and_y(np.array([birth.child for birth in made])), POSITIVE, name="made up")
    real, enlarged = scatter(FEW, ("common", "rare")), scatter(FEW, size=1.4)

    def spot(xy: np.ndarray) -> str:
        return f"({fixed(xy[0])}, {fixed(xy[1])})"

    def draw(count: int) -> Frame:
        birth = made[count - 1]
        working = [
            link(birth.parent, birth.neighbours, MUTED, size=0.6, dashed=True, name="its five nearest"),
            link(birth.parent, birth.partner),
            *enlarged,
            rings(*x_and_y(birth.parent), size=2.2),
            dots(*x_and_y(birth.child), GOOD, size=1.7, name="new"),
        ]
        parent = spot(birth.parent)
        return Frame(
            [plane("So far").plot(children.first(count), *real), CLOSE_UP.plot(*working)],
            f"new = {parent} + {live(birth.share)} × ({spot(birth.partner)} − {parent}) ="
            f" *{spot(birth.child)}*",
        )

    return play(
        draw,
        timeline("Made up", range(1, len(made) + 1)),
        at=[len(made)],
        answer=(
            "Only on straight lines between rare cases that we already have, even where those lines run"
            " through the common class. It fills in the gaps, and brings no news about where other rare cases"
            " may be."
        ),
    )


@lesson.step("Three ways to even out the classes. Which one ranks new cases better?")
def samplers() -> Play:
    axes, rows, plots = plane("What the model is trained on"), [], {}
    for name, imbalance in SAMPLERS.items():
        points, origin = resampled(TRAINING, imbalance)
        scores = on_fresh_points(weights := fitted(points))
        at_half = figures_at(scores, 0.5, None)
        sizes = np.bincount(points.labels)
        rates = [percent(at_half[rate], 0) for rate in ("recall", "precision")]
        rows.append([name, *rates, decimal(roc_auc(scores.sweep))])
        plots[name] = (
            axes.plot(*sides(weights), *after(points, origin)),
            f"Trained on *{sizes[0]}* common and *{sizes[1]}* rare cases.",
        )

    def draw(name: str) -> Frame:
        plot, says = plots[name]
        head = ("Treatment", "Recall", "Precision", "AUC")
        return Frame(
            [plot, Listing("On 5,000 new cases, cut at 0.5", head, rows, list(plots).index(name))], says
        )

    return play(
        draw,
        choice("Treatment", SAMPLERS),
        at=["SMOTE"],
        kept=1,
        answer=(
            f"None of them. Each slides the line towards the common class, so recall rises (*{rows[0][1]}* to"
            f" *{rows[-1][1]}* with SMOTE) and precision falls. AUC, which judges the ranking, goes from"
            f" *{rows[0][3]}* to *{rows[-1][3]}*."
        ),
    )


@lesson.step("Can you match SMOTE with the plain model, just by moving its threshold?")
def rival() -> Play:
    plain = on_fresh_points(fitted(TRAINING))
    target = figures_at(on_fresh_points(fitted(resampled(TRAINING, "smote")[0])), 0.5, None)
    explorer = Explorer(plain, ("matrix", "pr"), ("recall", "precision"), words=Words("rare", "common"))
    says = (
        f"To match: SMOTE at 0.5 has recall {percent(target['recall'])} and precision"
        f" {percent(target['precision'])}. You are at {{threshold}}."
    )
    cut = min(HUNDREDTHS, key=lambda cut: abs(figures_at(plain, cut, None)["recall"] - target["recall"]))
    matched = figures_at(plain, cut, None)
    shown = explorer.at(0.5, says)
    return play(
        lambda _: Frame(explorer=shown),
        handle(HUNDREDTHS, start=0.5),
        at=[cut],
        answer=(
            f"Yes. At *{cut:g}* it has recall *{percent(matched['recall'])}* and precision"
            f" *{percent(matched['precision'])}*, with no made-up rows, and with scores that are still"
            " probabilities. Always try this before you resample."
        ),
    )


@lesson.step("These labels are pure chance. How good can SMOTE make a model look?")
def before_the_split() -> Play:
    noise = Points(scattered(400, seed=3), (np.arange(400) < 40).astype(int))
    ratios = [0.125, *steps(0.2, 1, 0.1)]
    grown = [resampled(noise, "smote", ratio) for ratio in ratios]
    added = [len(origin) - 400 for _, origin in grown]
    wrong = [roc_auc(neighbour_scores(points).sweep) for points, _ in grown]
    right = [roc_auc(neighbour_scores(noise, "smote", ratio).sweep) for ratio in ratios]
    axes = Axes("AUC in five folds", scale("cases made up", -10, 330), scale("", 0.4, 1), steers=True)
    curves = (
        axes.level(0.5),
        line(added, wrong, SERIES[3], name="SMOTE, then split"),
        line(added, right, GOOD, name="split first"),
    )

    def draw(count: int) -> Frame:
        at = added.index(count)
        markers = dots(count, wrong[at], SERIES[3], size=1.5), dots(count, right[at], GOOD, size=1.5)
        return Frame(
            [plane("Nothing to learn").plot(*after(*grown[at])), axes.plot(*curves, *markers)],
            f"Three nearest neighbours.   SMOTE, then split: AUC {live(wrong[at])}       Split first: AUC"
            f" {live(right[at])}",
            numbers={"ratio": f"{ratios[at]:g}"},
        )

    return play(
        draw,
        slider("Cases made up", added, start=100, along="x"),
        at=[added[-1]],
        kept=1,
        answer=(
            f"AUC {live(wrong[-1])}, from nothing. Resample before the split, and the test folds fill with"
            " made-up cases whose relatives were trained on. Resample the training folds alone, and the"
            f" truth shows: {live(right[-1])}."
        ),
    )


@lesson.exercise("Make up a case")
def new_point(random: np.random.Generator) -> Problem:
    parent, partner = random.integers(1, 10, (2, 2))
    share = one_of(random, (0.2, 0.25, 0.3, 0.4, 0.75, 0.8))
    child = (1 - share) * parent + share * partner
    backwards, no_gap = partner + share * (parent - partner), parent + share * partner
    sums = (
        f"{name} is {start} + {share} × ({end} − {start}) = {live(value)}"
        for name, start, end, value in zip(("x₁", "x₂"), parent, partner, child, strict=True)
    )
    return fill_in(
        f"SMOTE starts at the rare case (*{parent[0]}*, *{parent[1]}*), picks its neighbour"
        f" (*{partner[0]}*, *{partner[1]}*), and draws the share *{share}*. Where is the new case?",
        {"x₁": child[0], "x₂": child[1]},
        ", and ".join(sums),
        {
            "That starts from the neighbour. Start from the case, and go towards the neighbour.": backwards,
            "That adds a share of the neighbour itself. Add a share of the gap between the two.": no_gap,
            "That is the midpoint. SMOTE goes the share that it drew.": (parent + partner) / 2,
        },
    )


@lesson.exercise("Split first")
def how_many(random: np.random.Generator) -> Problem:
    common, rare = one_of(random, (400, 600, 900, 1500)), one_of(random, (20, 40, 50, 100))
    made, tested = (common - rare) * 4 // 5, rare // 5
    too_early = common - rare, common // 5
    return fill_in(
        f"You have *{common}* common and *{rare}* rare cases. You hold out a fifth of each class for"
        " testing, and use SMOTE, the right way, to make the classes even.",
        {"Cases made up": made, "Rare test cases": tested},
        f"Only the training rows are resampled: ({common} − {rare}) × 4 / 5 = {live(made, 0)}. The"
        f" test rows stay real: {rare} / 5 = {live(tested, 0)}",
        {
            "That resamples before the split, which puts made-up cases among the test rows.": too_early,
            "That evens out the whole table. SMOTE may see the training rows alone.": (common - rare, tested),
            "That evens out the test rows too. They must stay as they came.": (made, common // 5),
            "That is the rare class's new size. Some of those cases are real.": (common * 4 // 5, tested),
        },
        decimals=0,
    )
