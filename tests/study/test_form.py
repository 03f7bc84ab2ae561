"""Goals, limits and costs as they are typed beside the explorer."""

import pytest

from core import InputError, evaluate
from core.scoring.choosing.limits import Limits
from core.scoring.costs import Costs
from core.study.cautions import cautions
from core.study.revise import revise
from core.views.explorer.form import options_of, threshold_form


@pytest.fixture(scope="module")
def start():
    return evaluate("sample:credit", cost="fn=amount,fp=500", threshold=0.4).study


def after(study, **edits):
    return revise(study, options_of(study, edits))[0]


def edited(study, edits):
    return after(study, **edits).objective


@pytest.mark.parametrize("typed", ["80", "80%", "80,0", " 80 %"])
def test_a_share_is_read_however_it_is_typed(start, typed):
    objective = edited(start, {"min_recall": typed})
    assert (objective.limits, objective.threshold) == (Limits(min_recall=0.8), None)


def test_a_bare_limit_is_a_percentage_and_one_below_1_is_questioned(start):
    assert [edited(start, {"max_fpr": typed}).limits.max_fpr for typed in "012"] == [0, 0.01, 0.02]
    with pytest.raises(InputError, match=r"80% or 0\.8%"):
        edited(start, {"min_recall": "0.8"})


def test_a_cost_may_carry_a_sign_and_a_currency(start):
    assert edited(start, {"tp": "-$10"}).costs.tp == -10


def test_costs_go_only_when_all_are_emptied(start):
    with pytest.raises(InputError, match="Type a cost"):
        edited(start, {"fn": ""})
    assert edited(start, {"fn": "", "fp": ""}).costs is None


def test_the_form_typed_back_changes_nothing(start):
    chosen = after(
        start,
        min_recall="70.5",
        confidence=True,
        max_fpr="90%",
        max_flagged="80",
        per_rows="100",
        tp="-1",
        beta="3",
    )
    form = threshold_form(chosen, chosen.binary)
    assert (
        edited(start, {field["name"]: field["value"] for field in form["main"] + form["more"]})
        == chosen.objective
    )


def test_a_goal_that_needs_a_limit_is_accepted_with_one(start):
    with pytest.raises(InputError, match="Add a limit"):
        edited(start, {"goal": "recall"})
    assert after(start, goal="recall", max_flagged="60").evaluation.figures("tuning")["fp"] < 60


def test_clearing_the_recall_floor_clears_its_confidence(start):
    assert after(after(start, min_recall="80", confidence=True), min_recall="").objective.limits == Limits()


def test_a_limit_that_does_not_bind_gets_no_warning(start):
    assert not after(start, min_recall="10").evaluation.notes


def test_the_marks_turn_smoothing_on_and_off_and_a_goal_keeps_it(start):
    smooth = after(after(start, threshold="0.9"), goal="smooth")
    assert smooth.rule.cut == start.binary.best_for("cost", smooth=True).cut != start.rule.cut
    assert "smoothed" in smooth.rule.why
    assert edited(smooth, {"goal": "f1"}).smooth
    assert after(smooth, **{"exact goal": "cost"}).rule.cut == start.binary.best_for("cost").cut


def test_row_by_row_lasts_only_while_a_cost_is_a_column(start):
    by_row = after(start, goal="per_row")
    assert by_row.rule.threshold == 0
    assert threshold_form(by_row, by_row.binary)["main"][0]["value"] == "per_row"
    fixed = edited(by_row, {"fn": "20"})
    assert (fixed.setting("per_row"), fixed.costs) == (None, Costs(fn=20, fp=500))


@pytest.mark.parametrize(
    ("edits", "code"),
    [
        ({"min_recall": "95"}, "only-just"),
        ({"min_recall": "80", "confidence": True}, "confident-floor"),
        ({"min_recall": "80", "threshold": "0.9"}, "outside-limits"),
        ({"min_recall": "80", "min_precision": "90"}, "limits-clash"),
    ],
)
def test_what_is_said_beside_a_limit(start, edits, code):
    study = after(start, **edits)
    assert [note.code for note in (*study.evaluation.notes, *cautions(study.binary, ()))] == [code]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("0.6*amount + 25", "0.6*amount+25"),
        ("amount × 60% - $5", "0.6*amount-5"),
        ("25 + 0.6*amount", "0.6*amount+25"),
        ("amount+1,000", "amount+1000"),
        ("1*amount", "amount"),
    ],
)
def test_a_cost_may_be_a_number_times_a_column_plus_a_number(start, typed, read):
    assert after(start, fn=typed).objective.costs.as_dict()["fn"] == read


@pytest.mark.parametrize("typed", ["amount*age", "amount**2", "__import__('os').getcwd()", "2*nothing"])
def test_no_other_text_is_a_cost(start, typed):
    with pytest.raises(InputError, match="has no column"):
        after(start, fn=typed)
