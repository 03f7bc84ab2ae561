"""The check as a gate: what must not get through it."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate
from tests.checking.months import month
from tests.exports.kit import command

FIRST, STEADY = month(1), month(2)
COST = {"cost": "fn=5,fp=1"}


def own(frame=FIRST, **options):
    return evaluate(frame, **{"target": "bad", "score": "pd"} | options)


def test_rows_with_no_decision_can_fail_it():
    check = own(**COST).check(STEADY.assign(pd=STEADY["pd"].mask(STEADY.index % 5 > 0)))
    assert check.verdict == "fails" and "no usable score is 80.0%" in check.answer


def test_a_renamed_label_is_asked_about():
    useless = STEADY.assign(pd=STEADY["pd"].to_numpy()[::-1]).rename(columns={"bad": "defaulted"})
    with pytest.raises(InputError, match="--target defaulted"):
        own(**COST).check(useless)
    check = own(**COST).check(useless, target="defaulted")
    assert check.verdict == "fails" and check.choose_again().tuning.rows == len(useless)
    assert own(**COST).check(useless, target="").to_dict()["labelled_rows"] == 0


def test_flagging_nothing_fails_a_precision_floor():
    assert own(goal="recall", min_precision=0.6).check(STEADY.assign(pd=STEADY["pd"] / 10)).verdict == "fails"


def test_a_floor_that_few_rows_met_by_luck_is_broken_once_the_whole_interval_is_far_below():
    rare = pd.concat([STEADY, *[STEADY[STEADY["bad"] == "no"]] * 2], ignore_index=True)
    check = own(FIRST[:150], goal="recall", min_precision=0.7).check(rare).to_dict()
    assert check["limits"][0]["interval"][1] < 0.65 and check["verdict"] == "fails"


def test_amounts_that_rose_fail_the_cost_and_are_named_as_the_cause():
    check = (
        own(cost="fn=amount,fp=30", per_row=True).check(STEADY.assign(amount=3 * STEADY["amount"])).to_dict()
    )
    assert (check["verdict"], check["causes"]) == ("fails", ["amounts"]) and check["psi"] < 0.02


def test_a_missing_weight_column_is_no_failure():
    first, later = (frame[(frame["bad"] == "yes") | (frame.index % 4 == 0)] for frame in (FIRST, STEADY))
    result = own(first.assign(w=np.where(first["bad"] == "yes", 1, 4)), weight="w", **COST)
    assert "fails" not in (result.check(later).verdict, result.check(STEADY).verdict)


def test_a_new_code_among_points_is_no_score():
    first, later = (frame.assign(pd=(800 - 400 * frame["pd"]).round()) for frame in (FIRST, STEADY))
    result, later = (
        own(first, lower_is_positive=True),
        later.assign(pd=later["pd"].mask(later.index % 10 == 0, 9999)),
    )
    check = result.check(later)
    assert check.verdict == "fails" and any("is 9999 in 300 rows" in note.text for note in check.notes)
    assert result.decide(later).frame()["decision"].isna().tolist() == (later["pd"] == 9999).tolist()


def test_strict_lets_only_a_rule_that_holds_through(tmp_path):
    own(**COST).save(study := tmp_path / "rule.tlstudy")
    STEADY.to_csv(many := tmp_path / "many.csv", index=False)
    STEADY[:60].to_csv(few := tmp_path / "few.csv", index=False)
    assert [command("check", study, few, *strict)[0] for strict in ([], ["--strict"])] == [0, 3]
    assert command("check", study, many, "--strict")[0] == 0


@pytest.mark.parametrize("options", [COST, {}, {"min_recall": 0.8}, {"threshold_by": "plan"}], ids=str)
def test_evidence_and_the_check_give_one_verdict(options):
    found = set()
    for seed, slip in enumerate([0, 0.15, 0.3, 0.45, 0.9], 2):
        later = month(seed, slip=slip)
        verdict = own(test=later, **options).to_dict()["evidence"]["holding"]["verdict"]
        found.add((verdict, own(**options).check(later).verdict))
    assert {("bad", "fails")} < found <= {("good", "holds"), ("bad", "fails"), ("unsure", "unsure")}
