"""The figures that are compared between two sets of rows, and how each is measured on a Batch."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Floats
from ...cache import cached
from ...rules.class_confidences import floor_of
from ...rules.class_rule import ClassRule
from ...rules.evaluation import BinaryEvaluation, ClassEvaluation, Evaluation
from ...scoring.choosing.limits import Bound
from ...scoring.costs import cost_of_rows
from ...scoring.figures import BinaryFigures
from ...scoring.intervals.rates import clopper_pearson
from ...scoring.metrics import METRICS, Metric
from ...scoring.multiclass import PASSED
from ...scoring.outcomes import cells_of
from ...wording import amount, percent
from .batch import UNLABELLED, Batch, case_count
from .sampling_error import Estimate, mean_estimate, share_estimate

# A rate's change matters once it is this much of the way to 0% or 100%, whichever is nearer.
SHARE_THAT_MATTERS = 0.15
ALWAYS_MATTERS, NEVER_MATTERS = 0.05, 0.01
COST_THAT_MATTERS = 0.1  # of what the mistakes were expected to cost
# These set a workload, so a rise from 0.1% to 0.5% matters.
WORKLOADS = ("flagged_share", "cleared_share", "reviewed_share", "specificity", "fpr", "positive_share")
SHARES = ("recall", "precision", "specificity", "npv", "accuracy", "fpr", "false_omission_rate")
DECISION_OF = {"flagged_share": 1, "cleared_share": 0, "reviewed_share": PASSED}


@dataclass(frozen=True, eq=False)
class Measure:
    key: str
    noun: str
    estimate: Callable[[Batch], Estimate]
    higher_is_better: bool | None = None
    is_judged: bool = False  # whether the rule can fail by it
    needs_labels: bool = True
    write: Callable[[Any], str] = percent
    is_goal: bool = False

    def of(self, batch: Batch) -> Estimate:
        if self.needs_labels and not batch.has_labels:
            return Estimate()
        return cached(batch, self, lambda: self.estimate(batch))

    def tolerance(self, expected: Batch) -> float:
        """The largest change that is too small to matter."""
        if self.key != "cost_per_row":
            return self.tolerance_at(self.of(expected).value)
        mistakes = _row_costs(expected) - _row_costs(expected, if_right=True)
        return COST_THAT_MATTERS * abs(float(np.average(mistakes, weights=expected.labelled.weights)))

    def tolerance_at(self, rate: float, part: float = 1.0) -> float:
        least = 0.0 if self.key in WORKLOADS else NEVER_MATTERS
        return max(least, part * min(ALWAYS_MATTERS, SHARE_THAT_MATTERS * min(abs(rate), abs(1 - rate))))


def measures_of(evaluation: Evaluation, shown: Sequence[str]) -> dict[str, Measure]:
    """The measures, in the order to show them. `shown` are the study's own, which change no verdict."""
    if isinstance(evaluation, BinaryEvaluation):
        return _of_one_class(evaluation, shown)
    assert isinstance(evaluation, ClassEvaluation)
    return {measure.key: measure for measure in _of_classes(evaluation)}


def limit_measures(evaluation: Evaluation) -> Iterator[tuple[Measure, Bound]]:
    """Each limit on the rule, with the figure that it limits."""
    if isinstance(evaluation, BinaryEvaluation):
        for limit in evaluation.limits():
            rate = _rate(evaluation, limit.metric, limit.view)
            yield replace(rate, noun=limit.noun, higher_is_better=limit.is_floor), limit
    elif floor := floor_of(evaluation.objective):
        truth, decision = _truth_and_decision(evaluation)
        for k, (name, least) in enumerate(evaluation.rule.cuts["min_confidences"].items()):
            if least is not None:
                noun, among = f"precision of “{name}”", (truth != UNLABELLED) & (decision == k)
                right = among & (truth == k)
                measure = _share(f"precision:{name}", noun, right, among, higher_is_better=True)
                yield measure, replace(floor, text=f"{floor.text} for “{name}”")


def class_shares(evaluation: Evaluation) -> list[Measure]:
    truth, _ = _truth_and_decision(evaluation)
    return [
        _share(f"share:{name}", f"share of “{name}”", truth == k, truth != UNLABELLED)
        for k, name in enumerate(evaluation.run.classes)
    ]


def _truth_and_decision(evaluation: Evaluation) -> tuple[Any, Any]:
    """The true class and the decision of each cell of a Batch's tally."""
    truth, decision = np.indices((len(evaluation.run.classes) + 1, len(evaluation.rule.labels)))
    return truth + UNLABELLED, decision + PASSED


def _share(key: str, noun: str, hit: Any, among: Any = None, **fields: Any) -> Measure:
    """The measure hit / among, for masks over a Batch's tally. With no `among`, it is out of all rows."""
    estimate = partial(share_estimate, hit=hit, among=np.ones_like(hit) if among is None else among)
    return Measure(key, noun, estimate, needs_labels=among is not None, **fields)


def _rate(evaluation: BinaryEvaluation, name: str, view: str | None = "after_review") -> Measure:
    """The measure of a ratio of counts, such as recall. `view` says how reviewed rows are counted."""
    rule, metric = evaluation.rule, METRICS[name]
    truth, decision = _truth_and_decision(evaluation)
    noun, higher = evaluation.words.noun(name, rule.decision.can_pass), metric.higher_is_better
    if name in DECISION_OF:
        return _share(name, noun, decision == DECISION_OF[name], higher_is_better=higher)
    positive = truth == rule.decision.positive
    negative = (truth != UNLABELLED) & ~positive
    if_reviewed = rule.reviewer.chance_of_flag(positive) if view == "after_review" else view != "at_threshold"
    flagged = np.where(decision == PASSED, if_reviewed, decision == 1) * 1.0
    hit, among = metric.ratio.sides(cells_of(flagged, 1 - flagged, positive, negative))
    return _share(name, noun, hit, among, higher_is_better=higher)


