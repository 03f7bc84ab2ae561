from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.messages import InputError
from core.scoring.choosing.choice import GOALS, Goal, choose
from core.scoring.choosing.limits import Capacity, Limits, bounds_of
from core.scoring.costs import Costs
from core.scoring.scores import scores_of
from tests.scoring.strategies import binormal, counted, exactly, priced, scored

SHARE = st.none() | st.integers(0, 10).map(lambda tenths: tenths / 10)
CAPACITY = SHARE.map(lambda share: None if share is None else Capacity(share, True)) | st.builds(
    Capacity, st.integers(0, 12), st.just(False)
)
LIMITS = st.just(Limits()) | st.builds(Limits, SHARE, SHARE, SHARE, CAPACITY, st.sampled_from([None, 10]))
COSTS = st.sampled_from(
    [
        Costs(fn=1, fp=1),
        Costs(tp=-1, fn=2, fp=1.5, tn=0.5),
        Costs(fn="amount", fp=10),
        Costs(tp=1, fn=30, fp="amount"),
    ]
)


def merit(name, tp, fp, fn, tn):
    """Raises ZeroDivisionError where it is undefined."""

    def f(beta):
        return (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)

    agreement = tp * tn - fp * fn
    return {
        "f1": lambda: f(1),
        "f2": lambda: f(2),
        "fbeta": lambda: f(Fraction(1, 2)),
        "youden": lambda: tp / (tp + fn) + tn / (tn + fp) - 1,
        "mcc": lambda: agreement * abs(agreement) / ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        "accuracy": lambda: (tp + tn) / (tp + fp + fn + tn),
        "precision": lambda: (tp / (tp + fp), tp),
        "recall": lambda: tp / (tp + fn),
    }[name]()


def is_allowed(limits, tp, fp, fn, tn):
    rows, most = tp + fp + fn + tn, limits.max_flagged
    checks = [
        (limits.min_recall, lambda least: tp >= least * (tp + fn)),
        (limits.min_precision, lambda least: tp + fp > 0 and tp >= least * (tp + fp)),
        (limits.max_fpr, lambda most: fp <= most * (fp + tn)),
        (
            most and most.value,
            lambda cap: (tp + fp) / rows <= cap / (1 if most.is_share else limits.per_rows or rows),
        ),
    ]
    return all(check(exactly(limit)) for limit, check in checks if limit is not None)


@pytest.mark.parametrize("name", GOALS)
@settings(max_examples=60)
@given(scores=scored(), limits=LIMITS, costs=COSTS)
def test_each_goal_within_any_limits_equals_brute_force(name, scores, limits, costs):
    def rank(cut):
        """Ties go to the highest cut, which flags fewest rows."""
        try:
            return (
                1,
                -priced(scores, costs, cut) if name == "cost" else merit(name, **counted(scores, cut)),
                cut,
            )
        except ZeroDivisionError:
            return 0, 0, cut

    cuts = [*sorted(set(scores.y_score)), np.inf]
    allowed = [cut for cut in cuts if is_allowed(limits, **counted(scores, cut))]
    choice = choose(scores, Goal(name, beta=0.5), bounds_of(limits, scores.sweep.rows), costs)
    assert scores.sweep.cuts[choice.allowed].tolist() == allowed
    assert (choice.clash is None) == bool(allowed)
    if allowed:
        assert cuts[scores.sweep.index(choice.cut)] == max(allowed, key=rank)


def test_a_vast_price_on_right_answers_does_not_move_the_choice():
    scores = binormal(5000)
    plain, shifted = Costs(fn=5, fp=1), Costs(tp=-1e14, fn=5 - 1e14, fp=1)
    assert len({choose(scores, Goal("cost"), [], costs).cut for costs in (plain, shifted)}) == 1


def test_a_clash_names_only_the_limits_at_odds_and_what_is_nearest():
    scores = scores_of([1, 0, 0, 1, 0, 0], [0.1, 0.2, 0.3, 0.9, 0.5, 0.05])
    bounds = bounds_of(Limits(min_recall=1, min_precision=0.9, max_flagged=Capacity(6, False)), 6)
    assert (
        choose(scores, Goal("f1"), bounds, None).clash
        == "No threshold gives recall of at least 100% and precision of at least 90%. The nearest is recall"
        " 50.0% with precision of at least 90%, or precision 40.0% with recall of at least 100%. Loosen a"
        " limit."
    )


@pytest.mark.parametrize(
    "limits",
    [
        {"min_recall": 80},
        {"max_fpr": -0.1},
        {"per_rows": 0},
        {"min_recall": 0.8, "confidence": 1},
    ],
)
def test_an_impossible_limit_is_refused(limits):
    with pytest.raises(InputError):
        Limits(**limits)
