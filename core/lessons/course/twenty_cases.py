"""The confusion matrix and its ratios, on cases that can be counted by eye."""

import numpy as np
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from ...scoring.choosing.choice import Goal, choose
from ...scoring.figures import BinaryFigures, figures_at
from ...scoring.outcomes import outcomes_at
from ...views.palette import CAUGHT, CLEARED, FALSE_ALARM, MISSED
from ...wording import decimal, percent
from ..derivations.judging import F1
from ..lesson import WORKED_EXAMPLE, Lesson
from ..maths.data import TWENTY
from ..stage.cases import STOPS, SWAPPED, case_table, count_table, scored_cases, with_handle
from ..stage.exercise import RIGHT, Problem, drag, fill_in, matrix, one_of
from ..stage.explorer import HUNDREDTHS, Explorer
from ..stage.marks import dots, line
from ..stage.numbers import live, rounded
from ..stage.panels import Axes, Listing, Plot, shares
from ..stage.play import Frame, Play, handle, play

COUNTED = "At {threshold} you catch {tp} of {positives} positives, with {fp:false alarm}."
ENDS = {"Flag everyone": 0, "Flag nobody": 1}


def picture() -> Plot:
    colours = {"tp": CAUGHT, "fn": MISSED, "fp": FALSE_ALARM, "tn": CLEARED}
    cases = [
        dots(TWENTY.y_score[rows], 0.36 + 0.28 * TWENTY.y_true[rows], colours[cell], size=1.2)
        for cell, rows in outcomes_at(TWENTY, 0.6).cells.items()
    ]
    return Axes("", shares(""), shares("")).plot(*cases, line(0.6, [0, 1]))


lesson = Lesson(
    7,
    "Twenty cases",
    "The confusion matrix, precision, recall and F1, counted by eye.",
    picture,
    "/?sample=credit&cost=none&goal=f1",
)


def at(threshold: float) -> BinaryFigures:
    return figures_at(TWENTY, threshold, None)


@lesson.step("Drag the threshold. Where does a case go when the line passes it?", WORKED_EXAMPLE)
def confusion() -> Play:
    shown = Explorer(TWENTY, ("matrix",), dots=True).at(0.7, COUNTED)
    return play(
        lambda _: Frame(explorer=shown),
        handle(HUNDREDTHS, start=0.7),
        at=[0.3],
        answer=(
            "It moves sideways, never up or down: its row is the truth, and only its column is your decision."
            " Lowering the threshold turns misses into catches, and cleared cases into false alarms."
        ),
    )


@lesson.step("Can precision and recall both reach 100%?", WORKED_EXAMPLE)
def precision_and_recall() -> Play:
    explorer = Explorer(TWENTY, ("matrix", "rates"), ("precision", "recall"), dots=True)
    says = (
        "At {threshold}, precision (flags that are right) is {precision}, and recall (positives"
        " caught) is {recall}."
    )
    shown = explorer.at(0.7, says, ENDS)
    return play(
        lambda _: Frame(explorer=shown),
        handle(HUNDREDTHS, start=0.7),
        at=[0.05],
        answer=(
            f"Not while the classes overlap. At 0.9 precision is *{percent(at(0.9)['precision'])}* but"
            f" recall *{percent(at(0.9)['recall'])}*; full recall leaves precision"
            f" *{percent(at(0.05)['precision'])}*. With nothing flagged, precision is 0 / 0: undefined,"
            " not 100%."
        ),
    )


@lesson.step("Which threshold gives the best F1?", WORKED_EXAMPLE, maths=F1)
def f1() -> Play:
    explorer = Explorer(TWENTY, ("matrix", "rates"), ("f1", "specificity"), dots=True)
    shown = explorer.at(
        0.8, "At {threshold} precision is {precision} and recall {recall}. F1 is high only if both are."
    )
    best = choose(TWENTY, Goal("f1"), [], None).cut

    def draw(threshold: float) -> Frame:
        here = at(threshold)
        ratios = {name: decimal(here[name]) for name in ("precision", "recall", "f1")}
        mean = None if here["precision"] is None else (here["precision"] + here["recall"]) / 2
        counts = rounded(0, tp=here["tp"], fp=here["fp"], fn=here["fn"])
        return Frame(explorer=shown, numbers={**counts, **ratios, "mean": decimal(mean)})

    return play(
        draw,
        handle(HUNDREDTHS, start=0.8),
        at=[best],
        answer=(
            f"*{best:g}*, where F1 is *{decimal(at(best)['f1'])}* and specificity, the share of negatives"
            f" that are cleared, *{percent(at(best)['specificity'])}*. F1 never looks at the cleared cases,"
            " and it knows nothing of what a mistake costs."
        ),
    )


