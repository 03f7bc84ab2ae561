"""Each finding's numbers, worked out again from the rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import recall_score, roc_auc_score

from core import evaluate
from core.evidence import firmness as stability
from core.evidence.generalisation import generalisation
from core.evidence.rows import cell_rows

COST = {"fn": 5, "fp": 1}


def cost_of(frame, flagged, miss=5, false_alarm=1):
    return np.where(frame["label"], miss * ~flagged, false_alarm * flagged).sum()


def cost_at(frame, threshold, **prices):
    return cost_of(frame, frame["risk"].to_numpy() >= threshold, **prices)


def lowest_cost(frame, **prices):
    return min(cost_at(frame, cut, **prices) for cut in [*frame["risk"], 2])


def test_the_corrected_f1_is_nearer_that_on_new_rows():
    random, gaps = np.random.default_rng(0), []
    new = random.beta(1, 3, 20_000)
    for _ in range(40):
        risk = random.beta(1, 3, 100)
        evaluation = evaluate(random.random(100) < risk, risk).study.evaluation
        numbers = generalisation(evaluation, (), stability.bootstrap_of(evaluation)).numbers
        flagged = new >= evaluation.cut
        true_f1 = 2 * new[flagged].sum() / (flagged.sum() + new.sum())
        gaps.append([numbers[name]["f1"] - true_f1 for name in ("tuning", "corrected")])
    as_seen, corrected = np.mean(gaps, axis=0)
    assert as_seen > 0.03
    assert abs(corrected) < as_seen / 2


def test_a_threshold_far_from_the_tuned_one_is_not_corrected(ask):
    assert "corrected" not in ask(threshold=0.8)["holding"].numbers
    assert "corrected" in ask(threshold=0.33)["holding"].numbers


def test_a_model_that_fails_on_test_rows_is_told_so(ask, frame):
    signal = np.where(frame.index < 400, frame["label"], -1) + frame["risk"]
    drifted = frame[["label"]].assign(signal=signal, part=np.where(frame.index < 400, "train", "test"))
    answer = ask(drifted, score=None, split_column="part", min_recall=0.8)["holding"].answer
    assert answer.startswith("No: on 200 test rows, recall is 0.0% against 100.0% expected")
    assert answer.endswith("breaks the limit of recall of at least 80%.")


@pytest.mark.parametrize(
    ("role", "words"), [("count", "holds counts"), ("weight", "sampling weights, not counts")]
)
def test_the_method_says_whether_weights_are_counts(ask, role, words):
    assert words in ask(**{role: "times"})["holding"].method


def test_every_threshold_in_the_stated_range_is_nearly_as_good(ask, frame):
    numbers = ask(cost=COST)["firmness"].numbers
    low, high = numbers["nearly_as_good"]
    assert low < numbers["best"] < high
    assert max(cost_at(frame, at) for at in np.linspace(low, high, 200)) <= 1.02 * lowest_cost(frame)
    assert numbers["spread"][0] < 1 / 6 < numbers["spread"][1]


def test_many_rows_in_groups_are_resampled_only_on_request(frame, monkeypatch):
    monkeypatch.setattr(stability, "MOST_ROWS_DRAWN_UNASKED", 100)
    for asked in (False, True):
        result = evaluate(frame, target="label", score="risk", split_group="client", resample_rows=asked)
        assert ("spread" in result.to_dict()["evidence"]["firmness"]["numbers"]) == asked


def test_regret_at_other_cost_ratios(ask, frame):
    numbers = ask(cost={"tp": -1, "fn": 9, "fp": 2})["cost_ratio"].numbers
    assert (numbers["assumed_ratio"], numbers["textbook_threshold"]) == pytest.approx((5, 1 / 6))
    for ratio, best, regret in list(
        zip(numbers["ratio"], numbers["best_threshold"], numbers["regret"], strict=True)
    )[::20]:
        lowest = lowest_cost(frame, miss=ratio)
        assert cost_at(frame, best, miss=ratio) == pytest.approx(lowest)
        assert regret == pytest.approx(cost_at(frame, numbers["measured_threshold"], miss=ratio) / lowest - 1)


def test_other_cost_ratios_keep_to_the_limits(ask, frame):
    highest = max(ask(cost=COST, min_recall=0.9)["cost_ratio"].numbers["best_threshold"])
    assert recall_score(frame["label"], frame["risk"] >= highest) >= 0.9


def test_a_lower_prevalence_is_the_same_as_more_negatives(ask, frame):
    diluted = pd.concat([frame, *[frame[frame["label"] == 0]] * 2], ignore_index=True)
    imagined = ask(cost=COST, threshold=0.3, prevalence=diluted["label"].mean())["prevalence"].numbers[
        "asked"
    ]
    assert imagined["precision"] == pytest.approx(diluted["label"][diluted["risk"] >= 0.3].mean())
    assert imagined["cost_per_1000"] == pytest.approx(1000 * cost_at(diluted, 0.3) / len(diluted))
    assert cost_at(diluted, imagined["best_threshold"]) == lowest_cost(diluted)


@pytest.mark.parametrize(
    ("stretch", "shift", "verdict"),
    [
        (1, 0, "Yes, closely"),
        (1, 1, "No, they run too high"),
        (1.6, 0.4, "too extreme"),
        (0.5, -0.5, "too timid"),
    ],
)
def test_the_calibration_verdict(ask, frame, stretch, shift, verdict):
    assert (
        verdict in ask(frame.assign(risk=expit(stretch * logit(frame["risk"]) + shift)))["calibration"].answer
    )


def test_lift_and_the_worth_of_more_capacity(ask, frame):
    numbers = ask(cost=COST, threshold=0.4)["benefit"].numbers
    ranked, flagged = (
        frame.sort_values("risk", ascending=False)["label"].to_numpy(),
        (frame["risk"] >= 0.4).sum(),
    )
    assert numbers["lift"] == pytest.approx(ranked[:flagged].mean() / ranked.mean())
    following = ranked[flagged : int(np.ceil(1.2 * flagged))]
    expected = {
        "flags": len(following),
        "catches": following.sum(),
        "saving_per_flag": 6 * following.mean() - 1,
    }
    assert numbers["more_flags"] == pytest.approx(expected)


def test_scores_that_know_nothing_are_not_called_better_than_nothing(ask, frame):
    found = ask(frame.assign(risk=frame["amount"]), goal="youden", direction="risk=high")
    assert found["benefit"].answer.startswith("Not clearly")


def test_each_group_is_counted_at_the_shared_threshold_beside_its_own_best(ask, frame):
    finding = ask(cost=COST, threshold=0.3, by="region")["groups"]
    for region, rows in frame.groupby("region"):
        group = finding.numbers[region]
        assert (group["rows"], group["cost"]) == (len(rows), cost_at(rows, 0.3))
        assert cost_at(rows, group["own_best_threshold"]) == lowest_cost(rows)
    assert set(finding.table["Group"]) == {"north", "south", "isles (small)"}
    assert finding.answer.endswith("but “isles” is too small to tell.")


def test_a_measurement_is_grouped_in_quarters_and_blanks_apart(ask, frame):
    found = ask(frame.assign(amount=np.where(frame.index < 200, np.nan, frame.index)), by="amount")["groups"]
    sizes = {label: group["rows"] for label, group in found.numbers.items()}
    assert sizes == {f"{first} to {first + 99}": 100 for first in range(200, 600, 100)} | {"(blank)": 200}


def test_her_rule_as_it_stands_is_compared_with_the_rival_at_its_best(ask, frame):
    finding = ask(cost=COST, threshold=0.9, score=["risk", "rival"])["comparison"]
    pair, (first, second) = (
        finding.numbers["rival"],
        (roc_auc_score(frame["label"], frame[name]) for name in ("risk", "rival")),
    )
    assert pair["roc_auc"]["difference"] == pytest.approx(first - second)
    assert pair["goal"]["difference"] == cost_at(frame, 0.9) - lowest_cost(frame.assign(risk=frame["rival"]))
    assert finding.answer.startswith("No, “risk” loses to “rival”")
    assert "your rule costs 348 more" in finding.answer


def test_the_saving_from_deciding_row_by_row_ignores_limits(ask, frame):
    numbers = ask(cost={"fn": "amount", "fp": 5}, min_recall=0.99)["per_row"].numbers
    prices = {"miss": frame["amount"], "false_alarm": 5}
    by_row = cost_of(frame, frame["risk"] * frame["amount"] >= (1 - frame["risk"]) * 5, **prices)
    assert numbers["per_row_cost"] == pytest.approx(by_row)
    assert numbers["saving"] == pytest.approx(lowest_cost(frame, **prices) - by_row)


def test_which_rows(frame):
    evaluation = evaluate(frame, target="label", score="risk", threshold=0.3).study.evaluation
    missed = frame[(frame["label"] == 1) & (frame["risk"] < 0.3)].sort_values("risk")
    table = cell_rows(evaluation, "tuning", "fn").first(200).table()
    assert (table["row"] - 1).tolist() == missed.index.tolist()
    assert set(table["decision"]) == {"0"}
    nearest = cell_rows(evaluation, "tuning", "nearest").first(200).table()
    assert (nearest["row"] - 1).tolist() == (frame["risk"] - 0.3).abs().nsmallest(200).index.tolist()
