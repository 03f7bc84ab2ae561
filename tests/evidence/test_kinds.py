"""The findings on a review zone, segments and the rule in use, worked out again from the rows."""

import os
from itertools import combinations_with_replacement
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score

from core import evaluate
from core.evidence.rows import cell_rows
from core.evidence.tables import figures_tables
from core.rules.comparison import compare_rules, held_out

COST = "fn=5,fp=1"
OWN = {"target": "label", "score": "risk"}


@pytest.fixture
def plain(frame):
    return frame.drop(columns="client")


@pytest.mark.parametrize(
    "options",
    [{"review": True, "review_cost": 0.5}, {"threshold_by": "region"}],
)
def test_what_chooses_one_threshold_again_is_not_asked_of_other_rules(ask, options):
    assert not {"firmness", "cost_ratio", "prevalence", "per_row"} & set(
        ask(cost="fn=amount,fp=5", **options)
    )


def test_the_cost_at_each_share_reviewed_is_the_least_of_all_pairs(ask, plain):
    rows = plain.head(120).round({"risk": 2})
    numbers = ask(rows, cost=COST, review=True, review_cost=0.3, max_review="10%")["review"].numbers
    risk, label, pairs = rows["risk"].to_numpy(), rows["label"].to_numpy() == 1, []
    for low, high in combinations_with_replacement([*np.unique(risk), 2], 2):
        reviewed = ((risk >= low) & (risk < high)).sum()
        pairs.append(
            (reviewed, 5 * (label & (risk < low)).sum() + (~label & (risk >= high)).sum() + 0.3 * reviewed)
        )
    least = [
        min(cost for reviewed, cost in pairs if reviewed <= 120 * most + 1e-9)
        for most in numbers["curve"]["reviewed_share"]
    ]
    assert numbers["curve"]["cost"] == pytest.approx(least)
    assert numbers["saving"] == pytest.approx(least[0] - numbers["cost"])


def test_segments_stand_beside_one_threshold_on_the_test_rows(plain):
    rows = plain.assign(part=np.where(plain.index % 3, "train", "test"))
    found = evaluate(rows, **OWN, cost=COST, threshold_by="region").to_dict()
    numbers, test = found["evidence"]["segments"]["numbers"], rows[rows["part"] == "test"]
    costs = []
    for kind, own in (("by_segment", found["thresholds"]), ("single", {})):
        flagged = test["risk"] >= test["region"].map(own).fillna(found["threshold"])
        recalls = flagged[test["label"] == 1].groupby(test["region"]).mean()
        assert numbers["gaps"][kind]["recall"] == pytest.approx(abs(recalls["north"] - recalls["south"]))
        costs.append(np.where(test["label"], 5 * ~flagged, flagged).sum())
    assert numbers["difference"] == costs[0] - costs[1]
    assert found["evidence"]["segments"]["answer"].startswith("No better than one threshold")


def test_cross_validation_deals_out_every_counted_case_and_flatters_less(plain):
    rows = plain.assign(area=plain.index % 5).astype({"area": str})
    evaluation = evaluate(rows, **OWN, count="times", cost=COST, threshold_by="area").study.evaluation
    held = held_out(evaluation)
    assert (held.scores.sweep.rows, held.scores.sweep.positives) == (
        rows["times"].sum(),
        rows["times"] @ rows["label"],
    )
    assert held.cost > evaluation.outcomes("tuning").cost


def test_the_paired_interval_on_a_goal_agrees_with_a_bootstrap(plain):
    evaluation, random = evaluate(plain, **OWN).study.evaluation, np.random.default_rng(0)
    label, risk = plain["label"].to_numpy(), plain["risk"].to_numpy()
    pair = compare_rules(evaluation.at_threshold(0.25, ""), evaluation.at_threshold(0.5, "")).to_dict()
    assert pair["difference"] == pytest.approx(f1_score(label, risk >= 0.25) - f1_score(label, risk >= 0.5))
    drawn = random.integers(600, size=(2000, 600))
    f1 = [
        2 * (label * (risk >= at))[drawn].sum(1) / (label + (risk >= at))[drawn].sum(1) for at in (0.25, 0.5)
    ]
    assert pair["interval"] == pytest.approx(np.quantile(f1[0] - f1[1], [0.025, 0.975]), abs=0.01)


def test_a_cheaper_rule_in_use_that_breaks_her_limit_is_no_fault_of_hers(ask, plain):
    finding = ask(plain, cost=COST, max_flagged="5%", current=0.17)["current"]
    assert finding.verdict is None and "does not give at most 5%" in finding.answer


def test_doing_nothing_is_only_what_her_limits_allow(ask, plain):
    finding = ask(plain, cost=COST, max_flagged="10%")["benefit"]
    assert finding.verdict == "good" and "less than flagging nobody" in finding.answer


def test_the_nearest_rows_are_near_either_cut_and_the_reviewed_are_named(plain):
    evaluation = evaluate(plain, **OWN, review=True, review_threshold=0.2, threshold=0.5).study.evaluation
    table = cell_rows(evaluation, "tuning", "nearest").first(200).table()
    distance = np.minimum((plain["risk"] - 0.2).abs(), (plain["risk"] - 0.5).abs())
    assert (table["row"] - 1).tolist() == distance.nsmallest(200).index.tolist()
    assert ((table["decision"] == "passed to a person") == table["score"].between(0.2, 0.5)).all()


@pytest.mark.parametrize(("threshold", "band"), [(600, "550 to 600"), (601, "600 to 700")])
def test_the_band_of_a_low_threshold_is_marked(ask, plain, threshold, band):
    rows = plain.assign(risk=(800 - 400 * plain["risk"]).round())
    table = ask(rows, lower_is_positive=True, threshold=threshold, bands=[550, 600, 700])["bands"].table
    assert table["Scores"][table["Cut-off"] != ""].tolist() == [band]


def test_a_diagnostic_paper_s_main_table():
    if not (folder := os.environ.get("THRESHOLDLAB_PUBLIC_DATA")):
        pytest.skip("THRESHOLDLAB_PUBLIC_DATA is not set")
    options = {"target": "outcome", "positive": "Poor", "score": "s100b", "threshold": 0.205}
    study = evaluate(Path(folder) / "aSAH.csv", **options, words="clinical").study
    rows = {name: cells for name, *cells in figures_tables(study, study.evaluation)[0][0].to_numpy()}
    assert rows["NPV"] == ["79.5% (68.4% to 88.0%)", "58 of 73"]
    assert rows["AUC"][0] == "0.731 (0.630 to 0.833)"  # as pROC gives
    assert [rows[name][0].split()[0] for name in ("LR+", "LR−")] == ["3.26", "0.454"]


@pytest.mark.parametrize(("cost", "miss"), [(COST, 5), (None, 1)])
def test_a_zone_is_set_against_the_cheapest_threshold_whatever_goal_came_before(plain, cost, miss):
    study = evaluate(plain, **OWN, cost=cost, goal="f2", review_cost=0.3).study
    scores, single = study.binary.tuning, study.binary.single.outcomes("tuning").counts
    flagged = scores.y_score[:, None] >= np.append(scores.y_score, np.inf)
    truth = scores.y_true[:, None]
    assert miss * single.fn + single.fp == (miss * (truth & ~flagged) + (~truth & flagged)).sum(axis=0).min()