@lesson.step("You need 80% recall. How high can the threshold go?", WORKED_EXAMPLE)
def on_the_line() -> Play:
    stops = sorted({*HUNDREDTHS, *TWENTY.y_score.tolist()})
    explorer = Explorer(TWENTY, ("matrix", "rates"), ("precision", "recall"), stops=stops, dots=True)
    highest = max(stop for stop in stops if at(stop)["recall"] >= 0.8)
    strictly = (TWENTY.y_score[TWENTY.y_true] > highest).mean()
    shown = explorer.at(0.3, COUNTED)
    return play(
        lambda _: Frame(explorer=shown),
        handle(stops, start=0.3),
        at=[highest],
        answer=(
            f"To *{highest:g}*, a case's own score, since we flag when score ≥ threshold. Write > by mistake"
            f" and recall is *{percent(strictly)}*. On new cases a threshold this tight often falls short,"
            " so leave a margin."
        ),
    )


@lesson.step("How many different decisions can twenty scores give?", WORKED_EXAMPLE)
def every_threshold() -> Play:
    explorer = Explorer(TWENTY, stops=STOPS, dots=True).at(0.7, COUNTED)
    falling = STOPS[::-1]
    rows = [
        [f"{cut:.2f}", *(str(row[cell]) for cell in ("tp", "fp"))]
        + [decimal(row[ratio], 2) for ratio in ("precision", "recall", "f1")]
        for cut, row in zip(falling, map(at, falling), strict=True)
    ]

    def draw(threshold: float) -> Frame:
        head, lit = ("Cut", "TP", "FP", "Precision", "Recall", "F1"), falling.index(threshold)
        return Frame(
            [Listing("", head, rows[top : top + 7], lit - top) for top in (0, 7, 14)], explorer=explorer
        )

    return play(
        draw,
        handle(STOPS, start=0.7),
        at=[0],
        answer=(
            f"{len(TWENTY.sweep.cuts)}: flag nobody, and then one case more each time. Every threshold"
            " gives one of these rows, and every curve in the next lesson is this table, drawn."
        ),
    )


@lesson.exercise("Fill in the matrix")
def count_them(random: np.random.Generator) -> Problem:
    cases = scored_cases(random, 8)
    threshold = cases.y_score[random.integers(2, 6)]

    def cells(flagged: np.ndarray) -> list[int]:
        return confusion_matrix(cases.y_true, flagged, labels=[True, False]).ravel().tolist()

    tp, fn, fp, tn = cells(cases.y_score >= threshold)
    strict = cells(cases.y_score > threshold)
    return matrix(
        f"The threshold is *{threshold:.2f}*. Fill in the confusion matrix of these eight cases.",
        (tp, fn, fp, tn),
        f"The top {tp + fp} are flagged, down to {threshold:.2f} itself: *{tp}* caught and *{fp}*"
        f" wrongly flagged. Of the rest, *{fn}* missed and *{tn}* cleared.",
        {
            f"The case at exactly {threshold:.2f} is flagged too: the rule is score ≥ threshold.": strict,
            SWAPPED: (tp, fp, fn, tn),
            "That flags the low scores. It is the high ones that are flagged.": (fn, tp, tn, fp),
        },
        shows=case_table(cases),
    )


@lesson.exercise("Precision, recall, F1")
def ratios(random: np.random.Generator) -> Problem:
    tp, fn, fp, tn = map(int, 5 * random.integers((2, 1, 1, 12), (10, 9, 9, 30)))
    precision, recall, f1, _ = precision_recall_fscore_support(
        [1, 1, 0, 0], [1, 0, 1, 0], sample_weight=[tp, fn, fp, tn], average="binary"
    )
    swapped, plain_mean = (recall, precision, f1), (precision, recall, (precision + recall) / 2)
    return fill_in(
        "Work out the three figures of this matrix.",
        {"Precision": precision, "Recall": recall, "F1": f1},
        f"Precision is {tp} / ({tp} + {fp}) = {live(precision)}, recall is {tp} / ({tp} + {fn}) ="
        f" {live(recall)}, and F1 is 2 × {tp} / (2 × {tp} + {fp} + {fn}) = {live(f1)}",
        {
            "Precision and recall are swapped. Precision divides by all that are flagged.": swapped,
            "That F1 is the plain mean. F1 is the harmonic mean, 2PR / (P + R).": plain_mean,
            "That F1 lacks its factor of 2: it is 2PR / (P + R).": (precision, recall, f1 / 2),
        },
        shows=count_table(tp, fn, fp, tn),
    )


@lesson.exercise("Meet a floor")
def recall_floor(random: np.random.Generator) -> Problem:
    cases, floor = scored_cases(random, 12), one_of(random, (0.5, 0.6, 0.8))
    recalls = {stop: figures_at(cases, stop, None)["recall"] for stop in STOPS}
    best = max(stop for stop, recall in recalls.items() if recall >= floor)

    def judge(threshold: float) -> str:
        if threshold > best:
            return (
                f"Recall is only {recalls[threshold]:.0%} here. It is the share of the 6 positives"
                " that are flagged."
            )
        if threshold < best:
            return (
                "The floor is met, but the handle can go higher. A case right on the line is still flagged."
            )
        return RIGHT

    return drag(
        f"Drag to the *highest* threshold that gives a recall of at least *{floor:.0%}*.",
        with_handle(cases),
        judge,
        f"At {best:g}, the score of the last positive that you need, recall is"
        f" {recalls[best] * 6:.0f} / 6 = {live(recalls[best])}",
    )
