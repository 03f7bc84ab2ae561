"""A quick run of the simulation in benchmarks/verdicts.py."""

import pytest

from benchmarks.verdicts import TRIALS, share_said


@pytest.mark.parametrize("name", [name for name in TRIALS if name != "30 groups alike"])
def test_a_verdict_is_given_only_where_there_is_something_to_find(name):
    trial = TRIALS[name]
    assert share_said(trial, 4) >= 0.75 if trial.is_real else share_said(trial, 12) < 0.1
