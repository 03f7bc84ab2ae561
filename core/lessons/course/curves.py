"""ROC and precision-recall curves, and what the area under them means."""

from itertools import product
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from ...scoring.figures import figures_at
from ...scoring.formulas import average_precision, roc_auc, weighted_sum
from ...scoring.metrics import RATIOS
from ...scoring.scores import Scores
from ...views.palette import GOOD, MISSED, MUTED, NEGATIVE, POSITIVE
from ...wording import decimal, percent
from ..derivations.judging import PREVALENCE
from ..lesson import WORKED_EXAMPLE, Lesson
from ..maths.data import TWENTY, scores_at
from ..stage.cases import STOPS, case_table, scored_cases, with_handle
from ..stage.exercise import RIGHT, Problem, drag, figure, one_of
from ..stage.explorer import HUNDREDTHS, Explorer
from ..stage.marks import BOX, INK, Mark, Trail, area, boxes, dots, line, rings
from ..stage.numbers import live, rounded
from ..stage.panels import Axes, Plot, Scale, scale, shares
from ..stage.play import Frame, Play, handle, play, slider, timeline

ROC = Axes("ROC", shares("false positive rate"), shares("recall"))
PR = Axes("Precision-recall", shares("recall"), shares("precision"))


def curve(scores: Scores, across: str, up: str, colour: str = INK, **look: Any) -> Mark:
    counts = scores.sweep.counts()
    return line(RATIOS[across](counts), RATIOS[up](counts), colour, **look)


def picture() -> Plot:
    roc = curve(TWENTY, "fpr", "recall")
    return ROC.plot(
        area([*roc.x, 1], [*roc.y, 0], GOOD, opacity=0.3), roc, line([0, 1], [0, 1], MUTED, dashed=True)
    )


lesson = Lesson(
    8,
    "Drawing the curves",
    "ROC and precision-recall, point by point, and what AUC means.",
    picture,
    "/?sample=thyroid",
)


def point_by_point(axes: Axes, across: str, up: str, guide: Mark, whole: str, answer: str) -> Play:
    """The curve as far as the threshold has come down, beside the explorer that moves it.

    `whole` is the figure that sums up the finished curve.
    """
    explorer = Explorer(TWENTY, ("matrix",), dots=True).at(
        0.8, "At {threshold} you flag {tp:positive} and {fp:negative}."
    )
    sweep = TWENTY.sweep
    falling = sweep.counts(slice(None, None, -1))
    trail = Trail(RATIOS[across](falling), RATIOS[up](falling))

    def draw(threshold: float) -> Frame:
        cut = sweep.index(threshold)
        counts = sweep.counts(cut)
        workings = (
            f"{metric.label.lower()} = *{weighted_sum(metric.ratio.numerator, counts):.0f}* /"
            f" {weighted_sum(metric.ratio.denominator, counts):.0f} = *{decimal(metric(counts), 2)}*"
            for metric in (RATIOS[across], RATIOS[up])
        )
        drawn = axes.titled(f"{axes.title}: {whole}") if cut == 0 else axes
        return Frame(
            [drawn.plot(guide, *trail.to(len(sweep.cuts) - 1 - cut))], "       ".join(workings), explorer
        )

    return play(draw, handle(HUNDREDTHS, start=0.8), at=[0], beside=True, answer=answer)


@lesson.step("Lower the threshold past each case. Which way does the ROC curve go?", WORKED_EXAMPLE)
def roc() -> Play:
    answer = (
        "Up for each positive, and right for each negative. A perfect ranking goes all the way up first, and"
        " a random one keeps near the diagonal. Each point is one threshold; the curve belongs to the"
        " ranking."
    )
    return point_by_point(
        ROC,
        "fpr",
        "recall",
        line([0, 1], [0, 1], MUTED, size=0.6, dashed=True, name="guessing"),
        f"AUC {decimal(roc_auc(TWENTY.sweep))}",
        answer,
    )


