"""The warehouse query on real engines.

DuckDB groups 100 million Parquet rows in a process of its own, whose time and peak memory are taken. The
counts at every threshold offered are then checked by a plain pass over the same file. A local Spark session
and a PostgreSQL server on a private socket group each kind of awkward score, under awkward names, and their
results are checked against the ungrouped rows.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.exports.warehouse import WAREHOUSES, grouping_query
from tests.data.grouped import SCORES, faults, offered_thresholds, opened, scored_rows, stated_auc_error

from .measure import WORK, Line, peak_memory

ROWS, BATCH = 100_000_000, 1_000_000
ROWS_CHECKED = 200_000
LABEL, POSITIVE, SCORE = 'the "label`', "it's \\ fraud", "Model's score"

_DUCKDB = (
    "import duckdb, sys; duckdb.sql('PRAGMA disable_progress_bar');"
    " duckdb.sql(sys.argv[1]).write_csv(sys.argv[2])"
)
_SPARK = """
import json, sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[2]").config(map={
    "spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.shuffle.partitions": "2",
}).getOrCreate()
for folder, query in json.load(sys.stdin).items():
    spark.sql(query).coalesce(1).write.csv(folder, header=True, escape='"')
"""


def run() -> Iterator[Line]:
    yield from _duckdb_at_scale()
    tables = {kind: scored_rows(kind, ROWS_CHECKED) for kind in SCORES}
    for name, engine in (("PostgreSQL", _on_postgresql), ("Spark", _on_spark)):
        with tempfile.TemporaryDirectory() as folder:
            results = engine([_awkwardly_named(rows) for rows in tables.values()], Path(folder))
        wrong = [
            kind
            for (kind, rows), result in zip(tables.items(), results, strict=True)
            if faults(result, rows) or faults(result, rows, flipped=True)
        ]
        verdict = f"wrong for {', '.join(wrong)}" if wrong else "the same"
        work = f"{name}: {len(tables)} kinds of score, {ROWS_CHECKED:,} rows each"
        yield Line(work, verdict, "the ungrouped rows", "the same", not wrong)


def _duckdb_at_scale() -> Iterator[Line]:
    source, result = _big_file(), WORK / "grouped.csv"
    query = grouping_query("DuckDB", table=str(source), label="fraud", positive="true", score="score")
    start = time.perf_counter()
    with (
        subprocess.Popen([sys.executable, "-c", _DUCKDB, query, result]) as process,
        peak_memory(process.pid) as peak,
    ):
        if process.wait():
            raise RuntimeError("DuckDB could not run the query")
    took = time.perf_counter() - start
    ours = f"{took:.1f} s, {peak.megabytes:,.0f} MB; the result is {result.stat().st_size / 1e6:.1f} MB"
    holds = took < 60 and peak.megabytes < 2000
    yield Line(f"DuckDB: group {ROWS:,} Parquet rows", ours, "", "under 60 s and 2 GB", holds)

    study = opened(result.read_bytes())
    sweep, thresholds = study.evaluation.tuning.sweep, offered_thresholds(study)
    flagged = np.zeros((2, len(thresholds)))
    for batch in pq.ParquetFile(source).iter_batches(BATCH):
        y_true, scores = (column.to_numpy(zero_copy_only=False) for column in batch.columns)
        for side, own in enumerate((scores[y_true], scores[~y_true])):
            flagged[side] += len(own) - np.searchsorted(np.sort(own), thresholds)
    wrong = np.count_nonzero(
        (flagged != np.array([sweep.tp, sweep.fp])[:, sweep.index(thresholds)]).any(axis=0)
    )
    ours = f"{wrong} wrong; AUC within {stated_auc_error(study):g}"
    yield Line(
        f"Its counts at {len(thresholds):,} thresholds", ours, "the ungrouped rows", "none wrong", not wrong
    )


def _big_file() -> Path:
    path = WORK / "warehouse.parquet"
    if not path.exists():
        random, unfinished = np.random.default_rng(0), path.with_suffix(".part")
        with pq.ParquetWriter(unfinished, pa.schema({"fraud": pa.bool_(), "score": pa.float64()})) as writer:
            for _ in range(ROWS // BATCH):
                scores = 1 / (1 + np.exp(-random.normal(-9, 2.5, BATCH)))
                writer.write_table(pa.table({"fraud": random.random(BATCH) < scores, "score": scores}))
        unfinished.rename(path)
    return path


def _awkwardly_named(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({LABEL: rows["label"].replace("fraud", POSITIVE), SCORE: rows["score"]})


def _query(dialect: str, table: str) -> str:
    return grouping_query(dialect, table=table, label=LABEL, positive=POSITIVE, score=SCORE)


def _on_spark(tables: list[pd.DataFrame], folder: Path) -> list[bytes]:
    python = WORK / "spark" / "bin" / "python"
    if not (python.parent / "pyspark").exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", python.parents[1]], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "pyspark"], check=True)
    queries = {}
    for number, rows in enumerate(tables):
        rows.to_parquet(source := folder / f"{number}.parquet")
        queries[str(folder / str(number))] = _query("Spark SQL", str(source))
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": str(python)}
    _output([python, "-c", _SPARK], json.dumps(queries).encode(), cwd=folder, env=environment)
    return [next(Path(result).glob("*.csv")).read_bytes() for result in queries]


def _on_postgresql(tables: list[pd.DataFrame], folder: Path) -> list[bytes]:
    name, results = WAREHOUSES["PostgreSQL"].name, []
    with _postgresql(folder) as psql:
        psql(f"CREATE TABLE scored ({name(LABEL)} text, {name(SCORE)} double precision)", b"")
        for rows in tables:
            psql("TRUNCATE scored; COPY scored FROM STDIN CSV HEADER", rows.to_csv(index=False).encode())
            results.append(psql(f"COPY ({_query('PostgreSQL', 'public.scored')}) TO STDOUT CSV HEADER", b""))
    return results


@contextmanager
def _postgresql(folder: Path) -> Iterator[Callable[[str, bytes], bytes]]:
    """A new server that listens only on a socket in `folder`, and a way to send it a command."""
    on_path = shutil.which("initdb")
    programs = (
        Path(on_path).resolve().parent
        if on_path
        else Path(_output(["pg_config", "--bindir"]).decode().strip())
    )
    user = "nobody" if os.geteuid() == 0 else None  # the server does not run as root
    if user:
        shutil.chown(folder, user)
    data = ["-D", folder / "data"]
    _output([programs / "initdb", *data, "-U", "bench", "-A", "trust", "--no-sync"], cwd=folder, user=user)
    control = [programs / "pg_ctl", *data, "-l", folder / "log"]
    _output([*control, "-o", f"-k {folder} -c listen_addresses=''", "start"], cwd=folder, user=user)
    try:
        psql = [programs / "psql", "-qX", "-h", folder, "-U", "bench", "postgres", "-c"]
        yield lambda command, given: _output([*psql, command], given)
    finally:
        _output([*control, "stop"], cwd=folder, user=user)


def _output(command: Sequence[Any], given: bytes = b"", **options: Any) -> bytes:
    done = subprocess.run(command, input=given, capture_output=True, **options)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    return bytes(done.stdout)
