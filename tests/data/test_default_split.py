import numpy as np
import pandas as pd
import pytest

from core.dataset.dataset import DataSpec
from core.dataset.splits import build_splitter, split
from core.guesses.preparation import prepare
from core.messages import InputError
from core.reading import read_table
from core.study.more_files.second_file import SecondFile
from core.study.more_files.second_table import with_test_table

Y = [0, 0, 1] * 80
OWNER = np.arange(240) // 4
NAMES = [f"K{n}" for n in OWNER]
THREE_MARKS = ["train", "train", "validation", "test"] * 60


def notes_of(*sources):
    return {note.code: note for source in sources for note in source.notes}


@pytest.mark.parametrize(
    "name",
    [
        "customer_id",
        "customer",
        "Patient No",
        "userid",
        "kunde_id",
        "id",
        "CUSTNO",
        "cc_num",
        "customer_email",
        "user_id_anon",
    ],
)
@pytest.mark.parametrize("values", [OWNER, NAMES])
def test_a_repeating_identifier_is_the_group(dataset_of, name, values):
    dataset = dataset_of({"y": Y, name: values})
    sides = split(dataset)
    assert (dataset.spec.split_group, list(dataset.features)) == (name, ["x"])
    assert name in notes_of(dataset)["split-by-group"].text
    for train, held in [(sides.tuning, sides.test), *build_splitter(dataset).folds(sides.tuning, 5)]:
        assert not set(OWNER[train]) & set(OWNER[held])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("customer", ["new", "old"] * 120),
        ("customers", OWNER),
        ("customer age", OWNER),
        ("loan", OWNER * 100),
        ("account", OWNER + 0.5),
        ("store_id", OWNER),
        ("customer_id", np.arange(240)),
    ],
)
def test_other_columns_are_no_group(dataset_of, name, values):
    assert dataset_of({"y": Y, name: values}).spec.split_group is None


