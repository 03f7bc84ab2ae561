from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from core.scoring.calibration import calibration_intercept, calibration_slope, reliability
from core.scoring.scores import scores_of
from tests.scoring.strategies import binormal


def slope_and_intercept(scores):
    return calibration_slope(scores)[0], calibration_intercept(scores)[0]


@pytest.mark.parametrize(
    ("rows", "stretch", "shift"), [(500, 1, 0), (500, 0.3, 9), (500, 2, -12), (60_000, 2, 1)]
)
def test_slope_and_intercept_equal_a_library_fit(rows, stretch, shift):
    scores, weights = binormal(rows), np.random.default_rng(0).integers(0, 3, rows) * 1.0
    log_odds = stretch * logit(scores.y_score) + shift
    fitted = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(
        log_odds[:, None], scores.y_true, weights
    )
    intercept = brentq(lambda by: weights @ (expit(log_odds + by) - scores.y_true), -30, 30)
    found = slope_and_intercept(replace(scores, y_score=expit(log_odds), weights=weights))
    assert found == pytest.approx((fitted.coef_[0, 0], intercept), abs=1e-4)


@pytest.mark.parametrize("values", [[0.1, 0.2, 0.8, 0.9], [0.5] * 4, [0, 0, 1, 1]])
def test_the_slope_is_undefined_where_the_classes_do_not_overlap(values):
    slope, intercept = slope_and_intercept(scores_of([0, 0, 1, 1], values))
    assert np.isnan(slope)
    assert intercept == pytest.approx(0, abs=1e-3)


def test_reliability_equals_scikit_learns():
    scores = binormal(1000)
    shares, means = calibration_curve(scores.y_true, scores.y_score, n_bins=10, strategy="quantile")
    np.testing.assert_allclose(reliability(scores)[["share", "mean_score"]].T, [shares, means])


def test_reliability_never_parts_a_tie():
    bins = reliability(scores_of([0, 1, 0, 0] * 25, [0.2] * 80 + [0.6] * 20))
    np.testing.assert_allclose(bins[["mean_score", "rows"]], [[0.2, 80], [0.6, 20]])
