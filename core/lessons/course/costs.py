"""From what mistakes cost to where the threshold belongs."""

import numpy as np

from ...scoring.choice import Goal, choose
from ...scoring.costs import Costs, textbook_threshold
from ...scoring.metrics import RATIOS, weighted_sum
from ...scoring.scores import Scores
from ...scoring.summary import figures_at
from ...scoring.sweep import Counts
from ...study.run import Run
from ...views.palette import CAUGHT, CLEARED, FALSE_ALARM, MISSED, MUTED, SERIES
from ...wording import amount, percent
from ..lesson import WORKED_EXAMPLE, Lesson, credit
from ..maths.data import one_in_ten
from ..maths.logistic import chances, fitted
from ..stage.explorer import YES_OR_NO, Explorer, held_out
from ..stage.marks import boxes, dots, label, line, stamp
from ..stage.numbers import live
from ..stage.panels import Axes, Plot, scale, shares
from ..stage.plane import boundary, plane, scatter, sides
from ..stage.play import Frame, Play, play, slider, steps

BANK = "sample=bank"
MODELS = {"A": Counts(tp=150, fn=40, fp=60, tn=250), "B": Counts(tp=250, fn=45, fp=5, tn=200)}
# Each cell's column and row, its fill, and the colour of its words.
CELLS = {
    "tp": (0, 1, CAUGHT, "#1A1A1A"),
    "fn": (1, 1, MISSED, "#FFF"),
    "fp": (0, 0, FALSE_ALARM, "#FFF"),
    "tn": (1, 0, CLEARED, "#1A1A1A"),
}
MISSES = (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30)


def matrix(title: str, counts: Counts) -> Plot:
    marks = []
    for cell, (x, y, fill, ink) in CELLS.items():
        marks += [
            boxes(x - 0.49, y - 0.49, x + 0.49, y + 0.49, fill),
            stamp(x, y + 0.1, str(counts[cell]), ink, size=2),
            stamp(x, y - 0.2, YES_OR_NO.cells[cell], ink),
        ]
    return Axes(title, scale("", -0.5, 1.5, {}), scale("", -0.5, 1.5, {})).plot(*marks)


lesson = Lesson(
    9,
    "Costs",
    "When 80% beats 90%, and how costs set the threshold.",
    lambda: matrix("", MODELS["A"]),
    "/?sample=credit",
)


def cost_of(counts: Counts, miss: float) -> float:
    return weighted_sum({"tp": -1, "fn": miss, "fp": 1}, counts)


def cheapest(scores: Scores, costs: Costs) -> float:
    return choose(scores, Goal("cost"), [], costs).threshold


@lesson.step("A catch earns 1 and a false alarm costs 1. Is the more accurate model cheaper?", WORKED_EXAMPLE)
def two_models() -> Play:
    matrices = [
        matrix(f"Model {name}: {percent(RATIOS['accuracy'](counts), 0)} accurate", counts)
        for name, counts in MODELS.items()
    ]
    axes = Axes("A's cost, less B's", scale("a miss costs", 0, 104), scale("", -380, 200), steers=True)
    gaps = {miss: cost_of(MODELS["A"], miss) - cost_of(MODELS["B"], miss) for miss in range(1, 101)}
    ground = (
        axes.level(0),
        line(list(gaps), list(gaps.values()), MUTED),
        label(100, 60, "B is cheaper", anchor="end"),
        label(4, -200, "A is cheaper", anchor="start"),
    )

    def draw(miss: int) -> Frame:
        sums = (
            f"{name} costs {counts.fn} × *{miss}* + {counts.fp} − {counts.tp} ="
            f" {live(cost_of(counts, miss), 0)}"
            for name, counts in MODELS.items()
        )
        return Frame(
            [*matrices, axes.plot(*ground, dots(miss, gaps[miss], size=1.5))], "           ".join(sums)
        )

    return play(
        draw,
        slider("A miss costs", gaps, start=10, along="x"),
        answer=(
            f"Only while a miss costs less than *{min(miss for miss, gap in gaps.items() if gap <= 0)}*. At"
            f" 100, model A costs *{amount(cost_of(MODELS['A'], 100))}* and the more accurate B"
            f" *{amount(cost_of(MODELS['B'], 100))}*. Accuracy is the cost you get by pricing every mistake"
            " alike."
        ),
    )


