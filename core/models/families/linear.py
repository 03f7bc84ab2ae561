"""Logistic regression: for many classes as softmax, one-vs-rest or one-vs-one."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any, Literal

import numpy as np
import scipy

from ...arrays import Floats, Integers
from ...messages import InputError
from ...reading.size_limits import MAX_ENCODED_WIDTH
from ...wording import counted
from ..components import Predictor, ensure, outputs_for
from ..parameters import CLASS_WEIGHT, TRUE_OR_FALSE, Parameter, Value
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


def from_log_odds(sums: Floats) -> Floats:
    """Softmax or, where there is one sum, the sigmoid, which is the second class's probability."""
    if sums.shape[1] > 1:
        return scipy.special.softmax(sums, axis=1)
    second = scipy.special.expit(sums)
    return np.hstack([1 - second, second])


def _against_the_rest(sums: Floats) -> Floats:
    """Each model's probability over their total, in logs so that an outlier cannot give 0 over 0."""
    return scipy.special.softmax(-np.logaddexp(0, -sums), axis=1)


def _votes(sums: Floats) -> Floats:
    """One vote for each pair of classes. The margins add under a third of a vote, which breaks ties."""
    classes = math.isqrt(2 * sums.shape[1]) + 1
    votes, margins = np.zeros((2, len(sums), classes))
    for margin, (first, second) in zip(sums.T, combinations(range(classes), 2), strict=True):
        votes[:, first] += margin <= 0
        votes[:, second] += margin > 0
        margins[:, first] -= margin
        margins[:, second] += margin
    return votes + margins / (3 * (np.abs(margins) + 1))


@dataclass(frozen=True, eq=False)
class Linear(Predictor):
    """Weighted sums of the encoded columns, and a link from those sums to scores."""

    kind = "linear"
    takes_sparse = True
    link: Literal["logit", "ovr", "ovo"]
    weights: Floats  # a row for each class or pair of classes; with two classes, one for the second
    intercepts: Floats
    solver: str
    iterations: int
    converged: bool

    def sums(self, matrix: Floats) -> Floats:
        return matrix @ self.weights.T + self.intercepts

    def scores(self, matrix: Floats) -> Floats:
        link = {"logit": from_log_odds, "ovr": _against_the_rest, "ovo": _votes}[self.link]
        return link(self.sums(matrix))

    def check(self, width: int, classes: int) -> None:
        sums = math.comb(classes, 2) if self.gives_votes else outputs_for(classes)
        ensure(self.weights.shape == (sums, width), self.intercepts.shape == (sums,))
        ensure(self.link == "logit" or classes > 2)

    def describe(self) -> str:
        ending = "converged in" if self.converged else "was stopped after"
        return f"{self.solver} {ending} {counted(self.iterations, 'iteration')}"

    def contributions(
        self, matrix: Floats, average: Floats, index: int, groups: Integers
    ) -> tuple[float, Floats]:
        """Each weight times the distance from the average row."""
        weights, intercept = self.of_class(index)
        by_group = scipy.sparse.csr_array((weights, (np.arange(len(groups)), groups)))
        return float(intercept + weights @ average), matrix @ by_group - average @ by_group

    def of_class(self, index: int) -> tuple[Floats, float]:
        """The weights and the intercept that raise one class's score.

        Softmax's are against the average class, since only their differences are defined. One-vs-one's are
        the mean of the class's models against each other class.
        """
        outputs = len(self.weights)
        if self.gives_votes:
            classes = math.isqrt(2 * outputs) + 1
            pairs = np.array(list(combinations(range(classes), 2)))
            shares = (pairs == index) @ np.array([-1, 1]) / (classes - 1)
        elif outputs == 1:
            shares = np.array([1 if index else -1])
        else:
            shares = np.eye(outputs)[index] - (1 / outputs if self.is_softmax else 0)
        return shares @ self.weights, float(shares @ self.intercepts)

    @property
    def is_softmax(self) -> bool:
        return self.link == "logit" and len(self.weights) > 1

    @property
    def gives_votes(self) -> bool:
        return self.link == "ovo"

    @property
    def sums_log_odds(self) -> bool:
        return not self.gives_votes


def penalty_of(settings: Mapping[str, Any]) -> str:
    if settings.get("C") == math.inf:
        return "none"
    return {0: "l2", 1: "l1"}.get(settings.get("l1_ratio") or 0, "elasticnet")


def solvers_for(penalty: str, is_softmax: bool) -> list[str]:
    solvers = {"elasticnet": ("saga",), "l1": ("liblinear", "saga")}.get(penalty, SOLVERS)
    if penalty == "none" or is_softmax:
        return [name for name in solvers if name != "liblinear"]
    return list(solvers)


