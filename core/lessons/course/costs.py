"""From what mistakes cost to where the threshold belongs."""

import numpy as np
from scipy.special import expit

from ...runs.run import Run
from ...scoring.choosing.choice import Goal, choose
from ...scoring.choosing.smoothing import smoothed
from ...scoring.costs import Costs, textbook_threshold
from ...scoring.figures import figures_at
from ...scoring.formulas import weighted_sum
from ...scoring.metrics import RATIOS
from ...scoring.scores import Scores, scores_of
from ...scoring.sweep import Counts
from ...views.palette import CAUGHT, CLEARED, FALSE_ALARM, MISSED, MUTED, SERIES
from ...wording import amount, percent
from ..derivations.judging import THRESHOLD, WEIGHTS
from ..lesson import WORKED_EXAMPLE, Lesson, credit
from ..maths.data import one_in_ten
from ..maths.logistic import chances, fitted
from ..stage.cases import STOPS, SWAPPED, count_table, scored_cases, with_handle
from ..stage.exercise import RIGHT, Problem, drag, figure, one_of
from ..stage.explorer import HUNDREDTHS, YES_OR_NO, Explorer, counts_for_code, held_out
from ..stage.marks import boxes, dots, label, line, stamp
from ..stage.numbers import live, rounded
from ..stage.panels import Axes, Plot, scale, shares
from ..stage.plane import boundary, plane, scatter, sides
from ..stage.play import Frame, Play, choice, handle, play, slider, steps

BANK = "sample=bank"
FAIR = "On the same cases"
MODEL_A = Counts(tp=150, fn=40, fp=60, tn=250)
MODELS_B = {
    FAIR: Counts(tp=145, fn=45, fp=5, tn=305),
    "A well-known pair": Counts(tp=250, fn=45, fp=5, tn=200),
}
# Each cell's column and row, its fill, and the colour of its words.
CELLS = {
    "tp": (0, 1, CAUGHT, "#1A1A1A"),
    "fn": (1, 1, MISSED, "#FFF"),
    "fp": (0, 0, FALSE_ALARM, "#FFF"),
    "tn": (1, 0, CLEARED, "#1A1A1A"),
}
MISSES = (1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 30)
SAMPLES, SAMPLE_SIZES = 40, (200, 1000, 5000)


def matrix(title: str, counts: Counts) -> Plot:
    marks = []
    for cell, (x, y, fill, ink) in CELLS.items():
        marks += [
            boxes(x - 0.49, y - 0.49, x + 0.49, y + 0.49, fill),
            stamp(x, y + 0.1, str(counts[cell]), ink, size=2),
            stamp(x, y - 0.2, YES_OR_NO.cells[cell], ink),
        ]
    return Axes(title, scale("", -0.5, 1.5, {}), scale("", -0.5, 1.5, {})).plot(*marks)


def picture() -> Plot:
    whole = matrix("", MODEL_A)
    return whole.axes.plot(*(mark for mark in whole.marks if not mark.text))


lesson = Lesson(
    9,
    "Costs",
    "When 80% beats 90%, and how costs set the threshold.",
    picture,
    "/?sample=credit",
    calculator="matrix=150,40,60,250&matrix=250,45,5,200&cost=tp=-1,fn=100,fp=1",
)


def cost_of(counts: Counts, miss: float) -> float:
    return weighted_sum({"tp": -1, "fn": miss, "fp": 1}, counts)


def cheapest(scores: Scores, costs: Costs) -> tuple[float, str]:
    """The best of the handle's own stops, which is all that a student can find, and its total."""
    totals = {stop: figures_at(scores, stop, costs)["cost"] for stop in HUNDREDTHS}
    return min(totals, key=totals.__getitem__), amount(min(totals.values()))


@lesson.step("A catch earns 1 and a false alarm costs 1. Is the more accurate model cheaper?", WORKED_EXAMPLE)
def two_models() -> Play:
    misses = range(1, 101)
    axes = Axes("A's cost, less B's", scale("a miss costs", 0, 104), scale("", -480, 220), steers=True)
    gaps = {
        pair: [cost_of(MODEL_A, miss) - cost_of(rival, miss) for miss in misses]
        for pair, rival in MODELS_B.items()
    }
    sides_named = label(100, 70, "B is cheaper", anchor="end"), label(4, -400, "A is cheaper", anchor="start")
    curves = {pair: line(misses, gap, MUTED) for pair, gap in gaps.items()}

    def draw(pair: str, miss: int) -> Frame:
        models = {"A": MODEL_A, "B": MODELS_B[pair]}
        matrices = [
            matrix(f"Model {name}: {percent(RATIOS['accuracy'](counts), 0)} accurate", counts)
            for name, counts in models.items()
        ]
        sums = (
            f"{name} costs {counts.fn} × *{miss}* + {counts.fp} − {counts.tp} ="
            f" {live(cost_of(counts, miss), 0)}"
            for name, counts in models.items()
        )
        gap = axes.plot(axes.level(0), curves[pair], *sides_named, dots(miss, gaps[pair][miss - 1], size=1.5))
        return Frame([*matrices, gap], "           ".join(sums))

    even = misses[gaps[FAIR].index(0)]
    return play(
        draw,
        choice("Models", MODELS_B),
        slider("A miss costs", misses, start=3, along="x"),
        at=[FAIR, 20],
        kept=2,
        answer=(
            f"Only while a miss costs less than *{even}*. At 20, A costs {live(cost_of(MODEL_A, 20), 0)} and"
            f" the more accurate B {live(cost_of(MODELS_B[FAIR], 20), 0)}. The well-known pair hides a slip:"
            " add up the top rows. A met 190 positives and B 295, so their costs cannot be compared."
        ),
    )


