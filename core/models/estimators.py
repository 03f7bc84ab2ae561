"""The scikit-learn estimator that a model spec asks for, with defaults that suit the table's shape."""

import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
from scipy.linalg import LinAlgWarning
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from ..arrays import Floats, Integers
from ..messages import InputError
from .spec import SAMPLER_PARAMETERS, SOLVERS, ModelSpec

# Newton's method factorises a square matrix with a side this long: one entry for each weight.
MOST_WEIGHTS_FOR_NEWTON = 500
ROWS_FOR_A_HEAD_START = 100_000
# A solver works on a copy of its matrix, so the largest fits queue while the next one is being encoded.
MOST_CELLS_UNQUEUED = 50_000_000
_large_fit = threading.Lock()


def _is_softmax(model_spec: ModelSpec, classes: int) -> bool:
    return classes > 2 and model_spec.model == "logistic"


def solvers_for(model_spec: ModelSpec, classes: int) -> list[str]:
    if model_spec.penalty == "elasticnet":
        return ["saga"]
    solvers = ["liblinear", "saga"] if model_spec.penalty == "l1" else list(SOLVERS)
    if model_spec.penalty == "none" or _is_softmax(model_spec, classes):
        solvers.remove("liblinear")
    return solvers


def linear_settings(model_spec: ModelSpec, width: int, classes: int) -> dict[str, Any]:
    strength, l1_ratio = model_spec.param("C", 1.0), model_spec.param("l1_ratio", 0)
    solvers, penalised = solvers_for(model_spec, classes), model_spec.penalty != "none"
    is_wide = width * (classes if _is_softmax(model_spec, classes) else 1) > MOST_WEIGHTS_FOR_NEWTON
    # With no penalty, one-hot columns make Newton's matrix singular; conjugate gradients do not mind.
    fastest = "lbfgs" if is_wide else "newton-cholesky" if penalised else "newton-cg"
    solver = model_spec.param("solver", fastest if fastest in solvers else solvers[0])
    if solver not in solvers:
        raise InputError(
            f'The solver "{solver}" cannot fit this penalty and number of classes. Choose from:'
            f" {', '.join(solvers)}."
        )
    # At scikit-learn's 1e-4, lbfgs stops quietly while probabilities are still a few hundredths out.
    tolerance = 1e-4 if solver in ("sag", "saga", "liblinear") else 1e-5 if is_wide else 1e-6
    return {
        "C": strength,
        "l1_ratio": l1_ratio if penalised else 0,
        "solver": solver,
        "tol": model_spec.param("tol", tolerance),
        "max_iter": model_spec.param("max_iter", 1000),
        "fit_intercept": model_spec.param("fit_intercept", True),
    }


def tree_settings(model_spec: ModelSpec, rows: int) -> dict[str, Any]:
    # A leaf of one row scores only 0 or 1, which leaves no threshold to choose.
    if model_spec.model == "tree":
        defaults = {"min_samples_leaf": max(5, round(math.sqrt(rows) / 2))}
    else:
        defaults = {"min_samples_leaf": max(2, round(math.sqrt(rows) / 20)), "n_estimators": 100}
    given = {k: v for k, v in model_spec.params if k not in (*SAMPLER_PARAMETERS, "class_weight")}
    return {**defaults, **given}


def build_estimator(model_spec: ModelSpec, *, rows: int, width: int, classes: int, seed: int) -> Any:
    if model_spec.model == "tree":
        from sklearn.tree import DecisionTreeClassifier

        return DecisionTreeClassifier(**tree_settings(model_spec, rows), random_state=seed)
    if model_spec.model == "forest":
        from sklearn.ensemble import RandomForestClassifier

        return RandomForestClassifier(**tree_settings(model_spec, rows), random_state=seed, n_jobs=-1)
    logistic = LogisticRegression(**linear_settings(model_spec, width, classes), random_state=seed)
    if model_spec.model == "logistic" or classes == 2:
        return logistic
    from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier

    with config_context(enable_metadata_routing=True):
        logistic.set_fit_request(sample_weight=True)
    return (OneVsRestClassifier if model_spec.model == "ovr" else OneVsOneClassifier)(logistic)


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
            raise InputError(f"The model cannot be fitted with these settings. {error}") from error
    if getattr(estimator, "warm_start", False):
        estimator.warm_start = False
    if "n_jobs" in estimator.get_params(deep=False):
        # Threads add the trees' votes in no fixed order, which moves a score's last digit across a tie.
        estimator.set_params(n_jobs=None)
    return estimator


def _head_start(estimator: Any, matrix: Floats, y_true: Integers, weights: Floats | None) -> None:
    """A fit on some of the same rows saves half of Newton's steps, and leads to the same optimum."""
    some = np.random.default_rng(0).choice(len(y_true), len(y_true) // 16, replace=False)
    some_weights = None if weights is None else weights[some]
    if np.bincount(y_true[some], some_weights, y_true.max() + 1).all():
        estimator.set_params(warm_start=True).fit(matrix[some], y_true[some], some_weights)


def members(estimator: Any) -> list[Any]:
    """A forest's trees, or the models of one-vs-rest and one-vs-one; else the estimator alone."""
    return list(getattr(estimator, "estimators_", [estimator]))


def linear_parts(estimator: Any) -> list[LogisticRegression]:
    return [part for part in members(estimator) if isinstance(part, LogisticRegression)]


def has_converged(estimator: Any) -> bool:
    return all(np.max(part.n_iter_) < part.max_iter for part in linear_parts(estimator))


def class_values(estimator: Any, matrix: Floats) -> Floats:
    """Probabilities or, from one-vs-one, votes."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(matrix)
    return estimator.decision_function(matrix)
