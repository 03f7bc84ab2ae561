"""A recipe as the lines of Python that the script's template puts together."""

import inspect
from typing import Any

import numpy as np

from ..models.encoding import MOST_LEVELS
from ..models.fitting import MOST_CELLS_IN_DOUBLE
from ..models.recipe import Recipe
from ..models.treatments import typed_class_weights
from ..study.run import Run

SAMPLERS = {
    "over": "RandomOverSampler",
    "under": "RandomUnderSampler",
    "smote": "SMOTE",
    "borderline": "BorderlineSMOTE",
    "adasyn": "ADASYN",
    "smote-tomek": "SMOTE",
    "smote-enn": "SMOTE",
}
CLEANERS = {"smote-tomek": "TomekLinks", "smote-enn": "EditedNearestNeighbours"}
# A forest's default leaf follows the number of rows, so it can differ from fold to fold.
FOREST_LEAF = "max(2, round(len(rows) ** 0.5 / 20))"


def training_values(run: Run, recipe: Recipe) -> dict[str, Any]:
    estimator = run.model.estimator
    is_wrapped = recipe.is_linear and hasattr(estimator, "estimators_")
    has_default_leaf = recipe.model == "forest" and recipe.param("min_samples_leaf") is None
    cells = len(run.parts["training"].rows) * run.model.encoder.width
    return {
        "imports": _imports(recipe, [estimator, estimator.estimator] if is_wrapped else [estimator]),
        "estimator": _constructor(estimator, {"min_samples_leaf": FOREST_LEAF} if has_default_leaf else {}),
        "is_wrapped": is_wrapped,
        "method": "predict_proba" if hasattr(estimator, "predict_proba") else "decision_function",
        "scale": recipe.param("scale", True),
        "most_levels": MOST_LEVELS,
        "sampler": SAMPLERS.get(recipe.imbalance),
        "cleaner": CLEANERS.get(recipe.imbalance),
        "neighbours": recipe.param("k_neighbors", 5),
        "ratio": recipe.param("sampling_strategy", 1),
        "class_weights": _class_weights(recipe, run.classes),
        "undo_shift": run.model.calibrator is not None,
        "counts": run.task.count is not None,
        "forward": run.task.split_time is not None,
        "single_tree": recipe.model == "tree",
        "searched": recipe.search,
        "single_precision": cells > MOST_CELLS_IN_DOUBLE,
        "seed": run.task.seed,
    }


def _imports(recipe: Recipe, estimators: list[Any]) -> list[str]:
    found = [(type(each).__module__.split("._")[0], type(each).__name__) for each in estimators]
    if sampler := SAMPLERS.get(recipe.imbalance):
        found.append((f"imblearn.{'under' if recipe.imbalance == 'under' else 'over'}_sampling", sampler))
    if cleaner := CLEANERS.get(recipe.imbalance):
        found.append(("imblearn.under_sampling", cleaner))
    return [f"from {module} import {name}" for module, name in found]


def _constructor(estimator: Any, written: dict[str, str]) -> str:
    """The call that makes this estimator, with only the parameters that are not at their defaults."""
    defaults = inspect.signature(type(estimator)).parameters
    changed = {k: v for k, v in estimator.get_params(deep=False).items() if v != defaults[k].default}
    arguments = {name: _literal(value) for name, value in changed.items()} | written
    return f"{type(estimator).__name__}({', '.join(f'{k}={v}' for k, v in arguments.items())})"


def _literal(value: Any) -> str:
    if hasattr(value, "fit"):
        return _constructor(value, {})
    return "np.inf" if value == np.inf else repr(value)


def _class_weights(recipe: Recipe, classes: tuple[str, ...]) -> str | list[float] | None:
    typed = recipe.param("class_weight", "balanced" if recipe.imbalance == "weights" else None)
    return typed if typed in (None, "balanced") else typed_class_weights(typed, classes).tolist()
