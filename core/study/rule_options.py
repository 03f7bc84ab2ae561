"""The options that change an Objective, and so need no training."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..data.labels import find_class
from ..messages import InputError
from ..scoring.classes import CostMatrix, distance_costs, equal_costs
from . import typed_values
from .objective import Objective

FOR_ONE_CLASS = (
    *("cost", "threshold", "goal", "beta", "per_row", "by", "prevalence"),
    *("min_recall", "min_precision", "max_fpr", "max_flagged", "per_rows", "confidence"),
)
FOR_MANY_CLASSES = ("class_cost", "min_confidence", "pass_cost")
ABOVE_EVERY_SCORE = 1.01  # the threshold that passes every row on


def objective_with(
    objective: Objective, options: Mapping[str, Any], classes: Callable[[], Sequence[str]]
) -> Objective:
    if "threshold" in options and "goal" in options:
        raise InputError("Give either a fixed --threshold or a --goal that chooses one, not both.")
    if options.get("per_row") and options.get("goal", "cost") != "cost":
        raise InputError("--per-row flags each row by its own expected cost, so it takes no --goal.")

    def numbers(*names: str) -> dict[str, Any]:
        return {k: typed_values.number(options[k], typed_values.flag(k)) for k in names if k in options}

    limits = numbers("min_recall", "min_precision", "max_fpr", "per_rows", "confidence")
    if "max_flagged" in options:
        limits |= typed_values.flagged_limit(options["max_flagged"])
    changes: dict[str, Any] = {}
    if "positive" in options:
        changes["positive"] = find_class(classes(), options["positive"])
    is_other_class = objective.positive not in (None, changes.get("positive", objective.positive))
    if limits or is_other_class or {"goal", "beta", "per_row"} & set(options):
        changes["threshold"] = None
    changes |= numbers("threshold", "beta") | {
        k: kind(options[k]) for k, kind in (("goal", str), ("per_row", bool)) if k in options
    }
    if "beta" in options and options.get("goal", "fbeta") != "fbeta":
        raise InputError("--beta belongs to --goal fbeta. Leave one of them out.")
    if "beta" in options:
        changes["goal"] = "fbeta"
    if "cost" in options:
        changes["costs"] = typed_values.costs(options["cost"])
    rule = replace(objective.class_rule, **numbers("min_confidence", "pass_cost"))
    if not 0 <= (rule.min_confidence or 0) <= ABOVE_EVERY_SCORE:
        raise InputError("--min-confidence must lie between 0 and 1, such as 0.8 or 80%.")
    if "class_cost" in options:
        rule = replace(rule, costs=_class_costs(options["class_cost"], len(classes())))
    _check_kind_of_rule(options, objective, classes)
    by = str(options["by"]) if "by" in options else objective.questions.by
    questions = replace(objective.questions, **numbers("prevalence"), by=by)
    limited = replace(objective.limits, **limits)
    return replace(objective, **changes, limits=limited, class_rule=rule, questions=questions)


def _check_kind_of_rule(
    options: Mapping[str, Any], objective: Objective, classes: Callable[[], Sequence[str]]
) -> None:
    """An option for the other kind of rule would be ignored, so it is refused."""
    for_one, for_many = (sorted(set(names) & set(options)) for names in (FOR_ONE_CLASS, FOR_MANY_CLASSES))
    has_positive = bool("positive" in options or objective.positive)
    if for_many and (has_positive or len(classes()) == 2):
        raise InputError(
            f"{typed_values.flag(for_many[0])} is for three or more classes, with no --positive."
        )
    if for_one and not has_positive and len(classes()) > 2:
        raise InputError(
            f"{typed_values.flag(for_one[0])} is about one class against the rest, and there are "
            f"{len(classes())}: {', '.join(classes()[:12])}. Name one with --positive."
        )


def _class_costs(typed: Any, classes: int) -> CostMatrix:
    """A preset's name, rows such as "0,1,4;2,0,1;8,2,0", or nested sequences."""
    if isinstance(typed, str) and typed in ("equal", "distance"):
        return (equal_costs if typed == "equal" else distance_costs)(classes)
    rows = [row.split(",") for row in typed.split(";")] if isinstance(typed, str) else typed
    if not (isinstance(rows, Iterable) and all(isinstance(row, Iterable) for row in rows)):
        raise InputError("--class-cost is equal, distance, or a row of costs for each class.")
    return tuple(
        tuple(typed_values.number(cell, "Each cell of --class-cost") for cell in row) for row in rows
    )
