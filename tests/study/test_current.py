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
