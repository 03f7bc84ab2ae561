"""Ways in which a database holds a table otherwise than the file did."""

import sqlite3
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import psycopg
import pytest

from core import InputError, evaluate
from core.exports.sql import DIALECTS
from tests.exports import kit

pytestmark = pytest.mark.filterwarnings("ignore:No decision")
ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error)
LABELS = ["no", "no", "yes", "no", "yes", "yes"] * 5


@pytest.fixture(params=["sqlite", "duckdb", "postgres"])
def database(request):
    return request.param


@pytest.fixture(params=["own", "standard"])
def run(request, database):
    """A result's decisions on a frame, in one database, by its own dialect or the standard one."""
    on = request.getfixturevalue("on_postgres") if database == "postgres" else getattr(kit, f"on_{database}")
    return lambda result, rows: on(
        result.to_sql(dialect=database if request.param == "own" else "standard"), rows
    )


def scored(cells, name="score", **options):
    rows = pd.DataFrame({name: pd.concat([pd.Series(cells)] * 5, ignore_index=True), "y": LABELS})
    return rows, evaluate(rows, target="y", score=name.strip(), **options)


def body(sql):
    return [line for line in sql.splitlines() if not line.startswith("--")]


def test_a_cut_off_is_one_line_and_a_model_has_one_term_a_line():
    _, result = scored([700, 650, 594, 600, 500, 400], "points", lower_is_positive=True, threshold=594)
    for dialect in ("standard", "postgres", "duckdb"):
        assert body(result.to_sql(dialect=dialect))[0].startswith("CASE WHEN points <= 594 AND")
    assert all(len(body(result.to_sql(dialect=name))) == 1 for name in DIALECTS)
    rows = kit.customers(200)[["age", "amount", "times", "left"]]
    lines = body(evaluate(rows, target="left").to_sql(dialect="duckdb"))
    assert [[name for name in rows if f"({name})" in line] for line in lines[1:4]] == [
        ["age"],
        ["amount"],
        ["times"],
    ]


def test_her_header_is_used_as_written_and_an_unknown_column_is_an_error(run):
    rows, result = scored([0.1, 0.2, 0.6, 0.3, 0.8, 0.9], "risk  score ", threshold=0.5)
    assert run(result, rows) == LABELS
    with pytest.raises(ERRORS, match="risk  score"):
        run(result, rows.rename(columns={"risk  score ": "other"}))


@pytest.mark.parametrize("is_low", [False, True])
def test_a_single_precision_score_reaches_a_threshold_that_it_equals(run, is_low):
    cut, scores = (0.3, [0.9, 0.8, 0.3, 0.4, 0.2, 0.1]) if is_low else (0.7, [0.1, 0.2, 0.7, 0.3, 0.8, 0.9])
    rows, result = scored(scores, threshold=cut, lower_is_positive=is_low)
    assert run(result, rows.astype({"score": "float32"})) == LABELS


def test_so_does_each_segments(run):
    rows = pd.DataFrame(
        {"score": [0.7, 0.6, 0.9, 0.8] * 5, "region": list("aabb") * 5, "y": ["yes", "no"] * 10}
    )
    result = evaluate(
        rows, target="y", score="score", threshold_by="region", segment_threshold={"a": 0.7, "b": 0.9}
    )
    assert run(result, rows.astype({"score": "float32"})) == rows["y"].tolist()


def test_a_score_that_is_no_number_gets_no_decision(run):
    _, result = scored([0.1, 0.2, 0.7, 0.3, 0.8, 0.9], threshold=0.5)
    assert run(result, pd.DataFrame({"score": [np.nan, np.inf, -np.inf, 0.5]})) == [None, None, None, "yes"]


def test_nan_in_duckdb_and_text_in_sqlite_get_no_decision():
    _, result = scored([700, 650, 594, 600, 500, 400], lower_is_positive=True, threshold=594)
    nan = "UPDATE t SET score = 'NaN' WHERE score = 1"
    assert kit.on_duckdb(result.to_sql(), pd.DataFrame({"score": [1.0, 2.0]}), nan) == [None, "yes"]
    texts = pd.DataFrame({"score": ["1000", "90", "", "N/A"]})
    assert kit.on_sqlite(result.to_sql(dialect="sqlite"), texts) == ["no", "yes", None, None]
    assert kit.on_sqlite(result.to_sql(), texts) == [None] * 4


WRITTEN = {
    "money": (["$1,000", "$900", "$70,566", "$5", "$80,000", "$1,000,000"], {}),
    "per cent": (["4%", "9.5%", "24.7%", "N/A", "80%", "100%"], {"threshold": 0.247}),
    "limits": (["<0.02", "0.02", "0.61", "0.013", ">5", "0.52"], {"threshold": 0.02}),
    "starred": (["0.08", "0.1", "*0.92", "0.3", "*0.7", "*0.6"], {}),
    "padded": (["0010", "0200", "0450", "0030", "0800", "0900"], {}),
    "grades": (["low", "Low ", "HIGH", "", "medium", "high"], {}),
    "answers": (["No", "no", "Yes", "NA", "yes", "no"], {}),
    "code": ([1, 2, 7, 99, 8, 9], {"missing": {"score": 99}}),
}


