"""Every formula on counts and on rankings. What is undefined is NaN."""

from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from .scores import Scores
from .sweep import Counts, Sweep

EVERY_CELL = {"tp": 1.0, "fp": 1.0, "fn": 1.0, "tn": 1.0}


def divide(numerator: Any, denominator: Any) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(numerator, denominator)


@dataclass(frozen=True)
class Ratio:
    """A weighted sum of cells over another. The explorer is sent these weights, and holds no formula."""

    label: str
    numerator: dict[str, float]
    denominator: dict[str, float]
    undefined_when: str = "there are no rows"
    as_percent: bool = True

    def __call__(self, counts: Counts) -> Any:
        return divide(weighted_sum(self.numerator, counts), weighted_sum(self.denominator, counts))


def weighted_sum(weights: dict[str, float], counts: Counts) -> Any:
    terms = (counts[cell] if weight == 1 else weight * counts[cell] for cell, weight in weights.items())
    return reduce(add, terms)


def f_beta(beta: float) -> Ratio:
    caught = 1 + beta**2
    return Ratio(
        f"F{beta:g}",
        {"tp": caught},
        {"tp": caught, "fp": 1, "fn": beta**2},
        "no row is positive or flagged",
        as_percent=False,
    )


RATIOS = {
    "precision": Ratio("Precision", {"tp": 1}, {"tp": 1, "fp": 1}, "nothing is flagged"),
    "recall": Ratio("Recall", {"tp": 1}, {"tp": 1, "fn": 1}, "no row is positive"),
    "f1": f_beta(1),
    "specificity": Ratio("Specificity", {"tn": 1}, {"tn": 1, "fp": 1}, "no row is negative"),
    "accuracy": Ratio("Accuracy", {"tp": 1, "tn": 1}, EVERY_CELL),
    "fpr": Ratio("False positive rate", {"fp": 1}, {"fp": 1, "tn": 1}, "no row is negative"),
    "flagged": Ratio("Share flagged", {"tp": 1, "fp": 1}, EVERY_CELL),
}
REPORTED_RATIOS = ("accuracy", "precision", "recall", "specificity", "f1")


def youden(counts: Counts) -> Any:
    return RATIOS["recall"](counts) - RATIOS["fpr"](counts)


def mcc(counts: Counts) -> Any:
    tp, fp, fn, tn = counts.tp, counts.fp, counts.fn, counts.tn
    return divide(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)))


def net_benefit(counts: Counts, threshold: Any) -> Any:
    """Vickers and Elkin's: catches per row, less false alarms priced at the threshold's odds."""
    odds = np.where((threshold >= 0) & (threshold < 1), divide(threshold, 1 - threshold), np.nan)
    return divide(counts.tp - counts.fp * odds, counts.rows)


def roc_auc(sweep: Sweep) -> float:
    area = np.dot(sweep.fp[:-1] - sweep.fp[1:], sweep.tp[:-1] + sweep.tp[1:]) / 2
    return float(divide(area, sweep.positives * sweep.negatives))


def average_precision(sweep: Sweep) -> float:
    gained = sweep.tp[:-1] - sweep.tp[1:]
    at = np.flatnonzero(gained)
    precision = sweep.tp[at] / (sweep.tp[at] + sweep.fp[at])
    return float(divide(np.dot(gained[at], precision), sweep.positives))


def mean_of(scores: Scores, per_row: Any) -> float:
    if scores.weights is None:
        return float(per_row.mean())
    return float(divide(np.dot(per_row, scores.weights), scores.weights.sum()))


def brier(scores: Scores) -> float:
    return mean_of(scores, (scores.y_score - scores.y_true) ** 2) if scores.scale == "probability" else np.nan


def log_loss(scores: Scores) -> float:
    if scores.scale != "probability":
        return np.nan
    true_class_score = np.where(scores.y_true, scores.y_score, 1 - scores.y_score)
    return mean_of(scores, -np.log(true_class_score.clip(np.finfo(float).eps)))
