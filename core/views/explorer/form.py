"""The explorer's side panel: its fields from an Objective, and options from its edits."""

from collections.abc import Mapping
from typing import Any

from ...rules.objective import Objective
from ...scoring.choice import GOALS, Goal
from ...scoring.costs import Costs
from ...scoring.limits import RATE_LIMITS
from ...scoring.metrics import METRICS
from ...scoring.sweep import OUTCOMES
from ...study import typed_values
from ...study.evaluation import BinaryEvaluation
from ...wording import amount, capitalised, exact, share_text

PER_ROW = "per_row"
CONFIDENCE = 0.95
COST_LABELS = {
    "fn": "A miss costs",
    "fp": "A false alarm costs",
    "tp": "A catch costs",
    "tn": "A cleared row costs",
}


def text_field(name: str, label: str, value: Any, hint: str = "", **more: Any) -> dict[str, Any]:
    text = "" if value is None else value if isinstance(value, str) else exact(value)
    return {"name": name, "label": label, "kind": "text", "value": text, "hint": hint, **more}


def threshold_form(
    evaluation: BinaryEvaluation, cost_columns: list[str], waiting: Mapping[str, Any]
) -> dict[str, Any]:
    """`waiting` holds edits that could not be accepted yet, which stay on show."""
    objective = evaluation.objective
    costs = objective.costs.as_dict() if objective.costs else {}
    miss, false_alarm, *right_answers = (
        text_field(cell, label, costs.get(cell), "not set", suggestions=cost_columns)
        for cell, label in COST_LABELS.items()
    )
    main = [_goal_field(objective), miss, false_alarm]
    more = [
        *right_answers,
        *_limit_fields(evaluation),
        text_field("beta", "Beta, for F-beta", objective.beta),
    ]
    for field in (*main, *more):
        field["value"] = waiting.get(field["name"], field["value"])
    return {
        "main": main,
        "more": more,
        "more_label": "All four costs, limits",
        "more_hint": "A cost may be negative, or the name of a column.",
    }


def _goal_field(objective: Objective) -> dict[str, Any]:
    goals = [
        ["fixed", "Fixed"],
        *([name, "Best F-beta" if name == "fbeta" else capitalised(Goal(name).label)] for name in GOALS),
    ]
    if objective.costs and objective.costs.columns:
        goals.insert(2, [PER_ROW, "Row by row"])
    aim = "fixed" if objective.threshold is not None else PER_ROW if objective.per_row else objective.aim.name
    return {"name": "goal", "label": "Aim for", "kind": "select", "value": aim, "options": goals}


def _limit_fields(evaluation: BinaryEvaluation) -> list[dict[str, Any]]:
    limits = evaluation.objective.limits
    recall, *other_rates = (
        text_field(
            name,
            f"{METRICS[metric].label} at {'least' if is_floor else 'most'}",
            share_text(getattr(limits, name)),
            "no limit",
        )
        for name, (metric, is_floor) in RATE_LIMITS.items()
    )
    hold = f"Hold it with {share_text(limits.confidence or CONFIDENCE)} confidence"
    flagged = limits.max_flagged and str(limits.max_flagged)
    return [
        recall,
        {"name": "confidence", "label": hold, "kind": "check", "value": limits.confidence is not None},
        *other_rates,
        text_field("max_flagged", "Rows flagged at most", flagged, "500 or 5%"),
        text_field(
            "per_rows", "… out of every", limits.per_rows, f"{amount(evaluation.rule.subject.rows)} rows"
        ),
    ]


def options_of(evaluation: BinaryEvaluation, edits: Mapping[str, Any]) -> dict[str, Any]:
    """Edits come in the order they were made. Of a threshold and a goal, the later stands."""
    options: dict[str, Any] = {}
    for name, typed in edits.items():
        if name in ("threshold", "goal", "beta", PER_ROW):
            options = {
                key: value for key, value in options.items() if key not in ("threshold", "goal", PER_ROW)
            }
        if (name, typed) == ("goal", "fixed"):
            options |= evaluation.rule.cuts
        elif (name, typed) == ("goal", PER_ROW):
            options[PER_ROW] = True
        elif name == "confidence":
            options[name] = CONFIDENCE if typed else None
        elif (
            name in RATE_LIMITS and str(typed).strip() and "%" not in typed and typed_values.number(typed) > 1
        ):
            options[name] = f"{typed}%"
        elif name not in OUTCOMES:
            options[name] = typed
    if typed_costs := {cell: str(typed).strip() for cell, typed in edits.items() if cell in OUTCOMES}:
        options["cost"] = _costs(evaluation.objective.costs, typed_costs)
    return options


def _costs(before: Costs | None, typed: dict[str, str]) -> dict[str, Any] | None:
    """The first cost typed starts from 1 for each mistake; emptying a mistake's field removes the costs."""
    if "" in (typed.get("fn"), typed.get("fp")) or not (before or any(typed.values())):
        return None
    return (before or Costs(fn=1.0, fp=1.0)).as_dict() | {cell: text or 0 for cell, text in typed.items()}
