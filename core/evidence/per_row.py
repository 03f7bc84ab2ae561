"""With costs from a column: one threshold for all, or each row by its own expected cost?"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..scoring.costs import Costs
from ..scoring.limits import Limits
from ..scoring.outcomes import Outcomes
from ..scoring.scores import Scores
from ..study.evaluation import BinaryEvaluation, evaluate_binary, why_not_probabilities
from ..wording import amount, cost_against, exact
from .comparison import beside_noise, paired_cost
from .finding import Finding, rules_table, span

METHOD = (
    "A row is flagged when its probability times the cost of missing it reaches the chance of a false alarm"
    " times that cost. That takes the scores as calibrated. Both rules ignore your limits."
)


def _both(evaluation: BinaryEvaluation, split: str) -> tuple[float, Outcomes, Outcomes]:
    """The best single threshold, its decisions, and those made row by row."""
    wish = replace(evaluation.objective.single, goal="cost", limits=Limits())
    single, by_row = (
        evaluate_binary(evaluation.run, replace(wish, per_row=is_on), evaluation.positive)
        for is_on in (False, True)
    )
    return single.rule.threshold, single.outcomes(split), by_row.outcomes(split)


def tuning_comparison(evaluation: BinaryEvaluation) -> str:
    """For the Threshold page, which leaves the test rows unseen."""
    single, by_threshold, by_row = _both(evaluation, "tuning")
    against = cost_against(by_row.cost or 0, by_threshold.cost or 0)
    return (
        f"On these rows, flagging each by its own expected cost comes to {against} the best single threshold,"
        f" {exact(single)}."
    )


def per_row(evaluation: BinaryEvaluation, costs: Costs) -> Finding:
    if not evaluation.run.gives_probabilities:
        return Finding("per_row", f"That cannot be tried: {why_not_probabilities(evaluation.run)}")
    single, by_threshold, by_row = _both(evaluation, evaluation.judged_split)
    scores, pair = by_threshold.scores, paired_cost(costs, by_threshold, by_row)
    numbers = {
        "single_threshold": single,
        "single_cost": pair["first"],
        "per_row_cost": pair["second"],
        "saving": pair["difference"],
        "saving_interval": pair["interval"],
        "own_threshold": _own_thresholds(scores, costs),
    }
    answer = (
        f"On {'the test' if evaluation.judged_split == 'test' else 'these'} rows, flagging each by its own"
        f" expected cost comes to {amount(pair['second'])}: {cost_against(pair['second'], pair['first'])} the"
        f" best single threshold, {exact(single)}, {beside_noise(pair['interval'])}."
    )
    table = rules_table({f"One threshold, {exact(single)}": by_threshold, "Row by row": by_row})
    method = f"{METHOD} The saving's 95% interval: {span(pair['interval'], amount)}."
    return Finding("per_row", answer, numbers, table, method)


def _own_thresholds(scores: Scores, costs: Costs) -> dict[str, Any] | None:
    """The probability at which a row of each amount is flagged, where one column sets it."""
    if len(costs.columns) > 1:
        return None
    (column,) = costs.columns
    amounts = np.unique(np.quantile(scores.amounts[column], np.linspace(0.01, 0.999, 100)))
    miss, false_alarm, amounts = np.broadcast_arrays(*costs.regrets({column: amounts}), amounts)
    usual = (miss > 0) & (false_alarm > 0)
    thresholds = false_alarm[usual] / (false_alarm + miss)[usual]
    return {
        "column": column,
        "amount": amounts[usual],
        "threshold": thresholds if scores.sign > 0 else 1 - thresholds,
    }
