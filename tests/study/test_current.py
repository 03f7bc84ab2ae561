"""The rule in use today, beside the new one."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.integers(400, 800, 600)
ROWS = pd.DataFrame(
    {
        "bad": (RANDOM.random(600) < (820 - POINTS) / 500).astype(int),
        "points": POINTS,
        "today": np.where(POINTS <= 520, "decline", "approve"),
        "part": np.where(np.arange(600) < 400, "validation", "test"),
    }
)
OWN = {"target": "bad", "score": "points", "lower_is_positive": True, "threshold": 600, "cost": "fn=5,fp=1"}


@pytest.mark.parametrize("current", [{"current": 520}, {"current": "TODAY", "current_value": "decline"}])
def test_the_swap_is_counted_on_the_test_rows(current):
    found, test = evaluate(ROWS, **OWN, **current).to_dict()["current"], ROWS[400:]
    added = test[test.points.between(521, 600)]
    assert (found["tp"], found["newly_flagged"], found["no_longer_flagged"]) == (
        test.bad[test.points <= 520].sum(),
        len(added),
        0,
    )
    assert found["newly_flagged_positives"] == added.bad.sum()
    difference, (low, high) = (added.bad == 0).sum() - 5 * added.bad.sum(), found["cost_difference_interval"]
    assert low < found["cost_difference"] == difference < high


def test_decisions_in_other_words_are_asked_about():
    with pytest.raises(InputError, match=r'"approve" and "decline".*--current-value'):
        evaluate(ROWS, **OWN, current="today")


def test_a_model_is_not_trained_on_todays_decisions():
    found = evaluate(ROWS, target="bad", current="today", current_value="decline").to_dict()
    assert "today" in found["left_out"] and found["current"]["rows"] == 200


@pytest.mark.parametrize(
    ("typed", "flagged"),
    [
        ("Points<=520", POINTS <= 520),
        ("points < 520", POINTS < 520),
        ("points≥700", POINTS >= 700),
        ("points>700", POINTS > 700),
    ],
)
def test_a_cut_off_on_any_column_is_the_rule_in_use(typed, flagged):
    rows = ROWS.assign(risk=RANDOM.random(600))
    found = evaluate(rows, target="bad", score="risk", threshold=0.5, current=typed).to_dict()["current"]
    assert (found["tp"], found["fp"]) == tuple((flagged & (ROWS.bad == bad))[400:].sum() for bad in (1, 0))


@pytest.mark.parametrize("table", [True, False])
def test_a_cut_off_and_a_compared_score_are_saved(tmp_path, table):
    rows = ROWS.drop(columns="today").assign(income=POINTS + RANDOM.normal(0, 90, 600))
    result = evaluate(rows, target="bad", compare=["points"], direction="points=low", current="points<=520")
    result.save(tmp_path / "s.tlstudy", table=table)
    before, after = result.to_dict(), evaluate(tmp_path / "s.tlstudy").to_dict()
    assert list(before["features"]) == ["income"] and after["current"] == before["current"]
    assert after["evidence"]["comparison"] == before["evidence"]["comparison"]


def test_a_column_named_like_a_cut_off_holds_decisions(tmp_path):
    evaluate(ROWS.assign(**{"age>=65": POINTS <= 520}), **OWN, current="age>=65").save(tmp_path / "s.tlstudy")
    assert (
        evaluate(tmp_path / "s.tlstudy").to_dict()["current"]["tp"] == ROWS.bad[POINTS <= 520].loc[400:].sum()
    )


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("bad>=1", "is the label"),
        ("points<=6300", "not on these"),
        ("points<=low", "not a number"),
        ("gaps<=1", "blank"),
    ],
)
def test_a_cut_off_that_cannot_stand_is_refused(typed, said):
    with pytest.raises(InputError, match=said):
        evaluate(ROWS.assign(gaps=[np.nan, 1, 2] * 200), **OWN, current=typed)
