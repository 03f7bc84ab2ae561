import numpy as np
import pytest

from core.dataset.dataset import DataSpec
from core.dataset.labels import find_class, label_counts
from core.guesses.positive_class import default_positive
from core.guesses.preparation import prepare
from core.messages import InputError
from core.reading import read_table
from core.reading.table import ReadOptions


def table_of(labels):
    lines = [f"{label},{index * 0.37 % 1:.3f}" for index, label in enumerate(labels)]
    return read_table("\n".join(["y,x", *lines]).encode(), "labels.csv", ReadOptions(header_row=1))


def classes_of(labels, **spec):
    dataset = prepare(table_of(labels * 6), DataSpec("y", **spec))
    sizes = np.bincount(dataset.y_true[dataset.rows]) // 6
    return list(zip(dataset.classes, sizes.tolist(), strict=True))


@pytest.mark.parametrize(
    ("labels", "spec", "expected"),
    [
        (["1.0", "0", "1", "0.0"], {}, [("0", 2), ("1", 2)]),
        (["fraud", "None"], {}, [("fraud", 1), ("None", 1)]),
        (["1", "NA"], {}, [("1", 1), ("NA", 1)]),
        (["yes", "no", "None", "NA", "?", ""], {}, [("no", 1), ("yes", 1)]),
        (["0", "1", "NA"], {}, [("0", 1), ("1", 1)]),
        (["mild", "severe", "none", "n/a"], {}, [("mild", 1), ("none", 1), ("severe", 1)]),
        (["EU", "APAC", "NA"], {"class_order": ("NA",)}, [("NA", 1), ("APAC", 1), ("EU", 1)]),
        (["10", "2", "-1"], {}, [("-1", 1), ("2", 1), ("10", 1)]),
        (["grade 10", "grade 2"], {}, [("grade 2", 1), ("grade 10", 1)]),
        (["mid", "high", "low"], {"class_order": ("LOW", "mid")}, [("low", 1), ("mid", 1), ("high", 1)]),
        (["a", "b", "c", "d"], {"merge": (("a", "b"), ("b", "c"))}, [("c", 3), ("d", 1)]),
        (["a", "b", "c", "d"], {"merge": (("b", "c"), ("a", "b"))}, [("c", 3), ("d", 1)]),
        (["3", "4", "5"], {"merge": (("3.0", "low"), ("4", "Low"))}, [("5", 1), ("low", 2)]),
        (["a", "b", "c"], {"skip_classes": ("B",), "class_order": ("c", "b")}, [("c", 1), ("a", 1)]),
        (["6.5", "7", "8", ""], {"cut_at": 7}, [("below 7", 1), ("7 or more", 2)]),
        (["5", "8", ""], {"cut_at": 7, "blank_is_no": True}, [("below 7", 2), ("7 or more", 1)]),
        (["Y", "", ""], {"blank_is_no": True}, [("no", 2), ("Y", 1)]),
        (["Y", "N", ""], {"blank_is_no": True}, [("N", 2), ("Y", 1)]),
        (["Y", "NA", ""], {"blank_is_no": True}, [("NA", 2), ("Y", 1)]),
        (["a", "b"], {"blank_is_no": True}, [("a", 1), ("b", 1)]),
        (["1", ""], {"blank_is_no": True}, [("0", 1), ("1", 1)]),
    ],
)
def test_labels_become_classes(labels, spec, expected):
    assert classes_of(labels, **spec) == expected


@pytest.mark.parametrize(
    ("labels", "spec", "code", "words"),
    [
        (["0"] * 9, {}, "one-class", '"y" has only one class'),
        (["N", ""] * 9, {}, "one-class", '"N"'),
        (["a", "b"] * 9, {"skip_classes": ("a", "b")}, "one-class", "no labels"),
        (["a", "b"] * 9, {"merge": (("a", "b"),)}, "one-class", '"b"'),
        (["Y", ""] * 9, {}, "label-or-blank", "--blank-is-no"),
        (["1", ""] * 9, {}, "label-or-blank", "--blank-is-no"),
        (["a", "b"] * 9 + ["odd"] * 4, {}, "small-class", "--skip-class odd"),
        ([n / 7 for n in range(40)], {}, "measurement", "--cut-at"),
        ([n / 7 for n in range(3000)], {}, "measurement", "--cut-at"),
        (np.random.default_rng(0).poisson(40, 3000), {}, "measurement", "--cut-at"),
        ([1, 2] * 9, {"cut_at": 5}, "measurement", "from 1 to 2"),
        (["a", "b"] * 9, {"cut_at": 5}, "not-numbers", '"a"'),
        ([f"c{n}" for n in range(101)] * 5, {}, "too-many-classes", "101"),
        (["a", "b"] * 9, {"merge": (("c", "a"),)}, "unknown-class", '"a" and "b"'),
    ],
)
def test_unusable_labels_are_refused(labels, spec, code, words):
    with pytest.raises(InputError, match=words) as refusal:
        prepare(table_of(labels), DataSpec("y", **spec))
    assert refusal.value.code == code


