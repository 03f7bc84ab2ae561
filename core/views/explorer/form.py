"""The explorer's side panel: its fields from an Objective, and options from its edits."""

from collections.abc import Mapping
from typing import Any

from ... import option_values
from ...arrays import Json
from ...messages import InputError
from ...option_values import Values
from ...rules.evaluation import BinaryEvaluation
from ...rules.form_fields import Field, check_field, select_field, text_field
from ...rules.kinds import CUTS, KINDS
from ...scoring.choosing.choice import GOALS, Goal
from ...scoring.choosing.limits import RATE_LIMITS
from ...scoring.costs import Costs
from ...scoring.metrics import METRICS
from ...scoring.sweep import OUTCOMES
from ...scoring.vocabulary import VOCABULARIES
from ...study.options import OPTIONS
from ...study.settings import values_of
from ...study.study import Study
from ...wording import amount, capitalised, exact, share_text

CONFIDENCE = 0.95
EXACT_GOAL = "exact goal"  # the edit that asks for a goal and turns smoothing off
FIGURE = "figure "  # begins the name of each box that shows a figure


def threshold_form(study: Study, evaluation: BinaryEvaluation) -> Json:
    miss, false_alarm, *right_answers = (
        cost_field(study, evaluation, cell) for cell in ("fn", "fp", "tp", "tn")
    )
    beta = text_field("beta", "Beta, for F-beta", evaluation.objective.beta)
    smooth = check_field("smooth", "Choose on a smoothed curve", evaluation.objective.smooth)
    current = text_field("current", "Current threshold", study.config.report.current, "or old<=630")
    beta["meaning"] = "F-beta counts recall this many times as much as precision. At 1 it is F1."
    smooth["meaning"] = (
        "The lowest point of a jagged curve is partly luck. A smoothed curve follows less of it."
    )
    current["meaning"] = "The rule that is in use today. Evidence says whether the new one beats it."
    return {
        "main": [
            _goal_field(evaluation),
            miss,
            false_alarm,
            *(f for kind in KINDS for f in kind.main_fields(evaluation)),
        ],
        "more": [*_limit_fields(evaluation), *right_answers, beta],
        "kinds": [smooth, *(field for kind in KINDS for field in kind.fields(evaluation)), current],
        "more_label": _limits_label(study, evaluation) or "Limits, rules and more costs",
        "more_hint": "A cost may be negative, a column, or as in 0.6*amount+25.",
    }


def cost_field(study: Study, evaluation: BinaryEvaluation, cell: str) -> Field:
    run, costs = study.run, evaluation.objective.costs
    field = text_field(cell, evaluation.words.cost_label(cell), costs and costs.as_dict()[cell], "not set")
    columns = list(run.splits["tuning"].amounts)
    if run.table:
        taken = (run.spec.target, *run.spec.scores)
        columns = [
            name for name, rule in run.table.rules.items() if rule.kind == "number" and name not in taken
        ]
    meaning = f"The price of each of your {{{cell}}} {evaluation.words.plural(cell)}, in any one unit."
    return field | {"suggestions": columns, "meaning": meaning, "lesson": METRICS["cost"].lesson}


def _limits_label(study: Study, evaluation: BinaryEvaluation) -> str:
    """The limits, which are named while their panel is closed."""
    values, words = values_of(study.config), evaluation.words
    named = [
        f"{words.label(metric)} {'≥' if is_floor else '≤'} {share_text(values[name])}"
        for name, (metric, is_floor) in RATE_LIMITS.items()
        if values[name] is not None
    ]
    capacities = {
        "flagged_share": ("max_flagged", words.flagged),
        "reviewed_share": ("max_review", "reviewed"),
    }
    for limit in evaluation.limits():
        if limit.metric in capacities:
            name, verb = capacities[limit.metric]
            named.append(f"{capitalised(verb)} ≤ {values[name]}")
    return f"Limits: {', '.join(named)}" if named else ""


def _goal_field(evaluation: BinaryEvaluation) -> Field:
    objective, words, chosen = evaluation.objective, evaluation.words, evaluation.objective.aim.name
    goals = {name: capitalised(Goal(name).label(words)) for name in GOALS} | {"fbeta": "Best F-beta"}
    for kind in KINDS:
        goals = kind.goals(evaluation, goals)
        if kind.is_on(objective) and kind.switch in goals:
            chosen = kind.switch
    is_fixed = evaluation.rule.unfixed(objective) != objective
    field = select_field("goal", "Aim for", "fixed" if is_fixed else chosen, {"fixed": "Fixed"} | goals)
    metric = METRICS.get(evaluation.rule.goal(objective).name, METRICS["f1"])
    aim = f"The rule is chosen on the tuning rows for the {evaluation.rule.goal_label(objective)}."
    meaning = "The threshold stays where you put it." if is_fixed else f"{aim} {metric.meaning}"
    return field | {"meaning": meaning, "lesson": metric.lesson}


