"""The SQL on real MariaDB and Spark."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid

import numpy as np
import pandas as pd
import pymysql
import pytest

from core import evaluate
from core.exports.sql import DIALECTS
from tests.exports import databases, kit, untidy
from tests.exports.test_sql import LABELS, WRITTEN, scored

pytestmark = pytest.mark.filterwarnings("ignore:No decision")


def mariadb():
    """It listens on no port, only on a socket in its own folder."""
    with databases.server_folder() as (folder, keywords):
        shared = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"]
        setup = ["mariadb-install-db", *shared, "--auth-root-authentication-method=normal"]
        subprocess.run(setup, check=True, stdout=subprocess.DEVNULL, **keywords)
        program = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        command = [program, *shared, "--skip-networking", f"--socket={folder}/socket"]

        def connect():
            return pymysql.connect(unix_socket=f"{folder}/socket", user="root", database="test")

        with databases.started(command, connect, folder / "log", signal.SIGKILL, **keywords) as database:
            cursor = database.cursor()

            def run(expression, frame):
                types = "double, float, bigint, bit(1), datetime(6), timestamp(6) NULL, text CHARSET utf8mb4"
                name = DIALECTS["mysql"].name
                columns = [f"{name(each)} {databases.column_type(frame[each], types)}" for each in frame]
                zoned = frame.select_dtypes("datetimetz")
                in_utc = frame.assign(**{each: zoned[each].dt.tz_convert(None) for each in zoned})
                cursor.execute(f"CREATE OR REPLACE TABLE t (place int, {', '.join(columns)})")
                cursor.execute("SET time_zone = '+00:00'")
                marks = ", ".join(["%s"] * (1 + frame.shape[1]))
                cursor.executemany(f"INSERT INTO t VALUES ({marks})", list(databases.plain_rows(in_utc)))
                cursor.execute("SET time_zone = '+13:00'")
                cursor.execute(f"SELECT {expression} FROM t ORDER BY place")
                return [row[0] for row in cursor.fetchall()]

            yield run


def spark():
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "ui.enabled": "false",
            "sql.session.timeZone": databases.FAR_ZONE,
            "sql.warehouse.dir": folder,
        }
        session = SparkSession.builder.master("local[1]").config(
            map={f"spark.{k}": v for k, v in settings.items()}
        )
        session = session.getOrCreate()

        def run(expression, frame):
            """From a file, as a real table is: Spark works out rows that it holds in memory another way."""
            path = f"{folder}/{uuid.uuid4()}.parquet"
            frame.assign(place=range(len(frame))).to_parquet(path, coerce_timestamps="us")
            session.read.parquet(path).createOrReplaceTempView("t")
            return [row[1] for row in sorted(session.sql(f"SELECT place, {expression} FROM t").collect())]

        yield run
        session.stop()


@pytest.fixture(scope="module", params=["mysql", "spark"])
def run(request):
    for on_database in {"mysql": mariadb, "spark": spark}[request.param]():

        def decisions(result, rows, on=on_database):
            return on(result.to_sql(dialect=request.param), rows)

        decisions.dialect = request.param
        yield decisions


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", untidy.KINDS, ids=str)
def test_untidy_tables(run, kind, seed, tmp_path):
    # MariaDB has no name that ends in a space.
    case = untidy.untidy(kind, seed, tmp_path, [form for form in untidy.HEADERS if not form.endswith(" ")])
    assert run(case.result, case.frame) == case.as_text


@pytest.mark.parametrize("form", WRITTEN)
def test_each_way_to_write_a_score(run, form):
    rows, result = scored(WRITTEN[form][0], **WRITTEN[form][1])
    assert run(result, rows) == kit.labels(result.decisions()["decision"])


def test_single_precision_and_missing_scores(run):
    rows, result = scored([0.1, 0.2, 0.7, 0.3, 0.8, 0.9], threshold=0.7)
    assert run(result, rows.astype({"score": "float32"})) == LABELS
    assert run(result, pd.DataFrame({"score": [np.nan, 0.7]})) == [None, "yes"]


def test_text_that_cannot_be_read_is_an_error_that_names_the_column(run):
    rows, result = scored(["(500)", *["12"] * 5], "balance", threshold=100)
    with pytest.raises(Exception, match="balance must be stored as numbers"):
        run(result, rows)


def test_an_outlier_under_softmax(run):
    rows = kit.customers(200)[["age", "amount", "grade"]]
    result, new = evaluate(rows, target="grade", min_confidence=0.5), rows[:3].assign(age=[1e9, -1e9, 40])
    assert run(result, new) == result.decisions(new)["decision"].tolist()


def test_a_flag_is_read_as_a_number_or_a_category_however_it_is_stored(run):
    rows = kit.customers(200)
    rows = rows[["age", "left"]].assign(flag=(rows["member"] == "Yes").astype(int))
    for options in ({}, {"kind": {"flag": "category"}}, {"threshold_by": "flag"}):
        result = evaluate(rows, target="left", **options)
        stored = rows.astype({"flag": bool})  # BIT(1) in MariaDB
        if run.dialect == "mysql" or options.get("kind"):
            assert run(result, stored) == result.decisions()["final_decision"].tolist()


def test_stray_text_among_plain_numbers_is_an_error(run):
    rows, result = scored([0.1, 0.2, 0.7, 0.3, 0.8, 0.9], "dose", threshold=0.7)
    assert run(result, rows.astype({"dose": str})) == LABELS
    for cell in ("1,5", "high"):
        with pytest.raises(Exception, match=r"dose|CAST_INVALID_INPUT"):
            run(result, rows.assign(dose=cell))
