"""A confusion matrix, its ratios, and a floor on recall."""

import numpy as np
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from ...scoring.figures import figures_at
from ..stage.exercise import RIGHT, Problem, drag, fill_in, matrix
from ..stage.numbers import live
from ..stage.panels import Listing
from .cases import STOPS, case_table, one_of, scored_cases, with_handle


def count_them(random: np.random.Generator) -> Problem:
    cases = scored_cases(random, 8)
    threshold = cases.y_score[random.integers(2, 6)]

    def cells(flagged: np.ndarray) -> list[int]:
        return confusion_matrix(cases.y_true, flagged, labels=[True, False]).ravel().tolist()

    tp, fn, fp, tn = cells(cases.y_score >= threshold)
    return matrix(
        f"The threshold is *{threshold:.2f}*. Fill in the confusion matrix of these eight cases.",
        (tp, fn, fp, tn),
        f"The top {tp + fp} are flagged, down to {threshold:.2f} itself: *{tp}* caught and *{fp}*"
        f" false alarms. Of the rest, *{fn}* missed and *{tn}* cleared.",
        {
            f"The case at exactly {threshold:.2f} is flagged too: the rule is score ≥ threshold.": cells(
                cases.y_score > threshold
            ),
            "Misses and false alarms are swapped. A miss is a positive that is not flagged.": (
                tp,
                fp,
                fn,
                tn,
            ),
            "That flags the low scores. It is the high ones that are flagged.": (fn, tp, tn, fp),
        },
        shows=case_table(cases),
    )


def ratios(random: np.random.Generator) -> Problem:
    tp, fn, fp, tn = map(int, 5 * random.integers((2, 1, 1, 12), (10, 9, 9, 30)))
    precision, recall, f1, _ = precision_recall_fscore_support(
        [1, 1, 0, 0], [1, 0, 1, 0], sample_weight=[tp, fn, fp, tn], average="binary"
    )
    rows = [["Positive", str(tp), str(fn)], ["Negative", str(fp), str(tn)]]
    return fill_in(
        "Work out the three figures of this matrix.",
        {"Precision": precision, "Recall": recall, "F1": f1},
        f"Precision is {tp} / ({tp} + {fp}) = {live(precision)}, recall is {tp} / ({tp} + {fn}) ="
        f" {live(recall)}, and F1 is 2 × {tp} / (2 × {tp} + {fp} + {fn}) = {live(f1)}",
        {
            "Precision and recall are swapped. Precision divides by all that are flagged.": (
                recall,
                precision,
                f1,
            ),
            "That F1 is the plain mean. F1 is the harmonic mean, 2PR / (P + R).": (
                precision,
                recall,
                (precision + recall) / 2,
            ),
            "That F1 lacks its factor of 2: it is 2PR / (P + R).": (precision, recall, f1 / 2),
        },
        shows=Listing("", ("Truth", "Flagged", "Not flagged"), rows),
    )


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
        return (
            RIGHT
            if threshold == best
            else "The floor is met, but the handle can go higher. A case right on the line is still flagged."
        )

    return drag(
        f"Drag to the *highest* threshold that gives a recall of at least *{floor:.0%}*.",
        with_handle(cases),
        judge,
        f"At {best:g}, the score of the last positive that you need, recall is"
        f" {recalls[best] * 6:.0f} / 6 = {live(recalls[best])}",
    )


EXERCISES = {"Fill in the matrix": count_them, "Precision, recall, F1": ratios, "Meet a floor": recall_floor}
