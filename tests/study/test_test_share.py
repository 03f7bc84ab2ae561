"""Any share of test rows, or none."""

import runpy

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate

RANDOM = np.random.default_rng(0)
SIGNAL = RANDOM.normal(size=200)
ROWS = pd.DataFrame(
    {
        "ill": (RANDOM.logistic(size=200) < 2 * SIGNAL - 1) * 1,
        "marker": SIGNAL,
        "visit": pd.date_range("2024-01-01", periods=200),
        "ward": RANDOM.choice(list("abcdefghijklmnop"), 200),
    }
)


@pytest.mark.parametrize("share", [0.1, 0.25, 0.3, 0.37, 0.5])
@pytest.mark.parametrize("scores", [{}, {"score": "marker"}])
def test_each_class_gives_up_its_share(share, scores):
    test = evaluate(ROWS, target="ill", test_share=share, **scores).test
    assert test.rows == round(200 * share)
    assert test.tp + test.fn == pytest.approx(share * ROWS.ill.sum(), abs=1)


def test_a_share_holds_by_time_and_by_group():
    by_time = evaluate(ROWS, target="ill", test_share="30%", split_time="visit").decisions()
    assert list(by_time.index[by_time.split == "test"]) == list(range(140, 200))
    by_ward = evaluate(ROWS, target="ill", test_share="30%", split_group="ward").decisions()
    assert by_ward.groupby("ward").split.nunique().max() == 1
    assert (by_ward.split == "test").mean() == pytest.approx(0.3, abs=0.05)


def test_few_test_rows_are_named_with_the_way_out():
    result = evaluate(ROWS, target="ill")
    (note,) = (note for note in result.notes if note.code == "few-test-rows")
    assert f"only {result.test.tp + result.test.fn} cases" in note.text and "--test-share 0" in str(note)


@pytest.mark.parametrize("options", [{"test_share": 20}, {"test_share": 0.3, "test": ROWS[:50]}])
def test_a_share_that_cannot_stand_is_refused(options):
    with pytest.raises(InputError, match="--test-share"):
        evaluate(ROWS, target="ill", **options)


@pytest.mark.parametrize("options", [{}, {"split_time": "visit"}, {"target": "ward", "drop": "visit"}])
def test_with_no_test_rows_every_export_holds(tmp_path, capsys, monkeypatch, options):
    result = evaluate(ROWS, **{"target": "ill", "test_share": 0} | options)
    assert result.test is None and result.to_dict()["test"] is None and "<table" in result.to_html()
    assert (result.tuning.rows == 200) == ("split_time" not in options)
    for table in (True, False):
        result.save(tmp_path / "s.tlstudy", table=table)
        saved = evaluate(tmp_path / "s.tlstudy")
        assert saved.to_dict()["tuning"] == result.to_dict()["tuning"]
        # The final model has seen these rows, so they must not pass for new ones.
        assert "first-file" in [note["code"] for note in saved.check(ROWS).to_dict()["notes"]]
    result.to_script(tmp_path / "again.py")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(tmp_path / "again.py"))
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("tuning")
