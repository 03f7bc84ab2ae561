"""Logistic regression, written out. Weights start with the intercept, and may be stacked many at a time."""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from ...arrays import Floats
from .data import Points


def with_ones(xy: Floats) -> Floats:
    return np.column_stack([np.ones(len(xy)), xy])


def log_odds(weights: Floats, xy: Any) -> Floats:
    return weights @ with_ones(np.reshape(xy, (-1, weights.shape[-1] - 1))).T


def chances(weights: Floats, xy: Any) -> Floats:
    return expit(log_odds(weights, xy))


def true_class_score(weights: Floats, points: Points) -> Floats:
    return expit(log_odds(weights, points.xy) * (2 * points.labels - 1))


def loss(weights: Floats, points: Points) -> Any:
    """Mean log loss, in a form that stays finite however wild the weights."""
    return np.logaddexp(0, log_odds(weights, points.xy) * (1 - 2 * points.labels)).mean(axis=-1)


def mistakes(weights: Floats, points: Points) -> Any:
    return ((log_odds(weights, points.xy) >= 0) != points.labels).sum(axis=-1)


def gradient(weights: Floats, points: Points) -> Floats:
    return (chances(weights, points.xy) - points.labels) @ with_ones(points.xy) / len(points.labels)


def hessian(weights: Floats, points: Points) -> Floats:
    p, rows = chances(weights, points.xy), with_ones(points.xy)
    return (rows.T * p * (1 - p)) @ rows / len(p)


def weights_of(model: LogisticRegression) -> Floats:
    return np.append(model.intercept_, model.coef_)


def fitted(points: Points, **settings: Any) -> Floats:
    """scikit-learn's weights: by default with C = 1, on the features as they are."""
    return weights_of(LogisticRegression(**settings).fit(points.xy, points.labels))


def unpenalised(points: Points) -> Floats:
    return fitted(points, C=np.inf, solver="newton-cholesky", tol=1e-12)


def least_squares(points: Points) -> Floats:
    return np.linalg.lstsq(with_ones(points.xy), points.labels)[0]


def centred_on(middle: Any, slope: Any) -> Floats:
    """The weights of a curve in one feature that passes one half at `middle`."""
    return np.stack(np.broadcast_arrays(-np.multiply(slope, middle), slope), axis=-1)


def standardised(points: Points) -> Points:
    return Points((points.xy - points.xy.mean(axis=0)) / points.xy.std(axis=0), points.labels)