def uses_long_logistic(settings: Mapping[str, Any], rows: int, width: int, classes: int) -> bool:
    """Whether our own solver for long tables takes the place of scikit-learn's."""
    is_usual = (
        "solver" not in settings and settings.get("scale", True) and settings.get("fit_intercept", True)
    )
    is_long = rows > LONG_TABLE and width <= MOST_WEIGHTS_FOR_NEWTON
    return is_usual and is_long and classes == 2 and penalty_of(settings) == "l2"


def needs_double(settings: Mapping[str, Any], rows: int, width: int, classes: int) -> bool:
    """Whether the matrix must be float64. In float32, scikit-learn finds Newton's Hessian singular."""
    return width <= MOST_WEIGHTS_FOR_NEWTON and not uses_long_logistic(settings, rows, width, classes)


def _is_wide(width: int, classes: int) -> bool:
    return width * outputs_for(classes) > MOST_WEIGHTS_FOR_NEWTON


def _solver(settings: Mapping[str, Any], width: int, classes: int) -> str:
    penalty = penalty_of(settings)
    solvers = solvers_for(penalty, classes > 2)
    if _is_wide(width, classes):
        fastest = "lbfgs"
    elif penalty == "none":  # One-hot columns then make the Hessian singular, which newton-cg tolerates.
        fastest = "newton-cg"
    else:
        fastest = "newton-cholesky"
    solver = settings.get("solver", fastest if fastest in solvers else solvers[0])
    if width > MAX_ENCODED_WIDTH:  # as only text is. Newton's square matrix would take gigabytes.
        solvers = [name for name in solvers if name != "newton-cholesky"]
    if solver not in solvers:
        raise InputError(
            f'The solver "{solver}" cannot fit this penalty, classes and columns. Choose from:'
            f" {', '.join(solvers)}.",
            f"param solver={solvers[0]}",
        )
    return solver


def _logistic(settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn.linear_model import LogisticRegression

    solver = _solver(settings, width, classes)
    if solver not in ("sag", "saga", "liblinear"):
        # At scikit-learn's 1e-4, lbfgs stops quietly while probabilities are still a few hundredths out.
        settings.setdefault("tol", 1e-5 if _is_wide(width, classes) else TOLERANCE)
    if penalty_of(settings) == "none":
        settings["l1_ratio"] = 0
    return LogisticRegression(**settings | {"solver": solver})


def _wrapped(wrapper: str, settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn import config_context, multiclass

    logistic = _logistic(settings, width, 2)
    if classes == 2:
        return logistic
    with config_context(enable_metadata_routing=True):
        logistic.set_fit_request(sample_weight=True)
    return getattr(multiclass, wrapper)(logistic)


def _to_predictor(link: Any, estimator: Any) -> Linear:
    parts = getattr(estimator, "estimators_", [estimator])
    iterations = max(int(np.max(part.n_iter_)) for part in parts)
    weights = np.vstack([part.coef_ for part in parts], dtype=float)
    intercepts = np.hstack([part.intercept_ for part in parts], dtype=float)
    converged = iterations < parts[0].max_iter
    return Linear(
        link if len(parts) > 1 else "logit", weights, intercepts, parts[0].solver, iterations, converged
    )


def _workload(settings: dict[str, Any], rows: int, width: int, classes: int) -> Workload:
    cells, lines = rows * width, outputs_for(classes)
    if uses_long_logistic(settings, rows, width, classes):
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
    models = math.comb(classes, 2) if in_pairs else outputs_for(classes)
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
    predictor=Linear,
    workload=_workload,
    to_predictor=partial(_to_predictor, "logit"),
    views=("Coefficients", "Path", "Importance", "One row", "Boundary", "Search", "Solvers"),
    quicker_models=(),
    is_linear=True,
)
ONE_VS_REST = replace(
    LOGISTIC,
    name="ovr",
    label="one-vs-rest",
    many_class_label=None,
    build=partial(_wrapped, "OneVsRestClassifier"),
    workload=partial(_many_workloads, False),
    to_predictor=partial(_to_predictor, "ovr"),
    is_for_many_classes=True,
)
ONE_VS_ONE = replace(
    ONE_VS_REST,
    name="ovo",
    label="one-vs-one",
    build=partial(_wrapped, "OneVsOneClassifier"),
    workload=partial(_many_workloads, True),
    to_predictor=partial(_to_predictor, "ovo"),
    # It has a model for each pair, so no class has weights of its own.
    views=("Importance", "One row", "Boundary", "Search", "Solvers"),
    gives_votes=True,
)
