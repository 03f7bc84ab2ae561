import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.messages import InputError
from core.models.parameters import parameter_text, parse_parameter
from core.models.spec import ModelSpec
from core.study.saved.format_1 import model_spec_of
from tests.made_up import mixed, run_of


@pytest.mark.parametrize(
    ("typed", "weights"),
    [
        ("yes:5", (("yes", 5),)),
        ("{0: 1, 1: 2.5}", (("0", 1), ("1", 2.5))),
        ("Yes, left:5,12:30:2", (("Yes, left", 5), ("12:30", 2))),
        ({"Yes, left": 5, 0: np.int64(2)}, (("Yes, left", 5), ("0", 2))),
        ("balanced", "balanced"),
        ("None", None),
    ],
)
def test_class_weights_are_read(typed, weights):
    assert parse_parameter("class_weight", typed) == weights


@settings(derandomize=True, max_examples=200)
@given(st.dictionaries(st.text('ab ,:1{}"', max_size=6), st.floats(1e-9, 1e9), min_size=1, max_size=3))
def test_any_class_weights_come_back_from_their_text(weights):
    value = tuple(weights.items())
    assert parse_parameter("class_weight", parameter_text("class_weight", value)) == value


@pytest.mark.parametrize("value", [None, True, False, 1, 1.0, 1e-7, math.inf, "sqrt"])
def test_other_values_come_back_with_their_type(value):
    assert repr(parse_parameter("C", parameter_text("C", value))) == repr(value)


def test_a_label_with_a_comma_can_be_weighted():
    model = run_of(mixed().replace({"yes": "Yes, left"}), {"class_weight": {"Yes, left": 5}}).model
    assert sorted(
        model.trained_shares / model.true_shares / min(model.trained_shares / model.true_shares)
    ) == pytest.approx([1, 5])


@pytest.mark.parametrize(
    ("params", "label"),
    [
        ({"penalty": "l1", "C": 0.1}, "L1, C=0.1"),
        ({"penalty": "none"}, "no penalty"),
        ({"l1_ratio": 0.3}, "elastic net, 30% L1"),
        ({"penalty": "l2", "class_weight": "yes:5"}, "class_weight=yes:5"),
    ],
)
def test_a_run_is_named_in_words(params, label):
    assert ModelSpec().changed(params).label() == f"logistic regression, {label}"


def test_a_search_keeps_the_penalty():
    assert ModelSpec().changed({"penalty": "l1", "C": 3}).changed(search=True).penalty == "l1"


def test_a_billion_draws_are_refused_but_an_old_study_with_them_opens():
    with pytest.raises(InputError, match="1,000,000"):
        ModelSpec("forest").changed({"max_samples": 10**9})
    old = model_spec_of({"model": "logistic", "params": [["C", 1e300], ["class_weight", "yes:5"]]})
    assert old.params == (("C", 1e12), ("class_weight", (("yes", 5),)))
