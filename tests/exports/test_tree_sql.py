"""Trees in SQL decide as the app does, at the very edge of a split and of the threshold."""

import re

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate
from tests.exports import kit
from tests.made_up import mixed

pytestmark = pytest.mark.filterwarnings("ignore:.*never was")
TABLE = mixed(400).assign(spend=lambda rows: (rows.spend * 1e6).round())


def at_the_edges(model):
    """Rows whose numbers lie on each split, and either side of where single precision rounds past it."""
    trees, rows = model.predictor, []
    for node in np.flatnonzero(trees.children[:, 0] != np.arange(len(trees.cuts))):
        if trees.features[node] < len(model.encoder.numbers):
            term, single = model.encoder.numbers[trees.features[node]], np.float32(trees.cuts[node])
            steps = np.array([-1, -0.500001, -0.499999, 0, 0.499999, 0.500001, 1, np.nan])
            values = (float(single) + float(np.spacing(single)) * steps) * term.spread + term.centre
            rows.append(TABLE.sample(len(steps), random_state=node).assign(**{term.column: values}))
    return pd.concat(rows, ignore_index=True)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "tree"},
        {"model": "tree", "imbalance": "smote", "calibrate": "prior", "positive": "no"},
        {"model": "forest", "param": {"n_estimators": 3, "min_samples_leaf": 10}},
        {"model": "boosting", "param": {"max_iter": 20}, "positive": "no"},
    ],
    ids=str,
)
def test_rows_at_a_split_and_scores_at_the_threshold(options, on_postgres, tmp_path):
    result = evaluate(TABLE, target="y", **options)
    result.save(tmp_path / "study")
    rows = at_the_edges(result.study.run.model)
    scores = result.decisions(rows)["score"]
    for threshold in scores.quantile([0.3, 0.7], interpolation="nearest"):
        result = evaluate(tmp_path / "study", threshold=threshold)
        expected = kit.labels(result.decisions(rows)["decision"])
        assert kit.on_sqlite(result.to_sql(dialect="sqlite"), rows) == expected
        assert kit.on_duckdb(result.to_sql(), rows) == on_postgres(result.to_sql(), rows) == expected


def test_a_deep_tree_is_not_deeply_nested():
    """SQL Server allows ten levels of CASE."""
    result = evaluate(mixed(3000), target="y", model="tree", param={"min_samples_leaf": 1})
    words = re.findall(r"\b(CASE|END)\b", result.to_sql())
    assert (
        np.cumsum([1 if word == "CASE" else -1 for word in words]).max()
        <= 10
        < result.study.run.model.predictor.depth
    )


def test_too_many_leaves_are_refused(monkeypatch):
    monkeypatch.setattr("core.exports.sql.tree_sums.MOST_LEAVES", 11)
    result = evaluate(TABLE, target="y", model="forest", param={"n_estimators": 3, "max_leaf_nodes": 4})
    with pytest.raises(InputError, match=r"up to 11 leaves .* needs 12 and 3"):
        result.to_sql()
