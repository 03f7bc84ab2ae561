"""With costs from a column: one threshold for all, or each row by its own expected cost?"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ..rules.comparison import compared, less_or_more, paired_cost
from ..rules.evaluation import BinaryEvaluation, evaluate_binary, why_not_probabilities
from ..rules.finding import BY_SIDE, Finding, span
from ..scoring.costs import Costs
from ..scoring.limits import Limits
from ..scoring.scores import Scores
from ..wording import amount, cost_against, exact
from .tables import rows_named, rules_table

LEADS = {1: "Yes", 0: "Not clearly", -1: "No"}
METHOD = (
    "Each row gets the decision with the lower expected cost, given its own probability and amounts. That"
    " takes the scores as calibrated. Both rules ignore your limits."
)


def _both(evaluation: BinaryEvaluation) -> tuple[BinaryEvaluation, ...]:
    """The best single threshold, and the row-by-row rule."""
    wish = replace(evaluation.objective.single, goal="cost", limits=Limits())
    return tuple(
        evaluate_binary(evaluation.run, replace(wish, per_row=is_on), evaluation.positive)
        for is_on in (False, True)
    )


def tuning_comparison(evaluation: BinaryEvaluation) -> str:
    """For the Threshold page, which leaves the test rows unseen."""
    single, by_row = _both(evaluation)
    against = cost_against(by_row.outcomes("tuning").cost or 0, single.outcomes("tuning").cost or 0)
    return (
        f"On these rows, flagging each by its own expected cost comes to {against} the best single threshold,"
        f" {exact(single.rule.threshold)}."
    )


def per_row(evaluation: BinaryEvaluation) -> Finding:
    if not evaluation.run.gives_probabilities:
        return Finding(
            "per_row", None, "That cannot be tried", why_not_probabilities(evaluation.run).rstrip(".")
        )
    (single, by_row), costs, split = _both(evaluation), evaluation.objective.costs, evaluation.judged_split
    assert costs
    pair, side = compared(single, by_row, partial(paired_cost, costs))
    numbers = {
        "single_threshold": single.rule.threshold,
        "single_cost": pair["first"],
        "per_row_cost": pair["second"],
        "saving": pair["difference"],
        "saving_interval": pair["interval"],
        "own_threshold": _own_thresholds(single.splits[split], costs),
    }
    detail = (
        f"on {rows_named(evaluation)}, deciding each by its own expected cost comes to"
        f" {less_or_more(pair['second'], pair['first'])} the best single threshold"
    )
    rules = {f"One threshold, {exact(single.rule.threshold)}": single, "Row by row": by_row}
    table = rules_table({name: each.outcomes(split) for name, each in rules.items()}, evaluation.words)
    method = f"{METHOD} The saving's 95% interval: {span(pair['interval'], amount)}."
    # That it is dearer is a problem only for one who decides so.
    verdict = None if side > 0 and not evaluation.objective.per_row else BY_SIDE[-side]
    return Finding("per_row", verdict, LEADS[-side], detail, numbers, table, method)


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
