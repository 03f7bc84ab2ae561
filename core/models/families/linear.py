"""Logistic regression: for many classes as softmax, one-vs-rest or one-vs-one."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...messages import InputError
from ..parameters import CLASS_WEIGHT, TRUE_OR_FALSE, Parameter, Value
from ..pipeline import FitSummary
from ..predictors import Linear
from .family import Family, Search, Workload

# Newton's method factorises a square matrix with a side this long: one entry for each weight.
MOST_WEIGHTS_FOR_NEWTON = 500
# Past this many rows a fit is worth speeding up.
LONG_TABLE = 50_000
TOLERANCE = 1e-6
SOLVERS = ("newton-cholesky", "lbfgs", "newton-cg", "liblinear", "sag", "saga")
PENALTIES: dict[str, dict[str, Value]] = {
    "l2": {"l1_ratio": 0},
    "l1": {"l1_ratio": 1},
    "elasticnet": {"l1_ratio": 0.5},
    "none": {"C": math.inf, "l1_ratio": 0},
}
PARAMETERS = (
    Parameter("C", "C", "1", real=(1e-12, 1e12), choices=(math.inf,), default=1.0),
    Parameter("l1_ratio", "Share of L1", real=(0, 1)),
    Parameter("solver", "Solver", choices=SOLVERS),
    Parameter("tol", "Tolerance", real=(0, 1e6)),
    Parameter("max_iter", "Iterations", "1000", whole=(1, 100_000), default=1000),
    Parameter("fit_intercept", choices=TRUE_OR_FALSE),
    Parameter("scale", "Standardise numbers", choices=TRUE_OR_FALSE),
    CLASS_WEIGHT,
)


def penalty_of(settings: Mapping[str, Any]) -> str:
    if settings.get("C") == math.inf:
        return "none"
    return {0: "l2", 1: "l1"}.get(settings.get("l1_ratio") or 0, "elasticnet")


def solvers_for(penalty: str, is_softmax: bool) -> list[str]:
    solvers = {"elasticnet": ("saga",), "l1": ("liblinear", "saga")}.get(penalty, SOLVERS)
    return [name for name in solvers if name != "liblinear" or not (penalty == "none" or is_softmax)]


def is_for_long_logistic(settings: Mapping[str, Any], rows: int, width: int, classes: int) -> bool:
    is_usual = (
        "solver" not in settings and settings.get("scale", True) and settings.get("fit_intercept", True)
    )
    is_long = rows > LONG_TABLE and width <= MOST_WEIGHTS_FOR_NEWTON
    return is_usual and is_long and classes == 2 and penalty_of(settings) == "l2"


def needs_double(settings: Mapping[str, Any], rows: int, width: int, classes: int) -> bool:
    """In single precision scikit-learn finds Newton's matrix singular, and falls back to a rougher fit."""
    return width <= MOST_WEIGHTS_FOR_NEWTON and not is_for_long_logistic(settings, rows, width, classes)


def _is_wide(width: int, classes: int) -> bool:
    return width * (classes if classes > 2 else 1) > MOST_WEIGHTS_FOR_NEWTON


def _solver(settings: Mapping[str, Any], width: int, classes: int) -> str:
    penalty, is_wide = penalty_of(settings), _is_wide(width, classes)
    solvers = solvers_for(penalty, classes > 2)
    # With no penalty, one-hot columns make Newton's matrix singular; conjugate gradients do not mind.
    fastest = "lbfgs" if is_wide else "newton-cg" if penalty == "none" else "newton-cholesky"
    solver = settings.get("solver", fastest if fastest in solvers else solvers[0])
    if solver not in solvers:
        raise InputError(
            f'The solver "{solver}" cannot fit this penalty and number of classes. Choose from:'
            f" {', '.join(solvers)}.",
            f"param solver={solvers[0]}",
        )
    return solver


