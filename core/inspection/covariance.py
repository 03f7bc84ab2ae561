"""The standard errors of an unpenalised logistic model's weights."""

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from ..arrays import Floats
from ..models.predictors import Linear
from ..runs.run import Run

# Rows times weights squared: a few seconds' work.
MOST_WORK = 2e11
MOST_WEIGHTS = 3000
ROWS_AT_A_TIME = 20_000


def why_no_intervals(run: Run) -> str | None:
    model_spec, model, training = run.required_model_spec, run.model, run.splits["training"]
    weights = (model.encoder.width + 1) * _classes_fitted_together(run)
    reasons = {
        "a penalty pulls the odds ratios towards 1, so the usual ones would be wrong": model_spec.penalty
        != "none",
        "rebalancing changes the rows that the model saw": model_spec.is_rebalanced,
        "the fit did not converge": not model.summary.converged,
        "this study was saved without its table": run.table is None,
        "there are too many weights": weights > MOST_WEIGHTS or len(training.rows) * weights**2 > MOST_WORK,
        "the training rows are all of one group": training.groups is not None
        and np.ptp(training.groups) == 0,
    }
    return next((reason for reason, applies in reasons.items() if applies), None)


def method_of(run: Run) -> str:
    training = run.splits["training"]
    if training.groups is not None:
        return "robust to the rows of a group being alike"
    is_weighted = training.weights is not None and not training.weights_are_counts
    return "with robust errors for the sampling weights" if is_weighted else "by Wald's method"


def _classes_fitted_together(run: Run) -> int:
    return len(run.classes) if len(run.classes) > 2 and run.model.predictor.link == "logit" else 1


def standard_errors(run: Run, index: int, contrasts: Floats) -> Floats:
    """Of each contrast of one class's weights; NaN where the columns repeat each other."""
    together, has_intercept = (
        _classes_fitted_together(run),
        run.required_model_spec.param("fit_intercept", True),
    )
    contrasts = np.pad(contrasts, [(0, 0), (0, int(has_intercept))])
    if together > 1:  # softmax: against the average class
        contrasts = np.kron(np.eye(together)[index] - 1 / together, contrasts)
    information, spread, clusters, cases = _moments(run, index, has_intercept)
    # One-hot columns add up to the intercept, so the matrix is inverted only where it is not singular.
    unit = np.sqrt(np.diag(information)).clip(1e-100)
    sizes, axes = np.linalg.eigh(information / np.outer(unit, unit))
    is_known, along = sizes > 1e-10 * sizes[-1], contrasts / unit @ axes
    solved = along[:, is_known] / sizes[is_known] @ axes[:, is_known].T / unit
    variances = (solved @ (information if spread is None else spread) * solved).sum(axis=1)
    if clusters:
        variances *= clusters / (clusters - 1) * (cases - 1) / max(1, cases - is_known.sum())
    is_lost = np.linalg.norm(along[:, ~is_known], axis=1) > 1e-5 * np.linalg.norm(along, axis=1)
    return np.where(is_lost | (variances <= 0), np.nan, np.sqrt(variances.clip(0)))


def _moments(run: Run, index: int, has_intercept: bool) -> tuple[Floats, Floats | None, int, float]:
    """The information matrix; the gradients' spread, for robust errors; and the groups and cases."""
    model, training, together = run.model, run.splits["training"], _classes_fitted_together(run)
    assert isinstance(model.predictor, Linear)
    is_weighted = training.weights is not None and not training.weights_are_counts
    is_grouped = training.groups is not None
    units = np.arange(len(training.rows)) if training.groups is None else training.groups
    order = np.argsort(units, kind="stable")
    # Each piece holds whole groups.
    starts = np.unique(np.searchsorted(units[order], units[order][::ROWS_AT_A_TIME]))
    information, spread = np.zeros((2, *[together * (model.encoder.width + has_intercept)] * 2))
    for piece in np.split(order, starts[1:]):
        matrix = model.encoder.transform(run.dataset.table.frame, training.rows[piece])
        sums, y_true = model.predictor.sums(matrix), training.y_true[piece, None]
        if together > 1:
            fitted, observed = softmax(sums, axis=1), y_true == np.arange(together)
        elif len(run.classes) > 2:
            fitted, observed = expit(sums[:, [index]]), y_true == index
        else:
            fitted, observed = expit(sums), y_true == 1
        matrix = np.pad(matrix, [(0, 0), (0, int(has_intercept))], constant_values=1)
        weighted = matrix * training.row_weights[piece, None]
        information += np.block(
            [
                [weighted.T * (fitted[:, j] * ((j == k) - fitted[:, k])) @ matrix for k in range(together)]
                for j in range(together)
            ]
        )
        if is_weighted or is_grouped:
            gradients = np.hstack([weighted * residual[:, None] for residual in (observed - fitted).T])
            totals = pd.DataFrame(gradients).groupby(units[piece]).sum().to_numpy()
            spread += totals.T @ totals
    cases = training.row_weights.sum() if training.weights_are_counts else len(units)
    return (
        information,
        spread if is_weighted or is_grouped else None,
        len(np.unique(units)) * is_grouped,
        cases,
    )
