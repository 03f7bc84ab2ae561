"""Every metric, declared once: its name, formula, direction, format and interval."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..wording import amount, capitalised, decimal, percent
from .cost_intervals import cost_interval
from .formulas import Ratio, average_precision, brier, mcc, mean_of, net_benefit, roc_auc, youden
from .intervals import Interval, auc_interval, f1_interval, ratio_interval
from .outcomes import Outcomes
from .sweep import Counts

Write = Callable[[Any], str]
Bounds = Callable[[Outcomes], Interval | None]


@dataclass(frozen=True)
class Metric:
    noun: str
    measure: Callable[[Outcomes], Any]
    write: Write
    higher_is_better: bool | None
    interval: Bounds | None
    formula: Callable[[Counts], Any] | None = None  # where the four counts are all that it takes

    @property
    def label(self) -> str:
        return capitalised(self.noun)

    @property
    def ratio(self) -> Ratio:
        assert isinstance(self.formula, Ratio)
        return self.formula

    def __call__(self, counts: Counts) -> Any:
        assert self.formula
        return self.formula(counts)


def of_counts(
    noun: str, formula: Callable[[Counts], Any], write: Write, higher: bool | None, interval: Bounds | None
) -> Metric:
    return Metric(noun, lambda outcomes: formula(outcomes.counts), write, higher, interval, formula)


def share(noun: str, hits: str, among: str, undefined_when: str, higher: bool | None) -> Metric:
    """The rows in some cells, out of those in some more."""
    ratio = Ratio(dict.fromkeys(hits.split(), 1), dict.fromkeys(among.split(), 1), undefined_when)
    return of_counts(noun, ratio, percent, higher, partial(ratio_interval, ratio))


def f_beta(beta: float, interval: Bounds | None = None) -> Metric:
    caught = 1 + beta**2
    ratio = Ratio({"tp": caught}, {"tp": caught, "fp": 1, "fn": beta**2}, "no row is positive or flagged")
    return of_counts(f"F{beta:g}", ratio, decimal, True, interval)


def _net_benefit(outcomes: Outcomes) -> float | None:
    risk = None if outcomes.cut is None else outcomes.scores.probability_at(outcomes.cut)
    return None if risk is None else float(net_benefit(outcomes.counts, risk))


def _mean_score(outcomes: Outcomes) -> float:
    return outcomes.scores.own(mean_of(outcomes.scores, outcomes.scores.y_score))


METRICS = {
    "recall": share("recall", "tp", "tp fn", "no row is positive", True),
    "precision": share("precision", "tp", "tp fp", "nothing is flagged", True),
    "specificity": share("specificity", "tn", "tn fp", "no row is negative", True),
    "accuracy": share("accuracy", "tp tn", "tp fp fn tn", "there are no rows", True),
    "fpr": share("false positive rate", "fp", "fp tn", "no row is negative", False),
    "flagged_share": share("share flagged", "tp fp", "tp fp fn tn", "there are no rows", None),
    "f1": f_beta(1, f1_interval),
    "f2": f_beta(2),
    "youden": of_counts("Youden's J", youden, decimal, True, None),
    "mcc": of_counts("MCC", mcc, decimal, True, None),
    "cost": Metric("total cost", lambda o: o.cost, amount, False, cost_interval),
    "roc_auc": Metric(
        "AUC", lambda o: roc_auc(o.scores.sweep), decimal, True, lambda o: auc_interval(o.scores)
    ),
    "average_precision": Metric(
        "average precision", lambda o: average_precision(o.scores.sweep), decimal, True, None
    ),
    "brier": Metric("Brier score", lambda o: brier(o.scores), decimal, False, None),
    "mean_score": Metric("mean score", _mean_score, decimal, None, None),
    "net_benefit": Metric("net benefit", _net_benefit, decimal, True, None),
}
RATIOS = {name: metric for name, metric in METRICS.items() if isinstance(metric.formula, Ratio)}
# The figures that tables of a rule show.
RATES = ("recall", "precision", "specificity", "accuracy", "f1")
HEADLINE = (*RATES, "roc_auc", "cost")