def _metric(evaluation: BinaryEvaluation, name: str, metric: Metric) -> Measure:
    if name in (*SHARES, *DECISION_OF):
        return _rate(evaluation, name)
    noun = evaluation.words.noun(name, evaluation.rule.decision.can_pass) if name in METRICS else metric.noun
    return Measure(name, noun, partial(_from_outcomes, metric), metric.higher_is_better, write=metric.write)


def _of_one_class(evaluation: BinaryEvaluation, shown: Sequence[str]) -> dict[str, Measure]:
    rule, objective, goal = evaluation.rule, evaluation.objective, evaluation.rule.goal(evaluation.objective)
    # Where the words report a figure's complement, such as the bad rate, that stands in for it.
    of_cleared = "false_omission_rate" if "false_omission_rate" in shown else "npv"
    names = ["recall", "precision", "specificity", of_cleared]
    judged = {name: _rate(evaluation, name) for name in names}
    if objective.costs:
        judged["cost"] = COST_PER_ROW
    aim = "accuracy" if goal.name == "cost" and not objective.costs else goal.name
    aimed = judged.get(aim) or _metric(evaluation, aim, METRICS.get(aim, goal.metric))
    judged[aim] = replace(aimed, is_goal=True)
    for name in ("flagged_share", "reviewed_share") if rule.decision.can_pass else ("flagged_share",):
        judged[name] = judged.pop(name, _rate(evaluation, name))  # in this order, even if one is the goal
    found = {measure.key: replace(measure, is_judged=True) for measure in judged.values()}

    truth, _ = _truth_and_decision(evaluation)
    noun, is_positive = f"share of {evaluation.words.positive}s", truth == rule.decision.positive
    found["positive_share"] = _share("positive_share", noun, is_positive, truth != UNLABELLED)
    for name in (*shown, "gini" if "gini" in shown else "roc_auc"):
        if name not in judged:
            found[name] = _metric(evaluation, name, METRICS[name])
    return found


def _of_classes(evaluation: ClassEvaluation) -> list[Measure]:
    (truth, decision), classes = _truth_and_decision(evaluation), list(enumerate(evaluation.run.classes))
    answered, can_pass = (truth != UNLABELLED) & (decision != PASSED), evaluation.rule.decision.can_pass
    right, of_answered = answered & (truth == decision), " among those answered" if can_pass else ""
    found = [_share("accuracy", f"accuracy{of_answered}", right, answered, higher_is_better=True)]
    if evaluation.objective.cost_of_passing is not None:
        found.append(replace(COST_PER_ROW, is_goal=True))
    if can_pass:
        passed = decision == PASSED
        found.append(_share("reviewed_share", "share passed to a person", passed, higher_is_better=False))
    for k, name in classes:
        noun, among = f"recall of “{name}”{of_answered}", answered & (truth == k)
        found.append(_share(f"recall:{name}", noun, right & among, among, higher_is_better=True))
    found += [_share(f"answered:{name}", f"share answered “{name}”", decision == k) for k, name in classes]
    return [replace(measure, is_judged=True) for measure in found]


def _from_outcomes(metric: Metric, batch: Batch) -> Estimate:
    assert isinstance(batch.figures, BinaryFigures)
    value = metric.of(batch.figures.outcomes)
    return Estimate() if value is None else Estimate(float(value), metric.interval_of(batch.figures.outcomes))


def _cost_per_row(batch: Batch) -> Estimate:
    found, figures = mean_estimate(batch.labelled, _row_costs(batch)), batch.figures
    if not isinstance(figures, BinaryFigures):
        return found
    ends = figures.interval("cost")  # which allows for skew
    return replace(found, interval=ends and (ends[0] / figures["rows"], ends[1] / figures["rows"]))


def _row_costs(batch: Batch, *, if_right: bool = False) -> Floats:
    rule, objective, scores = batch.rule, batch.objective, batch.labelled
    if isinstance(rule, ClassRule):
        decided = scores.y_true if if_right else rule.decide(scores.y_score, {})
        return rule.row_costs(scores.y_true, decided, objective.cost_of_passing or 0)
    assert isinstance(batch.figures, BinaryFigures) and objective.costs
    outcomes = batch.figures.outcomes
    if if_right:
        return cost_of_rows(outcomes.scores, objective.costs, outcomes.scores.y_true)
    return outcomes.row_costs(objective.costs)


def _cost_text(cost: float) -> str:
    """A cost per row as text. From 100 up it is rounded, since the cents are noise."""
    return amount(round(cost) if abs(cost) >= 100 else cost)


def _undecided_share(batch: Batch) -> Estimate:
    decided = case_count(batch.scores)
    rows = decided + batch.undecided
    return Estimate(batch.undecided / rows, clopper_pearson(batch.undecided, decided), rows)


COST_PER_ROW = Measure("cost_per_row", "cost per row", _cost_per_row, False, True, write=_cost_text)
UNDECIDED = Measure("undecided_share", "share with no usable score", _undecided_share, False, True, False)
