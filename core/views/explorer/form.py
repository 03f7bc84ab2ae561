"""The explorer's side panel: its fields from an Objective, and options from its edits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ... import option_values
from ...cache import cached
from ...messages import InputError
from ...rules.evaluation import BinaryEvaluation
from ...rules.form_fields import check_field, cost_field, select_field, text_field
from ...rules.kinds.segments import MOST_SEGMENTS
from ...scoring.choice import GOALS, Goal
from ...scoring.costs import Costs
from ...scoring.limits import RATE_LIMITS
from ...scoring.metrics import METRICS
from ...scoring.sweep import OUTCOMES
from ...scoring.vocabulary import VOCABULARIES
from ...study.implications import CUTS
from ...study.study import Study
from ...wording import amount, capitalised, exact, share_text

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
    if 0 < (value := option_values.number(typed)) < 1:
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


FIGURE = "figure "
# Where nothing says yet how to choose a zone, a review starts at this share of the cheaper mistake.
FIRST_REVIEW_COST = 0.4


def review_fields(evaluation: BinaryEvaluation) -> list[dict[str, Any]]:
    """Those beside the handles."""
    objective = evaluation.objective
    if not objective.review:
        return []
    return [text_field("review_cost", "A review costs", objective.review_cost, "not set")]


def kind_fields(study: Study, evaluation: BinaryEvaluation) -> list[dict[str, Any]]:
    objective, current = evaluation.objective, study.config.report.current
    fields = [check_field("review", "Pass unsure rows to a person", objective.review)]
    if objective.review:
        fields += [
            text_field(
                "max_review",
                "Rows reviewed at most",
                objective.max_review and str(objective.max_review),
                "500 or 5%",
            ),
            text_field(
                "reviewer_accuracy", "The reviewer gets right", share_text(objective.reviewer_accuracy)
            ),
        ]
    columns = dict.fromkeys([*segment_columns(study), *filter(None, [objective.threshold_by])])
    if columns:
        options = {"": "No column"} | {name: name for name in columns}
        fields.append(
            select_field("threshold_by", "A threshold for each", objective.threshold_by or "", options)
        )
    return [*fields, text_field("current", "Current threshold", current, "or a column")]


def segment_columns(study: Study) -> list[str]:
    run = study.run
    if run.table is None:
        return list(run.splits["tuning"].categories)
    frame, taken = run.table.frame, (run.spec.target, *run.spec.score_columns, run.spec.split_column)

    def is_few(name: str) -> bool:
        if frame[name].dtype == "category":
            return 2 <= len(frame[name].cat.categories) <= MOST_SEGMENTS
        return frame[name].dtype == float and 2 <= frame[name].iloc[:: 1 + len(frame) // 5000].nunique() <= 12

    return cached(
        run, "segment columns", lambda: [name for name in frame if name not in taken and is_few(name)]
    )


def display_fields(study: Study, evaluation: BinaryEvaluation) -> dict[str, Any]:
    report, rule = study.config.report, evaluation.rule
    picked = report.figures or report.vocabulary.figures
    offered = [name for name, metric in METRICS.items() if name != "cost" and metric.interval]
    return {
        "words": [
            select_field(
                "words", "Words", report.words, {name: each.title for name, each in VOCABULARIES.items()}
            ),
            text_field("positive_name", f"Call “{rule.positive}”", report.positive_name, rule.positive),
            text_field("negative_name", f"Call “{rule.negative}”", report.negative_name, rule.negative),
        ],
        "figures": [
            check_field(FIGURE + name, evaluation.words.label(name), name in picked) for name in offered
        ],
    }


def rule_options(study: Study, evaluation: BinaryEvaluation, name: str, typed: Any) -> dict[str, Any]:
    """Most edits are just the option of their name."""
    objective, report = evaluation.objective, study.config.report
    if name.startswith(FIGURE):
        others = [each for each in report.figures or report.vocabulary.figures if FIGURE + each != name]
        return {"figure": [*others, *[name.removeprefix(FIGURE)] * bool(typed)] or ["cost"]}
    if name in ("threshold", "review_threshold") and objective.review:
        return {**evaluation.rule.cuts, name: typed}  # the other handle stays where it is
    if name == "review" and typed and not objective.reviews_by_cost and len(evaluation.bounds) < 2:
        mistakes = objective.costs.regrets(evaluation.tuning.amounts) if objective.costs else (1, 1)
        return {name: True, "review_cost": float(f"{FIRST_REVIEW_COST * min(map(np.mean, mistakes)):.2g}")}
    return {name: typed}
