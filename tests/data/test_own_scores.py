import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from core.data.own_scores import own_class_values, own_values
from core.messages import InputError

THREE = {"y": ["a", "b", "c"], "pa": [0.7, 0.2, 0.33], "pb": [0.2, 0.5, 0.33], "pc": [0.1, 0.3, 0.33]}
EACH = (("c", "pc"), ("A", "pa"), ("b", "pb"))


@pytest.mark.parametrize(
    ("scores", "flip", "expected", "scale"),
    [
        ([0.93, 0.0], False, [0.93, 0.0], "probability"),
        ([1.0001, 0.2], False, [1.0001, 0.2], "raw"),
        ([0.93, 0.1], True, [0.07, 0.9], "probability"),
        ([1e-20, 2e-20], True, [-1e-20, -2e-20], "raw"),
        ([720, 350], True, [-720, -350], "raw"),
        (["yes", "no"], False, [1, 0], "probability"),
    ],
)
def test_values_and_scale(problem_of, scores, flip, expected, scale):
    values, found = own_values(
        problem_of({"y": [0, 1], "s": scores}, scores=("s",), lower_is_positive=flip), "s"
    )
    assert (values.tolist(), found) == (expected, scale)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.floats(0, 1), min_size=2, max_size=12))
def test_a_flip_reverses_the_ranking_exactly(problem_of, scores):
    problem = problem_of(
        {"y": np.arange(len(scores)) % 2, "s": scores}, scores=("s",), lower_is_positive=True
    )
    assert np.array_equal(rankdata(own_values(problem, "s")[0]), rankdata(-np.array(scores)))


def test_class_scores_follow_the_order_of_classes(problem_of):
    matrix, scale = own_class_values(problem_of(THREE, class_scores=EACH))
    assert (matrix[0].tolist(), scale) == ([0.7, 0.2, 0.1], "probability")
    assert own_class_values(problem_of(THREE | {"pc": [0.9, 0.9, 0.8]}, class_scores=EACH))[1] == "raw"


def test_merged_classes_add_up_and_skipped_ones_drop_out(problem_of):
    merged, _ = own_class_values(problem_of(THREE, class_scores=EACH, merge=(("a", "c"),)))
    assert merged[1] == pytest.approx([0.5, 0.5])
    skipped, _ = own_class_values(problem_of(THREE, class_scores=EACH, skip_classes=("b",)))
    assert skipped.tolist() == [[0.7, 0.1], [0.33, 0.33]]


@pytest.mark.parametrize(
    ("class_scores", "words"),
    [
        (EACH[:2], 'no score column for "b"'),
        ((*EACH, ("d", "x")), 'no class "d"'),
        ((*EACH, ("a", "x")), "more than"),
    ],
)
def test_class_scores_must_match_the_classes(problem_of, class_scores, words):
    with pytest.raises(InputError, match=words):
        own_class_values(problem_of(THREE, class_scores=class_scores))


def test_preparing_starts_without_scikit_learn():
    code = (
        "import sys, core.data.problem, core.data.splits, core.data.samples; print('sklearn' in sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True)
    assert run.stdout.strip() == b"False"
