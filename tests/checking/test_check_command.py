import json
from pathlib import Path

import pandas as pd
import pytest

from core import InputError, evaluate
from tests.checking.months import cells, counts, month
from tests.exports.kit import command

FRAMES = {"jan": month(1), "feb": month(2), "mar": month(3, slip=1.2), "apr": month(4)}
OWN = ("--target", "bad", "--score", "pd")
TRAINED = ("--target", "bad", "--drop", "pd", "--drop", "day")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frame in FRAMES.items():
        frame.to_csv(f"{name}.csv", index=False)


def as_json(*arguments, status=0):
    found, printed, _ = command(*arguments, "--json")
    assert found == status
    return json.loads(printed, parse_constant=pytest.fail)


@pytest.mark.parametrize("source", [OWN, TRAINED], ids=["own", "trained"])
def test_choose_on_one_month_judge_on_the_next_and_check_a_third(source):
    chosen = as_json(
        "evaluate", "jan.csv", *source, "--test", "feb.csv", "--min-recall", "80%", "--save", "s.tlstudy"
    )
    result, threshold = evaluate("s.tlstudy"), chosen["threshold"]
    assert (chosen["tuning"]["rows"], chosen["test"]["rows"]) == (3000, 3000)

    def by_pandas(name):
        frame = FRAMES[name]
        return counts(
            frame, (frame["pd"] if source is OWN else result.decide(frame).frame()["score"]) >= threshold
        )

    assert cells(chosen["test"]) == by_pandas("feb")
    assert as_json("check", "s.tlstudy", "apr.csv")["verdict"] == "holds"
    found = as_json("check", "s.tlstudy", "mar.csv", "--html", "c.html", "--save", "again.tlstudy", status=3)
    assert cells(found["figures"]) == by_pandas("mar") and found["expected"] == chosen["test"]
    assert found == result.check("mar.csv").to_dict()
    assert [each["column"] for each in found["columns"][:1]] == ([] if source is OWN else ["income"])
    assert "The rule fails on mar.csv" in Path("c.html").read_text()
    again = as_json("evaluate", "again.tlstudy")
    assert again["tuning"]["recall"] >= 0.8 and cells(again["current"]) == by_pandas("mar")

    status, printed, _ = command("evaluate", "s.tlstudy", "--apply", "mar.csv", "--decisions", "out.csv")
    assert status == 0 and found["answer"] in printed and "Recall" not in printed
    assert as_json("evaluate", "s.tlstudy", "--apply", "mar.csv")["applied"] == {"table": "mar.csv", **found}
    with pytest.warns(UserWarning, match="The rule fails on the new rows"):
        result.decisions(FRAMES["mar"])


def test_a_model_is_never_checked_by_the_rows_that_it_learnt_from():
    result = evaluate("jan.csv", target="bad", drop=["pd", "day"], model="tree", param={"max_depth": 12})
    result.save("bare.tlstudy", table=False)
    held_out = result.to_dict()
    for found in (result.check("jan.csv").to_dict(), as_json("check", "bare.tlstudy", "jan.csv")):
        assert (
            found["figures"]["tp"] == held_out["tuning"]["tp"] + held_out["test"]["tp"] and found["periods"]
        )
    assert found["notes"][-1]["code"] == "no-table"
    assert result.check(month(1, slip=1.2)).to_dict()["columns"][0]["column"] == "income"


def test_dates_and_numbers_that_the_new_file_leaves_open_are_read_as_the_firsts_were():
    for name, frame in (("first", FRAMES["jan"]), ("new", FRAMES["feb"].query("day < '2024-02-12'"))):
        frame.to_csv(f"{name}.csv", index=False, date_format="%d/%m/%Y", sep=";", decimal=",")
    evaluate("first.csv", target="bad", score="pd").save("s.tlstudy", table=False)
    periods = as_json("check", "s.tlstudy", "new.csv")["periods"]
    assert [each["period"] for each in periods] == ["2024-01-29", "2024-02-05"]


def test_test_rows_as_a_frame_are_the_same_as_marks():
    marked = pd.concat([FRAMES["jan"].assign(split="train"), FRAMES["feb"].assign(split="test")])
    options = {"target": "bad", "score": "pd", "cost": "fn=amount,fp=30", "threshold_by": "plan"}
    found = evaluate(FRAMES["jan"], test=FRAMES["feb"], **options).to_dict()
    assert found["test"] == evaluate(marked, **options).to_dict()["test"]
    for test, named in ((FRAMES["feb"].drop(columns="plan"), '"plan"'), ([1, 2], "a data frame or a path")):
        with pytest.raises(InputError, match=named):
            evaluate(FRAMES["jan"], test=test, **options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check jan.csv s.tlstudy", "not a saved study"),
        ("check s.tlstudy absent.csv", "no file absent.csv"),
        ("check s.tlstudy mar.csv --html mar.csv", "never written over"),
        ("check s.tlstudy mar.csv --period income", "measurements"),
        ("evaluate s.tlstudy --test feb.csv", "check it"),
        ("evaluate jan.csv --target bad --test feb.csv --html feb.csv", "never written over"),
        ("evaluate jan.csv --target bad --test feb.csv --split-random", "are the test rows"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    evaluate("jan.csv", target="bad", score="pd").save("s.tlstudy")
    status, printed, errors = command(*arguments.split())
    assert (status, printed) == (2, "") and message in errors


def test_choosing_again_is_told_in_the_fields_own_figures():
    said = repr(evaluate("jan.csv", target="bad", score="pd", words="credit").check("mar.csv"))
    assert "approval rate would be" in said and ", and bad rate would be" in said


@pytest.mark.parametrize("text", ["pd,bad\n", "pd,bad\n0.1,no\n0.2,no\n0.3,yes,7\n"])
def test_a_refusal_offers_no_option_that_check_lacks(text):
    command("evaluate", "jan.csv", *OWN, "--save", "s.tlstudy")
    Path("new.csv").write_text(text)
    status, _, said = command("check", "s.tlstudy", "new.csv")
    assert status == 2 and "--" not in said
