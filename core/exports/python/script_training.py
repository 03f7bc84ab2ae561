"""The values from which the templates write the training half of an exported script.

The script uses scikit-learn's own steps wherever they give the app's result on these rows, and defines a
step of its own only where they would not.
"""

import inspect
import re
from collections.abc import Callable, Collection
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Flags
from ...dataset.tokens import tokens_of
from ...models.calibrators import TREE_MARGIN, Shift
from ...models.encoder import MOST_LEVELS, CurveTerm, NumberTerm, fewest_for_a_level
from ...models.encoder.curve_fitting import fit_curves, rows_for_curves
from ...models.encoder.text_term import FEWEST_TEXTS, MOST_TOKENS, ROW_LENGTH
from ...models.estimators import build_estimator
from ...models.fitting import (
    MOST_CELLS_IN_DOUBLE,
    MOST_REPEATS,
    as_searched,
    follows_bayes,
    scores_own_rows_as_new,
)
from ...models.parameters import BySize
from ...models.rebalancing import typed_class_weights
from ...models.spec import ModelSpec
from ...runs.run import Run
from ..spreadsheets import looks_like_formula
from .carried_source import source_of


def search_folds(run: Run, fold: pd.Series) -> pd.DataFrame:
    """For each set of training rows, the folds of the search within it, numbered as `fold` is."""
    columns = {}
    for number, is_training in enumerate(_training_sets(run, fold.to_numpy()), 1):
        inner = pd.Series(np.where(is_training, 0, -1), fold.index)
        for k, (_, held) in enumerate(run.split.folds(fold.index[is_training].to_numpy()), 1):
            inner[held] = k
        columns[f"search {number}"] = inner
    return pd.DataFrame(columns)


def _training_sets(run: Run, fold: np.ndarray) -> list[Flags]:
    """A mask of the training rows of each fold, and then one for the final model."""
    others = np.less if run.spec.split_time else np.not_equal
    return [*((fold >= 0) & others(fold, k) for k in range(1, fold.max() + 1)), fold >= 0]


def training_values(run: Run, inputs: pd.DataFrame, fold: pd.Series, inner: pd.DataFrame) -> dict[str, Any]:
    model, model_spec, classes = run.model, run.required_model_spec, len(run.classes)
    sets = [
        each for column in (fold, *dict(inner).values()) for each in _training_sets(run, column.to_numpy())
    ]
    rows, fixed = len(run.splits["training"].rows), as_searched(model_spec, model.search)
    estimator = build_estimator(
        fixed, rows=rows, width=model.encoder.width, classes=classes, seed=run.spec.seed
    )
    is_wrapped = model_spec.is_linear and hasattr(estimator, "estimator")
    sizes = [int(each.sum()) for each in sets]
    if run.spec.count:
        sizes.append(MOST_REPEATS)
    # These follow the number of rows, so they differ from fold to fold.
    by_size = {
        name: parameter.default.source("size")
        for name, parameter in fixed.parameters.items()
        if isinstance(parameter.default, BySize)
        and fixed.param(name) is None
        and len(set(map(parameter.default.at, sizes))) > 1
    }
    shift = model.calibrator if isinstance(model.calibrator, Shift) else None
    undo_shift = bool(shift) and follows_bayes(model, model_spec)
    has_weights = bool(run.spec.weight or run.spec.count)
    is_custom = bool(by_size) or undo_shift or has_weights or not _is_plainly_rebalanced(run, is_wrapped)
    class_weights = model_spec.class_weight
    if isinstance(class_weights, tuple):
        class_weights = typed_class_weights(class_weights, run.classes).tolist()
    if class_weights and not is_custom:
        estimator.set_params(class_weight="balanced")
    numbers = [term for term, _ in model.encoder.blocks(NumberTerm)]
    searched = [model.search.parameter] if model.search else []
    return {
        "imports": _imports(model_spec, [estimator, estimator.estimator] if is_wrapped else [estimator]),
        "estimator": _constructor(estimator, [*by_size, *searched]),
        "is_custom": is_custom,
        "by_size": by_size,
        "is_wrapped": is_wrapped,
        "bins_in_single": model_spec.family.needs_float32_input,
        "method": "decision_function" if model.gives_votes else "predict_proba",
        "scale": any((term.centre, term.spread) != (0, 1) for term in numbers),
        "curve_source": _source(rows_for_curves, fit_curves) if model.encoder.blocks(CurveTerm) else None,
        "token_source": _source(tokens_of) if model.encoder.texts else None,
        "tfidf": {"min_df": FEWEST_TEXTS, "max_features": MOST_TOKENS, "length": ROW_LENGTH},
        "has_rare_levels": any(_has_rare_levels(inputs[t.name], sets, run) for t in model.encoder.categories),
        "has_lone_values": any(_has_lone_value(inputs[t.name], sets) for t in numbers),
        "most_levels": MOST_LEVELS,
        "sampler": model_spec.sampler,
        "neighbours": model_spec.param("k_neighbors", 5),
        "ratio": model_spec.param("sampling_strategy", 1),
        "class_weights": class_weights,
        "is_rebalanced": model_spec.is_rebalanced,
        "undo_shift": undo_shift,
        "measured_shift": shift.shifts.tolist() if shift and not undo_shift else None,
        "most_repeats": MOST_REPEATS if run.spec.count else None,
        "is_partition": not (fold == 0).any() and not run.spec.count,
        "forward": run.spec.split_time is not None,
        "maps_folds": run.spec.split_time is not None and not model.gives_votes,
        "guide": "final" if scores_own_rows_as_new(model, model_spec) else "models[fold.max()]",
        "single_tree": model_spec.family.is_single_tree,
        "search": model.search,
        "least_score": TREE_MARGIN,
        "single_precision": rows * model.encoder.width > MOST_CELLS_IN_DOUBLE and not model.encoder.texts,
        "seed": run.spec.seed,
    }


