"""Every metric, declared once: its name, formula, direction, format and interval."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..wording import amount, capitalised, decimal, percent, ratio_text
from .cost_intervals import cost_interval
from .derived_intervals import ks_interval, propagated
from .formulas import (
    Ratio,
    average_precision,
    balanced_accuracy,
    brier,
    ks,
    lr_negative,
    lr_positive,
    mcc,
    mean_of,
    net_benefit,
    roc_auc,
    youden,
)
from .intervals import Interval, auc_interval, f1_interval, gini_interval, ratio_interval
from .outcomes import Outcomes, Reviewed
from .sweep import Counts, Sweep
from .terms import Term

Write = Callable[[Any], str]
Formula = Ratio | Term
Bounds = Callable[[Outcomes], Interval | None]


@dataclass(frozen=True)
class Metric:
    noun: str
    measure: Callable[[Outcomes], Any]
    write: Write
    higher_is_better: bool | None
    interval: Bounds | None
    formula: Formula | None = None  # where the four counts are all that it takes
    reviewed: Reviewed | None = None  # how its formula counts a row that was passed to a person

    def of(self, outcomes: Outcomes) -> Any:
        return self.measure(self._view(outcomes))

    def interval_of(self, outcomes: Outcomes) -> Interval | None:
        return self.interval(self._view(outcomes)) if self.interval else None

    def _view(self, outcomes: Outcomes) -> Outcomes:
        return outcomes.counting(self.reviewed) if self.reviewed else outcomes

    @property
    def label(self) -> str:
        return capitalised(self.noun)

    @property
    def ratio(self) -> Ratio:
        assert isinstance(self.formula, Ratio)
        return self.formula

    @property
    def term(self) -> Term | None:
        return self.formula.term if isinstance(self.formula, Ratio) else self.formula

    @property
    def undefined_when(self) -> str:
        return self.formula.undefined_when if isinstance(self.formula, Ratio) else "it divides by 0"

    def __call__(self, counts: Counts) -> Any:
        assert self.formula
        return self.formula(counts)


def of_counts(
    noun: str,
    formula: Formula,
    write: Write,
    higher: bool | None,
    interval: Bounds,
    reviewed: Reviewed,
) -> Metric:
    return Metric(noun, lambda outcomes: formula(outcomes.counts), write, higher, interval, formula, reviewed)


def share(
    noun: str, hits: str, among: str, undefined_when: str, higher: bool | None, reviewed: Reviewed = "right"
) -> Metric:
    """The rows in some cells, out of those in some more."""
    ratio = Ratio(dict.fromkeys(hits.split(), 1), dict.fromkeys(among.split(), 1), undefined_when)
    return of_counts(noun, ratio, percent, higher, partial(ratio_interval, ratio), reviewed)


def blend(noun: str, formula: Formula, write: Write = decimal) -> Metric:
    return of_counts(noun, formula, write, True, partial(propagated, formula), "right")


def likelihood_ratio(noun: str, formula: Formula, higher: bool, reviewed: Reviewed) -> Metric:
    return of_counts(noun, formula, ratio_text, higher, partial(propagated, formula, is_ratio=True), reviewed)


def f_beta(beta: float) -> Metric:
    caught = 1 + beta**2
    ratio = Ratio({"tp": caught}, {"tp": caught, "fp": 1, "fn": beta**2}, "no row is positive or flagged")
    return blend(f"F{beta:g}", ratio)


def of_ranking(noun: str, formula: Callable[[Sweep], float], interval: Bounds | None) -> Metric:
    return Metric(noun, lambda outcomes: formula(outcomes.scores.sweep), decimal, True, interval)


def _net_benefit(outcomes: Outcomes) -> float | None:
    risk = None if outcomes.cut is None else outcomes.scores.probability_at(outcomes.cut)
    return None if risk is None else float(net_benefit(outcomes.counts, risk))


def _mean_score(outcomes: Outcomes) -> float:
    return outcomes.scores.own(mean_of(outcomes.scores, outcomes.scores.y_score))


METRICS = {
    "recall": share("recall", "tp", "tp fn", "no row is positive", True, "flagged"),
    "precision": share("precision", "tp", "tp fp", "nothing is flagged", True, "cleared"),
    "specificity": share("specificity", "tn", "tn fp", "no row is negative", True, "cleared"),
    "npv": share("NPV", "tn", "tn fn", "nothing is cleared", True, "flagged"),
    "accuracy": share("accuracy", "tp tn", "tp fp fn tn", "there are no rows", True),
    "fpr": share("false positive rate", "fp", "fp tn", "no row is negative", False, "cleared"),
    "flagged_share": share("share flagged", "tp fp", "tp fp fn tn", "there are no rows", None, "cleared"),
    "cleared_share": share("share cleared", "tn fn", "tp fp fn tn", "there are no rows", None, "flagged"),
    "false_omission_rate": share(
        "false omission rate", "fn", "tn fn", "nothing is cleared", False, "flagged"
    ),
    "f1": replace(f_beta(1), interval=f1_interval),
    "f2": f_beta(2),
    "balanced_accuracy": blend("balanced accuracy", balanced_accuracy, percent),
    "youden": blend("Youden's J", youden),
    "mcc": blend("MCC", mcc),
    "lr_positive": likelihood_ratio("LR+", lr_positive, True, "cleared"),
    "lr_negative": likelihood_ratio("LR−", lr_negative, False, "flagged"),
    "cost": Metric("total cost", lambda o: o.cost, amount, False, cost_interval),
    "roc_auc": of_ranking("AUC", roc_auc, lambda o: auc_interval(o.scores)),
    "gini": of_ranking("Gini", lambda sweep: 2 * roc_auc(sweep) - 1, gini_interval),
    "ks": of_ranking("KS", ks, lambda o: ks_interval(o.scores)),
    "average_precision": of_ranking("average precision", average_precision, None),
    "brier": Metric("Brier score", lambda o: brier(o.scores), decimal, False, None),
    "mean_score": Metric("mean score", _mean_score, decimal, None, None),
    "net_benefit": Metric("net benefit", _net_benefit, decimal, True, None),
}
RATIOS = {name: metric for name, metric in METRICS.items() if isinstance(metric.formula, Ratio)}
# The figures that tables of a rule show.
RATES = ("recall", "precision", "specificity", "accuracy", "f1")
HEADLINE = (*RATES, "roc_auc", "cost")
