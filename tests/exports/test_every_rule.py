"""Every export, on every kind of rule, gives the app's decisions or refuses."""

import json
import subprocess
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import playwright
import pytest

from core import InputError, evaluate
from core.exports.decisions import new_decisions
from core.labels.later_rows import read_new_rows
from core.rules.decision import PASSED_LABEL
from core.study.more_files.second_file import SecondFile
from tests.exports import kit

pytestmark = pytest.mark.filterwarnings("ignore:.*(never saw|never was|No decision)")
NODE = Path(playwright.__file__).parent / "driver" / "node"  # so that the tests need no other
TABLE = kit.customers(300)


def new_rows():
    """Other rows, with unseen and differently spelt categories, far dates, an outlier and a blank cost."""
    rows = kit.customers(120, seed=1)
    rows.loc[:5, "plan"] = ["unseen", " BASIC ", "o'brien", None, "Ünï", "=1+1"]
    rows.loc[6, "age"], rows.loc[7, "amount"] = 1_000_000, np.nan
    rows.loc[8:40, "joined"] += pd.to_timedelta(np.resize([-20_000, 20_000], 33), "D")
    return rows


NEW = new_rows()


@pytest.fixture(scope="module", params=kit.RULES)
def case(request):
    options, refusing = kit.RULES[request.param]
    result = evaluate(TABLE, **options)
    return result, refusing, kit.labels(result.decisions(NEW)["decision"])


def test_held_out_decisions_add_up_to_the_reported_counts(case):
    result, rows = case[0], case[0].decisions()
    run, evaluation = result.study.run, result.study.evaluation
    y_true = np.array(run.classes)[run.dataset.y_true]
    weights = np.ones(len(rows)) if run.dataset.weights is None else run.dataset.weights
    for split in evaluation.held_out_splits:
        summary = evaluation.figures(split).to_dict()
        kept = weights * (rows["split"] == split if "split" in rows else rows["decision"].notna())
        if result.threshold is None:
            assert set(rows["decision"].dropna()) <= {*run.classes, PASSED_LABEL}
            found = [
                kept @ ((y_true == a) & (rows["decision"] == b)) for a in run.classes for b in run.classes
            ]
        else:
            real, flagged = y_true == evaluation.positive, rows["decision"] == evaluation.positive
            passed = rows["decision"] == PASSED_LABEL
            answers = [flagged, ~flagged & ~passed, *[passed] * ("review_positives" in summary)]
            found = [kept @ (answer & side) for answer in answers for side in (real, ~real)]
        assert found == pytest.approx(kit.counts_of(summary))


def test_judged_rows_given_as_new_ones_get_the_same_decisions(case):
    held_out = case[0].decisions()
    again = case[0].decisions(TABLE.drop(columns=["left", "grade"]))
    is_trained = bool(case[0].study.run.model_spec)
    judged = held_out["split"] == "test" if is_trained else slice(None)
    if is_trained:
        assert list(held_out)[-3:] == ["split", "final_score", "final_decision"]
        assert held_out["final_decision"].tolist() == again["decision"].tolist()
    pd.testing.assert_frame_equal(
        again[judged][["score", "decision"]], held_out[judged][["score", "decision"]]
    )


def test_sql(case):
    result, refusing, expected = case
    if "sql" in refusing:
        with pytest.raises(InputError, match="SQL"):
            result.to_sql()
        return
    assert kit.on_sqlite(result.to_sql(dialect="sqlite"), NEW) == expected
    assert kit.on_duckdb(result.to_sql(), NEW) == expected


def test_sql_score(case, on_postgres):
    result, refusing, _ = case
    model_spec = result.study.run.model_spec
    if "sql" in refusing or (model_spec and model_spec.calibrate == "isotonic"):
        with pytest.raises(InputError, match="SQL"):
            result.to_sql(score=True)
        return
    expected, query = result.decisions(NEW)["score"].to_numpy(), result.to_sql(score=True)
    for found in (kit.on_sqlite(result.to_sql(dialect="sqlite", score=True), NEW), on_postgres(query, NEW)):
        np.testing.assert_allclose(np.array(found, dtype=float), expected, atol=1e-9)


