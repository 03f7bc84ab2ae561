"""On untidy tables the app, the final decisions, the model and the SQL agree on every row."""

import os

import joblib
import pytest
import sqlglot

from core.exports.sql import DIALECTS
from core.rules.kinds import KINDS
from tests.exports import kit, untidy

SEEDS = range(int(os.environ.get("THRESHOLDLAB_SEEDS", 3)))


@pytest.fixture(scope="module", params=[(k, s) for k in untidy.KINDS for s in SEEDS], ids=str)
def case(request, tmp_path_factory):
    return untidy.untidy(*request.param, tmp_path_factory.mktemp("untidy"))


def test_every_kind_of_rule_is_tried():
    assert {kind for kind, _ in untidy.KINDS} == {"threshold", "classes", *(kind.switch for kind in KINDS)}


def test_every_way_out_agrees(case, tmp_path):
    result, expected, study = case.result, case.decisions, case.result.study
    assert len(set(expected) - {None}) > 1

    assert kit.labels(result.decisions()["final_decision" if study.run.fitted else "decision"]) == expected
    if study.run.fitted:
        result.export_model(tmp_path / "model")
        assert joblib.load(tmp_path / "model").predict(case.frame).tolist() == expected
    expected = case.as_text
    assert kit.on_sqlite(result.to_sql(dialect="sqlite"), case.frame) == expected
    assert kit.on_duckdb(result.to_sql(dialect="duckdb"), case.frame) == expected


def test_so_does_postgres(case, on_postgres):
    assert on_postgres(case.result.to_sql(dialect="postgres"), case.frame) == case.as_text


@pytest.mark.parametrize(
    "kind", [("review", "model"), ("threshold_by", "own"), ("classes", "softmax")], ids=str
)
def test_every_dialect_parses(kind, tmp_path):
    result = untidy.untidy(kind, 0, tmp_path).result
    for name, dialect in DIALECTS.items():
        query = sqlglot.parse_one(f"SELECT {result.to_sql(dialect=name)} FROM t", dialect.sqlglot)
        assert isinstance(query, sqlglot.exp.Select) and query.find(sqlglot.exp.Case)
