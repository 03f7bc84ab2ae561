import re
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core import evaluate
from core.exports.warehouse import WAREHOUSES, grouping_query
from core.messages import InputError
from core.study.saved import read_study, study_bytes
from tests.data.grouped import SCORES, faults, offered_thresholds, opened, scored_rows, stated_auc_error

NAMES = {"table": "scored", "label": "label", "positive": "fraud", "score": "score"}


def grouped(rows, **names):
    names = NAMES | names
    with duckdb.connect(config={"threads": 1}) as database:
        database.register(names["table"], rows)
        return database.sql(grouping_query("DuckDB", **names)).df().to_csv(index=False).encode()


@pytest.mark.parametrize("kind", SCORES)
def test_counts_are_exact_at_every_threshold_offered_and_auc_is_within_its_bound(kind):
    rows = scored_rows(kind, 8000)
    result = grouped(rows)
    assert faults(result, rows) == faults(result, rows, flipped=True) == []


def test_the_stated_error_is_the_worst_that_the_buckets_allow():
    low, high = [0.500011, 0.500012], [0.500018, 0.500019]
    rows = pd.DataFrame(
        {"label": ["ok", "fraud", "ok", "fraud", "ok", "fraud"], "score": [*low, *high, 0.1, 0.9]}
    )
    # Four of the nine pairs share a bucket, and each counts as a half.
    assert stated_auc_error(opened(grouped(rows))) == 0.23
    assert stated_auc_error(opened(grouped(scored_rows("two decimals", 500)))) == 0


def test_missing_labels_and_scores_are_counted():
    rows = pa.table(
        {
            "label": ["fraud", "ok", None, None, None, "ok", "ok"],
            "score": [0.9, 0.1, 0.5, 0.5, None, np.nan, None],
        }
    )
    study = opened(grouped(rows))
    notes = {note.code: note.text for note in study.notes}
    assert (study.run.facts.rows, study.run.facts.rows_dropped) == (2, 5)
    assert "3 cases" in notes["blank-label"]
    assert "2 cases" in notes["blank-score"]


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        ([True, True, False], "true"),
        ([True, True, False], "1"),
        (["1.0", "1", "10"], "1"),
        ([1, 1, 0], "1"),
        ([1.0, 1.0, -1.0], "1"),
        (["no", "no", "yes"], "no"),
    ],
)
def test_the_positive_value_is_the_one_flagged_whatever_its_type(labels, positive):
    study = opened(grouped(pd.DataFrame({"label": labels, "score": [0.9, 0.8, 0.1]}), positive=positive))
    assert (study.evaluation.positive, study.evaluation.tuning.sweep.positives) == (positive, 2)


@pytest.mark.parametrize(
    ("label", "score"), [('the "y" {0}', "p'; --"), ("score", "label"), ("up", "places")]
)
def test_names_and_values_stay_text(label, score):
    rows = pd.DataFrame({label: ["it's", "other", "it's"], score: [0.9, 0.1, 0.4]})
    study = opened(grouped(rows, table='my "table"', label=label, positive="it's", score=score))
    assert (study.run.spec.target, study.run.label) == (label, score)
    assert study.run.facts.classes == {"it's": 2, "not it's": 1}


def test_labels_are_joined_as_an_upload_joins_them():
    labels = ["Fraud", "FRAUD", " fraud ", "ok", "OK", "", "N/A"]
    rows = pd.DataFrame({"label": labels, "score": np.linspace(0.1, 0.7, 7)})
    uploaded = evaluate(rows, target="label", score="score", threshold=0.5).to_dict()
    facts = opened(grouped(rows, positive="Fraud")).run.facts
    assert facts.classes == {"Fraud": 3, "not Fraud": 2}
    assert (facts.rows, facts.rows_dropped) == (uploaded["rows"], uploaded["rows_dropped"])


def test_a_positive_value_that_matches_nothing_is_named():
    with pytest.raises(InputError, match='positive value "fruad" matches no row'):
        opened(grouped(scored_rows("log-odds", 50), positive="fruad"))


def test_a_parquet_path_is_a_table(tmp_path):
    rows = scored_rows("log-odds", 200)
    rows.to_parquet(tmp_path / "it's.parquet")
    query = grouping_query("DuckDB", **NAMES | {"table": str(tmp_path / "it's.parquet")})
    assert faults(duckdb.sql(query).df().to_parquet(), rows) == []


def test_a_saved_study_offers_the_same_thresholds():
    study = opened(grouped(scored_rows("narrow", 500)))
    again = read_study(study_bytes(study, with_table=False))
    assert np.array_equal(offered_thresholds(again), offered_thresholds(study))


def test_the_json_states_the_error_and_other_roles_are_refused(tmp_path):
    (path := tmp_path / "grouped.csv").write_bytes(grouped(scored_rows("six decimals", 5000)))
    notes = evaluate(path).to_dict()["notes"]
    assert any("AUC is off by at most" in note["text"] for note in notes)
    with pytest.raises(InputError, match=r"--score score.*--count bucket_rows"):
        evaluate(path, target="label", score="bucket_highest")


def test_the_docs_hold_the_generated_queries():
    page = (Path(__file__).parents[2] / "docs" / "warehouse.md").read_text()
    names = {"table": "payments", "label": "is_fraud", "positive": "1", "score": "risk"}
    shown = re.search(r"```sql\n(.+?)\n```", page, re.DOTALL)[1]
    assert {dialect: grouping_query(dialect, **names) for dialect in WAREHOUSES} == {
        "DuckDB": shown,
        "PostgreSQL": shown.replace("DOUBLE", "DOUBLE PRECISION"),
        "Spark SQL": re.sub("payments|is_fraud|risk", r"`\g<0>`", shown.replace("TEXT", "STRING")),
    }
