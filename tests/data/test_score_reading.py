from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.dataset.dataset import DataSpec
from core.dataset.score_values import own_class_values, own_values, read_scores, score_notes, score_rules
from core.guesses.missing_codes import suspected_codes
from core.guesses.positive_class import default_positive
from core.guesses.preparation import prepare
from core.messages import InputError
from core.reading import frame_like, read_like, read_table, table_from_frame
from core.study.more_files.second_file import SecondFile
from core.study.more_files.second_table import with_test_table


def csv_of(**columns):
    return pd.DataFrame(columns).to_csv(index=False).encode()


def prepared(labels, cells, **spec):
    return prepare(read_table(csv_of(y=labels, s=cells), "first.csv"), DataSpec("y", scores=("s",), **spec))


def later(dataset, **columns):
    """New rows' scores, from nothing but what a study saved without its table holds."""
    table = read_like(csv_of(row=1, **columns), "new.csv", score_rules(dataset.spec))
    return read_scores(table, dataset.spec, dataset.classes)


VECTORS = ["[{},{}]", "[{} {}]", "DenseVector([{}, {}])", "{{{},{}}}", "(2,[0,1],[{},{}])"]
VECTORS += ["[np.float64({}), np.float64({})]", "tensor([{}, {}], dtype=torch.float64)"]


