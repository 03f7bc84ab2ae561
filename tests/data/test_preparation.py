import numpy as np
import pytest

from core.messages import InputError

Y = [0, 1] * 30


def notes_of(dataset):
    return {note.code: note.text for note in dataset.notes}


def test_names_match_but_for_case_and_padding(dataset_of):
    dataset = dataset_of({"y": Y, "Unit Cost": 2.5}, cost_columns=(" unit  cost",), drop=("X",), keep=("x",))
    assert (dataset.spec.cost_columns, dataset.spec.drop) == (("Unit Cost",), ("x",))
    assert dataset.left_out == {"Unit Cost": "the same in every row"}


def test_an_unknown_column_is_refused_with_near_matches(dataset_of):
    with pytest.raises(InputError, match=r'no column "wieght".*"weight"'):
        dataset_of({"y": Y, "weight": 1.5}, weight="wieght")


def test_each_lost_row_is_counted_once(dataset_of):
    columns = {name: np.arange(60.0) for name in ("s", "w", "c", "g")} | {"y": np.array(Y, dtype=float)}
    for name, rows in {"y": [0], "s": [0, 1, 2], "c": [3], "w": [4], "g": [4, 5]}.items():
        columns[name][rows] = np.nan
    dataset = dataset_of(columns, scores=("s",), weight="w", cost_columns=("c",), split_group="g")
    lost = {code: int(text.split()[0]) for code, text in notes_of(dataset).items() if "blank" in code}
    assert lost == {"blank-label": 1, "blank-score": 2, "blank-cost": 1, "blank-weight": 1, "blank-split": 1}
    assert dataset.rows.tolist() == list(range(6, 60))
    assert dataset.y_true.tolist() == [-1] * 6 + Y[6:]


@pytest.mark.parametrize(
    ("value", "spec"),
    [
        (-1, {"weight": "v"}),
        (np.inf, {"weight": "v"}),
        (1.5, {"count": "v"}),
        (-np.inf, {"scores": ("v",)}),
        (np.inf, {"cost_columns": ("v",)}),
    ],
)
def test_bad_cells_are_refused_by_column_and_row(dataset_of, value, spec):
    with pytest.raises(InputError, match=r'"v" holds .* in data row 3,'):
        dataset_of({"y": Y, "v": [1, 2, value] + [1] * 57}, **spec)


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"scores": ("y",)}, "is the label"),
        ({"weight": "v", "count": "v"}, "not both"),
        ({"split_group": "v", "split_time": "x"}, "not both"),
        ({"scores": ("x",), "directions": (("x", "low"), ("X", "high"))}, "both directions"),
        ({"drop": ("x", "v", "t")}, "No column is left"),
        ({"weight": "v"}, "only one class"),
        ({"scores": ("t",)}, 'holds words: "cold" and "hot"'),
    ],
)
def test_tasks_that_cannot_work_are_refused(dataset_of, spec, words):
    with pytest.raises(InputError, match=words):
        dataset_of({"y": Y, "v": Y, "t": ["cold", "hot"] * 30}, **spec)


def test_own_scores_allow_a_class_of_one_row_and_need_no_features(dataset_of):
    dataset = dataset_of({"y": [0, 0, 0, 1]}, scores=("x",))
    assert (dataset.features, list(notes_of(dataset))) == ({}, ["few-positives"])


def test_infinite_features_cost_no_row(dataset_of):
    dataset = dataset_of({"y": Y, "ratio": [np.inf, -np.inf] + [0.5, 0.5, 0.7] * 19 + [0.1]})
    assert len(dataset.rows) == 60
    assert '2 infinite values in "ratio"' in notes_of(dataset)["infinite-feature"]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("form", ["number", "category", "noise", "fine categories"])
def test_a_feature_that_gives_the_label_away_is_named(dataset_of, classes, form):
    random = np.random.default_rng(1)
    y = random.integers(0, classes, 2000)
    column = {
        "number": y + random.random(2000) / 2,
        "category": np.array(list("abcd"))[y],
        "noise": y + random.normal(size=2000),
        "fine categories": [f"k{n}" for n in random.integers(0, 900, 2000)],
    }[form]
    leak = notes_of(dataset_of({"y": y, "suspect": column})).get("leak", "")
    assert leak.startswith('"suspect" alone') == (form in ("number", "category"))


def test_a_feature_filled_in_only_after_a_rare_outcome_is_a_leak(dataset_of):
    y = np.arange(20_000) % 400 == 0
    assert '"refund"' in notes_of(dataset_of({"y": y, "refund": np.where(y, 9.5, np.nan)}))["leak"]


RANDOM = np.random.default_rng(2)
OUTCOME, CHANCE, AMOUNT = RANDOM.random(1000) < 0.3, RANDOM.random(1000), RANDOM.lognormal(3, 1, 1000)


@pytest.mark.parametrize(
    ("column", "words"),
    [
        (OUTCOME ^ (CHANCE < 0.06), "nearly a copy"),
        (np.where(OUTCOME & (CHANCE < 0.4), AMOUNT, np.nan), "filled in almost only"),
        (np.where(OUTCOME & (CHANCE < 0.4), "moved", "n/a"), "filled in almost only"),
        (np.where(OUTCOME & (CHANCE < 0.4), AMOUNT, 0), 'is 0 wherever "y" is "False"'),
        (OUTCOME ^ (CHANCE < 0.2), None),
        (np.where(np.where(OUTCOME, 0.6, 0.1) > CHANCE, AMOUNT, np.nan), None),
    ],
)
def test_near_copies_and_columns_filled_afterwards_are_named(dataset_of, column, words):
    leak = notes_of(dataset_of({"y": OUTCOME, "suspect": column})).get("leak")
    assert words in leak if words else leak is None


def test_a_cost_column_is_a_feature_unless_it_gives_the_label_away(dataset_of):
    columns = {"y": OUTCOME, "amount": AMOUNT * (1 + OUTCOME), "loss": AMOUNT * OUTCOME * (CHANCE < 0.5)}
    dataset = dataset_of(columns, cost_columns=("amount", "loss"))
    assert (list(dataset.features), list(dataset.left_out)) == (["amount", "x"], ["loss"])
    assert list(notes_of(dataset)) == ["cost-leak"]
    assert "loss" in dataset_of(columns, cost_columns=("loss",), keep=("loss",)).features
