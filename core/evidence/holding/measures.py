"""The figures that a check compares, for each kind of rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Flags, Floats
from ...cache import cached
from ...rules.class_rule import ClassRule
from ...rules.kinds.review import ReviewRule
from ...rules.threshold_rule import ThresholdRule
from ...scoring.costs import cost_of_rows
from ...scoring.metrics import METRICS
from ...scoring.multiclass import PASSED
from ...study.study import Study
from ...wording import amount, percent
from .batch import UNLABELLED, Batch
from .sampling_error import Estimate, mean_estimate, share_estimate

# A rate's change matters once it is this much of the way to 0% or 100%, whichever is nearer.
SHARE_THAT_MATTERS = 0.15
ALWAYS_MATTERS, NEVER_MATTERS = 0.05, 0.01
COST_THAT_MATTERS = 0.1  # of what the mistakes were expected to cost
# These set a workload, so a rise from 0.1% to 0.5% matters.
WORKLOADS = ("flagged_share", "cleared_share", "reviewed_share", "specificity", "fpr", "positive_share")
JUDGED = ("recall", "precision", "specificity", "npv")
PLAIN_SHARES = (*JUDGED, "accuracy", "fpr", "false_omission_rate")


@dataclass(frozen=True, eq=False)
class Figure:
    key: str
    noun: str
    measure: Callable[[Batch], Estimate]
    higher_is_better: bool | None = None
    is_judged: bool = False  # whether the rule can fail by it
    needs_labels: bool = True
    write: Callable[[Any], str] = percent

    def of(self, batch: Batch) -> Estimate:
        if self.needs_labels and not batch.has_labels:
            return Estimate()
        return cached(batch, self.key, lambda: self.measure(batch))

    def tolerance(self, expected: Batch) -> float:
        """The largest change that is too small to matter."""
        if self.key == "cost_per_row":
            costs, least = _row_costs(expected), _row_costs(expected, if_right=True)
            return COST_THAT_MATTERS * abs(
                float(np.average(costs - least, weights=expected.labelled.weights))
            )
        return self.tolerance_at(self.of(expected).value)

    def tolerance_at(self, rate: float, part: float = 1.0) -> float:
        least = 0.0 if self.key in WORKLOADS else NEVER_MATTERS
        return max(least, part * min(ALWAYS_MATTERS, SHARE_THAT_MATTERS * min(abs(rate), abs(1 - rate))))


def figures_of(study: Study) -> dict[str, Figure]:
    """In the order to show them."""
    rule = study.rule
    found = _of_threshold(study, rule) if isinstance(rule, ThresholdRule) else _of_classes(study)
    return {figure.key: figure for figure in found}


def _axes(study: Study) -> tuple[Any, Any]:
    """The true class and the decision of each cell of a tally."""
    truth, said = np.indices((len(study.run.classes) + 1, len(study.rule.labels)))
    return truth + UNLABELLED, said + PASSED


def _share(key: str, noun: str, hit: Flags, among: Flags | None = None, *judging: Any) -> Figure:
    measure = partial(share_estimate, hit=hit, among=np.ones_like(hit) if among is None else among)
    return replace(Figure(key, noun, measure, *judging), needs_labels=among is not None)


def rate_figure(study: Study, name: str) -> Figure:
    """One of the metrics that are some cells out of some more."""
    (truth, said), metric, noun = _axes(study), METRICS[name], study.evaluation.words.noun(name)
    if name not in PLAIN_SHARES:
        return _share(name, noun, said == (name == "flagged_share"), None, None, name == "flagged_share")
    positive = truth == study.run.classes.index(study.objective.positive)
    negative = (truth != UNLABELLED) & ~positive
    as_flagged = positive if metric.reviewed == "right" else metric.reviewed == "flagged"
    flagged = (said == 1) | ((said == PASSED) & as_flagged)
    cells = {
        "tp": flagged & positive,
        "fp": flagged & negative,
        "fn": ~flagged & positive,
        "tn": ~flagged & negative,
    }
    hit, among = (
        np.any([cells[cell] for cell in side], axis=0)
        for side in (metric.ratio.numerator, metric.ratio.denominator)
    )
    return _share(name, noun, hit, among, metric.higher_is_better)


def _of_threshold(study: Study, rule: ThresholdRule) -> list[Figure]:
    (truth, said), shown = _axes(study), study.figures
    # Where her field reports a figure's complement, such as the bad rate, that stands in for it.
    judged = [*JUDGED[:3], "false_omission_rate" if "false_omission_rate" in shown else "npv"]
    found = [replace(rate_figure(study, name), is_judged=True) for name in judged]
    found += [_cost_figure()] * bool(study.objective.costs)
    found.append(rate_figure(study, "flagged_share"))
    if isinstance(rule, ReviewRule):
        found.append(_share("reviewed_share", "share reviewed", said == PASSED, None, False, True))
    positive = truth == rule.subject.classes.index(rule.positive)
    found.append(
        _share(
            "positive_share", f"share of {study.evaluation.words.positive}s", positive, truth != UNLABELLED
        )
    )
    for name in dict.fromkeys([*shown, *["roc_auc"] * ("gini" not in shown)]):
        if name in (*judged, "cost", "flagged_share"):
            continue
        metric, noun = METRICS[name], study.evaluation.words.noun(name)
        found.append(
            rate_figure(study, name)
            if name in (*PLAIN_SHARES, "cleared_share")
            else Figure(name, noun, partial(_from_summary, name), metric.higher_is_better, write=metric.write)
        )
    return found


def _of_classes(study: Study) -> list[Figure]:
    (truth, said), rule = _axes(study), study.rule
    assert isinstance(rule, ClassRule)
    answered, classes = (truth != UNLABELLED) & (said != PASSED), list(enumerate(study.run.classes))
    found = [_share("accuracy", "accuracy", truth == said, answered, True, True)]
    found += [_cost_figure()] * bool(rule.costs)
    if rule.min_confidence is not None:
        found.append(_share("reviewed_share", "share passed to a person", said == PASSED, None, False, True))
    found += [
        _share(f"recall:{name}", f"recall of “{name}”", truth == said, answered & (truth == k), True, True)
        for k, name in classes
    ]
    return found + [
        _share(f"answered:{name}", f"share answered “{name}”", said == k, None, None, True)
        for k, name in classes
    ]


def class_shares(study: Study) -> list[Figure]:
    truth = _axes(study)[0]
    return [
        _share(f"share:{name}", f"share of “{name}”", truth == k, truth != UNLABELLED)
        for k, name in enumerate(study.run.classes)
    ]


def _from_summary(name: str, batch: Batch) -> Estimate:
    assert batch.summary
    value = batch.summary[name]
    return Estimate() if value is None else Estimate(float(value), batch.summary["intervals"].get(name))


def _cost_figure() -> Figure:
    return Figure("cost_per_row", "cost per row", _cost_per_row, False, True, write=_cost_text)


def _cost_text(cost: float) -> str:
    """Chance moves a cost per row by more than its cents."""
    return amount(round(cost) if abs(cost) >= 100 else cost)


def _cost_per_row(batch: Batch) -> Estimate:
    found, summary = mean_estimate(batch.labelled, _row_costs(batch)), batch.summary
    if not (summary and isinstance(batch.rule, ThresholdRule)):
        return found
    ends = summary["intervals"]["cost"]  # which allows for skew
    return replace(found, interval=ends and (ends[0] / summary["rows"], ends[1] / summary["rows"]))


def _row_costs(batch: Batch, *, if_right: bool = False) -> Floats:
    rule, objective, scores = batch.rule, batch.objective, batch.labelled
    if isinstance(rule, ClassRule):
        said = scores.y_true if if_right else rule.decide(scores.y_score, {})
        return np.where(said == PASSED, objective.pass_cost, rule.cost_matrix[scores.y_true, said])
    assert isinstance(rule, ThresholdRule) and objective.costs
    outcomes = rule.outcomes(scores, objective)
    if if_right:
        return cost_of_rows(outcomes.scores, objective.costs, outcomes.scores.y_true)
    return outcomes.row_costs(objective.costs)