@pytest.mark.parametrize(
    ("cells", "spec", "expected"),
    [
        *(
            ([form.format(1 - p, p) for p in (0.25, 0.5, 0.125, 1)], {}, [0.25, 0.5, 0.125, 1])
            for form in VECTORS
        ),
        (["[0.35]", "[1e-3]", "[0.5]", "[1.]"], {}, [0.35, 0.001, 0.5, 1]),
        (["Low", "HIGH", "medium", "Low"], {}, [1, 3, 2, 1]),
        (["low risk", "very high risk", "high risk", "None"], {}, [2, 5, 4, 1]),
        (["C", "A", "B", "A"], {"score_order": ("c", "b", "a")}, [1, 3, 2, 3]),
        (["0450", "0720", "0099", "1000"], {}, [450, 720, 99, 1000]),
        (["<0.02", "0.02", "1000", ">1000", "0.5", "7.5"], {}, [0.0199999, 0.02, 1000, 1000.01, 0.5, 7.5]),
        (["<5", "5", "6", "≥7"], {}, [4.99999, 5, 6, 7]),
        (["yes", "no", "no", "yes"], {}, [1, 0, 0, 1]),
    ],
)
def test_scores_as_tools_write_them_and_new_rows_alike(cells, spec, expected):
    dataset = prepared([0, 1] * (len(cells) // 2), cells, **spec)
    assert own_values(dataset, "s")[0].tolist() == expected
    assert [later(dataset, s=[cell])[0] for cell in cells] == expected


def test_an_ordered_category_keeps_its_order(tmp_path):
    band = pd.Categorical(["watch", "pass", "loss"], ["pass", "watch", "doubt", "loss"], ordered=True)
    frame = pd.DataFrame({"y": [0, 0, 1], "s": band})
    for table in (table_from_frame(frame), read_table(frame.to_parquet(), "bands.parquet")):
        dataset = prepare(table, DataSpec("y", scores=("s",)))
        assert own_values(dataset, "s")[0].tolist() == [2, 1, 4]
        assert later(dataset, s=["Doubt"]).tolist() == [3]
        joined = with_test_table(
            table,
            DataSpec("y", scores=("s",)),
            SecondFile(pd.DataFrame({"y": [1], "s": ["Doubt"]}), "the test frame"),
        )
        assert own_values(prepare(*joined), "s")[0].tolist() == [2, 1, 4, 3]


def test_a_vector_gives_the_score_of_the_positive_class():
    dataset = prepared(["bad", "good", "good"], ["[0.9,0.1]", "[0.2,0.8]", "[0.3,0.7]"])
    assert (default_positive(dataset), own_values(dataset, "s")[0].tolist()) == ("bad", [0.9, 0.2, 0.3])
    assert np.isnan(later(dataset, s=["[nan, nan]", "[]", "NA"])).all()


def test_longer_vectors_are_class_scores():
    cells = ["[0.5,0.25,0.25]", "[0,1,0]", "[0.125,0.125,0.75]"]
    dataset = prepared([2, 10, 30], cells, merge=(("2", "30"),))
    assert own_class_values(dataset)[0].tolist() == [[0.25, 0.75], [1, 0], [0.125, 0.875]]
    assert later(dataset, s=["(3,[1],[1.0])"]).tolist() == [[1, 0]]


def test_lists_in_a_frame_are_vectors():
    frame = pd.DataFrame({"y": [0, 1], "s": [np.array([0.8, 0.2]), np.array([0.1, 0.9])]})
    for table in (table_from_frame(frame), read_table(frame.to_parquet(), "lists.parquet")):
        assert own_values(prepare(table, DataSpec("y", scores=("s",))), "s")[0].tolist() == [0.2, 0.9]


def test_a_predicted_label_and_its_confidence_make_a_probability(dataset_of):
    columns = {"y": ["ham", "ham", "ham", "spam"], "predicted": ["ham", "spam", "ham", "spam"]}
    dataset = dataset_of(columns | {"s": [0.93, 0.6, 0.55, 0.9]}, scores=("s",))
    assert own_values(dataset, "s")[0].tolist() == [0.07, 0.6, 0.45, 0.9]
    assert later(dataset, s=[0.8], predicted=["HAM"]).tolist() == [0.2]
    with pytest.raises(InputError, match='no column "predicted"'):
        with_test_table(
            dataset.table,
            dataset.spec,
            SecondFile(pd.DataFrame({"y": ["ham"], "s": [0.8]}), "the test frame"),
        )
    alone = dataset_of(columns | {"s": [0.93, 0.6, 0.55, 0.9]}, scores=("s",), drop=("predicted",))
    assert [note.code for note in score_notes(alone, "s")] == ["predicted-class-confidence"]
    cut_high = dataset_of(columns | {"s": [0.6, 0.93, 0.55, 0.9]}, scores=("s",))
    assert own_values(cut_high, "s")[0].tolist() == [0.6, 0.93, 0.55, 0.9]


@pytest.mark.parametrize(
    ("cells", "spec", "words"),
    [
        (["A", "B", "C", "A"], {}, "--score-order"),
        (["A", "B", "C", "A"], {"score_order": ("A", "B")}, 'data row 3 holds "C"'),
        ([0.1, 0.2, 0.3, 0.4], {"score_order": ("A", "B")}, "No score column holds"),
        (["[0.1,0.9]", "[0.2,0.8]", "[1]", "[0.5,0.5]"], {}, "data row 3"),
        (["[0.1,0.2,0.7]"] * 4, {}, "lists 3 scores"),
    ],
)
def test_scores_that_cannot_be_read_are_refused(cells, spec, words):
    with pytest.raises(InputError, match=words):
        prepared([0, 1, 0, 1], cells, **spec)


RANDOM = np.random.default_rng(0)
POINTS, DECILES = RANDOM.integers(300, 851, 200), RANDOM.integers(1, 11, 200)


@pytest.mark.parametrize(
    ("scores", "added", "codes"),
    [
        (DECILES, [-1], ["-1"]),
        (DECILES, [99, 99, -9, -8], ["-9", "-8", "99"]),
        (POINTS, [9999, 9998], ["9998", "9999"]),
        (POINTS, [999, 999, 0, 0], ["0", "999"]),
        (RANDOM.random(200), [-1, -1], ["-1"]),
        (RANDOM.random(200), [0, 0, 1], []),
        (RANDOM.integers(0, 100, 500), [0, 99], []),
        (RANDOM.integers(-1, 4, 200), [], []),
        (RANDOM.integers(-3, 20, 200), [], []),
        (RANDOM.normal(size=200) * 30, [-999], ["-999"]),
    ],
)
def test_codes_for_no_score_stand_apart(scores, added, codes):
    assert suspected_codes(np.append(scores, added).astype(float)) == codes


def test_a_code_is_asked_about_until_it_is_declared():
    labels, cells = [0, 1] * 101, [*DECILES, -1, -1]
    with pytest.raises(InputError, match="--missing s=-1, --keep s"):
        prepared(labels, cells)
    assert len(prepared(labels, cells, keep=("s",)).rows) == 202
    dataset = prepared(labels, cells, missing=(("S", "-1.0"),))
    assert (len(dataset.rows), dataset.spec.missing) == (200, (("s", "-1.0"),))
    new = frame_like(pd.DataFrame({"s": [-1, 3]}), score_rules(dataset.spec))
    assert np.isnan(read_scores(new, dataset.spec, dataset.classes)).tolist() == [True, False]


def test_a_code_in_a_feature_is_blank_and_can_be_taken_back(dataset_of):
    columns = {"y": [0, 1] * 15, "age": [30, 999, 41] * 10, "job": ["a", "b", "Unknown"] * 10}
    columns["seen"] = pd.to_datetime(["1900-01-01", "2020-01-05", "2021-01-05"] * 10)
    dataset = dataset_of(columns, missing=(("age", "999"), ("job", "unknown"), ("seen", "1900-01-01")))
    assert (len(dataset.rows), dataset.table.frame.isna().sum().tolist()) == (30, [0, 10, 10, 10, 0])
    assert prepare(dataset.table, dataset.spec).notes == dataset.notes
    taken_back = replace(dataset.spec, missing=(), keep=("age",))
    assert not prepare(dataset.table, taken_back).table.frame.isna().any(axis=None)


@pytest.mark.parametrize(("name", "is_asked"), [("sample_weight", True), ("wgt", True), ("weight_kg", False)])
def test_a_column_named_like_weights_is_pointed_out(dataset_of, name, is_asked):
    dataset = dataset_of({"y": [0, 0, 0, 1], name: [3, 3, 3, 1]}, scores=("x",))
    assert any("25.0% of the rows, and 10.0%" in note.text for note in dataset.notes) == is_asked
    dropped = prepare(dataset.table, replace(dataset.spec, drop=(name,)))
    assert "unused-weight" not in [note.code for note in dropped.notes]
