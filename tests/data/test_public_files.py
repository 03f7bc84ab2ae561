import pytest

from core.dataset.labels import label_counts
from core.dataset.splits import split
from core.guesses.positive_class import default_positive
from core.guesses.predictions import likely_scores
from core.guesses.preparation import prepare
from core.study.new_study import guess_spec

WINE = {"3": 10, "4": 53, "5": 681, "6": 638, "7": 199, "8": 18}
FILES = [
    ("bank-additional.zip", "y", {"no": 36548, "yes": 4640}, "yes", 20, []),
    ("Telco-Customer-Churn.csv", "Churn", {"No": 5174, "Yes": 1869}, "Yes", 19, ["customerID"]),
    ("titanic.csv", "Survived", {"0": 549, "1": 342}, "1", 7, ["PassengerId", "Name", "Ticket", "Cabin"]),
    ("adult-train.csv", "column 15", {"<=50K": 24720, ">50K": 7841}, ">50K", 14, []),
    ("mammography.csv", "column 7", {"-1": 10923, "1": 260}, "1", 6, []),
    ("winequality-red.csv", "quality", WINE, None, 11, []),
    ("breast-cancer-kaggle.csv", "diagnosis", {"B": 357, "M": 212}, "M", 30, ["id"]),
    ("aSAH.csv", "outcome", {"Good": 72, "Poor": 41}, "Poor", 6, []),
    ("df_binary.csv", "cancer", {"False": 645, "True": 105}, "True", 6, ["patientid"]),
]


@pytest.mark.parametrize(("name", "target", "classes", "positive", "features", "left_out"), FILES)
def test_file_is_understood_untouched(public_table, name, target, classes, positive, features, left_out):
    table = public_table(name)
    dataset = prepare(table, guess_spec(table))
    assert (dataset.spec.target, default_positive(dataset)) == (target, positive)
    assert label_counts(table, target) == classes
    assert (len(dataset.features), list(dataset.left_out)) == (features, left_out)
    # aSAH's outcome is its column gos6, cut in two.
    assert ("leak" in [note.code for note in dataset.notes]) == (name == "aSAH.csv")
    assert len(split(dataset).test) / sum(classes.values()) == pytest.approx(0.2, abs=0.005)


def test_the_mammography_block_is_split_as_usual(public_table):
    table = public_table("mammography.csv")
    sides = split(prepare(table, guess_spec(table)))
    features = table.frame.iloc[:, :6]
    in_block = (features.to_numpy() == features.value_counts().index[0]).all(axis=1)
    assert in_block.sum() == 3329
    assert in_block[sides.test].sum() / 3329 == pytest.approx(0.2, abs=0.03)


def test_the_score_column_is_found(public_table):
    assert likely_scores(public_table("df_binary.csv"), "cancer") == ["cancerpredmarker", "risk_group"]
