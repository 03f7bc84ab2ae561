"""The standard errors of an unpenalised logistic model's weights."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from ..arrays import Floats
from ..messages import InputError
from ..models.encoder import CurveTerm
from ..models.families.linear import Linear
from ..models.pipeline import Model
from ..runs.run import Run
from ..scoring.intervals.sampling import group_count
from ..scoring.scores import ClassScores

# Rows times weights squared: a few seconds' work.
MOST_WORK = 2e11
MOST_WEIGHTS = 3000
ROWS_AT_A_TIME = 20_000


def linear_predictor(model: Model) -> Linear:
    """The model's predictor, if it has weights for each class."""
    if model.gives_votes or not isinstance(model.predictor, Linear):
        raise InputError("Only softmax, logistic regression and one-vs-rest give a class weights of its own.")
    return model.predictor


def _training(run: Run) -> ClassScores:
    """Given their features, counted cases are independent, though the split draws them together."""
    rows = run.splits["training"]
    return replace(rows, groups=None) if run.spec.count and not run.spec.split_group else rows


def why_no_intervals(run: Run) -> str | None:
    model_spec, training = run.required_model_spec, _training(run)
    if run.model.encoder.texts:
        return "the model has a weight for each word of its text"
    if run.model.encoder.blocks(CurveTerm):
        return "the curves were learnt from the same rows, which the usual ones do not allow for"
    if model_spec.penalty != "none":
        return "a penalty pulls the odds ratios towards 1, so the usual ones would be wrong"
    if model_spec.is_rebalanced:
        return "rebalancing changes the rows that the model saw"
    if not run.model.predictor.converged:
        return "the fit did not converge"
    if run.table is None:
        return "this study was saved without its table"
    weights = (run.model.encoder.width + 1) * _classes_fitted_together(run)
    if weights > MOST_WEIGHTS or len(training.rows) * weights**2 > MOST_WORK:
        return "there are too many weights"
    if training.groups is not None and np.ptp(training.groups) == 0:
        return "the training rows are all of one group"
    return None


def method_of(run: Run) -> str:
    training = _training(run)
    if training.groups is not None:
        return "robust to the rows of a group being alike"
    if training.has_sampling_weights:
        return "with robust errors for the sampling weights"
    return "by Wald's method"


def _classes_fitted_together(run: Run) -> int:
    return len(run.classes) if linear_predictor(run.model).is_softmax else 1


def standard_errors(run: Run, index: int, contrasts: Floats) -> Floats:
    """The standard error of each contrast of one class's weights, or NaN where columns are collinear."""
    training, together = _training(run), _classes_fitted_together(run)
    has_intercept = run.required_model_spec.param("fit_intercept", True)
    contrasts = np.pad(contrasts, [(0, 0), (0, int(has_intercept))])
    if together > 1:  # softmax: against the average class
        contrasts = np.kron(np.eye(together)[index] - 1 / together, contrasts)
    information, meat = _moments(run, index, has_intercept)
    # One-hot columns add up to the intercept, so the matrix is inverted only where it is not singular.
    unit = np.sqrt(np.diag(information)).clip(1e-100)
    eigenvalues, axes = np.linalg.eigh(information / np.outer(unit, unit))
    is_known, along = eigenvalues > 1e-10 * eigenvalues[-1], contrasts / unit @ axes
    solved = along[:, is_known] / eigenvalues[is_known] @ axes[:, is_known].T / unit
    variances = (solved @ meat * solved).sum(axis=1)
    if training.groups is not None:  # the small-sample correction of clustered errors
        clusters = group_count(training)
        cases = training.row_weights.sum() if training.weights_are_counts else len(training.rows)
        variances *= clusters / (clusters - 1) * (cases - 1) / max(1, cases - is_known.sum())
    is_lost = np.linalg.norm(along[:, ~is_known], axis=1) > 1e-5 * np.linalg.norm(along, axis=1)
    return np.where(is_lost | (variances <= 0), np.nan, np.sqrt(variances.clip(0)))


def _moments(run: Run, index: int, has_intercept: bool) -> tuple[Floats, Floats]:
    """The information matrix, and the meat of the sandwich estimator. For independent rows they are equal."""
    model, training, together = run.model, _training(run), _classes_fitted_together(run)
    units = np.arange(len(training.rows)) if training.groups is None else training.groups
    order = np.argsort(units, kind="stable")
    # Each piece holds whole groups.
    starts = np.unique(np.searchsorted(units[order], units[order][::ROWS_AT_A_TIME]))
    information, meat = np.zeros((2, *[together * (model.encoder.width + has_intercept)] * 2))
    for piece in np.split(order, starts[1:]):
        matrix = model.encoder.transform(run.dataset.table.frame, training.rows[piece])
        sums, y_true = linear_predictor(model).sums(matrix), training.y_true[piece, None]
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
        if not training.rows_are_exchangeable:
            gradients = np.hstack([weighted * residual[:, None] for residual in (observed - fitted).T])
            totals = pd.DataFrame(gradients).groupby(units[piece]).sum().to_numpy()
            meat += totals.T @ totals
    return information, information if training.rows_are_exchangeable else meat
