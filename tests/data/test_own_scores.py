import subprocess
import sys
from pathlib import Path

import pytest

from core.dataset.score_values import own_class_values, own_values
from core.messages import InputError

THREE = {"y": ["a", "b", "c"], "pa": [0.7, 0.2, 0.33], "pb": [0.2, 0.5, 0.33], "pc": [0.1, 0.3, 0.33]}
EACH = (("c", "pc"), ("A", "pa"), ("b", "pb"))


@pytest.mark.parametrize(
    ("scores", "expected", "scale"),
    [
        ([0.2, 0.93], [0.2, 0.93], "probability"),
        ([-3, 700], [-3, 700], "raw"),
        (["no", "yes"], [0, 1], "probability"),
    ],
)
def test_values_and_scale(dataset_of, scores, expected, scale):
    values, found = own_values(dataset_of({"y": [0, 1], "s": scores}, scores=("s",)), "s")
    assert (values.tolist(), found) == (expected, scale)


def test_class_scores_follow_the_order_of_classes(dataset_of):
    matrix, scale = own_class_values(dataset_of(THREE, class_scores=EACH))
    assert (matrix[0].tolist(), scale) == ([0.7, 0.2, 0.1], "probability")
    assert own_class_values(dataset_of(THREE | {"pc": [0.9, 0.9, 0.8]}, class_scores=EACH))[1] == "raw"


def test_merged_classes_add_up_and_skipped_ones_drop_out(dataset_of):
    merged, _ = own_class_values(dataset_of(THREE, class_scores=EACH, merge=(("a", "c"),)))
    assert merged[1] == pytest.approx([0.5, 0.5])
    skipped, _ = own_class_values(dataset_of(THREE, class_scores=EACH, skip_classes=("b",)))
    assert skipped.tolist() == [[0.7, 0.1], [0.33, 0.33]]


@pytest.mark.parametrize(
    ("class_scores", "words"),
    [
        (EACH[:2], 'no score column for "b"'),
        ((*EACH, ("d", "x")), 'no class "d"'),
        ((*EACH, ("a", "x")), "more than"),
    ],
)
def test_class_scores_must_match_the_classes(dataset_of, class_scores, words):
    with pytest.raises(InputError, match=words):
        own_class_values(dataset_of(THREE, class_scores=class_scores))


def test_preparing_starts_without_scikit_learn():
    modules = "core.guesses.preparation, core.dataset.splits, core.data.samples"
    code = f"import sys, {modules}; print('sklearn' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True)
    assert run.stdout.strip() == b"False"
