"""With costs from a column: one threshold for all, or each row by its own expected cost?"""

from dataclasses import replace
from typing import Any

import numpy as np

from ..scoring.costs import Costs, as_expected_savings, cost_of_rows, total_cost
from ..scoring.limits import Limits
from ..scoring.scores import Scores
from ..study.evaluation import NEEDS_PROBABILITIES, Evaluation, assess_threshold
from ..wording import amount, cost_against, exact
from .comparison import beside_noise, paired_cost
from .finding import Finding, rules_table, span

METHOD = (
    "A row is flagged when its probability times the cost of missing it reaches the chance of a false alarm"
    " times that cost. That takes the scores as calibrated. Both rules ignore your limits."
)


def _single_threshold(evaluation: Evaluation) -> float:
    objective = replace(evaluation.objective, goal="cost", limits=Limits(), threshold=None, per_row=False)
    return assess_threshold(evaluation.run, objective, evaluation.positive).threshold


def tuning_comparison(evaluation: Evaluation, costs: Costs) -> str:
    """For the Threshold page, which leaves the test rows unseen."""
    scores, single = evaluation.as_scored("tuning"), _single_threshold(evaluation)
    by_row = scores.row_weights @ cost_of_rows(scores, costs, as_expected_savings(scores, costs).y_score >= 0)
    against = cost_against(float(by_row), float(total_cost(scores, costs, scores.sweep.index(single))))
    return (
        f"On these rows, flagging each by its own expected cost comes to {against} the best single threshold,"
        f" {exact(single)}."
    )


def per_row(evaluation: Evaluation, costs: Costs) -> Finding:
    if not evaluation.run.gives_probabilities:
        return Finding("per_row", NEEDS_PROBABILITIES)
    scores, single = evaluation.as_scored(evaluation.judged_split), _single_threshold(evaluation)
    savings = as_expected_savings(scores, costs)
    pair = paired_cost(scores, costs, scores.y_score >= single, savings.y_score >= 0)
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
    table = rules_table(
        {f"One threshold, {exact(single)}": (scores, single), "Row by row": (savings, 0)}, costs
    )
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
    return {"column": column, "amount": amounts[usual], "threshold": thresholds}