@pytest.mark.parametrize("form", WRITTEN)
def test_each_way_to_write_a_score(run, form):
    rows, result = scored(WRITTEN[form][0], **WRITTEN[form][1])
    assert run(result, rows) == kit.labels(result.decisions()["decision"])


def test_a_confidence_is_read_with_its_predicted_class(run, database):
    rows = pd.DataFrame(
        {"confidence": [0.93, 0.99, 0.6, 0.94, 0.95, 0.7] * 5, "predicted": LABELS, "y": LABELS}
    )
    result = evaluate(rows, target="y", score="confidence", threshold=0.07)
    assert run(result, rows.astype({"confidence": "float64" if database == "sqlite" else "float32"}))[:4] == [
        "yes",
        "no",
        "yes",
        "no",
    ]


@pytest.mark.parametrize("cells", [["1.200,5", "2,5"], ["1.200", "2,5"], ["500-", "12"], ["(500)", "12"]])
def test_text_that_sql_cannot_read_is_an_error_that_names_the_column(run, cells):
    rows, result = scored([cells[0], *[cells[1]] * 5], "balance", threshold=100)
    with pytest.raises(ERRORS, match="balance must be stored as numbers"):
        run(result, rows[:1])
    numbers = result.study.run.table.frame[["balance"]]
    assert run(result, numbers) == kit.labels(result.decisions()["decision"])


def test_a_date_in_her_own_order_is_an_error_as_text(on_postgres):
    rows = kit.customers(200)[["joined", "left"]]
    written = rows.assign(joined=rows["joined"].dt.strftime("%d/%m/%Y"))
    result = evaluate(written, target="left")
    assert on_postgres(result.to_sql(), rows) == result.decisions()["final_decision"].tolist()
    with pytest.raises(psycopg.Error, match="joined must be a date"):
        on_postgres(result.to_sql(), written[rows["joined"].dt.day < 13])


def test_vectors_are_refused_by_name():
    _, result = scored([f"[{1 - p:.1f}, {p}]" for p in (0.1, 0.2, 0.7, 0.3, 0.8, 0.9)], "probability")
    with pytest.raises(InputError, match='lists of scores in "probability"'):
        result.to_sql()


def test_no_reserved_word_goes_without_quotes(on_postgres):
    query = "(SELECT array_agg(word) FROM pg_get_keywords() WHERE catcode IN ('R', 'T'))"
    (words,) = on_postgres(query, pd.DataFrame({"a": [1]}))
    assert "user" in words and [word for word in words if DIALECTS["postgres"].name(word) == word] == []


def test_the_standard_sql_has_one_guard_at_its_end_and_no_branch_that_cannot_occur():
    rows = kit.customers(300)
    rows = rows[["age", "member", "left"]].assign(
        **{"Months Late": rows["times"] - 2, "Paid Out": rows["amount"]}
    )
    lines = body(evaluate(rows, target="left", kind={"Months Late": "category"}).to_sql())
    assert [place for place, line in enumerate(lines) if "JSON" in line] == [len(lines) - 1]
    assert sum("WHEN 'false'" in line for line in lines) == 1  # for "member" alone


def test_snowflake_gets_the_names_that_it_stores_and_bigquery_no_more_than_it_takes(monkeypatch):
    rows = kit.customers(200)[["age", "left"]].assign(**{"the amount": kit.customers(200)["amount"]})
    result = evaluate(rows, target="left")
    query = result.to_sql(dialect="snowflake")
    assert '"AGE"' in query and '"age"' not in query and '"the amount"' in query
    assert DIALECTS["bigquery"].most_characters <= 1_048_576
    monkeypatch.setitem(DIALECTS, "bigquery", replace(DIALECTS["bigquery"], most_characters=300))
    with pytest.raises(InputError, match="BigQuery is given at most 300"):
        result.to_sql(dialect="bigquery")


def test_a_long_code_is_matched_where_a_float_prints_with_an_exponent(run):
    rows = pd.DataFrame({"score": 0.5, "shop": ["12345678", "12345679"] * 10, "y": ["yes", "no"] * 10})
    thresholds = {"12345678": 0.4, "12345679": 0.6}
    options = {"kind": {"shop": "category"}, "threshold_by": "shop", "segment_threshold": thresholds}
    result = evaluate(rows, target="y", score="score", **options)
    printed = rows.assign(shop=["1.2345678E7", "1.2345679E7"] * 10)  # as Spark prints them
    for stored in (rows, rows.astype({"shop": float}), printed):
        assert run(result, stored) == rows["y"].tolist()
    assert "AS FLOAT) AS BIGINT)" in result.to_sql(dialect="sqlserver")
