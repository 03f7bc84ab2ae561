import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import evaluate
from core.data.samples import load_sample
from core.dataset.dataset import DataSpec
from core.dataset.splits import group_ids, split
from core.guesses.preparation import prepare
from core.messages import InputError

examples = settings(max_examples=30, deadline=None, derandomize=True)
seeds = st.integers(0, 2**32 - 1)
class_sizes = st.lists(st.integers(5, 150), min_size=2, max_size=5)


def shuffled_labels(sizes, seed):
    random = np.random.default_rng(seed)
    return random.permutation(np.repeat(np.arange(len(sizes)), sizes)), random


def every_division(dataset, sides):
    """Test against tuning rows, each fold, and each fold within the first."""
    folds = sides.folds(sides.tuning)
    divisions = [(sides.tuning, sides.test), *folds, *sides.folds(folds[-1][0], 3)]
    assert np.array_equal(np.sort(np.r_[sides.tuning, sides.test]), dataset.rows)
    for train, held in divisions:
        assert len(held) and not set(train) & set(held)
        assert (np.diff(train) > 0).all() and (np.diff(held) > 0).all()
        assert set(dataset.y_true[train]) == set(range(len(dataset.classes)))
    if dataset.spec.split_time is None:
        assert np.array_equal(np.sort(np.concatenate([held for _, held in folds])), sides.tuning)
    return divisions


def codes_of(sides):
    return [note.code for note in sides.notes]


@examples
@given(class_sizes, seeds)
def test_a_random_split_is_stratified_to_the_row(dataset_of, sizes, seed):
    y, _ = shuffled_labels(sizes, seed)
    dataset = dataset_of({"y": np.r_[np.nan, y]}, seed=seed)
    sides = split(dataset)
    every_division(dataset, sides)
    assert np.abs(np.bincount(dataset.y_true[sides.test]) - np.array(sizes) / 5).max() < 1
    assert sides.groups is None


@examples
@given(class_sizes, seeds)
def test_copies_never_straddle(dataset_of, sizes, seed):
    y, random = shuffled_labels(sizes, seed)
    source = random.permutation(np.repeat(np.arange(len(y)), random.integers(1, 5, len(y))))
    features = random.random((len(y), 14))
    features[:, :4] = features[:, :4].round()
    features[random.random(features.shape) < 0.1] = np.nan
    columns = {f"f{n}": features[source, n] for n in range(14)}
    dataset = dataset_of({"y": y[source], "id": np.arange(len(source)), **columns}, noise=False, seed=seed)
    for train, held in every_division(dataset, split(dataset)):
        assert not set(source[train]) & set(source[held])


@examples
@given(st.lists(st.integers(40, 300), min_size=2, max_size=4), st.integers(15, 200), seeds)
def test_groups_never_straddle_nor_do_copies_between_them(dataset_of, sizes, groups, seed):
    y, random = shuffled_labels(sizes, seed)
    group, features = random.integers(0, groups, len(y)), random.random((len(y), 2))
    features[1] = features[0]
    columns = {"y": y, "g": group, "a": features[:, 0], "b": features[:, 1]}
    dataset = dataset_of(columns, noise=False, split_group="g", seed=seed)
    sides = split(dataset)
    for train, held in every_division(dataset, sides):
        assert not set(group[train]) & set(group[held])
        assert (0 in held) == (1 in held)
    assert np.array_equal(sides.groups[:, None] == sides.groups, group[:, None] == group)


@examples
@given(st.lists(st.integers(40, 300), min_size=2, max_size=4), st.integers(12, 2000), seeds)
def test_time_runs_forward(dataset_of, sizes, days, seed):
    y, random = shuffled_labels(sizes, seed)
    day = random.integers(0, days, len(y))
    dataset = dataset_of({"y": y, "t": pd.to_datetime(day, unit="D")}, split_time="t")
    sides = split(dataset)
    for train, held in every_division(dataset, sides):
        assert day[train].max() < day[held].min()
    assert abs(len(sides.test) - len(y) / 5) <= np.bincount(day).max()
    unscored = len(sides.tuning) - sum(len(held) for _, held in sides.folds(sides.tuning))
    assert f"earliest {unscored} rows" in sides.notes[-1].text


def test_the_seed_decides(dataset_of):
    columns = {"y": [0, 1] * 100, "g": np.arange(200) // 7}
    for spec in ({}, {"split_group": "g"}):
        first, again, other = (split(dataset_of(columns, seed=seed, **spec)).test for seed in (1, 1, 2))
        assert first.tolist() == again.tolist() != other.tolist()


def test_many_uneven_groups_give_a_stratified_fifth(dataset_of):
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(3000), np.minimum(random.zipf(1.8, 3000), 400))
    y = random.random(len(group)) < random.beta(0.3, 4, 3000)[group]
    test = split(dataset_of({"y": y, "g": group}, split_group="g")).test
    assert np.bincount(y[test]) / np.bincount(y) == pytest.approx([0.2, 0.2], abs=0.015)