@lesson.step(
    "A missed subscriber costs 5, and a wasted call 1. Where would you cut?", credit("bank"), runs=(BANK,)
)
def by_hand(run: Run) -> Play:
    scores, costs = held_out(run), Costs(fn=5, fp=1)
    explorer = Explorer(scores, ("matrix", "cost"), ("cost",), words=YES_OR_NO)
    shown = explorer.at(0.5, "At {threshold} you miss {fn:subscriber} and waste {fp:call}.", costs=costs)
    (best, least), usual = cheapest(scores, costs), amount(figures_at(scores, 0.5, costs)["cost"])
    return play(
        lambda threshold: Frame(explorer=shown, numbers=counts_for_code(scores, threshold)),
        handle(HUNDREDTHS, start=0.5),
        at=[best],
        answer=(
            f"At *{best:g}*, where the total is *{least}*, against *{usual}* at 0.5. The usual 0.5 is"
            " right only when both mistakes cost the same."
        ),
    )


@lesson.step(
    "Can you get from the costs to the threshold without searching?",
    credit("bank"),
    runs=(BANK,),
    maths=THRESHOLD,
)
def by_formula(run: Run) -> Play:
    scores = held_out(run)
    explorer = Explorer(scores, ("matrix", "cost"), words=YES_OR_NO)

    def draw(miss: float) -> Frame:
        costs = Costs(fn=miss, fp=1)
        rule, (best, least) = textbook_threshold(costs), cheapest(scores, costs)
        says = f"At {{threshold}} the total is {{cost}}. A search by hundredths finds {least}, at {best:g}."
        return Frame(
            says=f"threshold = false alarm / (false alarm + miss) = 1 / (1 + *{miss:g}*) = {live(rule, 3)}",
            explorer=explorer.at(round(rule, 3), says, costs=costs),
            numbers={"miss": f"{miss:g}", **rounded(3, rule=rule)},
        )

    return play(
        draw,
        slider("A miss costs", MISSES, start=5),
        at=[10],
        answer=(
            "Yes, if the scores are true probabilities. Flagging risks (1 − p) × a false alarm, and not"
            " flagging risks p × a miss; the formula is where the two meet. If the scores are not calibrated,"
            " search."
        ),
    )


@lesson.step("Class weights make a miss count for more in training. Is that any different?", maths=WEIGHTS)
def class_weights() -> Play:
    points = one_in_ten(300)
    plain, cloud = fitted(points, C=np.inf), scatter(points, size=0.8)
    axes, weighted_colour = plane("Weighted, cut at 0.5"), SERIES[3]
    inflation = Axes("Each point's score", shares("plain model"), shares("weighted model"))

    def draw(weight: float) -> Frame:
        weighted = fitted(points, C=np.inf, class_weight={0: 1, 1: weight})
        cut = 1 / (1 + weight)
        before, after = chances(plain, points.xy), chances(weighted, points.xy)
        name = f"plain, cut at {cut:.2f}"
        moved = boundary(plain, weighted_colour, -np.log(weight), dashed=True, size=1.3, name=name)
        agree = (after >= 0.5) == (before >= cut)
        diagonal = line([0, 1], [0, 1], MUTED, dashed=True, size=0.6)
        return Frame(
            [
                axes.plot(*sides(weighted), moved, *cloud),
                inflation.plot(diagonal, dots(before, after, size=0.7)),
            ],
            f"The two agree on *{agree.sum()}* of {len(agree)} points.       Mean score:"
            f" {live(after.mean())}, where the true share is"
            f" {points.labels.mean():.2f}.",
            numbers={"w": f"{weight:g}", **rounded(2, shift=np.log(weight), cut=cut)},
        )

    return play(
        draw,
        slider("Weight of the rare class", steps(1, 20, 1), start=5),
        at=[15],
        answer=(
            "Hardly. A weight of w draws almost the same line as the plain model cut at 1 / (1 + w). But it"
            " inflates the scores, which are then no longer probabilities. Moving the threshold is free, and"
            " spoils nothing."
        ),
    )


def sampled_thresholds(rows: int, costs: Costs) -> dict[str, list[float]]:
    """Both choices on many samples. The scores are half the true chance, so no formula gives the answer."""
    random, found = np.random.default_rng(0), {"exact": list[float](), "smoothed": list[float]()}
    for _ in range(SAMPLES):
        chance = expit(random.normal(-1.5, 1.5, rows))
        scores = scores_of(random.random(rows) < chance, chance / 2)
        for name, expected in (("exact", None), ("smoothed", smoothed(scores))):
            found[name].append(choose(scores, Goal("cost"), [], costs, expected).cut)
    return found


