"""Smoothing and confidence, beside each kind of rule."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from core import InputError, evaluate


@pytest.fixture(scope="module")
def frame():
    random = np.random.default_rng(2)
    risk = 1 / (1 + np.exp(-random.normal(-1.5, 2, 6000)))
    areas = random.choice(["north", "south", "isle"], 6000, p=[0.5, 0.48, 0.02])
    return pd.DataFrame({"label": (random.random(6000) < risk) * 1, "risk": risk, "area": areas})


def chosen(frame, **options):
    return evaluate(frame, target="label", score="risk", **options)


def chance_by_luck(rows, threshold, floor):
    flagged = rows[rows["risk"] >= threshold]
    return binom.sf(flagged["label"].sum() - 1, len(flagged), floor)


def test_segments_share_the_risk_and_one_that_cannot_be_promised_is_named(frame):
    result = chosen(frame, min_precision=0.8, goal="recall", confidence=0.95, threshold_by="area")
    assert any('The confidence does not cover "isle"' in note.text for note in result.study.notes)
    thresholds = dict(result.study.rule.decision.segment_thresholds)
    assert set(thresholds) == {"north", "south"}
    for area, threshold in thresholds.items():
        assert chance_by_luck(frame[frame["area"] == area], threshold, 0.8) <= 0.05 / 3


def test_a_zone_holds_each_cut_and_its_share_reviewed(frame):
    limits = {"min_npv": 0.9, "min_precision": 0.7, "max_review": "30%"}
    rule = chosen(frame, cost="fn=5,fp=1", confidence=0.95, **limits).study.rule
    assert chance_by_luck(frame, rule.threshold, 0.7) <= 0.05 / 3
    reviewed = frame["risk"].between(rule.review_threshold, rule.threshold, inclusive="left").sum()
    assert binom.cdf(reviewed, 6000, 0.3) <= 0.05 / 3 / 6000 < binom.cdf(reviewed + 10, 6000, 0.3)


def test_a_smoothed_zone_lies_where_calibrated_scores_put_it(frame):
    """A review at 0.4 pays between a chance of 0.4 / 5 and one of 1 - 0.4."""
    rule = chosen(frame, cost="fn=5,fp=1", review_cost=0.4, smooth=True).study.rule
    assert (rule.review_threshold, rule.threshold) == pytest.approx((0.08, 0.6), rel=0.08)


def test_a_confidence_that_cannot_be_had_says_how_many_labels_it_takes(frame):
    with pytest.raises(InputError, match=r"cannot promise precision .* about \d+ more positives"):
        chosen(frame[:300], min_precision=0.85, confidence=0.95)


def test_a_fixed_threshold_is_tested_alone(frame):
    def faults(threshold):
        rule = chosen(frame, min_precision=0.7, min_recall=0.1, confidence=0.95, threshold=threshold)
        return rule.study.evaluation.faults

    thresholds = np.arange(35, 55) / 100
    first = next(each for each in thresholds if chance_by_luck(frame, each, 0.7) <= 0.05)
    assert not faults(first)
    assert "precision of at least 70% with 95% confidence" in faults(first - 0.01)[0]


def test_a_loose_threshold_offers_the_smoothed_one_which_moves_less(frame):
    exact, smooth = (chosen(frame[:400], cost="fn=5,fp=1", smooth=each).to_dict() for each in (False, True))
    before, after = (each["evidence"]["firmness"]["numbers"] for each in (exact, smooth))
    assert before["smoothed"] == smooth["threshold"] == after["best"]
    assert np.ptp(after["spread"]) < np.ptp(before["spread"])


def test_a_check_on_too_few_rows_says_how_many_would_settle_it(frame):
    result = chosen(frame[:4000])
    few = result.check(frame[4000:4060]).to_dict()
    more = int(re.search(r"about (\d+) more positives would settle it", few["answer"])[1])
    enough = 60 + round(2 * more / frame["label"].mean())
    assert (few["verdict"], result.check(frame[4000 : 4000 + enough]).verdict) == ("unsure", "holds")


def test_a_study_whose_confidence_held_recall_alone_opens_with_its_threshold_and_no_fault():
    result = evaluate(Path(__file__).parents[1] / "fixtures/format-2/confident-floor.tlstudy")
    assert (result.threshold, result.study.evaluation.faults) == (0.277, [])