def test_a_person_comes_before_accounts_and_a_blank_costs_no_row(dataset_of):
    client = np.where(OWNER < 10, np.nan, OWNER)
    dataset = dataset_of({"y": Y, "account_id": np.arange(240) // 2, "client": client})
    assert (dataset.spec.split_group, len(dataset.rows)) == ("client", 240)
    assert len(set(split(dataset).groups)) == 40 + 50


def test_split_random_overrules_both(dataset_of):
    dataset = dataset_of({"y": Y, "customer_id": OWNER, "part": THREE_MARKS}, split_random=True)
    assert split(dataset).test.tolist() == split(dataset_of({"y": Y})).test.tolist()


@pytest.mark.parametrize(
    ("name", "marks", "spec"),
    [
        ("part", ["train", "train", "validation", "test"], {}),
        ("cohort", ["DEV", "DEV", "DEV", "OOT"], {}),
        ("sample", ["DEV", "DEV", "DEV", "VAL"], {}),
        ("Partition", ["1_Training", "1_Training", "1_Training", "2_Testing"], {}),
        ("is_test", [0, 0, 0, 1], {}),
        ("is_holdout", [None, None, None, 1], {}),
        ("split", [None, "NA", None, "test"], {}),
        ("source", ["train.csv", "train.csv", "train.csv", "test.csv"], {}),
        ("c", ["in-sample", "in-sample", "in-sample", "out-of-sample"], {}),
        ("c", ["derivation cohort", "derivation cohort", "derivation cohort", "validation cohort"], {}),
        ("cohort", ["development", "development", "development", "validation"], {}),
        ("Partition", ["T", "T", "T", "V"], {"test_values": ("v",)}),
        ("c", [0, 0, 0, 1], {"test_values": ("1",), "split_column": "c"}),
        ("c", [None, None, None, "held"], {"test_values": ("held",)}),
    ],
)
def test_marks_are_followed(dataset_of, name, marks, spec):
    dataset = dataset_of({"y": Y, name: marks * 60}, **spec)
    sides = split(dataset)
    assert (sides.test.tolist(), len(sides.tuning)) == (list(range(3, 240, 4)), 180)
    assert list(dataset.features) == ["x"]


@pytest.mark.parametrize(
    ("name", "marks", "is_asked"),
    [
        ("test", [0, 1], True),
        ("test", [3, 4], False),
        ("training", ["yes", "no"], False),
        ("is_valid", [0, 1], False),
        ("department", ["Training", "Development"], False),
        ("Partition", ["T", "V"], True),
        ("set", ["T", "V"], True),
        ("sample", ["DEV", "ITV"], True),
        ("sample", ["blood", "urine"], False),
        ("ordered", [None, "test"], False),
    ],
)
def test_what_may_not_be_marks_is_not_followed(guesses_of, name, marks, is_asked):
    prepared = guesses_of({"y": Y, name: marks * 120})
    assert (prepared.dataset.spec.split_column, bool(prepared.questions)) == (None, is_asked)


def test_test_rows_without_labels_are_not_followed(dataset_of):
    dataset = dataset_of({"y": Y + [None] * 9, "part": ["train"] * 240 + ["test"] * 9})
    assert len(split(dataset).test) == 48


def test_a_test_value_that_matches_nothing_is_named(dataset_of):
    with pytest.raises(InputError, match='mark "W"'):
        split(dataset_of({"y": Y, "c": ["T", "V"] * 120}, split_column="c", test_values=("V", "W")))


@pytest.mark.parametrize(
    ("spec", "tested"),
    [
        ({}, 0),
        ({"split_group": "customer"}, 48),
        ({"split_group": "customer", "split_random": True}, 0),
        ({"split_time": "day"}, 48),
    ],
)
def test_own_scores_have_test_rows_only_where_a_way_is_named(dataset_of, spec, tested):
    dataset = dataset_of({"y": Y, "customer": NAMES, "day": np.arange(240)}, scores=("x",), **spec)
    sides = split(dataset)
    assert dataset.spec.has_test_rows == (tested > 0)
    assert (len(sides.test), len(sides.tuning)) == (tested, 240 - tested)
    assert len(set(sides.groups)) == 60 and {note.code for note in sides.notes} <= {"few-test-rows"}


def test_own_scores_are_tuned_on_validation_rows_if_there_are_any(dataset_of):
    three = split(dataset_of({"y": Y, "part": THREE_MARKS}, scores=("x",)))
    assert [set(rows % 4) for rows in (three.training, three.tuning, three.test)] == [{0, 1}, {2}, {3}]
    assert list(notes_of(three)) == ["training-rows"]
    two = split(dataset_of({"y": Y, "part": ["train", "test"] * 120}, scores=("x",)))
    assert (len(two.training), len(two.tuning), list(notes_of(two))) == (0, 120, ["tuned-on-training-rows"])


def test_own_scores_need_only_two_times(dataset_of):
    dataset = dataset_of(
        {"y": [0, 1, 0, 1], "year": [2023, 2023, 2024, 2024]}, scores=("x",), split_time="year"
    )
    assert split(dataset).test.tolist() == [2, 3]


def first_table():
    lines = [f"{n};{['No', 'Yes'][n % 2]};{n % 7},5;{['Leeds', 'York'][n % 3 % 2]};{n}" for n in range(30)]
    return read_table("\n".join(["id;y;size;town;split", *lines]).encode(), "first.csv")


def test_a_test_file_is_read_by_the_first_s_rules():
    data = b"TOWN;y;size;more\nLEEDS;yes;1,250;a\nHull;no;2;b\n"
    table, spec = with_test_table(first_table(), DataSpec("y"), SecondFile(data, "second.csv"))
    dataset = prepare(table, spec)
    assert split(dataset).test.tolist() == [30, 31]
    assert table.frame.loc[30:, ["y", "size", "town"]].to_numpy().tolist() == [
        ["Yes", 1.25, "Leeds"],
        ["No", 2, "Hull"],
    ]
    assert table.given()["town"].tolist()[30:] == ["LEEDS", "Hull"]
    assert (list(dataset.features), list(table.given())) == (["size", "town"], list(table.frame))
    other = with_test_table(
        first_table(), DataSpec("y"), SecondFile(data.replace(b"Hull", b"Bath"), "second.csv")
    )[0]
    assert len({first_table().digest, table.digest, other.digest}) == 3


def test_a_test_table_without_a_needed_column_is_refused_by_name():
    with pytest.raises(InputError, match='no column "town"'):
        with_test_table(
            first_table(),
            DataSpec("y"),
            SecondFile(pd.DataFrame({"y": ["Yes"], "size": [1.0]}), "the test frame"),
        )