@lesson.step("Another sample would give another threshold. Can you land nearer to the true one?")
def scatter_of_thresholds() -> Play:
    costs = Costs(fn=3, fp=1)
    truth = textbook_threshold(costs) / 2
    samples = {rows: sampled_thresholds(rows, costs) for rows in SAMPLE_SIZES}
    heights = np.linspace(-0.3, 0.3, SAMPLES)
    places = scale("", -0.6, 1.6, {1: "exact", 0: "smoothed"})
    axes = Axes(f"The cheapest threshold in each of {SAMPLES} samples", scale("threshold", 0, 0.3), places)

    def distance(rows: int, name: str) -> str:
        return live(np.abs(np.array(samples[rows][name]) - truth).mean(), 3)

    def draw(rows: int) -> Frame:
        plot = axes.plot(
            axes.upright(truth, name=f"true best, {truth:g}"),
            dots(samples[rows]["exact"], 1 + heights),
            dots(samples[rows]["smoothed"], heights, SERIES[3]),
        )
        exact, smooth = distance(rows, "exact"), distance(rows, "smoothed")
        return Frame([plot], f"Mean distance from the true best: exact {exact}, smoothed {smooth}")

    return play(
        draw,
        slider("Rows in a sample", SAMPLE_SIZES),
        at=[1000],
        answer=(
            "Yes. The exact search takes the lowest notch of a jagged curve, and the notch is partly luck."
            " Smoothing first learns from every row how the chance of a positive rises with the score. On"
            f" 1,000 rows it lands {distance(1000, 'smoothed')} from the true best, against"
            f" {distance(1000, 'exact')}. The app marks it as “Best on new rows”."
        ),
    )


@lesson.exercise("Add it up")
def total(random: np.random.Generator) -> Problem:
    tp, fn, fp, tn = map(int, 5 * random.integers((4, 1, 2, 30), (12, 6, 12, 60)))
    miss, alarm, gain = (one_of(random, each) for each in ((10, 20, 50), (2, 3, 5), (1, 2, 4)))
    value = fn * miss + fp * alarm - tp * gain
    swapped = fp * miss + fn * alarm - tp * gain
    return figure(
        f"A miss costs *{miss}*, a false alarm costs *{alarm}*, and a catch earns *{gain}*. What is"
        " the total cost?",
        "Total cost",
        value,
        f"Multiply each count by its price: {fn} × {miss} + {fp} × {alarm} − {tp} × {gain} ="
        f" {live(value, 0)}",
        {
            SWAPPED: swapped,
            "What a catch earns is taken off the cost, not added.": value + 2 * tp * gain,
            "That leaves out what the catches earn.": value + tp * gain,
        },
        decimals=0,
        shows=count_table(tp, fn, fp, tn),
    )


@lesson.exercise("From the formula")
def cheapest_by_formula(random: np.random.Generator) -> Problem:
    miss, alarm = one_of(random, (10, 15, 20, 30, 40, 60)), one_of(random, (5, 8, 12, 25))
    value = textbook_threshold(Costs(fn=miss, fp=alarm))
    odds = alarm / miss
    return figure(
        f"A miss costs *{miss}* and a false alarm *{alarm}*. The scores are true probabilities. Which"
        " threshold is cheapest?",
        "Threshold",
        value,
        f"Flagging and not flagging risk the same at {alarm} / ({alarm} + {miss}) = {live(value)}",
        {
            "The costs are swapped. The dearer a miss, the lower the threshold.": 1 - value,
            "That is the ratio of the costs, which is the threshold's odds. Divide by their sum.": odds,
            "0.5 is right only when both mistakes cost the same.": 0.5,
        },
    )


@lesson.exercise("Find the cheapest")
def cheapest_by_hand(random: np.random.Generator) -> Problem:
    cases, miss = scored_cases(random, 12), one_of(random, (3, 4, 5))
    at = {stop: figures_at(cases, stop, Costs(fn=miss, fp=1)) for stop in STOPS}
    best = min(STOPS[::-1], key=lambda stop: at[stop]["cost"])
    fewest = min(each["fn"] + each["fp"] for each in at.values())

    def judge(threshold: float) -> str:
        here = at[threshold]
        if here["cost"] == at[best]["cost"]:
            return RIGHT
        if here["fn"] + here["fp"] == fewest:
            return (
                f"That makes the fewest mistakes, but they cost {here['cost']:g}. One miss is worth"
                f" {miss} false alarms."
            )
        return f"This costs {here['fn']} × {miss} + {here['fp']} = {here['cost']:g}, and you can do better."

    return drag(
        f"A miss costs *{miss}* and a false alarm *1*. Drag to a threshold with the lowest total for"
        " these cases.",
        with_handle(cases),
        judge,
        f"At {best:g} the total is {at[best]['fn']} × {miss} + {at[best]['fp']} ="
        f" {live(at[best]['cost'], 0)}",
    )
