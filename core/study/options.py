"""The options of the command and of `evaluate`, and how they change a Setup."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.columns import with_real_names
from ..data.labels import read_labels
from ..data.samples import SAMPLES, load_sample
from ..data.table import ReadOptions, Table
from ..data.task import Task
from ..messages import InputError
from ..models.recipe import Recipe
from ..scoring.costs import Costs
from . import typed_values
from .decision import Decision
from .rule_options import decision_with
from .study import Setup

READING = ("member", "sheet", "header_row", "separator", "decimal", "encoding", "date_order", "kind")
FOR_TRAINING = ("model", "param", "imbalance", "calibrate", "search", "split_column", "split_time")
# Hundreds of standardised pixels overfit at C = 1, and take many times as long to converge.
C_FOR_IMAGES = 0.01


def sample_setup(name: str) -> Setup:
    table, sample = load_sample(name), SAMPLES[name]
    recipe = Recipe().changed({"C": C_FOR_IMAGES} if sample.image_shape else {})
    decision = Decision(sample.positive, Costs(**sample.costs) if sample.costs else None)
    return Setup(table, sample.task, recipe, decision, name)


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    plain: dict[str, Any] = {name: str(options[name]) for name in set(READING) & set(options) - {"kind"}}
    if "header_row" in plain:
        plain["header_row"] = int(typed_values.number(plain["header_row"], "--header-row"))
    kinds = typed_values.pairs(options.get("kind", ()), "--kind", split_at_last=True)
    return ReadOptions(**plain, kinds=tuple(kinds.items()))


def refuse_reading(options: Mapping[str, Any], source: str) -> None:
    """The encoding and the date order are let through, since they also apply to a new file."""
    if idle := set(READING) & set(options) - {"encoding", "date_order"}:
        raise InputError(
            f"{source} is already read, so {typed_values.flag(min(idle))} does not apply. Leave it out."
        )


def with_options(setup: Setup, options: Mapping[str, Any]) -> Setup:
    task, decision = _task(setup.task, options), setup.decision
    if "class_score" in options:
        task = replace(task, class_scores=_class_scores(options["class_score"], setup.table))
    recipe = _recipe(setup.recipe, options)
    if setup.task.target.casefold() != task.target.casefold():
        decision = Decision()
    elif (task, recipe) != (setup.task, setup.recipe):
        # A threshold fixed on one model's scores means nothing on another's.
        decision = replace(decision, threshold=None)
    if task.lower_is_positive and not task.has_own_scores:
        raise InputError("--lower-is-positive flips your own scores. Name their column with --score.")
    if task.has_own_scores and (idle := set(FOR_TRAINING) & set(options)):
        flag = typed_values.flag(min(idle))
        raise InputError(f"With your own scores nothing is trained, so {flag} does not apply. Leave it out.")
    decision = decision_with(
        decision, options, lambda: read_labels(setup.table, with_real_names(setup.table, task)).names
    )
    return replace(setup, task=task, recipe=recipe, decision=decision)


def _names(typed: Any) -> tuple[str, ...]:
    is_many = isinstance(typed, Iterable) and not isinstance(typed, str)
    return tuple(map(str, typed if is_many else [typed]))


def _text_pairs(typed: Any, option: str) -> tuple[tuple[str, str], ...]:
    return tuple((k, str(v)) for k, v in typed_values.pairs(typed, option, split_at_last=True).items())


def _class_scores(typed: Any, table: Table) -> tuple[tuple[str, str], ...]:
    """Either side may hold "=", as in ">=50K" and "P(y=a)", so the table's names say where to part them."""
    found = []
    for label, column in _text_pairs(typed, "--class-score"):
        entry = f"{label}={column}"
        endings = [] if isinstance(typed, Mapping) else [n for n in table.rules if entry.endswith(f"={n}")]
        column = max(endings, key=len, default=column)
        found.append((entry.removesuffix(f"={column}"), column))
    return tuple(found)


def _task(task: Task, options: Mapping[str, Any]) -> Task:
    splits = ("split_column", "split_group", "split_time")
    changes: dict[str, Any] = dict.fromkeys(splits) if set(splits) & set(options) else {}
    changes |= {k: str(options[k]) for k in ("target", "weight", "count", *splits) if k in options}
    changes |= {k: bool(options[k]) for k in ("lower_is_positive", "blank_is_no") if k in options}
    lists = {"score": "scores", "skip_class": "skip_classes", "class_order": "class_order"}
    changes |= {name: _names(options[option]) for option, name in lists.items() if option in options}
    if "merge" in options:
        changes["merge"] = _text_pairs(options["merge"], "--merge")
    if "cut_at" in options:
        changes["cut_at"] = typed_values.number(options["cut_at"], "--cut-at")
    seed = options.get("seed", task.seed)
    if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        raise InputError("The seed must be a whole number from 0 to 4,294,967,295.")
    keep = _names(options.get("keep", ()))
    drop = (
        *(name for name in task.drop if name.casefold() not in map(str.casefold, keep)),
        *_names(options.get("drop", ())),
    )
    return replace(task, **changes, seed=int(seed), keep=(*task.keep, *keep), drop=drop)


def _recipe(recipe: Recipe, options: Mapping[str, Any]) -> Recipe:
    typed = typed_values.pairs(options.get("param", ()), "--param")
    params = {
        name: value if name == "penalty" else typed_values.parameter(value) for name, value in typed.items()
    }
    changes: dict[str, Any] = {
        k: str(options[k]) for k in ("model", "imbalance", "calibrate") if k in options
    }
    return recipe.changed(params, **changes, search=bool(options.get("search", recipe.search)))
