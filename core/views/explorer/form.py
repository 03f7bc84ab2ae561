"""The explorer's side panel: its fields from an Objective, and options from its edits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ... import option_values as typed_values
from ...messages import InputError
from ...scoring.choice import GOALS, Goal
from ...scoring.costs import Costs
from ...scoring.limits import RATE_LIMITS
from ...scoring.sweep import OUTCOMES
from ...study.evaluation import BinaryEvaluation
from ...study.revision import CUTS
from ...study.study import Study
from ...wording import amount, capitalised, exact, share_text
from .fields import check_field, cost_field, select_field, text_field
from .rule_form import kind_fields, review_fields, rule_options

PER_ROW = "per_row"
CONFIDENCE = 0.95


def threshold_form(study: Study, evaluation: BinaryEvaluation, cost_columns: list[str]) -> dict[str, Any]:
    objective = evaluation.objective
    miss, false_alarm, *right_answers = (
        cost_field(evaluation, cell, suggestions=cost_columns) for cell in ("fn", "fp", "tp", "tn")
    )
    return {
        "main": [_goal_field(evaluation), miss, false_alarm, *review_fields(evaluation)],
        "more": [
            *right_answers,
            *_limit_fields(evaluation),
            text_field("beta", "Beta, for F-beta", objective.beta),
        ],
        "kinds": kind_fields(study, evaluation),
        "more_label": _limits_label(evaluation) or "All four costs, limits, rules",
        "more_hint": "A cost may be negative, a column, or as in 0.6*amount+25.",
    }


def _limits_label(evaluation: BinaryEvaluation) -> str:
    """A limit is named while its panel is closed."""
    objective, words = evaluation.objective, evaluation.words
    limits = objective.limits
    named = [
        f"{words.label(metric)} {'≥' if is_floor else '≤'} {share_text(share)}"
        for name, (metric, is_floor) in RATE_LIMITS.items()
        if (share := getattr(limits, name)) is not None
    ]
    named += [f"{capitalised(words.flagged)} ≤ {limits.max_flagged}"] if limits.max_flagged else []
    named += [f"Reviewed ≤ {objective.max_review}"] if objective.review and objective.max_review else []
    return f"Limits: {', '.join(named)}" if named else ""


def _goal_field(evaluation: BinaryEvaluation) -> dict[str, Any]:
    objective, words = evaluation.objective, evaluation.words
    goals = {
        name: "Best F-beta" if name == "fbeta" else capitalised(Goal(name).label_in(words)) for name in GOALS
    }
    if objective.review:
        goals = {objective.aim.name: capitalised(objective.review_aim)}
    elif objective.cost_columns and not objective.threshold_by:
        goals = {"cost": goals["cost"], PER_ROW: "Row by row"} | goals
    is_fixed = objective != replace(objective.unfixed, review=objective.review)
    aim = "fixed" if is_fixed else PER_ROW if objective.per_row else objective.aim.name
    return select_field("goal", "Aim for", aim, {"fixed": "Fixed"} | goals)


def _limit_fields(evaluation: BinaryEvaluation) -> list[dict[str, Any]]:
    limits, words = evaluation.objective.limits, evaluation.words
    recall, *other_rates = (
        text_field(
            name,
            f"{words.label(metric)} at {'least' if is_floor else 'most'}",
            share_text(getattr(limits, name)),
            "no limit",
        )
        for name, (metric, is_floor) in RATE_LIMITS.items()
    )
    hold = f"Hold it with {share_text(limits.confidence or CONFIDENCE)} confidence"
    flagged = limits.max_flagged and str(limits.max_flagged)
    return [
        recall,
        check_field("confidence", hold, limits.confidence is not None),
        *other_rates,
        text_field("max_flagged", f"Rows {words.flagged} at most", flagged, "500 or 5%"),
        text_field(
            "per_rows", "… out of every", limits.per_rows, f"{amount(evaluation.rule.subject.rows)} rows"
        ),
    ]


def options_of(study: Study, edits: Mapping[str, Any]) -> dict[str, Any]:
    """Edits come in the order they were made. Of a threshold and a goal, the later stands."""
    evaluation, options = study.binary, dict[str, Any]()
    assert evaluation
    for name, typed in edits.items():
        if name in ("threshold", "goal", "beta", PER_ROW):
            options = {key: value for key, value in options.items() if key not in (*CUTS, "goal", PER_ROW)}
        if (name, typed) == ("goal", "fixed"):
            options |= evaluation.rule.cuts
        elif (name, typed) == ("goal", PER_ROW):
            options[PER_ROW] = True
        elif name == "confidence":
            options[name] = CONFIDENCE if typed else None
        elif name in (*RATE_LIMITS, "reviewer_accuracy"):
            options[name] = _percentage(str(typed).strip())
        elif name not in OUTCOMES:
            options |= rule_options(study, evaluation, name, typed)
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
