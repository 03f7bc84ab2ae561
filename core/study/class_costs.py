"""What deciding by least expected cost saves against taking the most likely class."""

from typing import Any

from ..scoring.classes import ClassRule, rule_cost
from .run import Run


def least_cost_saving(run: Run, rule: ClassRule) -> dict[str, Any]:
    """On test rows where there are any, with every row answered."""
    part = "test" if "test" in run.parts else "tuning"
    scores, answering = run.parts[part], ClassRule(rule.costs)
    cheapest, likeliest = answering.answers(scores.values), ClassRule().answers(scores.values)
    cost, usual_cost = (rule_cost(scores, answering, decided) for decided in (cheapest, likeliest))
    return {
        "judged_on": part,
        "cost": cost,
        "most_likely_cost": usual_cost,
        "saving": usual_cost - cost,
        "answers_changed": float(scores.row_weights @ (cheapest != likeliest)),
    }