def _limit_fields(evaluation: BinaryEvaluation) -> list[Field]:
    limits, words, rates = evaluation.objective.limits, evaluation.words, []
    # These two are one limit, so only the one in the field's own words is offered.
    unusual = "min_npv" if "false_omission_rate" in words.figures else "max_bad_rate"
    for name, (metric, is_floor) in RATE_LIMITS.items():
        if name == unusual and getattr(limits, name) is None:
            continue
        label = f"{words.label(metric)} at {'least' if is_floor else 'most'}"
        field = text_field(name, label, share_text(getattr(limits, name)), "no limit")
        rates.append(field | {"meaning": METRICS[metric].meaning, "lesson": METRICS[metric].lesson})
    hold = f"Hold the limits with {share_text(limits.confidence or CONFIDENCE)} confidence"
    return [
        *rates,
        text_field("max_flagged", f"Rows {words.flagged} at most", limits.max_flagged, "500 or 5%"),
        text_field(
            "per_rows", "… out of every", limits.per_rows, f"{amount(evaluation.rule.subject.rows)} rows"
        ),
        check_field("confidence", hold, limits.confidence is not None),
    ]


def display_fields(study: Study, evaluation: BinaryEvaluation) -> dict[str, list[Field]]:
    """The fields that choose the words and the figures."""
    report, rule = study.config.report, evaluation.rule
    picked = report.figures or report.vocabulary.figures
    titles = {name: each.title for name, each in VOCABULARIES.items()}
    offered = [
        name for name, metric in METRICS.items() if metric.interval and name not in ("cost", "reviewed_share")
    ]
    return {
        "words": [
            select_field("words", "Words", report.words, titles),
            text_field("positive_name", f"Call “{rule.positive}”", report.positive_name, rule.positive),
            text_field("negative_name", f"Call “{rule.negative}”", report.negative_name, rule.negative),
        ],
        "figures": [
            check_field(FIGURE + name, evaluation.words.label(name), name in picked) for name in offered
        ],
    }


def options_of(study: Study, edits: Mapping[str, Any]) -> Values:
    """The explorer's edits as options. They come in order, so of a threshold and a goal the later stands."""
    evaluation, options = study.binary, Values()
    assert evaluation
    aims = {"goal", *(kind.switch for kind in KINDS if kind.switch in kind.goals(evaluation, {"cost": ""}))}
    for name, typed in edits.items():
        if name in ("threshold", "beta", EXACT_GOAL, *aims):
            options = {key: value for key, value in options.items() if key not in (*CUTS, *aims)}
        if name not in OUTCOMES:
            for kind in KINDS:
                options |= kind.options_of_edit(evaluation, name, typed)
            options |= options_of_field(study, name, typed)
    if typed_costs := {cell: str(typed).strip() for cell, typed in edits.items() if cell in OUTCOMES}:
        options["cost"] = _costs(evaluation.objective.costs, typed_costs)
    return options


def options_of_field(study: Study, name: str, typed: Any) -> Values:
    """Most edits are just the option of their name."""
    if name == "goal" and typed not in GOALS:
        return study.rule.cuts if typed == "fixed" else {typed: True}
    if name == EXACT_GOAL:
        return {"goal": typed, "smooth": False}
    if name == "confidence":
        return {name: CONFIDENCE if typed else None}
    if name.startswith(FIGURE):
        report, figure = study.config.report, name.removeprefix(FIGURE)
        others = [each for each in report.figures or report.vocabulary.figures if each != figure]
        return {"figure": [*others, figure] if typed else others or ["cost"]}
    is_percentage = name in RATE_LIMITS or (name in OPTIONS and OPTIONS[name].usage == "SHARE")
    return {name: _percentage(str(typed).strip()) if is_percentage else typed}


def _percentage(typed: str) -> str:
    """A bare number is a percentage. One below 1 may be meant as a share, so it is refused."""
    if not typed or "%" in typed:
        return typed
    if 0 < (value := option_values.number(typed)) < 1:
        raise InputError(f"Is that {share_text(value)} or {exact(value)}%? Type it with the percent sign.")
    return f"{typed}%"


def _costs(before: Costs | None, typed: dict[str, str]) -> Json | None:
    """The first cost typed starts from 1 for each mistake. Emptying them all removes the costs."""
    if not (before or any(typed.values())):
        return None
    costs = (before or Costs(fn=1.0, fp=1.0)).as_dict() | {cell: text or 0 for cell, text in typed.items()}
    if "" not in (typed.get("fn"), typed.get("fp")):
        return costs
    if any(costs.values()):
        raise InputError("Type a cost, or empty the others too to go without costs.")
    return None
