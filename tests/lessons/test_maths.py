import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neighbors import NearestNeighbors

from core.lessons.maths import logistic, optimisers
from core.lessons.maths.data import BIKE, BLOBS, one_in_ten, scores_at, sixty_days
from core.lessons.maths.resampling import births, resampled
from core.models.rebalancing import MADE_UP

DAYS = logistic.standardised(sixty_days())
START = np.array([-2.5, -1.5])
some_weights = st.lists(st.floats(-4, 4), min_size=3, max_size=3).map(np.array)


def test_the_blobs_give_the_published_weights():
    assert logistic.fitted(BLOBS) == pytest.approx([5.32908555, -3.55797637, -3.48339265], abs=1e-6)


def test_the_straight_line_is_scikit_learns():
    model = LinearRegression().fit(BIKE.xy, BIKE.labels)
    assert logistic.least_squares(BIKE) == pytest.approx([model.intercept_, *model.coef_])


@given(some_weights)
def test_the_loss_is_scikit_learns(weights):
    assert logistic.loss(weights, BLOBS) == pytest.approx(
        log_loss(BLOBS.labels, logistic.chances(weights, BLOBS.xy))
    )


@given(some_weights)
def test_the_gradient_and_hessian_equal_finite_differences(weights):
    slopes = approx_fprime(weights, logistic.loss, 1e-7, BLOBS)
    assert logistic.gradient(weights, BLOBS) == pytest.approx(slopes, abs=1e-5)
    bends = approx_fprime(weights, logistic.gradient, 1e-7, BLOBS)
    assert logistic.hessian(weights, BLOBS) == pytest.approx(bends, abs=1e-5)


@pytest.mark.parametrize(
    ("walk", "tolerance"),
    [
        (lambda: optimisers.gradient_descent(DAYS, START, 4, 200), 1e-6),
        (lambda: optimisers.stochastic_descent(DAYS, START, 0.7, 1, 100), 0.02),
        (lambda: optimisers.stochastic_descent(DAYS, START, 5, 10, 100), 0.02),
        (lambda: optimisers.newton(DAYS, START, 12), 1e-6),
        (lambda: optimisers.bfgs(DAYS, START, 30), 1e-6),
    ],
    ids=["batch", "stochastic", "mini-batch", "newton", "bfgs"],
)
def test_each_optimiser_ends_at_scikit_learns_weights(walk, tolerance):
    model = LogisticRegression(C=np.inf, tol=1e-12).fit(DAYS.xy, DAYS.labels)
    assert walk()[-1] == pytest.approx([*model.intercept_, *model.coef_[0]], abs=tolerance)


def test_a_rate_that_is_too_large_climbs_but_stays_finite():
    losses = logistic.loss(optimisers.gradient_descent(DAYS, START, 200, 24), DAYS)
    assert np.isfinite(losses).all()
    assert losses.max() > 5 * losses[0]


@given(some_weights)
def test_the_safe_rate_never_raises_the_loss(weights):
    path = optimisers.gradient_descent(BLOBS, weights, optimisers.safe_rate(BLOBS), 5)
    assert (np.diff(logistic.loss(path, BLOBS)) <= 1e-12).all()


@pytest.mark.parametrize("points", [DAYS, sixty_days()], ids=["standardised", "raw"])
def test_a_contour_keeps_to_its_level(points):
    best, rises = logistic.unpenalised(points), np.array([0.01, 0.3, 1.4])
    levels = logistic.loss(optimisers.contours(points, best, rises), points) - logistic.loss(best, points)
    assert np.abs(levels - rises[:, None]).max() < 1e-3


def test_a_made_up_point_lies_between_a_rare_case_and_one_of_its_five_nearest():
    rare = one_in_ten(120).of_class(1)
    nearest = NearestNeighbors(n_neighbors=6).fit(rare)
    for birth in births(rare, 40):
        parent, *others = rare[nearest.kneighbors([birth.parent], return_distance=False)[0]]
        assert np.array_equal(parent, birth.parent)
        assert any(np.array_equal(other, birth.partner) for other in others)
        by_way_of_child = np.linalg.norm(birth.child - parent) + np.linalg.norm(birth.partner - birth.child)
        assert by_way_of_child == pytest.approx(np.linalg.norm(birth.partner - parent))


@pytest.mark.parametrize(
    ("imbalance", "sizes", "made_up"),
    [("none", [180, 20], 0), ("under", [20, 20], 0), ("over", [180, 180], 0), ("smote", [180, 180], 160)],
)
def test_the_treatments_even_out_the_classes(imbalance, sizes, made_up):
    points, origin = resampled(one_in_ten(200), imbalance)
    assert np.bincount(points.labels).tolist() == sizes
    assert (origin == MADE_UP).sum() == made_up


def test_prevalence_is_as_asked():
    sweep = scores_at(0.02).sweep
    assert sweep.positives / sweep.rows == pytest.approx(0.02)


def test_the_rates_that_descent_names_settle_or_never_do(built):
    best = logistic.unpenalised(DAYS)
    quickest, unsettled = map(int, re.search(r"\*(\d+)\*.*From (\d+)", built("descent", 2).answer).groups())

    def distance_left(rate):
        return np.abs(optimisers.gradient_descent(DAYS, START, rate, 500)[-2:] - best).max()

    assert distance_left(quickest) < 1e-9 and distance_left(unsettled) > 1e-3
