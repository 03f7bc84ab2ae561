"""A logistic model with far too many features, and what a penalty does to its weights."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ...arrays import Floats
from ...scoring.formulas import log_loss
from ...scoring.scores import scores_of
from .data import Points


def curvy_model(points: Points, log_c: float) -> Any:
    """Logistic regression on every product of the two features, up to the seventh power."""
    logistic = LogisticRegression(C=10**log_c, solver="newton-cholesky")
    steps = PolynomialFeatures(7, include_bias=False), StandardScaler(), logistic
    return make_pipeline(*steps).fit(points.xy, points.labels)


def loss_on(points: Points, model: Any) -> float:
    return log_loss(scores_of(points.labels, model.predict_proba(points.xy)[:, 1]))


def weight_path(points: Points, l1_ratio: float, log_cs: list[float]) -> Floats:
    """The slopes at each C. Each fit starts from the last."""
    model = LogisticRegression(l1_ratio=l1_ratio, solver="saga", tol=1e-3, warm_start=True, random_state=0)
    return np.array(
        [model.set_params(C=10**log_c).fit(points.xy, points.labels).coef_[0].copy() for log_c in log_cs]
    )
