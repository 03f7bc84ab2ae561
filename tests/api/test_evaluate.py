import html
import inspect
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score

import core
from core import InputError, evaluate
from core.api.check_result import CheckResult
from core.cli.open_command import ANALYSIS
from core.study.options import Options
from tests.exports import kit

ROWS = kit.customers(200)
TRUTH, SCORES = (ROWS["left"] == kit.YES).to_numpy(), ROWS["chance"].to_numpy()


def test_frames_paths_and_arrays_agree_with_scikit_learn(tmp_path):
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    before, options = ROWS.copy(), {"threshold": 0.4}
    sources = (ROWS, pl.from_pandas(ROWS), tmp_path / "rows.csv", str(tmp_path / "rows.csv"))
    results = [evaluate(source, **kit.OWN, score="chance", **options) for source in sources]
    both_columns = np.column_stack([1 - SCORES, SCORES])
    results += [evaluate(TRUTH.tolist(), scores, **options) for scores in (SCORES.tolist(), both_columns)]
    (tn, fp), (fn, tp) = confusion_matrix(TRUTH, SCORES >= 0.4)
    for result in results:
        tuning = result.to_dict()["tuning"]
        assert kit.counts_of(tuning).tolist() == [tp, fp, fn, tn]
        assert tuning["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, SCORES))
    pd.testing.assert_frame_equal(ROWS, before)


def test_arrays_take_weights_groups_and_a_column_for_each_class():
    found = evaluate(TRUTH, 1 - SCORES, weight=ROWS["times"], by=ROWS["member"], positive=False).to_dict()
    assert (found["positive"], list(found["groups"])) == ("False", ["No", "Yes"])
    assert found["tuning"]["rows"] == ROWS["times"].sum()
    chances, classes = ROWS[["p0", "p2", "p1"]].to_numpy(), np.array(sorted(kit.GRADES))
    many = evaluate(ROWS["grade"], chances)
    assert many.threshold is None
    expected = confusion_matrix(ROWS["grade"], classes[chances.argmax(axis=1)])
    assert many.to_dict()["tuning"]["matrix"] == expected.tolist()


def test_the_threshold_table_has_every_cut():
    table = evaluate(TRUTH, SCORES, cost={"fn": 5, "fp": 1}).thresholds()
    assert len(table) == len(set(SCORES)) + 1
    for row in table.itertuples():
        flagged = row.threshold <= SCORES
        assert (row.tp, row.cost) == (sum(flagged & TRUTH), 5 * sum(~flagged & TRUTH) + sum(flagged & ~TRUTH))


def test_labels_and_columns_may_hold_an_equals_sign():
    rows = ROWS.assign(grade=">=" + ROWS["grade"]).rename(columns=lambda name: name.replace("p", "P(y="))
    pairs = [f">={label}=P(y={2 - k}" for k, label in enumerate(kit.GRADES)]
    found = evaluate(rows, target="grade", class_score=pairs).to_dict()
    assert found["tuning"]["accuracy"] == evaluate(ROWS, **kit.OWN_MANY).to_dict()["tuning"]["accuracy"]


def test_a_fixed_threshold_does_not_follow_a_study_to_another_model_or_class(tmp_path):
    evaluate(ROWS[["age", "left"]], target="left", threshold=0.123).save(tmp_path / "study")
    assert evaluate(tmp_path / "study", cost="fn=2,fp=1").threshold == 0.123
    assert evaluate(tmp_path / "study", positive=kit.YES).threshold == 0.123
    for change in ({"model": "tree"}, {"positive": kit.NO}, {"goal": "mcc"}):
        assert evaluate(tmp_path / "study", **change).threshold != 0.123


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((TRUTH, SCORES[:5]), {}, "each of the 200 labels"),
        ((TRUTH, [[1], [2, 3]]), {}, "as an array"),
        ((TRUTH, np.ones((200, 3))), {}, "2 classes and 3 columns"),
        ((TRUTH,), {}, "Give a data frame or a path"),
        ((ROWS, "left"), {}, 'target="left"'),
        ((ROWS,), {"target": "left", "weight": SCORES}, "name of one of its columns"),
        ((ROWS,), {"target": "grade", "class_cost": 3}, "a row of costs"),
        ((TRUTH, SCORES), {"treshold": 1}, "Choose from: threshold"),
        ((TRUTH, SCORES), {"cost": 5}, "NAME=VALUE"),
        ((TRUTH, SCORES), {"goal": []}, "not a known goal"),
    ],
)
def test_bad_input_raises_input_error(arguments, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(*arguments, **options)


def test_a_result_never_writes_over_its_input(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    with pytest.raises(InputError, match="never written over"):
        evaluate("~/rows.csv", **kit.OWN, score="chance").to_decisions(tmp_path / "rows.csv")


def test_a_failed_write_leaves_no_half_file_and_harms_none(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError(28, os.strerror(28))

    (tmp_path / "rule.sql").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="could not be written: No space"):
        evaluate(TRUTH, SCORES).to_sql(tmp_path / "rule.sql")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"rule.sql": "old"}


def test_a_notebook_gets_the_explorer_in_a_frame_of_its_own():
    shown = evaluate(TRUTH, SCORES)._repr_html_()
    assert shown.count("<") == 2 and "createExplorer(document" in html.unescape(shown)


def test_keywords_are_the_commands_options():
    assert set(Options.__annotations__) == {usage.split()[0][2:].replace("-", "_") for usage in ANALYSIS}


def test_the_examples_in_the_docs_run(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert 0 < names["result"].threshold < 1 and (tmp_path / "report.html").exists()
    public = {name for name in dir(core.Result) if not name.startswith("_")}
    assert {name for name in public if f"`{name}" not in page} == set()


def test_help_names_every_keyword_and_every_public_member_has_a_docstring():
    assert list(inspect.signature(evaluate).parameters)[2:] == list(Options.__annotations__)
    assert all(f"\n{name} : " in evaluate.__doc__ for name in Options.__annotations__)
    for kind in (core.Result, CheckResult):
        members = [getattr(kind, name) for name in dir(kind) if not name.startswith("_")]
        assert [member for member in members if not member.__doc__] == []


@pytest.mark.parametrize("sample", ["credit", "penguins"])
def test_the_figures_are_attributes_with_the_values_of_the_json(sample):
    result = evaluate(f"sample:{sample}")
    for split in ("tuning", "test"):
        expected = result.to_dict()[split]
        assert {name: getattr(getattr(result, split), name) for name in expected} == expected
    assert evaluate(TRUTH, SCORES).test is None


def test_a_model_is_answered_with_how_to_pass_its_scores():
    with pytest.raises(InputError, match="predict_proba"):
        evaluate("sample:credit", model=LogisticRegression())
