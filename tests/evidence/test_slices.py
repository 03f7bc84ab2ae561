"""Slices in which the mistakes gather. benchmarks/slices.py holds the rates of false and true findings."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.slices import SLICES, columns_found, table
from core import evaluate
from core.evidence.slice_search import binned

OWN = {"target": "fraud", "score": "risk", "threshold": 0.5}


def finding(frame, **options):
    return evaluate(frame, **OWN | options).to_dict()["evidence"]["slices"]


@pytest.mark.parametrize("name", SLICES)
def test_a_planted_slice_is_found(name):
    planted, columns = SLICES[name]
    assert columns_found(table(1, planted, rows=30_000))[0] == columns


def test_with_nothing_to_find_it_is_mostly_silent():
    assert sum(bool(columns_found(table(seed, rows=2000, numbers=2))) for seed in range(20)) <= 2


def test_it_says_where_and_gives_the_figures_of_rows_that_the_search_never_saw():
    frame = table(2, lambda rows: rows["channel"] == "app")
    found = finding(frame)
    worst, inside = found["numbers"]["slices"][0], frame[frame["channel"] == "app"]
    assert (found["verdict"], worst["where"], worst["mistake"]) == ("bad", "“channel” is “app”", "fn")
    assert worst["rows"] == pytest.approx(len(inside) / 3, rel=0.1)
    assert worst["rate"] == worst["fn"] / (worst["fn"] + worst["tp"]) == pytest.approx(0.6, abs=0.1)
    assert f"{worst['rate']:.0%} of “fraud” cases are missed, against" in found["answer"]


def test_an_identifier_or_another_score_is_no_slice():
    frame = table(3, lambda rows: rows.index < 2000, numbers=1).assign(id=np.arange(10_000))
    assert finding(frame.assign(old=frame["risk"]), score=["risk", "old"])["numbers"]["slices"] == []


CELLS = st.one_of(
    st.lists(st.none() | st.floats(-1e6, 1e6) | st.sampled_from([0.0, 1.0]), min_size=1).map(
        lambda values: pd.Series(values, dtype=float)
    ),
    st.lists(st.none() | st.text("abcde", min_size=1, max_size=2), min_size=1).map(
        lambda values: pd.Series(values, dtype="str").astype("category")
    ),
    st.lists(st.integers(0, 10**5), min_size=1).map(lambda hours: pd.Series(pd.to_datetime(hours, unit="h"))),
)


@settings(max_examples=60)
@given(CELLS)
def test_a_condition_picks_the_same_rows_from_the_bins_as_from_the_cells(cells):
    column = binned("x", cells)
    for condition, bins in zip(column.conditions, column.bins_of_conditions, strict=False):
        assert (bins[column.bins(cells)] == 1).tolist() == condition.holds(cells).tolist()
