"""Every metric, declared once: its name, formula, direction, format and interval."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from ..wording import amount, capitalised, decimal, percent, ratio_text
from .formulas import (
    Ratio,
    Term,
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
from .intervals.derived import ks_interval, propagated
from .intervals.rates import (
    Interval,
    auc_interval,
    f1_interval,
    gini_interval,
    ratio_interval,
    share_interval,
)
from .intervals.total_cost import cost_interval
from .outcomes import Outcomes
from .sweep import Counts, Sweep

Write = Callable[[Any], str]
Formula = Ratio | Term
IntervalMethod = Callable[[Outcomes], Interval | None]


@dataclass(frozen=True)
class Metric:
    noun: str
    measure: Callable[[Outcomes], Any]
    write: Write
    higher_is_better: bool | None
    interval: IntervalMethod | None
    formula: Formula | None = None  # where the four counts are all that it takes
    # With a review zone, the view of the Outcomes that it is worked out on. None takes them as they are.
    view: Literal["after_review", "at_threshold", "at_review_threshold"] | None = None
    # One plain sentence. The explorer fills its slots with counts, figures and the user's own words.
    meaning: str = ""
    lesson: str = ""  # the lesson and step that teach it, as in "curves.3"

    def explained(self, lesson: str, meaning: str) -> "Metric":
        return replace(self, lesson=lesson, meaning=meaning)

    def of(self, outcomes: Outcomes) -> Any:
        return self.measure(self.outcomes_for(outcomes))

    def interval_of(self, outcomes: Outcomes) -> Interval | None:
        return self.interval(self.outcomes_for(outcomes)) if self.interval else None

    def outcomes_for(self, outcomes: Outcomes) -> Outcomes:
        return getattr(outcomes, self.view) if self.view else outcomes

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
    noun: str, formula: Formula, write: Write, higher: bool | None, interval: IntervalMethod
) -> Metric:
    return Metric(noun, lambda o: formula(o.counts), write, higher, interval, formula, "after_review")


def share(noun: str, hits: str, among: str, undefined_when: str, higher: bool | None) -> Metric:
    """The rows in some cells, out of those in some more."""
    ratio = Ratio(dict.fromkeys(hits.split(), 1), dict.fromkeys(among.split(), 1), undefined_when)
    return of_counts(noun, ratio, percent, higher, partial(ratio_interval, ratio))


def share_of_all(noun: str, hits: str, view: Any) -> Metric:
    """A share of the rows that the rule decides by itself, which needs no labels and no reviewer."""
    return replace(share(noun, hits, "tp fp fn tn", "there are no rows", None), view=view)


def blend(noun: str, formula: Formula, write: Write = decimal) -> Metric:
    """A metric that is made of several rates."""
    return of_counts(noun, formula, write, True, partial(propagated, formula))


def likelihood_ratio(noun: str, formula: Formula, higher: bool) -> Metric:
    return of_counts(noun, formula, ratio_text, higher, partial(propagated, formula, is_ratio=True))


def f_beta(beta: float) -> Metric:
    caught = 1 + beta**2
    ratio = Ratio({"tp": caught}, {"tp": caught, "fp": 1, "fn": beta**2}, "no row is positive or flagged")
    return blend(f"F{beta:g}", ratio)


def of_ranking(noun: str, formula: Callable[[Sweep], float], interval: IntervalMethod | None) -> Metric:
    return Metric(noun, lambda outcomes: formula(outcomes.scores.sweep), decimal, True, interval)


def _reviewed_share(outcomes: Outcomes) -> float | None:
    return None if outcomes.reviewed is None else mean_of(outcomes.scores, outcomes.reviewed)


def _reviewed_interval(outcomes: Outcomes) -> Interval | None:
    reviewed = outcomes.reviewed
    return None if reviewed is None else share_interval(outcomes.scores, reviewed, np.ones_like(reviewed))


def _net_benefit(outcomes: Outcomes) -> float | None:
    """None unless the rule has one threshold, whose odds price a false alarm."""
    if outcomes.cut is None or outcomes.reviewed is not None:
        return None
    risk = outcomes.scores.probability_at(outcomes.cut)
    return None if risk is None else float(net_benefit(outcomes.counts, risk))


def _mean_score(outcomes: Outcomes) -> float:
    return outcomes.scores.own(mean_of(outcomes.scores, outcomes.scores.y_score))


# fmt: off
METRICS = {
    "recall": share("recall", "tp", "tp fn", "no row is positive", True).explained(
        "twenty-cases.2", "Of the {positives} {cases}, you {flag} {tp} and miss {fn}."),
    "precision": share("precision", "tp", "tp fp", "nothing is flagged", True).explained(
        "twenty-cases.2", "Of the {flagged} that you {flag}, {tp} are {cases}."),
    "specificity": share("specificity", "tn", "tn fp", "no row is negative", True).explained(
        "curves.1", "Of the {negatives} {others}, you rightly {clear} {tn}."),
    "npv": share("NPV", "tn", "tn fn", "nothing is cleared", True).explained(
        "twenty-cases.1", "Of the {cleared} that you {clear}, {tn} are {others}."),
    "accuracy": share("accuracy", "tp tn", "tp fp fn tn", "there are no rows", True).explained(
        "accuracy.1", "Of all {rows} rows, {right} get the right decision. A rare class counts for little."),
    "fpr": share("false positive rate", "fp", "fp tn", "no row is negative", False).explained(
        "curves.1", "Of the {negatives} {others}, you wrongly {flag} {fp}."),
    "flagged_share": share_of_all("share flagged", "tp fp", "at_threshold").explained(
        "twenty-cases.1", "You {flag} {flagged} of all {rows} rows."),
    "cleared_share": share_of_all("share cleared", "tn fn", "at_review_threshold").explained(
        "twenty-cases.1", "You {clear} {cleared} of all {rows} rows."),
    "reviewed_share": Metric("share reviewed", _reviewed_share, percent, False, _reviewed_interval).explained(
        "costs.2", "Of all rows, {reviewed_share} lie between the two thresholds, and go to a person."),
    "false_omission_rate": share("false omission rate", "fn", "tn fn", "nothing is cleared", False).explained(
        "twenty-cases.1", "Of the {cleared} that you {clear}, {fn} are {cases}."),
    "f1": replace(f_beta(1), interval=f1_interval).explained(
        "twenty-cases.3",
        "The harmonic mean of precision, {precision}, and recall, {recall}. It is high only if both are."),
    "f2": f_beta(2).explained(
        "twenty-cases.3", "Like F1, but each of your {fn} misses counts four times a false alarm."),
    "balanced_accuracy": blend("balanced accuracy", balanced_accuracy, percent).explained(
        "accuracy.1", "The mean of being right on {cases}, {recall}, and on {others}, {specificity}."),
    "youden": blend("Youden's J", youden).explained(
        "curves.1", "You {flag} {recall} of {cases} and {fpr} of {others}. This is the gap: 0 is guessing."),
    "mcc": blend("MCC", mcc).explained(
        "accuracy.1", "The correlation of decision and truth over {rows} rows: 0 is guessing, 1 is perfect."),
    "lr_positive": likelihood_ratio("LR+", lr_positive, True).explained(
        "curves.4", "When you {flag} a row, its odds of being among the {cases} grow {lr_positive} times."),
    "lr_negative": likelihood_ratio("LR−", lr_negative, False).explained(
        "curves.4", "When you {clear} a row, its odds of being among the {cases} are times {lr_negative}."),
    "cost": Metric("total cost", lambda o: o.cost, amount, False, cost_interval).explained(
        "costs.2", "At your prices these decisions cost {cost}, with {fn} misses and {fp} false alarms."),
    "roc_auc": of_ranking("AUC", roc_auc, lambda o: auc_interval(o.scores)).explained(
        "curves.3",
        "Pick one of the {cases} and one of the {others}: the chance that the first ranks as likelier is"
        " the AUC, {roc_auc}. Guessing gives 0.5."),
    "gini": of_ranking("Gini", lambda sweep: 2 * roc_auc(sweep) - 1, gini_interval).explained(
        "curves.3", "Gini is twice the AUC of {roc_auc}, less 1, so that guessing gives 0."),
    "ks": of_ranking("KS", ks, lambda o: ks_interval(o.scores)).explained(
        "curves.1", "KS, {ks}, is the widest gap that any threshold opens between {cases} and {others}."),
    "average_precision": of_ranking("average precision", average_precision, None).explained(
        "curves.2", "AP, {average_precision}, is the average precision over all thresholds."),
    "brier": Metric("Brier score", lambda o: brier(o.scores), decimal, False, None).explained(
        "loss.1", "The Brier score, {brier}, is the mean squared gap between score and truth: 0 is perfect."),
    "mean_score": Metric("mean score", _mean_score, decimal, None, None).explained(
        "kinds.2", "True probabilities average the share of {cases}: {positives} of {rows}."),
    "net_benefit": Metric("net benefit", _net_benefit, decimal, True, None).explained(
        "costs.3", "Per row: your {tp} finds, less {fp} false alarms priced at the threshold's odds."),
}
# fmt: on
RATIOS = {name: metric for name, metric in METRICS.items() if isinstance(metric.formula, Ratio)}
# These describe the scores, whatever the rule.
OF_SCORES = ("roc_auc", "gini", "ks", "average_precision", "brier", "mean_score")
