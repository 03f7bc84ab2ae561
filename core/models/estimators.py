"""Builds and fits the scikit-learn estimator that a model spec asks for."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from ..arrays import Floats, Integers
from ..messages import InputError
from .parameters import BySize
from .spec import ModelSpec

APPLIED_TO_THE_ROWS = ("class_weight", "scale")
ROWS_FOR_A_HEAD_START = 100_000
# A solver works on a copy of its matrix, so the largest fits queue while the next one is being encoded.
MOST_CELLS_UNQUEUED = 50_000_000
_large_fit = threading.Lock()


def build_estimator(model_spec: ModelSpec, *, rows: int, width: int, classes: int, seed: int) -> Any:
    settings: dict[str, Any] = {"random_state": seed}
    for parameter in model_spec.family.parameters:
        value = model_spec.param(parameter.name, parameter.default)
        if value is not None and parameter.name not in APPLIED_TO_THE_ROWS:
            settings[parameter.name] = value.at(rows) if isinstance(value, BySize) else value
    return model_spec.family.build(settings, width, classes)


@contextmanager
def _quietly() -> Iterator[None]:
    """Convergence is read off the fitted model and told as a note."""
    with warnings.catch_warnings():
        for category in (ConvergenceWarning, LinAlgWarning):
            warnings.simplefilter("ignore", category)
        yield


@contextmanager
def one_thread_a_fit() -> Iterator[None]:
    """Folds side by side are faster than threads within one, and their sums do not vary with the cores."""
    # Warning filters are global, so they are set around all the threads as well as within each.
    with _quietly(), threadpool_limits(1, "blas"):
        yield


def fit_estimator(estimator: Any, matrix: Floats, y_true: Integers, weights: Floats | None) -> Any:
    turn = _large_fit if matrix.size > MOST_CELLS_UNQUEUED else nullcontext()
    with turn, _quietly(), config_context(enable_metadata_routing=True, assume_finite=True):
        try:
            if (
                getattr(estimator, "solver", None) == "newton-cholesky"
                and len(y_true) > ROWS_FOR_A_HEAD_START
            ):
                _head_start(estimator, matrix, y_true, weights)
            estimator.fit(matrix, y_true, **({} if weights is None else {"sample_weight": weights}))
        except ValueError as error:
            raise InputError(f"The model cannot be fitted with these settings. {error}", "param") from error
    return estimator


def _head_start(estimator: Any, matrix: Floats, y_true: Integers, weights: Floats | None) -> None:
    """A fit on some of the same rows saves half of Newton's steps, and leads to the same optimum."""
    some = np.random.default_rng(0).choice(len(y_true), len(y_true) // 16, replace=False)
    some_weights = None if weights is None else weights[some]
    if np.bincount(y_true[some], some_weights, y_true.max() + 1).all():
        estimator.set_params(warm_start=True).fit(matrix[some], y_true[some], some_weights)
