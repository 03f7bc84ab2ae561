"""Values from other tools' manuals and from textbooks."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.scoring.choosing.choice import Goal, choose
from core.scoring.costs import Costs, textbook_threshold, total_cost
from core.scoring.figures import figures_at
from core.scoring.formulas import net_benefit, roc_auc
from core.scoring.intervals.rates import auc_interval, auc_variance, paired_auc
from core.scoring.scores import scores_of
from tests.scoring.strategies import binormal, summarised


def test_proc_on_asah(public):
    frame = pd.read_csv(public / "aSAH.csv")
    s100b, ndka, wfns = (
        scores_of(frame["outcome"] == "Poor", frame[name]) for name in ("s100b", "ndka", "wfns")
    )
    assert roc_auc(s100b.sweep) == pytest.approx(0.731368563686, abs=1e-12)
    assert auc_variance(s100b) == pytest.approx(0.002668682457, abs=1e-12)
    assert auc_interval(s100b) == pytest.approx((0.6301, 0.8326), abs=5e-5)
    assert roc_auc(ndka.sweep) == pytest.approx(0.611957994580, abs=1e-12)
    paired = paired_auc(wfns, s100b)
    assert (paired["z"], paired["p"]) == pytest.approx((2.208983591, 0.027175782), abs=1e-9)
    youden = s100b.sweep.index(choose(s100b, Goal("youden"), [], None).cut)
    assert s100b.sweep.counts(youden).as_dict() == {"tp": 26, "fp": 14, "fn": 15, "tn": 58}
    assert youden == s100b.sweep.index(0.205)
    found = summarised(s100b, 0.205, None)
    figures = [found[name] for name in ("npv", "lr_positive", "lr_negative", "ks", "gini")]
    assert figures == pytest.approx([0.7945, 3.261, 0.454, 0.440, 0.463], abs=5e-4)


def test_dcurves_net_benefit(public):
    frame, risks = pd.read_csv(public / "df_binary.csv"), np.array([0.05, 0.1, 0.2])
    sweep = scores_of(frame["cancer"], frame["famhistory"]).sweep
    assert net_benefit(sweep.counts(0), risks) == pytest.approx([0.094737, 0.044444, -0.075], abs=5e-7)
    assert net_benefit(sweep.counts(sweep.index(risks)), risks) == pytest.approx(
        [0.025614, 0.018519, 0.001667], abs=5e-7
    )


def test_elkans_threshold_is_the_cheapest_for_calibrated_scores():
    assert textbook_threshold(Costs(fn=5, fp=1)) == 1 / 6
    costs = Costs(tp=-1, fn=4, fp=3, tn=1)
    assert textbook_threshold(costs) == 2 / 7
    assert choose(binormal(300_000), Goal("cost"), [], costs).cut == pytest.approx(2 / 7, abs=0.02)


def test_twenty_cases():
    frame = pd.read_csv(Path(__file__).parents[1] / "cases" / "twenty_cases.csv")
    scores = scores_of(frame["label"], frame["score"])
    counts = scores.sweep.counts(scores.sweep.index(np.arange(20, -1, -1) / 20))
    assert counts.tp.tolist() == [0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 9, 9, 9, 9, 9, 9, 9, 9, 10, 10]
    assert counts.fp.tolist() == [0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10]
    assert roc_auc(scores.sweep) == 0.8
    assert choose(scores, Goal("f1"), [], None).cut == 0.45
    assert figures_at(scores, 0.45, None)["f1"] == pytest.approx(0.857, abs=5e-4)


@pytest.mark.parametrize(
    ("cells", "accuracy", "cost"), [((150, 40, 60, 250), 0.8, 3910), ((250, 45, 5, 200), 0.9, 4255)]
)
def test_the_more_accurate_model_can_cost_more(cells, accuracy, cost):
    scores = scores_of([1, 1, 0, 0], [1, 0, 1, 0], cells)
    assert figures_at(scores, 0.5, None)["accuracy"] == accuracy
    assert total_cost(scores, Costs(tp=-1, fn=100, fp=1), scores.sweep.index(0.5)) == cost
