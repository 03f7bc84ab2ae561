import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from core.exports.threshold_table import threshold_table
from core.scoring import formulas
from core.scoring.choosing.thresholds import shortest_decimal, threshold_at
from core.scoring.costs import Costs, mistake_costs, total_cost
from core.scoring.scores import scores_of
from core.wording import exact
from tests.scoring.strategies import ANY, TIED, binormal, counted, priced, scored, summarised


@given(scored(TIED | ANY))
def test_every_cut_counts_the_rows_at_or_above_it(scores):
    assert scores.sweep.cuts.tolist() == [*sorted(set(scores.y_score)), np.inf]
    for at, cut in enumerate(scores.sweep.cuts):
        assert scores.sweep.counts(at).as_dict() == pytest.approx(counted(scores, cut))


def test_a_large_sweep_equals_scikit_learns():
    scores = binormal(20_000)
    scores = replace(scores, y_score=scores.y_score.round(4))
    _, false_alarms, _, caught, cuts = reference.confusion_matrix_at_thresholds(scores.y_true, scores.y_score)
    sweep = scores.sweep
    np.testing.assert_array_equal(
        np.array([sweep.cuts, sweep.tp, sweep.fp])[:, -2::-1], [cuts, caught, false_alarms]
    )


@given(scored(TIED | ANY))
def test_a_threshold_typed_back_gives_the_same_cut(scores):
    for at in range(len(scores.sweep.cuts)):
        assert scores.sweep.index(float(exact(threshold_at(scores, at)))) == at


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.1612, 0.1789, 0.17),
        (0.19, 0.2, 0.2),
        (0.2, 0.21, 0.21),
        (-3, 4, 0),
        (1e-10, 9e-10, 5e-10),
        (0.3, 0.1 + 0.2, 0.1 + 0.2),
    ],
)
def test_a_threshold_is_the_shortest_decimal_in_its_gap(low, high, expected):
    assert shortest_decimal(low, high) == expected


@settings(max_examples=40)
@given(scored(), TIED)
def test_figures_equal_scikit_learns(scores, threshold):
    y_true, flagged, weighted = scores.y_true, scores.y_score >= threshold, {"sample_weight": scores.weights}
    found = summarised(scores, threshold, None)
    expected = {
        "accuracy": reference.accuracy_score(y_true, flagged, **weighted),
        "precision": reference.precision_score(y_true, flagged, zero_division=np.nan, **weighted),
        "recall": reference.recall_score(y_true, flagged, **weighted),
        "f1": reference.f1_score(y_true, flagged, **weighted),
        "roc_auc": reference.roc_auc_score(y_true, scores.y_score, **weighted),
        "average_precision": reference.average_precision_score(y_true, scores.y_score, **weighted),
        "brier": reference.brier_score_loss(y_true, scores.y_score, **weighted),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, nan_ok=True)
    assert formulas.log_loss(scores) == pytest.approx(reference.log_loss(y_true, scores.y_score, **weighted))


@given(scored(weights=["whole"]), TIED, st.sampled_from([Costs(fn=5, fp=1), Costs(tp=-9, fn=2, fp=3, tn=1)]))
def test_counts_equal_repeated_rows(scores, threshold, costs):
    times = scores.weights.astype(int)
    repeated = scores_of(scores.y_true.repeat(times), scores.y_score.repeat(times))
    found, expected = (summarised(each, threshold, costs) for each in (scores, repeated))
    for name, interval in expected.pop("intervals").items():
        assert found["intervals"][name] == pytest.approx(interval)
    assert {name: found[name] for name in expected} == pytest.approx(expected, nan_ok=True)


@given(scored(), st.builds(Costs, *[st.sampled_from([0.0, -2.0, 7.5, "amount"])] * 4))
def test_the_cost_of_each_cut_is_the_sum_over_its_rows(scores, costs):
    expected = np.array([priced(scores, costs, cut) for cut in scores.sweep.cuts], dtype=float)
    assert total_cost(scores, costs) == pytest.approx(expected, abs=1e-9)
    assert np.ptp(expected - np.add(*mistake_costs(scores, costs))) < 1e-9


def test_thinning_keeps_both_ends_and_leaves_no_wide_gap_in_either_class():
    sweep = binormal(50_000, share=0.05).sweep
    kept = sweep.thinned(500)
    assert (kept[0], kept[-1]) == (0, 50_000)
    assert len(kept) <= 510
    assert -np.diff(sweep.tp[kept]).min() < 0.01 * sweep.positives
    assert -np.diff(sweep.fp[kept]).min() < 0.01 * sweep.negatives


def test_the_table_of_thresholds_ends_by_flagging_nobody():
    table = threshold_table(scores_of([0, 1, 1], [0.2, 0.2, 0.7]), Costs(fn=5, fp=1))
    assert table[["threshold", "tp", "fp", "cost"]].to_numpy().tolist() == [
        [0.2, 2, 1, 1],
        [0.7, 1, 0, 5],
        [1, 0, 0, 10],
    ]
    assert np.isnan(table["precision"].iloc[-1])


@given(scored(), st.sampled_from([0.0, 0.3, 0.5, 0.8]))
def test_the_other_figures_equal_scikit_learns_and_scipys(scores, cut):
    found, flagged = summarised(scores, cut, None), scores.y_score >= cut
    both, weighted = (scores.y_true, flagged), {"sample_weight": scores.row_weights}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        fpr, tpr, _ = reference.roc_curve(scores.y_true, scores.y_score, **weighted)
        expected = {
            "npv": reference.precision_score(*both, pos_label=False, zero_division=np.nan, **weighted),
            "balanced_accuracy": reference.balanced_accuracy_score(*both, **weighted),
            "ks": np.abs(tpr - fpr).max(),
            **dict(
                zip(
                    ("lr_positive", "lr_negative"),
                    reference.class_likelihood_ratios(*both, **weighted),
                    strict=True,
                )
            ),
        }
    assert {name: found[name] for name in expected} == pytest.approx(expected, nan_ok=True)
    assert np.nan_to_num(found["mcc"]) == pytest.approx(
        reference.matthews_corrcoef(*both, **weighted), abs=1e-7
    )
