import numpy as np
import pandas as pd
import pytest

from core.dataset.columns import feature_roles
from core.dataset.dataset import DataSpec
from core.guesses.predictions import likely_scores
from core.reading import table_from_frame
from core.study.new_study import guess_spec

ROWS = 400
RANDOM = np.random.default_rng(0)
SPREAD_OUT = RANDOM.choice(np.arange(20_000, 900_000), ROWS, replace=False)
COLUMNS = [
    ("n", np.arange(ROWS), "a row number"),
    ("shuffled", RANDOM.permutation(ROWS) + 1000, "a row number"),
    ("restarting", np.r_[np.arange(300), np.arange(100)], "a row number"),
    ("filtered", np.sort(RANDOM.choice(5 * ROWS, ROWS, replace=False)), "a row number"),
    ("CustomerId", SPREAD_OUT, "an identifier"),
    ("account number", SPREAD_OUT, "an identifier"),
    ("product_id", RANDOM.choice(SPREAD_OUT[:100], ROWS), "an identifier"),
    ("parcel", [f"P-{n}" for n in SPREAD_OUT], "an identifier"),
    ("remark", [f"rang back about order {n}" for n in SPREAD_OUT], "text whose words do not clearly help"),
    ("country", ["UK"] * ROWS, "the same in every row"),
    ("version", np.ones(ROWS), "the same in every row"),
    ("income", SPREAD_OUT, None),
    ("sorted income", np.sort(SPREAD_OUT), None),
    ("amount paid", SPREAD_OUT, None),
    ("number of views", SPREAD_OUT, None),
    ("mass", np.sort(RANDOM.random(ROWS)), None),
    ("age", RANDOM.integers(18, 90, ROWS), None),
    ("month", np.arange(ROWS) % 12 + 1, None),
    ("store_id", RANDOM.integers(1, 6, ROWS), None),
    ("town", [f"town {n}" for n in RANDOM.integers(0, 60, ROWS)], None),
    ("flag", ["Y", None] * (ROWS // 2), None),
    ("opened", pd.date_range("2020-01-01", periods=ROWS), None),
]


def table_of(columns):
    return table_from_frame(pd.DataFrame(columns), "made.csv")


@pytest.mark.parametrize(("name", "values", "reason"), COLUMNS, ids=[name for name, _, _ in COLUMNS])
def test_columns_are_left_out_with_a_reason_unless_kept(dataset_of, name, values, reason):
    columns = {name: values, "y": [0] * 300 + [1] * 100}
    assert dataset_of(columns).left_out.get(name) == reason
    assert list(dataset_of(columns, keep=(name,)).features) == [name, "x"]


def test_columns_with_another_job_are_left_out():
    table = table_of({name: RANDOM.random(30) for name in "yabcdef"})
    spec = DataSpec("y", weight="a", cost_columns=("b", "f"), split_group="c", drop=("d",), keep=("f",))
    features, left_out = feature_roles(table, spec)
    assert (list(features), list(left_out)) == (["b", "e", "f"], list("acd"))


@pytest.mark.parametrize(
    ("names", "target"),
    [
        (["label", "other", "predicted label"], "label"),
        (["is_fraud", "other", "another"], "is_fraud"),
        (["marital status", "other", "late"], "late"),
    ],
)
def test_the_label_is_guessed(names, target):
    columns = {name: RANDOM.integers(0, 2, 40) for name in names} | {"split": ["train", "test"] * 20}
    assert guess_spec(table_of(columns)) == DataSpec(target)


def test_likely_scores_come_likeliest_first():
    share = RANDOM.random(40)
    table = table_of({"y": [0, 1] * 20, "age": share * 90, "rate": share, "logit": share - 4, "prob": share})
    assert likely_scores(table, "y") == ["prob", "logit", "rate"]


SHARES = np.random.default_rng(0).random((3, 60))


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"id": range(60), "score": SHARES[0] * 9}, {"scores": ("score",)}),
        ({"p_old": SHARES[0], "p_new": SHARES[1]}, {"scores": ("p_old", "p_new")}),
        ({"score": SHARES[0], "n": [3, 5, 9] * 20}, {"scores": ("score",)}),
        ({"score": SHARES[0], "income": SHARES[1] * 9}, {}),
        ({"math score": SHARES[0] * 99, "reading score": SHARES[1] * 99}, {}),
        ({"predicted": [1, 1, 0] * 20, "score": SHARES[0], "weight": SHARES[1] * 9}, {"scores": ("score",)}),
        ({"width": SHARES[0]}, {}),
        (
            {"label": ["a", "b", "c"] * 20, "p_c": SHARES[0], "p_a": SHARES[1], "p_b": SHARES[2]},
            {"class_scores": (("a", "p_a"), ("b", "p_b"), ("c", "p_c"))},
        ),
    ],
)
def test_a_table_of_nothing_but_scores_is_taken_for_one(columns, expected):
    table = table_from_frame(pd.DataFrame({"label": [0, 1] * 30} | columns))
    assert guess_spec(table) == DataSpec("label", **expected)


PETS = np.array(["cat", "dog", "dog"] * 20)
THIRDS = (SHARES / SHARES.sum(axis=0)).round(3)
CALLED = np.where(SHARES[0] > 0.5, "cat", "dog")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (
            {
                "animal": PETS,
                "cat": SHARES[0],
                "dog": 1 - SHARES[0],
                "predicted": CALLED,
                "fold": [1, 2] * 30,
            },
            DataSpec("animal", scores=("cat",)),
        ),
        (
            {
                "pred": CALLED,
                "obs": PETS,
                "cat": SHARES[0],
                "dog": 1 - SHARES[0],
                "Resample": ["F1", "F2"] * 30,
            },
            DataSpec("obs", scores=("cat",)),
        ),
        (
            {"pet": list("abc") * 20, ".pred_class": list("cba") * 20, "age": SHARES[0] * 20}
            | {f".pred_{name}": shares for name, shares in zip("abc", THIRDS, strict=True)},
            DataSpec("pet", class_scores=tuple((name, f".pred_{name}") for name in "abc")),
        ),
        ({"late": PETS, "score": SHARES[0], "weight": [1, 5] * 30}, DataSpec("late", scores=("score",))),
        (
            {"true_label": PETS, "score": SHARES[0], "label": CALLED, "user": np.arange(60) // 2},
            DataSpec("true_label", scores=("score",)),
        ),
        (
            {"label": [0, 1] * 30, "prediction": [0, 1, 1] * 20}
            | {"rawPrediction": [f"[{-s},{s}]" for s in SHARES[0]]}
            | {"probability": [f"[{1 - s},{s}]" for s in SHARES[0]]},
            DataSpec("label", scores=("probability",)),
        ),
    ],
)
def test_files_of_predictions_open_as_own_scores(columns, expected):
    assert guess_spec(table_of(columns)) == expected
