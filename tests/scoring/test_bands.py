from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import evaluate
from core.scoring.bands import score_bands
from tests.scoring.strategies import scored


@given(scored(), st.integers(1, 12), st.booleans())
def test_equal_bands_hold_every_row_once_and_part_no_tie(scores, count, is_low):
    scores = replace(scores, sign=-1) if is_low else scores
    bands, own = score_bands(scores, count, scores.amounts), scores.own(scores.y_score)
    assert len(bands) <= count and bands["rows"].sum() == pytest.approx(scores.sweep.rows)
    for band in bands.itertuples():
        inside = (band.low <= own) & (own <= band.high)
        expected = [
            scores.total(inside),
            scores.total(inside & scores.y_true),
            scores.row_weights @ (inside * scores.amounts["amount"]),
        ]
        assert [band.rows, band.positives, band.amount] == pytest.approx(expected)


@pytest.mark.parametrize("is_low", [False, True])
def test_her_own_edges_equal_pandas(is_low):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"s": random.integers(0, 20, 500), "y": random.integers(0, 2, 500)})
    direction = {"s": "low" if is_low else "high"}
    found = evaluate(frame, target="y", score="s", direction=direction, bands="5,12").to_dict()["bands"]
    expected = frame.groupby(pd.cut(frame.s, [-1, 5, 12, 99], right=is_low)).y.agg(["size", "sum"])
    assert [[band["rows"], band["positives"]] for band in found] == expected.to_numpy().tolist()
    assert [(band["low"], band["high"]) for band in found] == [(0, 5), (5, 12), (12, 19)]


def test_deciles_of_distinct_scores_are_equal():
    found = evaluate(np.arange(1000) % 3 == 0, np.arange(1000.0)).to_dict()["bands"]
    assert [band["rows"] for band in found] == [100] * 10