def _source(*functions: Callable[..., Any]) -> str:
    """The app's own code, for a step that scikit-learn does not have."""
    _, statements = source_of(functions).split("\n", 1)  # less its __future__ import
    return re.sub(r"(?m)^(@.*\n)?(def|class) ", r"\n\n\g<0>", statements).strip()


def _is_plainly_rebalanced(run: Run, is_wrapped: bool) -> bool:
    """Whether `class_weight="balanced"` or one sampler, with its usual settings, does what the app did."""
    model_spec = run.required_model_spec
    sampler = model_spec.sampler
    if not model_spec.is_rebalanced:
        return True
    if model_spec.search or model_spec.param("sampling_strategy", 1) != 1 or model_spec.param("class_weight"):
        return False
    if sampler.weighs_classes:
        return model_spec.is_linear and not is_wrapped
    has_neighbours = not any(note.code == "fewer-neighbours" for note in run.notes)
    return has_neighbours and not (sampler.removes and (sampler.adds or len(run.classes) > 2))


def _has_rare_levels(values: pd.Series, sets: list[Flags], run: Run) -> bool:
    codes, levels = pd.factorize(values, use_na_sentinel=False)
    if run.spec.count or len(levels) > MOST_LEVELS or looks_like_formula(levels.to_series()).any():
        return True
    sizes = (np.bincount(codes[rows]) for rows in sets)
    return any(each[each > 0].min() < fewest_for_a_level(each.sum()) for each in sizes)


def _has_lone_value(values: pd.Series, sets: list[Flags]) -> bool:
    return bool(values.hasnans) and any(not values[rows].min() < values[rows].max() for rows in sets)


def _imports(model_spec: ModelSpec, estimators: list[Any]) -> list[tuple[str, str]]:
    found = [(type(each).__module__.split("._")[0], type(each).__name__) for each in estimators]
    samplers = {"over": model_spec.sampler.adds, "under": model_spec.sampler.removes}
    return found + [(f"imblearn.{way}_sampling", name) for way, name in samplers.items() if name]


def _constructor(estimator: Any, left_out: Collection[str]) -> str:
    """The call that makes this estimator, with only the parameters that are not at their defaults."""
    defaults = inspect.signature(type(estimator)).parameters
    changed = {k: v for k, v in estimator.get_params(deep=False).items() if v != defaults[k].default}
    arguments = [f"{k}={_literal(v, left_out)}" for k, v in changed.items() if k not in left_out]
    return f"{type(estimator).__name__}({', '.join(arguments)})"


def _literal(value: Any, left_out: Collection[str]) -> str:
    if hasattr(value, "fit"):
        return _constructor(value, left_out)
    return "np.inf" if value == np.inf else repr(value)
