"""What the findings, the report and the check say, in each field's words."""

import re

import pytest

from core import evaluate
from core.exports.reports.report_summary import threshold_summary
from core.rules.comparison import Difference
from core.scoring.choosing.choice import Goal
from core.views.charts.check_charts import period_charts
from core.views.explorer.one_class import threshold_state
from tests.checking import months

ROLES = {"target": "bad", "score": "pd", "cost": "fn=5,fp=1"}
ZONE = {"review": True, "review_cost": 0.3, "reviewer_accuracy": 0.9}


@pytest.mark.parametrize(
    ("words", "foreign"),
    [("credit", "flag|recall|precision|positive|false alarm"), ("clinical", "flag|recall|precision|alarm")],
)
@pytest.mark.parametrize("kind", [{"cost": "fn=0.05*amount,fp=1"}, ZONE])
def test_no_sentence_falls_back_on_the_plain_words(words, foreign, kind):
    result = evaluate(months.month(1), **ROLES | kind, words=words, current=0.4)
    study, found = result.study, result.to_dict()
    findings = [each for key, each in found["evidence"].items() if key not in ("rows", "calibration")]
    said = [
        found["rule"],
        *(each[part] for each in findings for part in ("answer", "method")),
        *threshold_summary(study, study.binary, {}).paragraphs,
        *(piece.get("text", "") for piece in threshold_state(study, study.binary)["sentence"]),
        str(result.check(months.month(3, slip=1.2))),
    ]
    assert [text for text in said if re.search(foreign, text, re.IGNORECASE)] == []


def test_the_memo_states_what_it_assumes_of_a_reviewer():
    study = evaluate(months.month(1), **ROLES, **ZONE).study
    assumed = threshold_summary(study, study.binary, {}).paragraphs[0]
    assert assumed.endswith("a review costs 0.3 and the reviewer is right 90% of the time.")


@pytest.mark.parametrize(
    ("difference", "interval", "said"),
    [
        (-562_080, (-761_000, -402_000), "about 560,000 less than it (400,000 to 760,000 less)"),
        (-336, (-960, 420), "336 less than it (960 less to 420 more)"),
        (40, (12, 70), "40 more than it (12 to 70 more)"),
    ],
)
def test_a_difference_in_cost_is_rounded_and_has_no_minus_sign(difference, interval, said):
    assert Difference(Goal("cost"), difference, 0, interval).against("it") == f"costs {said}"


def test_a_saved_chart_by_period_names_both_axes():
    check = evaluate(months.month(1), **ROLES).check(months.month(2))._check
    saved = period_charts(check, check.periods)[0].layout.meta
    assert (saved["x"], saved["y"]) == ("week", "recall")


@pytest.mark.parametrize(
    "more", [{}, {"confidence": 0.9}, {"review": True, "min_precision": 0.7}, {"smooth": True}]
)
def test_a_cap_on_the_bad_rate_is_a_floor_on_npv_in_a_lender_s_words(more):
    capped, floored = (
        evaluate(months.month(1), target="bad", score="pd", words="credit", **limit, **more)
        for limit in ({"max_bad_rate": "4%"}, {"min_npv": "96%"})
    )
    assert capped.study.rule.cuts == floored.study.rule.cuts
    assert "a bad rate of at most 4%" in capped.to_dict()["chosen_by"]
    assert capped.check(months.month(3, slip=2.5)).to_dict()["limits"][-1]["fails"]