@lesson.step("And the precision-recall curve: why is it a saw?", WORKED_EXAMPLE)
def precision_recall() -> Play:
    mean = decimal(average_precision(TWENTY.sweep))
    answer = (
        "A negative drops precision and leaves recall alone; a positive lifts both, or holds a precision of"
        " 1. The curve ends at the share of positives. The mean of the precisions at each catch is the"
        f" average precision, *{mean}*."
    )
    return point_by_point(
        PR, "recall", "precision", PR.level(TWENTY.y_true.mean(), name="guessing"), f"AP {mean}", answer
    )


@lesson.step("Pick one positive and one negative. How often is the positive ranked higher?", WORKED_EXAMPLE)
def pairs() -> Play:
    positives, negatives = TWENTY.y_score[TWENTY.y_true], TWENTY.y_score[~TWENTY.y_true]
    row, column = np.array(list(product(range(10), repeat=2))).T
    is_right = positives[row] > negatives[column]
    cases = Axes("The pair", scale("score", 0, 1), Scale("", -0.8, 1.8))
    grid = Axes(
        "Every pair", scale("negatives, highest first", 0, 1, {}), scale("positives, highest first", 0, 1, {})
    )
    scored = (
        dots(positives, 1, POSITIVE, size=1.7, name="positive"),
        dots(negatives, 0, NEGATIVE, size=1.7, name="negative"),
    )
    outline = curve(TWENTY, "fpr", "recall")

    def squares(which: np.ndarray, colour: str, name: str) -> Mark:
        x, y = column[which] / 10, row[which] / 10
        return boxes(x + 0.004, y + 0.006, x + 0.096, y + 0.094, colour, opacity=0.7, name=name)

    right, wrong = squares(is_right, GOOD, "right"), squares(~is_right, MISSED, "wrong")

    def draw(seen: int) -> Frame:
        won, last = int(is_right[:seen].sum()), seen - 1
        ends = [positives[row[last]], negatives[column[last]]], [1, 0]
        link = line(*ends, GOOD if is_right[last] else MISSED, size=1.4), rings(*ends, size=2.4)
        return Frame(
            [
                cases.plot(*link, *scored),
                grid.plot(
                    right.first(BOX * won), wrong.first(BOX * (seen - won)), *[outline] * (seen == 100)
                ),
            ],
            f"*{ends[0][0]:g}* is {'above' if is_right[last] else 'below'} *{ends[0][1]:g}*.   "
            f"Ranked right so far: *{won}* / {seen} = *{decimal(won / seen, 2)}*",
        )

    return play(
        draw,
        timeline("Pairs", range(1, 101)),
        at=[100],
        kept=1,
        answer=(
            f"In *{is_right.sum()}* of the 100 pairs. Play to the end: the right pairs are exactly the area"
            f" under the ROC curve. So an AUC of *{decimal(roc_auc(TWENTY.sweep), 2)}* is the chance of"
            " ranking a random pair right."
        ),
    )


@lesson.step("Keep the model, and make the positives rare. Which curve notices?", maths=PREVALENCE)
def prevalence() -> Play:
    even = scores_at(0.5)
    before = curve(even, "recall", "precision", NEGATIVE, name="half positive")

    def draw(share: float) -> Frame:
        scores = scores_at(share)
        at_half = figures_at(scores, 0.5, None)
        recall, precision = at_half["recall"], at_half["precision"]
        fpr = 1 - at_half["specificity"]
        return Frame(
            [
                ROC.plot(
                    curve(scores, "fpr", "recall"),
                    dots(fpr, recall, POSITIVE, size=1.5, name="at 0.5"),
                ),
                PR.plot(
                    before,
                    PR.level(share, name="guessing"),
                    curve(scores, "recall", "precision"),
                    dots(recall, precision, POSITIVE, size=1.5),
                ),
            ],
            f"AUC *{decimal(roc_auc(scores.sweep))}*       average precision"
            f" *{decimal(average_precision(scores.sweep))}*       At 0.5: recall *{percent(recall)}*,"
            f" precision *{percent(precision)}*",
            numbers=rounded(3, share=share, rest=1 - share, recall=recall, fpr=fpr, precision=precision)
            | rounded(4, caught=share * recall, alarms=(1 - share) * fpr),
        )

    common, rare = (percent(figures_at(scores_at(share), 0.5, None)["precision"]) for share in (0.5, 0.01))
    return play(
        draw,
        slider(
            "Positives",
            [0.002, 0.005, *(np.arange(1, 51) / 100)],
            start=0.5,
            text=lambda share: percent(share, 0),
        ),
        at=[0.01],
        kept=1,
        answer=(
            "Only precision-recall. ROC's two rates are each measured within one class, so the mix cannot"
            f" move them. Precision compares the classes: at the same threshold it falls from *{common}* to"
            f" *{rare}* when 1% are positive."
        ),
    )


