"""The options of the command and of `evaluate`, and how they change a Setup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from ..data.columns import with_real_names
from ..data.labels import read_labels
from ..data.samples import SAMPLES, load_sample
from ..data.table import ReadOptions
from ..data.task import Task
from ..messages import InputError
from ..models.recipe import Recipe
from ..scoring.classes import CostMatrix, distance_costs, equal_costs
from ..scoring.costs import Costs
from . import typed_values
from .decision import Decision
from .study import Setup

Names = str | Sequence[str]
Pairs = Mapping[Any, Any] | Sequence[str]
READING = ("member", "sheet", "header_row", "separator", "decimal", "encoding", "date_order", "kind")
FOR_ONE_CLASS = (
    *("cost", "threshold", "goal", "beta", "per_row", "by", "prevalence"),
    *("min_recall", "min_precision", "max_fpr", "max_flagged", "per_rows", "confidence"),
)
FOR_MANY_CLASSES = ("class_cost", "min_confidence", "pass_cost")
# Hundreds of standardised pixels overfit at C = 1, and take many times as long to converge.
C_FOR_IMAGES = 0.01


class Options(TypedDict, total=False):
    """The command's options, with underscores. docs/command.md says what each does."""

    target: str
    positive: str | int | float | bool
    score: Names
    lower_is_positive: bool
    class_score: Pairs
    weight: str
    count: str
    split_column: str
    split_group: str
    split_time: str
    member: str
    sheet: str
    header_row: int
    separator: str
    decimal: str
    encoding: str
    date_order: str
    kind: Pairs
    drop: Names
    keep: Names
    merge: Pairs
    skip_class: Names
    class_order: Names
    cut_at: float
    blank_is_no: bool
    model: str
    param: Pairs
    search: bool
    calibrate: str
    imbalance: str
    cost: str | Mapping[str, float | str]
    threshold: float
    goal: str
    beta: float
    per_row: bool
    min_recall: float | str
    min_precision: float | str
    max_fpr: float | str
    max_flagged: float | str
    per_rows: float
    confidence: float | str
    class_cost: str | Sequence[Sequence[float]]
    min_confidence: float | str
    pass_cost: float
    by: str
    prevalence: float | str
    resample_rows: bool
    seed: int


def sample_setup(name: str) -> Setup:
    table, sample = load_sample(name), SAMPLES[name]
    recipe = Recipe().changed({"C": C_FOR_IMAGES} if sample.image_shape else {})
    decision = Decision(sample.positive, Costs(**sample.costs) if sample.costs else None)
    return Setup(table, sample.task, recipe, decision, name)


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    plain = {name: options[name] for name in READING if name in options and name != "kind"}
    kinds = typed_values.pairs(options.get("kind"), "--kind", split_at_last=True)
    if unknown := set(kinds.values()) - {"number", "category", "date"}:
        raise InputError(f'"{min(unknown)}" is not a kind of column. Choose from: number, category, date.')
    return ReadOptions(**plain, kinds=tuple(kinds.items()))


def with_options(setup: Setup, options: Mapping[str, Any]) -> Setup:
    task, decision = _task(setup.task, options), setup.decision
    if setup.task.target.casefold() != task.target.casefold():
        decision = Decision()
    if task.has_own_scores and (
        training := {"model", "param", "imbalance", "calibrate", "search"} & set(options)
    ):
        raise InputError(
            f"With your own scores nothing is trained, so --{min(training)} does not apply. Leave it out."
        )
    decision = decision_with(
        decision, options, lambda: read_labels(setup.table, with_real_names(setup.table, task)).names
    )
    return replace(setup, task=task, recipe=_recipe(setup.recipe, options), decision=decision)


def _names(typed: Any) -> tuple[str, ...]:
    return () if typed is None else (str(typed),) if isinstance(typed, str | int) else tuple(map(str, typed))


def _text_pairs(typed: Any, option: str) -> tuple[tuple[str, str], ...]:
    return tuple((k, str(v)) for k, v in typed_values.pairs(typed, option, split_at_last=True).items())


