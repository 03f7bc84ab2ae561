"""Builds and fits the estimator that a model spec asks for."""

import threading
from contextlib import nullcontext
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError
from .families.linear import TOLERANCE, uses_long_logistic
from .families.long_logistic import LongLogistic
from .spec import ModelSpec
from .threads import cores, quietly

APPLIED_TO_THE_ROWS = ("class_weight", "scale")
ROWS_FOR_A_HEAD_START = 100_000
# liblinear has one random generator for the whole process, so fits side by side would not repeat.
_liblinear_lock = threading.Lock()


def build_estimator(model_spec: ModelSpec, *, rows: int, width: int, classes: int, seed: int) -> Any:
    """The scikit-learn estimator for this spec, as an exported script builds it."""
    settings = {
        name: value for name, value in model_spec.settings(rows).items() if name not in APPLIED_TO_THE_ROWS
    }
    return model_spec.family.build({"random_state": seed, **settings}, width, classes)


def estimator_for(
    model_spec: ModelSpec, *, rows: int, width: int, classes: int, seed: int, is_sparse: bool = False
) -> Any:
    """The estimator that we fit, which may be a faster equivalent of `build_estimator`'s."""
    settings = model_spec.settings(rows)
    if model_spec.is_linear and not is_sparse and uses_long_logistic(settings, rows, width, classes):
        return LongLogistic(settings["C"], settings.get("tol", TOLERANCE), settings["max_iter"])
    estimator = build_estimator(model_spec, rows=rows, width=width, classes=classes, seed=seed)
    if hasattr(estimator, "n_estimators"):
        estimator.n_jobs = cores()
    return estimator


def fit_estimator(estimator: Any, matrix: Floats, y_true: Integers, weights: Floats | None) -> None:
    if isinstance(estimator, LongLogistic):
        estimator.fit(matrix, y_true, weights)
        return
    from sklearn import config_context

    solver = getattr(getattr(estimator, "estimator", estimator), "solver", None)  # within one-vs-rest too
    alone = _liblinear_lock if solver == "liblinear" else nullcontext()
    with alone, quietly, config_context(enable_metadata_routing=True, assume_finite=True):
        try:
            is_newton = getattr(estimator, "solver", None) == "newton-cholesky"
            if is_newton and len(y_true) > ROWS_FOR_A_HEAD_START and not estimator.warm_start:
                _head_start(estimator, matrix, y_true, weights)
            estimator.fit(matrix, y_true, **({} if weights is None else {"sample_weight": weights}))
        except ValueError as error:
            raise InputError(f"The model cannot be fitted with these settings. {error}", "param") from error


def _head_start(estimator: Any, matrix: Floats, y_true: Integers, weights: Floats | None) -> None:
    """Warm-start from a sample of the rows. That halves Newton's steps, and the optimum is the same."""
    some = np.random.default_rng(0).choice(len(y_true), len(y_true) // 16, replace=False)
    some_weights = None if weights is None else weights[some]
    if np.bincount(y_true[some], some_weights, y_true.max() + 1).all():
        estimator.set_params(warm_start=True).fit(matrix[some], y_true[some], some_weights)
