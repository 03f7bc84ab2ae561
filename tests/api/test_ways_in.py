"""Arrays, frames and files as people really have them, each with the answer that it must give."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core import InputError, evaluate
from core.dataset.dataset import DataSpec
from core.guesses.missing_codes import suspected_codes
from core.guesses.positive_class import class_named_by, positive_by_name
from core.guesses.preparation import prepare
from core.reading import read_table, table_from_frame
from core.study.new_study import guess_spec
from tests.exports.kit import command

RANDOM = np.random.default_rng(0)
P = RANDOM.random(200).round(3)
Y = (RANDOM.random(200) < P).astype(int)
AMOUNT = RANDOM.integers(10, 90, 200)
ROWS = pd.DataFrame({"y": Y, "p": P, "amount": AMOUNT})
OWN = {"target": "y", "score": "p"}


def tuning(result):
    return result.study.evaluation.figures("tuning")


def test_the_command_takes_a_floor_on_npv(tmp_path):
    ROWS.to_csv(path := tmp_path / "rows.csv", index=False)
    status, printed, _ = command("evaluate", str(path), "--target", "y", "--score", "p", "--min-npv", "0.9")
    assert status == 0 and evaluate(ROWS, **OWN, min_npv=0.9).study.evaluation.sentence in printed


def test_arrays_keep_their_order_of_grades_and_their_headings():
    grades = pd.cut(pd.Series(P), [-1, 0.3, 0.6, 1], labels=["C", "B", "A"])
    assert tuning(evaluate(Y, grades))["roc_auc"] == pytest.approx(roc_auc_score(Y, grades.cat.codes))
    unsorted = pd.DataFrame({"spam": P, "ham": 1 - P})
    found = evaluate(pd.DataFrame(np.where(Y, "spam", "ham")), unsorted, positive="spam")
    assert tuning(found)["roc_auc"] == pytest.approx(roc_auc_score(Y, P))


def test_marks_times_and_costs_may_be_arrays():
    costs = {"fn": AMOUNT, "fp": 2}
    expected = (AMOUNT * Y * (P < 0.5) + 2 * (1 - Y) * (P >= 0.5))[:160].sum()
    for split in ({"split_column": ["train"] * 160 + ["test"] * 40}, {"split_time": np.arange(200)}):
        assert tuning(evaluate(Y, P, cost=costs, threshold=0.5, **split))["cost"] == expected


def test_a_cost_may_be_minus_a_column_or_have_an_exponent():
    found = evaluate(ROWS, **OWN, cost="tp=-amount,fp=1e-2*amount", threshold=0.5)
    assert tuning(found)["cost"] == pytest.approx((np.where(Y, -1, 0.01) * AMOUNT)[P >= 0.5].sum())


def test_a_frame_takes_the_date_order_and_the_decimal_mark():
    frame = ROWS.assign(day="01/02/2024", amount="1,200")
    found = evaluate(frame, test=frame[:50], **OWN, date_order="dmy", decimal=".").study.run.table.frame
    assert (set(found["day"]), set(found["amount"])) == ({pd.Timestamp("2024-02-01")}, {1200})


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        ((Y, P), {"score": "p"}, "no column to name"),
        ((ROWS,), {"target": ROWS["y"]}, "name of one of its columns"),
        ((ROWS,), {**OWN, "test": ROWS.assign(p=P * 100)}, "on that scale"),
        ((ROWS,), {**OWN, "test": ROWS}, "test nothing"),
        ((ROWS,), {**OWN, "test": ROWS.assign(y=None)}, "need their labels"),
        ((ROWS.assign(y=Y == 1),), {**OWN, "test": ROWS}, "labels alike"),
        ((ROWS.assign(p=P * 1e308),), OWN, "a score is a finite number"),
        ((ROWS.assign(amount=1e308),), {**OWN, "weight": "amount"}, "at most"),
        ((ROWS.assign(amount=1e308),), {**OWN, "cost": "fn=amount,fp=1"}, "a cost is a finite number"),
        ((ROWS.assign(p=P * 1e308),), {"target": "y"}, "too large to train on"),
        ((ROWS,), {**OWN, "sheet": "one"}, "does not apply"),
        ((ROWS,), {**OWN, "threshold": 1e308}, "too large"),
        ((ROWS,), {**OWN, "cost": "fn=amount/2"}, "A cost is a number"),
        ((ROWS,), {**OWN, "missing": {"y": 0}}, "only"),
        (
            (ROWS.rename(columns={"p": "p_1"}),),
            {"target": "y", "score": "p_1", "positive": 0, "threshold": 0.5},
            "ranks backwards",
        ),
    ],
)
def test_nothing_is_passed_over_in_silence(given, options, words):
    with pytest.raises(InputError, match=words):
        evaluate(*given, **options)


@pytest.mark.parametrize("words", [(False, True), ("LABEL_0", "LABEL_1"), ("NEGATIVE", "POSITIVE")])
def test_a_predicted_class_may_be_in_other_words(words):
    frame = ROWS.assign(label=np.take(words, (P >= 0.5) * 1), p=np.maximum(P, 1 - P).round(3))
    result = evaluate(frame, **OWN)
    assert result.decisions(frame)["score"].tolist() == P.tolist()
    assert tuning(result)["roc_auc"] == pytest.approx(roc_auc_score(Y, P))


@pytest.mark.parametrize(
    "pair",
    [
        ("pos", "negative"),
        ("1 - Yes", "0 - No"),
        ("LABEL_1", "LABEL_0"),
        ("has_flu", "no_flu"),
        ("oui", "non"),
    ],
)
def test_the_class_that_says_yes(pair):
    assert positive_by_name(pair) == positive_by_name(pair[::-1]) == pair[0]


@pytest.mark.parametrize("column", ["Logistic Regression (stay)", "y_stay_PREDICTION"])
def test_the_class_that_a_score_is_named_for(column):
    assert class_named_by(column, ("leave", "stay")) == "stay"


@pytest.mark.parametrize(
    ("code", "times", "found"), [(9002, 9, ["9002"]), (-777.7, 9, ["-777.7"]), (150, 9, []), (9002, 1, [])]
)
def test_any_far_and_common_value_may_be_a_code(code, times, found):
    assert suspected_codes(np.append(AMOUNT, [code] * times).astype(float)) == found


@pytest.mark.parametrize(
    "beside", [{"day": pd.date_range("2024-01-01", periods=200)}, {"outer_fold": np.arange(200) % 2}]
)
def test_a_date_or_a_fold_leaves_it_a_file_of_predictions(beside):
    spec = guess_spec(table_from_frame(pd.DataFrame({"target": Y, "oof": P, **beside})))
    assert (spec.target, spec.scores) == ("target", ("oof",))


@pytest.mark.parametrize("label", ["All", "Count: 200"])
def test_margins_are_no_case(label):
    text = ROWS.rename(index="n{}".format).to_csv(index_label="name") + f"{label},{Y.sum()},0.5,50\n"
    assert len(read_table(text.encode(), "rows.csv").frame) == 200


@pytest.mark.parametrize("around", ["# exported today\n{}", "```json\n{}```\n"])
def test_remarks_around_json_lines_are_skipped(around):
    table = read_table(around.format(ROWS.to_json(orient="records", lines=True)).encode(), "rows.jsonl")
    assert table.frame["p"].tolist() == P.tolist() and "remarks" in table.notes[0].text


def test_a_test_file_needs_no_identifier():
    first = ROWS[:150].assign(customer=np.arange(150) // 3)
    facts = evaluate(first, test=ROWS[150:], target="y").study.run.facts
    assert (list(facts.features), facts.rows) == (["p", "amount"], 200)


@pytest.mark.parametrize(("before", "after"), [(-1, AMOUNT), ("no reason", "late")])
def test_a_column_with_one_value_until_the_outcome_is_a_leak(before, after):
    rows = ROWS.assign(later=np.where(Y & (AMOUNT > 50), after, before))
    (leak,) = [
        note.text for note in prepare(table_from_frame(rows), DataSpec("y")).notes if note.code == "leak"
    ]
    assert leak.startswith('"later" is') and str(before) in leak


@pytest.mark.parametrize(
    ("name", "is_named"),
    [("PERWT", True), ("visit_count", False), ("birthwt", False)],
)
def test_weights_under_other_names_are_pointed_out(name, is_named):
    assert bool(evaluate(ROWS.rename(columns={"amount": name}), **OWN).notes) == is_named


def test_thresholds_named_as_a_workbook_are_one(tmp_path):
    ROWS.to_csv(path := tmp_path / "rows.csv", index=False)
    command("evaluate", str(path), "--target", "y", "--score", "p", "--thresholds", str(tmp_path / "t.xlsx"))
    written = pd.read_excel(tmp_path / "t.xlsx", engine="openpyxl")
    assert written["tp"].tolist() == evaluate(ROWS, **OWN).thresholds()["tp"].tolist()
