"""Real databases. Each `on_…` loads a frame as the table t, and gives an expression's value for every row."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
from psycopg.sql import Identifier

UNPACKED = Path(__file__).resolve().parents[2] / ".venv" / "postgres"
# Far from UTC, so that a query which relies on the session's time zone goes wrong.
FAR_ZONE = "Pacific/Auckland"


def on_sqlite(expression, frame):
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("t", database, index=False)
        return [row[0] for row in database.execute(f"SELECT {expression} FROM t ORDER BY rowid")]


def on_duckdb(expression, source, before=""):
    """`source` is a frame, or a CSV file whose types DuckDB works out for itself."""
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False, "threads": 1}
    with duckdb.connect(config=offline) as database:
        database.execute(f"SET TimeZone = '{FAR_ZONE}'")
        rows = database.from_df(source) if hasattr(source, "columns") else database.read_csv(str(source))
        rows.create("t")
        # DuckDB tidies the names that it is given.
        for given, name in zip(rows.columns, getattr(source, "columns", rows.columns), strict=True):
            if given != name:
                database.execute(f"ALTER TABLE t RENAME {_quoted(given)} TO {_quoted(name)}")
        query = f"{before}; SELECT {expression} FROM t ORDER BY rowid"
        return [row[0] for row in database.execute(query).fetchall()]


def _quoted(name):
    return Identifier(name).as_string()


def column_type(cells, types):
    """`types` has a database's names for: double, single, whole, boolean, time, zoned time and text."""
    double, single, whole, boolean, naive, zoned, text = types.split(", ")
    if cells.dtype.kind == "M":
        return zoned if cells.dt.tz else naive
    fraction = single if cells.dtype == "float32" else double
    return {"f": fraction, "i": whole, "b": boolean}.get(cells.dtype.kind, text)


def plain_rows(frame, keep_nan=False):
    """Each row, with its number first."""
    for number, row in enumerate(frame.astype(object).itertuples(index=False)):
        cells = [cell.to_pydatetime() if isinstance(cell, pd.Timestamp) else cell for cell in row]
        stays = [keep_nan and kind.kind == "f" for kind in frame.dtypes]
        yield [
            number,
            *(None if pd.isna(c) and not kept else c for c, kept in zip(cells, stays, strict=True)),
        ]


def postgres_folder():
    found = [Path(path).resolve() for path in [shutil.which("initdb")] if path]
    found += [path for root in (Path("/"), UNPACKED) for path in root.glob("usr/lib/postgresql/*/bin/initdb")]
    return found[0].parent if found else None


@contextlib.contextmanager
def server_folder():
    """A folder, and the keywords that run a program as its owner: no database server will run as root."""
    with tempfile.TemporaryDirectory() as folder:
        owner = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        if owner:
            shutil.chown(folder, "nobody")
        yield Path(folder), {"cwd": folder, **owner}


@contextlib.contextmanager
def started(command, connect, log, stop, **keywords):
    """A connection to a server that lives as long as this block."""
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, **keywords)
    try:
        deadline, connection = time.monotonic() + 120, None
        while connection is None:
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
            with contextlib.suppress(Exception):
                connection = connect()
        with connection:
            yield connection
    finally:
        server.send_signal(stop)
        server.wait()


@contextlib.contextmanager
def postgres():
    """It listens on no port, only on a socket in its own folder."""
    programs = postgres_folder()
    with server_folder() as (folder, keywords):
        if programs.is_relative_to(UNPACKED):
            libraries = os.pathsep.join(map(str, UNPACKED.glob("**/lib/*-linux-gnu")))
            keywords["env"] = os.environ | {"LD_LIBRARY_PATH": libraries}
        setup = ["--no-sync", "--auth=trust", "--username=tester", "--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(
            [programs / "initdb", *setup, "data"], check=True, stdout=subprocess.DEVNULL, **keywords
        )
        command = [
            programs / "postgres",
            "-D",
            "data",
            "-F",
            "-k",
            folder,
            "-h",
            "",
            "-p",
            "5432",
            "--jit=off",
        ]

        def connect():
            return psycopg.connect(
                host=str(folder), port=5432, user="tester", dbname="postgres", autocommit=True
            )

        with started(command, connect, folder / "log", signal.SIGQUIT, **keywords) as database:
            database.execute("SET TIME ZONE 13")

            def on_postgres(expression, frame):
                """A missing number is stored as NaN."""
                types = "float8, real, bigint, boolean, timestamp, timestamptz, text"
                columns = [f"{_quoted(name)} {column_type(cells, types)}" for name, cells in frame.items()]
                database.execute(f"DROP TABLE IF EXISTS t; CREATE TABLE t (place int, {', '.join(columns)})")
                with database.cursor().copy("COPY t FROM STDIN") as copy:
                    for row in plain_rows(frame, keep_nan=True):
                        copy.write_row(row)
                return [row[0] for row in database.execute(f"SELECT {expression} FROM t ORDER BY place")]

            yield on_postgres