def test_wine_copies_stay_together():
    table = load_sample("wine")
    dataset = prepare(table, DataSpec("quality", cut_at=7))
    pattern = table.frame.groupby(list(dataset.features)).ngroup().to_numpy()
    for train, held in every_division(dataset, split(dataset)):
        assert not set(pattern[train]) & set(pattern[held])


def test_a_heavily_oversampled_class_is_not_taken_for_a_natural_block(dataset_of):
    source = np.r_[np.arange(600), np.repeat(np.arange(600, 606), 100)]
    a, b = np.random.default_rng(0).random((2, 606))
    sides = split(dataset_of({"y": source >= 600, "a": a[source], "b": b[source]}, noise=False))
    assert not set(source[sides.tuning]) & set(source[sides.test])


def test_repeats_of_a_few_categories_are_split_as_usual(dataset_of):
    random = np.random.default_rng(0)
    columns = {name: random.choice(list("abc"), 500) for name in "pqr"}
    sides = split(dataset_of({"y": [0, 1] * 250, **columns}, noise=False))
    assert (codes_of(sides), len(sides.test)) == (["natural-repeats"], 100)


def test_a_counted_row_stands_for_its_cases(dataset_of):
    random = np.random.default_rng(0)
    y, cell, count = np.arange(400) % 2, np.arange(400) // 2, random.geometric(0.02, 400) - 1
    dataset = dataset_of({"y": y, "a": np.sqrt(cell), "n": count}, noise=False, count="n")
    sides = split(dataset)
    shares = np.bincount(y[sides.test], count[sides.test]) / np.bincount(y, count)
    assert shares == pytest.approx([0.2, 0.2], abs=0.02)
    for train, held in every_division(dataset, sides):
        assert not set(cell[train]) & set(cell[held])


def test_weightless_rows_do_not_stand_for_their_class(dataset_of):
    y, weight = np.arange(200) % 2, np.where((np.arange(200) % 2 == 0) | (np.arange(200) < 10), 1.0, 0.0)
    for seed in range(5):
        test = split(dataset_of({"y": y, "w": weight}, weight="w", seed=seed)).test
        assert weight[test] @ y[test] == 1


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("part", ["Train", "train ", "TRAINING", "Test"]),
        ("part", ["train set", "train set", "validation", "hold-out"]),
        ("part", ["train", "train", "train", "valid"]),
        ("is_test", [0, 0, 0, 1]),
        ("InTraining", [True, True, True, False]),
    ],
)
def test_her_own_marks(dataset_of, name, marks):
    dataset = dataset_of({"y": [0, 0, 1] * 20, name: marks * 15}, split_column=name)
    sides = split(dataset)
    every_division(dataset, sides)
    assert sides.test.tolist() == list(range(3, 60, 4))


def test_her_own_marks_are_kept_but_copies_across_them_are_pointed_out(dataset_of):
    a, b = np.tile(np.random.default_rng(0).random((2, 30)), 2)
    columns = {"y": [0, 1] * 30, "a": a, "b": b, "part": ["train"] * 50 + ["test"] * 10}
    assert codes_of(split(dataset_of(columns, noise=False, split_column="part"))) == ["copies-across-split"]


@pytest.mark.parametrize(
    ("column", "spec", "words"),
    [
        (["A", "B"] * 30, "split_column", '"A" and "B"'),
        ([0, 1] * 30, "split_column", '"0" and "1"'),
        (["train"] * 60, "split_column", "some of each"),
        (["train"] * 50 + ["test"] * 10, "split_column", '"rare" has no rows outside'),
        (np.arange(60) // 5, "split_group", '"rare" has fewer than 3 separate groups'),
        (np.arange(60), "split_time", '"rare" has no rows outside'),
        (-np.arange(60) // 10, "split_time", '"rare" has no tuning rows'),
        (np.arange(60) % 2, "split_time", "only 2 distinct times"),
        (["spring", "summer"] * 30, "split_time", "not read as dates"),
    ],
)
def test_impossible_splits_are_refused_by_name(dataset_of, column, spec, words):
    dataset = dataset_of({"y": ["usual"] * 50 + ["rare"] * 10, "c": column}, **{spec: "c"})
    with pytest.raises(InputError, match=words):
        split(dataset)


def test_group_ids_for_own_scores(dataset_of):
    dataset = dataset_of({"y": [0, 1, 0, 1], "g": ["b", "a", "b", None]}, scores=("x",), split_group="g")
    first, second, third, blank = group_ids(dataset)
    assert first == third != second and blank == -1


@pytest.mark.parametrize("count", [None, "n"])
def test_rows_that_are_drawn_together_are_one_unit_in_the_intervals(count):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=500), "z": random.random(500), "n": 9})
    frame["y"] = frame.x + random.normal(size=500) > 0
    many = frame if count else frame.loc[frame.index.repeat(9)]
    once, repeated = evaluate(frame, target="y"), evaluate(many, target="y", count=count)
    widths = [np.ptp(each.to_dict()["test"]["intervals"]["accuracy"]) for each in (once, repeated)]
    assert widths[1] == pytest.approx(widths[0], rel=0.2)
