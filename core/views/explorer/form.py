"""The explorer's side panel: its fields from an Objective, and an Objective from its edits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...messages import InputError
from ...scoring.choice import GOAL_LABELS
from ...scoring.costs import Costs
from ...scoring.sweep import OUTCOMES
from ...study import typed_values
from ...study.evaluation import Evaluation
from ...study.objective import Objective
from ...wording import amount, capitalised, exact

PER_ROW = "per_row"
CONFIDENCE = 0.95
COST_LABELS = {
    "fn": "A miss costs",
    "fp": "A false alarm costs",
    "tp": "A catch costs",
    "tn": "A cleared row costs",
}
LIMIT_LABELS = {
    "min_recall": "Recall at least",
    "min_precision": "Precision at least",
    "max_fpr": "False positive rate at most",
}


def text_field(name: str, label: str, value: Any, hint: str = "", **more: Any) -> dict[str, Any]:
    text = "" if value is None else value if isinstance(value, str) else exact(value)
    return {"name": name, "label": label, "kind": "text", "value": text, "hint": hint, **more}


def share_text(value: float | None) -> str:
    return "" if value is None else f"{value * 100:.10g}%"


def threshold_form(
    evaluation: Evaluation, cost_columns: list[str], waiting: Mapping[str, Any]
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
    goals = [["fixed", "Fixed"], *([name, capitalised(label)] for name, label in GOAL_LABELS.items())]
    if objective.costs and objective.costs.columns:
        goals.insert(2, [PER_ROW, "Row by row"])
    aim = "fixed" if objective.threshold is not None else PER_ROW if objective.per_row else objective.aim.name
    return {"name": "goal", "label": "Aim for", "kind": "select", "value": aim, "options": goals}


def _limit_fields(evaluation: Evaluation) -> list[dict[str, Any]]:
    limits = evaluation.objective.limits
    recall, *other_rates = (
        text_field(name, label, share_text(getattr(limits, name)), "no limit")
        for name, label in LIMIT_LABELS.items()
    )
    hold = f"Hold it with {share_text(limits.confidence or CONFIDENCE)} confidence"
    flagged = share_text(limits.max_flagged_share) or limits.max_flagged
    return [
        recall,
        {"name": "confidence", "label": hold, "kind": "check", "value": limits.confidence is not None},
        *other_rates,
        text_field("max_flagged", "Rows flagged at most", flagged, "500 or 5%"),
        text_field(
            "per_rows", "… out of every", limits.per_rows, f"{amount(evaluation.tuning.sweep.rows)} rows"
        ),
    ]


def edited(evaluation: Evaluation, edits: Mapping[str, Any]) -> Objective:
    """Edits come in the order they were made, and are checked together: a goal may wait for its limit."""
    objective = evaluation.objective
    changes: dict[str, Any] = {}
    limits: dict[str, Any] = {}
    for name, typed in edits.items():
        if name == "threshold":
            changes["threshold"] = typed_values.number(typed, "The threshold")
        elif name == "goal" and typed == "fixed":
            changes["threshold"] = evaluation.threshold
        elif name == PER_ROW or (name, typed) == ("goal", PER_ROW):
            changes |= {"goal": "cost", "threshold": None, "per_row": True}
        elif name == "goal":
            changes |= {"goal": typed, "threshold": None, "per_row": False}
        elif name == "beta":
            changes |= {"beta": typed_values.number(typed, "Beta"), "goal": "fbeta", "threshold": None}
        elif limit := _limit(name, typed):
            limits |= limit
            changes["threshold"] = None
    if limits.get("min_recall", 0) is None:
        limits["confidence"] = None
    if typed_costs := {cell: str(typed).strip() for cell, typed in edits.items() if cell in OUTCOMES}:
        changes["costs"] = costs = _costs(objective.costs, typed_costs)
        if costs is None and changes.get("goal", objective.goal) == "cost":
            changes["goal"] = None
        if objective.per_row and not (costs and costs.columns):
            changes |= {"per_row": False, "threshold": None}
    return replace(objective, **changes, limits=replace(objective.limits, **limits))


def _limit(name: str, typed: Any) -> dict[str, float | None]:
    if name == "confidence":
        return {name: CONFIDENCE if typed else None}
    if name == "max_flagged":
        return typed_values.flagged_limit(typed)
    if name == "per_rows":
        return {name: typed_values.optional_number(typed, "The number of rows")}
    if name not in LIMIT_LABELS:
        return {}
    share = typed_values.optional_number(typed, f"“{LIMIT_LABELS[name]}”")
    # The field shows percentages, so 80 means 80%.
    return {name: share / 100 if share is not None and share > 1 and "%" not in str(typed) else share}


def _costs(before: Costs | None, typed: dict[str, str]) -> Costs | None:
    """The first cost typed starts from 1 for each mistake; emptying a mistake's field removes the costs."""
    if "" in (typed.get("fn"), typed.get("fp")) or not (before or any(typed.values())):
        return None
    values = {cell: typed_values.cost(text or 0) for cell, text in typed.items()}
    return replace(before or Costs(fn=1.0, fp=1.0), **values)


def check_cost_columns(objective: Objective, available: list[str]) -> None:
    known = {name.casefold() for name in available}
    for column in objective.costs.columns if objective.costs else ():
        if column.casefold() not in known:
            raise InputError(
                f'A cost is a number, or the name of a column of numbers; "{column}" is neither.'
            )
