"""A model spec as the lines of Python that the script's template puts together."""

import inspect
from typing import Any

import numpy as np

from ..models.calibrators import Shift
from ..models.encoder_fitting import MOST_LEVELS
from ..models.estimators import build_estimator
from ..models.fitting import MOST_CELLS_IN_DOUBLE, MOST_REPEATS, as_searched, follows_bayes
from ..models.parameters import BySize
from ..models.rebalancing import typed_class_weights
from ..models.spec import ModelSpec
from ..models.training import MOST_STRETCH, rescales_folds
from ..study.run import Run


def training_values(run: Run, model_spec: ModelSpec) -> dict[str, Any]:
    model, rows, classes = run.model, len(run.splits["training"].rows), len(run.classes)
    fixed = as_searched(model_spec, model.search)
    estimator = build_estimator(
        fixed, rows=rows, width=model.encoder.width, classes=classes, seed=run.spec.seed
    )
    is_wrapped = model_spec.is_linear and hasattr(estimator, "estimator")
    # These follow the number of rows, so they differ from fold to fold.
    by_size = {
        name: parameter.default.source("len(rows)")
        for name, parameter in fixed.parameters.items()
        if isinstance(parameter.default, BySize) and fixed.param(name) is None
    }
    shift = model.calibrator if isinstance(model.calibrator, Shift) else None
    by_bayes = follows_bayes(model_spec, classes)
    return {
        "imports": _imports(model_spec, [estimator, estimator.estimator] if is_wrapped else [estimator]),
        "estimator": _constructor(estimator, by_size),
        "is_wrapped": is_wrapped,
        "is_linear": model_spec.is_linear,
        "method": "decision_function" if model.gives_votes else "predict_proba",
        "scale": model_spec.param("scale", True),
        "most_levels": MOST_LEVELS,
        "sampler": model_spec.sampler,
        "neighbours": model_spec.param("k_neighbors", 5),
        "ratio": model_spec.param("sampling_strategy", 1),
        "class_weights": _class_weights(model_spec, run.classes),
        "undo_shift": bool(shift) and by_bayes,
        "measured_shift": shift.shifts.tolist() if shift and not by_bayes else None,
        "most_repeats": MOST_REPEATS if run.spec.count else None,
        "forward": run.spec.split_time is not None,
        "most_stretch": MOST_STRETCH if run.spec.split_time and rescales_folds(model) else None,
        "single_tree": model_spec.family.is_single_tree,
        "searched": model_spec.search,
        "single_precision": rows * model.encoder.width > MOST_CELLS_IN_DOUBLE,
        "seed": run.spec.seed,
    }


def _imports(model_spec: ModelSpec, estimators: list[Any]) -> list[str]:
    found = [(type(each).__module__.split("._")[0], type(each).__name__) for each in estimators]
    samplers = {"over": model_spec.sampler.adds, "under": model_spec.sampler.removes}
    found += [(f"imblearn.{way}_sampling", name) for way, name in samplers.items() if name]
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
    typed = model_spec.param("class_weight", "balanced" if model_spec.sampler.weighs_classes else None)
    return typed if typed in (None, "balanced") else typed_class_weights(typed, classes).tolist()