@lesson.exercise("Count the pairs")
def count_pairs(random: np.random.Generator) -> Problem:
    cases = scored_cases(random, 7)
    auc = roc_auc_score(cases.y_true, cases.y_score)
    accuracy = ((cases.y_score >= 0.5) == cases.y_true).mean()
    beaten = [int((score > cases.y_score[~cases.y_true]).sum()) for score in cases.y_score[cases.y_true]]
    return figure(
        "What is the AUC of these seven cases?",
        "AUC",
        auc,
        "Count the negatives below each positive, and divide by all the pairs:"
        f" ({' + '.join(map(str, beaten))}) / (3 × 4) = {live(auc)}",
        {
            "That counts the pairs that are ranked wrongly.": 1 - auc,
            "That divides by every pair of cases. Only a positive with a negative counts.": sum(beaten) / 21,
            "That is the accuracy at 0.5. AUC has no threshold: it compares pairs.": accuracy,
        },
        shows=case_table(cases),
    )


@lesson.exercise("A rare disease")
def rare_disease(random: np.random.Generator) -> Problem:
    ill = one_of(random, (10, 20, 50, 100))
    recall, fpr = one_of(random, (0.7, 0.8, 0.9)), one_of(random, (0.05, 0.1, 0.2))
    caught, alarms = ill * recall, (1000 - ill) * fpr
    value, if_even = caught / (caught + alarms), recall / (recall + fpr)
    return figure(
        f"A test has a recall of *{recall:.0%}* and a false positive rate of *{fpr:.0%}*. Of 1,000"
        f" people, *{ill}* are ill. What is its precision?",
        "Precision",
        value,
        f"It catches {caught:g}, and flags {alarms:g} of the {1000 - ill} others: {caught:g} /"
        f" ({caught:g} + {alarms:g}) = {live(value)}",
        {
            "That would hold if half were ill. Count the people: the healthy are far more.": if_even,
            "That is the share of flags that are wrong.": 1 - value,
            (
                "That is the recall, the share of the ill who are flagged. Precision is the share of the"
                " flagged who are ill."
            ): recall,
        },
    )


@lesson.exercise("A limit on alarms")
def alarm_budget(random: np.random.Generator) -> Problem:
    cases, limit = scored_cases(random, 12), one_of(random, (0.2, 0.4))
    at = {stop: figures_at(cases, stop, None) for stop in STOPS}
    allowed = [stop for stop in STOPS if at[stop]["fp"] / 6 <= limit]
    best = at[min(allowed)]

    def judge(threshold: float) -> str:
        if threshold not in allowed:
            return (
                f"The false positive rate is {at[threshold]['fp']} / 6 here, over the limit. It is a"
                " share of the negatives."
            )
        if at[threshold]["tp"] < best["tp"]:
            return "That is within the limit, but a lower threshold catches more."
        return RIGHT

    return drag(
        f"Catch as many positives as you can, with a false positive rate of at most *{limit:.0%}*.",
        with_handle(cases),
        judge,
        f"The limit allows {best['fp']} of the 6 negatives, so you can go down to {min(allowed):g}."
        f" Recall there is {best['tp']} / 6 = {live(best['recall'])}",
    )