def test_fifty_numbered_classes_are_not_a_measurement():
    assert len(classes_of(list(range(50)))) == 50


@pytest.mark.parametrize(
    ("labels", "spec", "positive"),
    [
        (["Yes", "Yes", "No"], {}, "Yes"),
        (["Y", "Y", "N"], {}, "Y"),
        (["True", "True", "False"], {}, "True"),
        (["1", "1", "0"], {}, "1"),
        (["1", "1", "-1"], {}, "1"),
        (["1", "1", "2"], {}, "2"),
        (["ok", "ok", "fraud"], {}, "fraud"),
        (["x", "x", ""], {"blank_is_no": True}, "x"),
        (["a", "b", "c"], {}, None),
        *(
            ([yes, yes, no], {}, yes)
            for yes, no in [
                *[("Positive", "Negative"), ("pos", "neg"), ("RX+", "RX-"), ("+ve", "-ve"), ("+", "-")],
                *[("spam", "notspam"), ("Spam", "NotSpam"), ("fraud", "non-fraud"), ("churn", "no_churn")],
                *[("tested_positive", "tested_negative"), ("HER2(+)", "HER2(-)"), ("case", "control")],
                *[("2:pos", "1:neg"), ("is late", "is not late"), ("Detected", "Not detected")],
            ]
        ),
        (["A+", "A+", "B-"], {}, "B-"),
        (["unpaid", "paid", "paid"], {}, "unpaid"),
    ],
)
def test_default_positive(labels, spec, positive):
    assert default_positive(prepare(table_of(labels * 6), DataSpec("y", **spec))) == positive


@pytest.mark.parametrize(
    ("labels", "column", "spec", "positive"),
    [
        *((["Oak", "Elm"], name, {}, "Oak") for name in ("Oak", "P(oak)", "oak_score", "forest_prob_Oak")),
        (["Oak", "Elm"], "Oak", {"directions": (("oak", "low"),)}, "Elm"),
        (["Oak", "Elm"], "oak_height", {}, "Elm"),
        (["not spam", "spam"], "p_not_spam", {}, "not spam"),
        (["RX-", "RX+"], "prob_RX-", {}, "RX-"),
        (["0", "1"], "proba_0", {}, "0"),
        (["0", "1"], "score_0", {}, "1"),
        (["no", "yes"], "no_show_prob", {}, "yes"),
    ],
)
def test_a_score_named_after_a_class_is_that_class_s(dataset_of, labels, column, spec, positive):
    dataset = dataset_of({"y": [labels[0], *labels], column: [0.1, 0.2, 0.3]}, scores=(column,), **spec)
    assert default_positive(dataset) == positive


def test_the_rarer_class_is_by_cases_in_a_grouped_table(dataset_of):
    dataset = dataset_of({"y": ["ok", "bad", "bad"], "n": [90, 2, 3]}, scores=("x",), count="n")
    assert default_positive(dataset) == "bad"


@pytest.mark.parametrize(
    ("classes", "label", "found"),
    [
        (("No", "Yes"), " yes ", "Yes"),
        (("No", "Yes"), True, "Yes"),
        (("0", "1"), False, "0"),
        (("0", "1"), 1, "1"),
        (("0", "1"), np.float64(1), "1"),
        (("-1", "1"), "'1.0'", "1"),
        (("0.5", "2"), ".50", "0.5"),
        (("007", "7"), "7", "7"),
    ],
)
def test_find_class(classes, label, found):
    assert find_class(classes, label) == found


def test_label_counts_need_no_valid_label():
    assert label_counts(table_of(["b", "b", "B ", "a", "", "?"]), "Y") == {"a": 1, "b": 3}
