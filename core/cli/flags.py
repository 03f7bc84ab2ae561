"""The command's options. A flag with no value is a switch, and "..." marks one that may be repeated."""

from collections.abc import Callable
from typing import Any

import click

from ..messages import InputError, flag

Flags = dict[str, str]


OUTPUT: Flags = {
    "--json": "Print JSON, and nothing else.",
    "--html FILE": "Write the report.",
    "--decisions FILE": "Write the rows with score and decision, as CSV or xlsx.",
    "--apply FILE": "Say if the rule holds on this new file, and make --decisions hold its rows.",
    "--thresholds FILE": "Write the counts at every threshold, as CSV or xlsx.",
    "--export-model FILE": "Write the model, and FILE.py, which shows how to use it.",
    "--export-rule FILE": "Write the rule as JSON, for a service to read.",
    "--sql FILE": "Write the rule as SQL.",
    "--sql-score FILE": "Write the score as SQL, for production to log.",
    "--sql-dialect NAME": "standard (default), postgres, sqlite, duckdb, mysql, spark, bigquery, snowflake or"
    " sqlserver.",
    "--script FILE": "Write a script that repeats the run, and FILE.csv, the rows that it reads.",
    "--save FILE": "Write the study.",
    "--no-table": "Leave the table out of the study.",
}
CHECK: Flags = {
    "--strict": "Exit 3 unless the rule holds.",
    "--target COLUMN": 'The label, where FILE has another name for it. "" says that there is none.',
    "--labels FILE": "The new rows' labels are in this second file.",
    "--join-on COLUMN": "The column that matches each row with its label. Default: the one that both have.",
    "--period COLUMN": "The dates, or the names of the periods. Default: the file's dates.",
    "--json": "Print JSON, and nothing else.",
    "--html FILE": "Write the answer with its charts.",
    "--save FILE": "Choose again on the new rows, and write that as a new study.",
    "--encoding NAME": "The text encoding of FILE.",
    "--date-order ORDER": "dmy or mdy, where neither FILE nor the study settles it.",
}
SERVER: Flags = {
    "--port N": "Default: the first free port from 8501.",
    "--host ADDRESS": "Listen on this address; 0.0.0.0 opens the app to the room.",
    "--public-url URL": "The address by which a proxy or hosting service shows the app.",
    "--share": "With --host or --public-url, let every visitor see FILE.",
    "--no-browser": "Do not open a browser.",
}


def with_flags(*tables: Flags) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        for usage, help_text in reversed([entry for table in tables for entry in table.items()]):
            name, _, value = usage.partition(" ")
            if value:
                # Click would keep only the last of a repeated option.
                shape: dict[str, Any] = {"metavar": value, "multiple": True}
                shape["type"] = int if name == "--port" else str  # the options read their own values
            else:
                if usage not in OUTPUT | SERVER | CHECK:  # a saved study may have it on
                    name += f"/--no-{name[2:]}"
                shape = {"is_flag": True, "default": None}
            function = click.option(name, help=help_text, **shape)(function)
        return function

    return decorate


def name_of(usage: str) -> str:
    """Such as export_rule, for "--export-rule FILE"."""
    return usage.split()[0][2:].replace("-", "_")


def given(values: dict[str, Any], table: Flags = SERVER) -> dict[str, Any]:
    """Those of the table's options that were really typed."""
    found = {}
    for usage in table:
        name = name_of(usage)
        value = values[name]
        if isinstance(value, tuple) and not usage.endswith("..."):
            if len(set(value)) > 1:
                raise InputError(f"{flag(name)} is given more than once. Keep one.")
            value = next(iter(value), None)
        if value not in (None, ()):
            found[name] = value
    return found
