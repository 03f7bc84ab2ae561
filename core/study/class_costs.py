"""What deciding by least expected cost saves against taking the most likely class."""

from typing import Any

from ..scoring.classes import ClassRule, rule_cost
from .run import Run


def least_cost_saving(run: Run, rule: ClassRule) -> dict[str, Any]:
    """On test rows where there are any, with every row answered."""
    split = "test" if "test" in run.splits else "tuning"
    scores, answering = run.splits[split], ClassRule(rule.costs)
    cheapest, likeliest = answering.answers(scores.y_score), ClassRule().answers(scores.y_score)
    cost, usual_cost = (rule_cost(scores, answering, decided) for decided in (cheapest, likeliest))
    return {
        "judged_on": split,
        "cost": cost,
        "most_likely_cost": usual_cost,
        "saving": usual_cost - cost,
        "answers_changed": float(scores.row_weights @ (cheapest != likeliest)),
    }