def _task(task: Task, options: Mapping[str, Any]) -> Task:
    splits = ("split_column", "split_group", "split_time")
    changes: dict[str, Any] = dict.fromkeys(splits) if set(splits) & set(options) else {}
    changes |= {k: str(options[k]) for k in ("target", "weight", "count", *splits) if k in options}
    changes |= {k: bool(options[k]) for k in ("lower_is_positive", "blank_is_no") if k in options}
    for option, name in {
        "score": "scores",
        "skip_class": "skip_classes",
        "class_order": "class_order",
    }.items():
        if option in options:
            changes[name] = _names(options[option])
    for option, name in {"class_score": "class_scores", "merge": "merge"}.items():
        if option in options:
            changes[name] = _text_pairs(options[option], f"--{option.replace('_', '-')}")
    if "cut_at" in options:
        changes["cut_at"] = typed_values.number(options["cut_at"], "--cut-at")
    seed = options.get("seed", task.seed)
    if not (isinstance(seed, int) and 0 <= seed < 2**32):
        raise InputError("The seed must be a whole number from 0 to 4,294,967,295.")
    keep = _names(options.get("keep"))
    drop = (
        *(name for name in task.drop if name.casefold() not in map(str.casefold, keep)),
        *_names(options.get("drop")),
    )
    task = replace(task, **changes, seed=seed, keep=(*task.keep, *keep), drop=drop)
    if task.lower_is_positive and not task.has_own_scores:
        raise InputError("--lower-is-positive flips your own scores. Name their column with --score.")
    return task


def _recipe(recipe: Recipe, options: Mapping[str, Any]) -> Recipe:
    typed = typed_values.pairs(options.get("param"), "--param")
    params = {
        name: value if name == "penalty" else typed_values.parameter(value) for name, value in typed.items()
    }
    return recipe.changed(
        params, **{k: options[k] for k in ("model", "imbalance", "calibrate", "search") if k in options}
    )


def decision_with(
    decision: Decision, options: Mapping[str, Any], classes: Callable[[], Sequence[str]]
) -> Decision:
    if "threshold" in options and "goal" in options:
        raise InputError("Give either a fixed --threshold or a --goal that chooses one, not both.")

    def numbers(*names: str) -> dict[str, Any]:
        return {k: typed_values.number(options[k], f"--{k.replace('_', '-')}") for k in names if k in options}

    limits = numbers("min_recall", "min_precision", "max_fpr", "per_rows", "confidence")
    if "max_flagged" in options:
        limits |= typed_values.flagged_limit(options["max_flagged"])
    changes: dict[str, Any] = {"threshold": None} if "goal" in options or limits else {}
    changes |= numbers("threshold", "beta") | {k: options[k] for k in ("goal", "per_row") if k in options}
    if "beta" in options and options.get("goal", "fbeta") != "fbeta":
        raise InputError("--beta belongs to --goal fbeta. Leave one of them out.")
    if "beta" in options:
        changes["goal"] = "fbeta"
    if "positive" in options:
        changes["positive"] = str(options["positive"])
    if "cost" in options:
        changes["costs"] = typed_values.costs(options["cost"])
    rule = replace(decision.class_rule, **numbers("min_confidence", "pass_cost"))
    if "class_cost" in options:
        rule = replace(rule, costs=class_costs(options["class_cost"], len(classes())))
    _check_kind_of_rule(options, decision, classes)
    questions = replace(
        decision.questions, **numbers("prevalence"), by=options.get("by", decision.questions.by)
    )
    limited = replace(decision.limits, **limits)
    return replace(decision, **changes, limits=limited, class_rule=rule, questions=questions)


def _check_kind_of_rule(
    options: Mapping[str, Any], decision: Decision, classes: Callable[[], Sequence[str]]
) -> None:
    """An option for the other kind of rule would be ignored, so it is refused."""
    for_one, for_many = (sorted(set(names) & set(options)) for names in (FOR_ONE_CLASS, FOR_MANY_CLASSES))
    has_positive = bool("positive" in options or decision.positive)
    if for_many and (has_positive or len(classes()) == 2):
        raise InputError(
            f"--{for_many[0].replace('_', '-')} is for three or more classes, with no --positive."
        )
    if for_one and not has_positive and len(classes()) > 2:
        raise InputError(
            f"--{for_one[0].replace('_', '-')} is about one class against the rest, and there are "
            f"{len(classes())}: {', '.join(classes()[:12])}. Name one with --positive."
        )


def class_costs(typed: Any, classes: int) -> CostMatrix:
    """A preset's name, rows such as "0,1,4;2,0,1;8,2,0", or nested sequences."""
    if isinstance(typed, str) and typed in ("equal", "distance"):
        return (equal_costs if typed == "equal" else distance_costs)(classes)
    rows = [row.split(",") for row in typed.split(";")] if isinstance(typed, str) else typed
    return tuple(
        tuple(typed_values.number(cell, "Each cell of --class-cost") for cell in row) for row in rows
    )
