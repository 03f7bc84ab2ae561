"""A model spec as the lines of Python that the script's template puts together."""

import inspect
from typing import Any

import numpy as np

from ..models.encoding import MOST_LEVELS
from ..models.fitting import MOST_CELLS_IN_DOUBLE
from ..models.samplers import typed_class_weights
from ..models.spec import ModelSpec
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


def training_values(run: Run, model_spec: ModelSpec) -> dict[str, Any]:
    estimator = run.model.estimator
    is_wrapped = model_spec.is_linear and hasattr(estimator, "estimators_")
    has_default_leaf = model_spec.model == "forest" and model_spec.param("min_samples_leaf") is None
    cells = len(run.splits["training"].rows) * run.model.encoder.width
    return {
        "imports": _imports(model_spec, [estimator, estimator.estimator] if is_wrapped else [estimator]),
        "estimator": _constructor(estimator, {"min_samples_leaf": FOREST_LEAF} if has_default_leaf else {}),
        "is_wrapped": is_wrapped,
        "method": "predict_proba" if hasattr(estimator, "predict_proba") else "decision_function",
        "scale": model_spec.param("scale", True),
        "most_levels": MOST_LEVELS,
        "sampler": SAMPLERS.get(model_spec.imbalance),
        "cleaner": CLEANERS.get(model_spec.imbalance),
        "neighbours": model_spec.param("k_neighbors", 5),
        "ratio": model_spec.param("sampling_strategy", 1),
        "class_weights": _class_weights(model_spec, run.classes),
        "undo_shift": run.model.calibrator is not None,
        "counts": run.spec.count is not None,
        "forward": run.spec.split_time is not None,
        "single_tree": model_spec.model == "tree",
        "searched": model_spec.search,
        "single_precision": cells > MOST_CELLS_IN_DOUBLE,
        "seed": run.spec.seed,
    }


def _imports(model_spec: ModelSpec, estimators: list[Any]) -> list[str]:
    found = [(type(each).__module__.split("._")[0], type(each).__name__) for each in estimators]
    if sampler := SAMPLERS.get(model_spec.imbalance):
        found.append((f"imblearn.{'under' if model_spec.imbalance == 'under' else 'over'}_sampling", sampler))
    if cleaner := CLEANERS.get(model_spec.imbalance):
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


def _class_weights(model_spec: ModelSpec, classes: tuple[str, ...]) -> str | list[float] | None:
    typed = model_spec.param("class_weight", "balanced" if model_spec.imbalance == "weights" else None)
    return typed if typed in (None, "balanced") else typed_class_weights(typed, classes).tolist()
