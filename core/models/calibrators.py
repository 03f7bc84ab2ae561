"""A last step that turns scores into probabilities, made of scikit-learn parts so that it exports."""

from functools import partial

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ..arrays import Floats, Integers

# A leaf can score exactly 0 or 1, whose log-odds are infinite; a logistic score needs only rounding room.
TREE_MARGIN = 1e-4
LINEAR_MARGIN = 1e-15


def undo_shift(true_shares: Floats, trained_shares: Floats) -> Pipeline:
    """Bayes' rule, from the class shares that the model saw back to the real ones."""
    shift = np.log(true_shares / trained_shares)
    if len(shift) == 2:
        head = fixed_logistic(np.array([[-1.0, 1.0]]), np.diff(shift))
    else:
        head = fixed_logistic(np.eye(len(shift)), shift)
    return make_pipeline(FunctionTransformer(partial(np.maximum, 1e-300)), FunctionTransformer(np.log), head)


def fit_calibrator(
    method: str, held_out: Floats, y_true: Integers, weights: Floats | None, margin: float
) -> Pipeline:
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.frozen import FrozenEstimator

    classes = held_out.shape[1]
    to_log_odds = [
        FunctionTransformer(np.clip, kw_args={"min": margin, "max": 1 - margin}),
        FunctionTransformer(logit),
    ]
    weights_of_identity = np.eye(classes)[1:] if classes == 2 else np.eye(classes)
    identity = fixed_logistic(weights_of_identity, np.zeros(len(weights_of_identity)))
    every_row = np.arange(len(y_true))
    calibrator = CalibratedClassifierCV(FrozenEstimator(identity), method=method, cv=[(every_row, every_row)])
    calibrator.fit(logit(held_out.clip(margin, 1 - margin)), y_true, sample_weight=weights)
    calibrator.cv = None  # row numbers have no place in an exported model
    return make_pipeline(*to_log_odds, calibrator)


def fixed_logistic(coefficients: Floats, intercepts: Floats) -> LogisticRegression:
    model = LogisticRegression()
    model.coef_, model.intercept_ = coefficients, intercepts
    model.n_features_in_ = coefficients.shape[1]
    model.classes_ = np.arange(max(2, len(coefficients)))
    return model
