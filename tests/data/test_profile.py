import numpy as np
import pandas as pd
import pytest

from core.data.samples import SAMPLES, load_sample
from core.dataset.profile import feature_profile
from core.guesses.preparation import prepare


def test_the_profile_agrees_with_pandas():
    table = load_sample("thyroid")
    frame = table.frame
    profile = feature_profile(prepare(table, SAMPLES["thyroid"].spec)).set_index("Feature")
    assert profile["Missing"].to_dict() == frame.drop(columns="diagnosis").isna().sum().to_dict()
    for label, part in frame.groupby("diagnosis"):
        assert float(profile.loc["TSH", f"diagnosis = {label}"]) == pytest.approx(
            part["TSH"].mean(), rel=1e-3
        )
        category = profile.loc["sick", "Shows"].removeprefix("share of ")
        assert profile.loc["sick", f"diagnosis = {label}"] == f"{(part['sick'] == category).mean():.1%}"
    shares = (frame["diagnosis"] == "negative").groupby(frame["sex"]).mean()
    assert profile.loc["sex"].iloc[-1] == pytest.approx([shares["female"], shares["male"]])


def test_weights_dates_and_a_class_without_values(dataset_of):
    columns = {
        "y": [0, 0, 1, 1] * 5,
        "w": [3, 1, 1, 1] * 5,
        "size": [1, 5, np.inf, np.nan] * 5,
        "day": pd.to_datetime(["2024-01-01", "2024-01-05", "2024-03-01", "2024-03-03"] * 5),
    }
    profile = feature_profile(dataset_of(columns, noise=False, weight="w"))
    assert profile.to_numpy().tolist() == [
        ["size", "number", 10, "mean", "2", "no values", [0, 0]],
        ["day", "date", 0, "mean", "2024-01-02", "2024-03-02", [0, 0, 1, 1]],
    ]