def test_sql_on_postgres(case, on_postgres):
    result, refusing, expected = case
    for dialect in () if "sql" in refusing else ("standard", "postgres"):
        assert on_postgres(result.to_sql(dialect=dialect), NEW) == expected


def test_model(case, tmp_path):
    result, refusing, expected = case
    if "model" in refusing:
        with pytest.raises(InputError, match="model"):
            result.export_model(tmp_path / "model")
        assert not list(tmp_path.iterdir())
        return
    result.export_model(tmp_path / "model")
    assert list(joblib.load(tmp_path / "model").predict(NEW)) == expected


def test_script(case, tmp_path):
    result, refusing, _ = case
    if "script" in refusing:
        with pytest.raises(InputError, match="script cannot repeat"):
            result.to_script(tmp_path / "run.py")
        return
    kit.check_script(result, tmp_path)


@pytest.mark.parametrize("training", kit.TRAININGS)
def test_script_repeats_each_way_of_training(training, tmp_path):
    kit.check_script(evaluate(TABLE, **kit.TWO, **kit.TRAININGS[training]), tmp_path)


SEARCHES = {
    "plain": {},
    "weights, rebalanced": {"weight": "amount", "imbalance": "weights"},
    "tree by time": {"model": "tree", "split_time": "age"},
}


@pytest.mark.parametrize("search", SEARCHES)
def test_script_searches_inside_each_fold(search, tmp_path):
    rows = TABLE[["age", "amount", "member", "left"]]
    kit.check_script(evaluate(rows, target="left", search=True, **SEARCHES[search]), tmp_path)
    assert "GridSearchCV(" in (tmp_path / "run.py").read_text()


@pytest.mark.parametrize("imbalance", ["none", "weights", "smote"])
def test_the_usual_script_has_only_the_steps_that_are_taught(imbalance, tmp_path):
    rows = TABLE[["age", kit.NAME, "member", "left"]]
    kit.check_script(evaluate(rows, target="left", imbalance=imbalance), tmp_path)
    source = (tmp_path / "run.py").read_text()
    assert all(f"{name}(" in source for name in ("Pipeline", "ColumnTransformer", "cross_val_predict"))
    assert "\nclass " not in source


def test_script_follows_a_forests_leaf_size_from_fold_to_fold(tmp_path):
    rows = kit.customers(3400)[["age", "amount", "plan", "left"]]
    kit.check_script(evaluate(rows, target="left", model="forest", param={"n_estimators": 2}), tmp_path)


def test_study(case, tmp_path):
    result, refusing, expected = case
    result.save(tmp_path / "study")
    reopened = evaluate(tmp_path / "study")
    assert (reopened.study.objective, reopened.study.rule, repr(reopened)) == (
        result.study.objective,
        result.study.rule,
        repr(result),
    )
    assert kit.labels(reopened.decisions(NEW)["decision"]) == expected
    result.save(tmp_path / "bare", table=False)
    bare = evaluate(tmp_path / "bare")
    assert kit.labels(bare.decisions(NEW)["decision"]) == expected
    if "sql" not in refusing:
        assert kit.on_sqlite(bare.to_sql(dialect="sqlite"), NEW) == expected
    if "model" not in refusing:
        bare.export_model(tmp_path / "model")
        assert list(joblib.load(tmp_path / "model").predict(NEW)) == expected


def test_javascript_decides_from_the_rule_file(case):
    study, rule = case[0].study, json.loads(case[0].to_rule())
    (new,) = read_new_rows(study, SecondFile(TABLE, "the new rows")).values()
    scores = study.run.splits["tuning"].own(new.y_score)
    if scores.ndim > 1 and study.binary:
        scores = scores[:, study.run.classes.index(rule["positive"])]
    cells = TABLE[["amount", "plan", "member", "times"]].iloc[new.rows].to_dict("records")
    key = "score" if study.binary else "scores"
    rows = [{key: score, "cells": row} for score, row in zip(scores.tolist(), cells, strict=True)]
    done = subprocess.run(
        [NODE, Path(__file__).with_name("decide.cjs")],
        input=json.dumps({"rule": rule, "rows": rows}),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert json.loads(done.stdout) == new_decisions(study, new).added["decision"].tolist()


def test_a_windows_pipe_can_carry_our_own_words(case):
    assert repr(case[0]).encode("cp1252", "replace").decode("cp1252") == repr(case[0])