@lesson.step(
    "A missed subscriber costs 5, and a wasted call 1. Where would you cut?", credit("bank"), runs=(BANK,)
)
def by_hand(run: Run) -> Play:
    scores, costs = held_out(run), Costs(fn=5, fp=1)
    explorer = Explorer(scores, ("matrix", "cost"), ("cost",), words=YES_OR_NO)
    best = cheapest(scores, costs)
    least, usual = (amount(figures_at(scores, threshold, costs)["cost"]) for threshold in (best, 0.5))
    return play(
        lambda: Frame(
            explorer=explorer.at(
                0.5, "At {threshold} you miss {fn:subscriber} and waste {fp:call}.", costs=costs
            )
        ),
        answer=(
            f"Near *{best:.2f}*, where the total is *{least}*, against *{usual}* at 0.5. The usual 0.5 is"
            " right only when both mistakes cost the same."
        ),
    )


@lesson.step("Can you get from the costs to the threshold without searching?", credit("bank"), runs=(BANK,))
def by_formula(run: Run) -> Play:
    scores = held_out(run)
    explorer = Explorer(scores, ("matrix", "cost"), words=YES_OR_NO)

    def draw(miss: float) -> Frame:
        costs = Costs(fn=miss, fp=1)
        rule, best = textbook_threshold(costs), cheapest(scores, costs)
        least = amount(figures_at(scores, best, costs)["cost"])
        says = (
            f"At {{threshold}} the total is {{cost}}. A search of every cut finds {least}, near {best:.2f}."
        )
        return Frame(
            says=f"threshold = false alarm / (false alarm + miss) = 1 / (1 + *{miss:g}*) = {live(rule, 3)}",
            explorer=explorer.at(round(rule, 3), says, costs=costs),
        )

    return play(
        draw,
        slider("A miss costs", MISSES, start=5),
        answer=(
            "Yes, if the scores are true probabilities. Flagging risks (1 − p) × a false alarm, and not"
            " flagging risks p × a miss; the formula is where the two meet. If the scores are not calibrated,"
            " search."
        ),
    )


@lesson.step("Class weights make a miss count for more in training. Is that any different?")
def class_weights() -> Play:
    points = one_in_ten(300)
    plain, cloud = fitted(points, C=np.inf), scatter(points, size=0.8)
    axes, weighted_colour = plane("Weighted, cut at 0.5"), SERIES[3]
    inflation = Axes("Each point's score", shares("plain model"), shares("weighted model"))

    def draw(weight: float) -> Frame:
        weighted = fitted(points, C=np.inf, class_weight={0: 1, 1: weight})
        moved = boundary(
            plain,
            weighted_colour,
            -np.log(weight),
            dashed=True,
            size=1.3,
            name=f"plain, cut at {1 / (1 + weight):.2f}",
        )
        agree = (chances(weighted, points.xy) >= 0.5) == (chances(plain, points.xy) >= 1 / (1 + weight))
        return Frame(
            [
                axes.plot(*sides(weighted), moved, *cloud),
                inflation.plot(
                    line([0, 1], [0, 1], MUTED, dashed=True, size=0.6),
                    dots(chances(plain, points.xy), chances(weighted, points.xy), size=0.7),
                ),
            ],
            f"The two agree on *{agree.sum()}* of {len(agree)} points.       Mean score:"
            f" {live(chances(weighted, points.xy).mean())}, where the true share is"
            f" {points.labels.mean():.2f}.",
        )

    return play(
        draw,
        slider("Weight of the rare class", steps(1, 20, 1), start=5),
        answer=(
            "Hardly. A weight of w draws almost the same line as the plain model cut at 1 / (1 + w). But it"
            " inflates the scores, which are then no longer probabilities. Moving the threshold is free, and"
            " spoils nothing."
        ),
    )