def _logistic(settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn.linear_model import LogisticRegression

    penalty, solver, is_wide = (
        penalty_of(settings),
        _solver(settings, width, classes),
        _is_wide(width, classes),
    )
    # At scikit-learn's 1e-4, lbfgs stops quietly while probabilities are still a few hundredths out.
    tolerance = 1e-4 if solver in ("sag", "saga", "liblinear") else 1e-5 if is_wide else TOLERANCE
    fixed = {"solver": solver} | ({"l1_ratio": 0} if penalty == "none" else {})
    return LogisticRegression(**{"tol": tolerance, **settings, **fixed})


def _wrapped(wrapper: str, settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn import config_context, multiclass

    logistic = _logistic(settings, width, 2)
    if classes == 2:
        return logistic
    with config_context(enable_metadata_routing=True):
        logistic.set_fit_request(sample_weight=True)
    return getattr(multiclass, wrapper)(logistic)


def _to_arrays(link: str, estimator: Any) -> tuple[Linear, FitSummary]:
    parts = getattr(estimator, "estimators_", [estimator])
    iterations = max(int(np.max(part.n_iter_)) for part in parts)
    weights = np.vstack([part.coef_ for part in parts], dtype=float)
    intercepts = np.hstack([part.intercept_ for part in parts], dtype=float)
    summary = FitSummary(parts[0].solver, iterations, converged=iterations < parts[0].max_iter)
    return Linear(link if len(parts) > 1 else "logit", weights, intercepts), summary


def _workload(settings: dict[str, Any], rows: int, width: int, classes: int) -> Workload:
    cells, lines = rows * width, classes if classes > 2 else 1
    if is_for_long_logistic(settings, rows, width, classes):
        return Workload(cells * (1e-8 + 6e-11 * width), 30 * rows)
    # A step's seconds for each cell, the usual number of steps, and the bytes copied for each cell.
    step, usual, copied = {
        "newton-cholesky": (5e-9 + 8e-11 * width * lines * (lines + 1) / 2, 5, 8),
        "newton-cg": (2e-8 * lines**0.5, 8, 8),
        "lbfgs": (2e-9 * lines**0.5, 120 if settings.get("scale", True) else 1000, 0),
        "liblinear": (1e-7 if penalty_of(settings) == "l1" else 3e-8, 20, 16),
    }.get(_solver(settings, width, classes), (8e-9 * lines, 1000, 0))
    steps = min(settings["max_iter"], np.inf if settings.get("tol", 1) < 1e-10 else usual)
    return Workload(5e-3 + cells * step * steps, cells * copied + 40 * rows * lines)


def _many_workloads(
    in_pairs: bool, settings: dict[str, Any], rows: int, width: int, classes: int
) -> Workload:
    models = 1 if classes == 2 else math.comb(classes, 2) if in_pairs else classes
    settings = {"solver": _solver(settings, width, 2), **settings} if classes > 2 else settings
    each = _workload(settings, 2 * rows // classes if in_pairs else rows, width, 2)
    return replace(each, seconds=models * each.seconds)


LOGISTIC = Family(
    name="logistic",
    label="logistic regression",
    many_class_label="softmax",
    parameters=PARAMETERS,
    search=Search("C", "C", (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0)),
    build=_logistic,
    workload=_workload,
    to_arrays=partial(_to_arrays, "logit"),
    views=("Coefficients", "Path", "One row", "Boundary", "Search", "Solvers"),
    is_linear=True,
)
ONE_VS_REST = replace(
    LOGISTIC,
    name="ovr",
    label="one-vs-rest",
    many_class_label=None,
    build=partial(_wrapped, "OneVsRestClassifier"),
    workload=partial(_many_workloads, False),
    to_arrays=partial(_to_arrays, "ovr"),
    is_for_many_classes=True,
)
ONE_VS_ONE = replace(
    ONE_VS_REST,
    name="ovo",
    label="one-vs-one",
    build=partial(_wrapped, "OneVsOneClassifier"),
    workload=partial(_many_workloads, True),
    to_arrays=partial(_to_arrays, "ovo"),
    # It has a model for each pair, so no class has weights of its own.
    views=("Importance", "Boundary", "Search", "Solvers"),
    gives_votes=True,
)
