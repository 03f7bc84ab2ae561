"""The explorer's side panel: its fields from an Objective, and options from its edits."""

from collections.abc import Mapping
from typing import Any

from ...messages import InputError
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


def threshold_form(evaluation: BinaryEvaluation, cost_columns: list[str]) -> dict[str, Any]:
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
    return {
        "main": main,
        "more": more,
        "more_label": _limits_label(evaluation.objective) or "All four costs, limits",
        "more_hint": "A cost may be negative, or the name of a column.",
    }


def _limits_label(objective: Objective) -> str:
    """A limit is named while its panel is closed."""
    limits = objective.limits
    named = [
        f"{METRICS[metric].label} {'≥' if is_floor else '≤'} {share_text(share)}"
        for name, (metric, is_floor) in RATE_LIMITS.items()
        if (share := getattr(limits, name)) is not None
    ]
    named += [f"Flagged ≤ {limits.max_flagged}"] if limits.max_flagged else []
    return f"Limits: {', '.join(named)}" if named else ""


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
        elif name in RATE_LIMITS:
            options[name] = _percentage(str(typed).strip())
        elif name not in OUTCOMES:
            options[name] = typed
    if typed_costs := {cell: str(typed).strip() for cell, typed in edits.items() if cell in OUTCOMES}:
        options["cost"] = _costs(evaluation.objective.costs, typed_costs)
    return options


def _percentage(typed: str) -> str:
    """A bare number is a percentage. Below 1 she may have meant a share, so she is asked."""
    if not typed or "%" in typed:
        return typed
    if 0 < (value := typed_values.number(typed)) < 1:
        raise InputError(f"Is that {share_text(value)} or {exact(value)}%? Type it with the percent sign.")
    return f"{typed}%"


def _costs(before: Costs | None, typed: dict[str, str]) -> dict[str, Any] | None:
    """The first cost typed starts from 1 for each mistake. Emptying them all removes the costs."""
    if not (before or any(typed.values())):
        return None
    costs = (before or Costs(fn=1.0, fp=1.0)).as_dict() | {cell: text or 0 for cell, text in typed.items()}
    if "" not in (typed.get("fn"), typed.get("fp")):
        return costs
    if any(costs.values()):
        raise InputError("Type a cost, or empty the others too to go without costs.")
    return None
