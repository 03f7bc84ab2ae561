"""What differs between databases. sqlglot writes names, text and the usual functions; the rest is listed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

# In sqlglot's own dialect, with x and y for the arguments.
TRANSLATED = {
    "double": "CAST(x AS DOUBLE)",
    "text": "CAST(x AS TEXT)",
    # By way of its shortest digits, a single-precision 0.7 is 0.7.
    "as_printed": "CAST(CAST(x AS TEXT) AS DOUBLE)",
    "clamped": "LEAST(GREATEST(x, -y), y)",
    "only_digits": "LTRIM(x, '0123456789.e+-') = ''",
    "bound": "x",
    # MySQL and SQL Server ignore trailing spaces when they compare text.
    "with_padding": "x",
    "log": "LN(x)",
    # NaN is above every number in PostgreSQL, DuckDB and Spark.
    "is_number": "ABS(x) < 1e300",
    "month": "EXTRACT(MONTH FROM x)",
    # The error that this cast raises quotes the message.
    "error": "CAST(x || y AS DOUBLE)",
}
# Each dialect gives "time" and "utc", a plain timestamp from a column without a time zone and with one, and
# from that "days" since 1970 and "weekday", with Monday as 1.
POSTGRES = {
    "time": "CAST({0} AS TIMESTAMP)",
    "utc": "(CAST({0} AS TIMESTAMPTZ) AT TIME ZONE 'UTC')",
    "days": "CAST(EXTRACT(EPOCH FROM {0}) AS DOUBLE PRECISION) / 86400",
    "weekday": "EXTRACT(ISODOW FROM {0})",
}
# SQLite compares a column of text as numbers only against a cast, and then ranks other text above them all.
STANDARD = POSTGRES | {
    "is_number": "{0} < CAST(1e300 AS DOUBLE PRECISION) AND ABS({0}) < 1e300",
    # A cut-off has no cast, to be easy to read. With the plus, text is never taken for a number.
    "is_comparable": "+{0} BETWEEN -1e300 AND 1e300",
    "clamped": "CASE WHEN {0} > {1} THEN {1} WHEN {0} < -{1} THEN -{1} ELSE {0} END",
    "only_digits": "LTRIM({0}, '0123456789.e+-') = ''",
    # A bad JSON path stops SQLite and DuckDB, and the cast stops PostgreSQL.
    "error": "CAST(COALESCE(CAST('{{}}' AS JSON) ->> ('$ ' || {0} || {1}), {0} || {1}) AS DOUBLE PRECISION)",
}
SQLITE = {
    "bound": "CAST({0} AS REAL)",
    "is_number": "{0} < CAST(1e300 AS REAL) AND ABS({0}) < 1e300",
    "as_printed": "CAST({0} AS REAL)",
    "clamped": "MIN(MAX({0}, -{1}), {1})",
    "error": "JSON_EXTRACT('{{}}', {0} || {1})",
    "time": "{0}",
    "utc": "{0}",
    "days": "JULIANDAY({0}) - 2440587.5",
    "month": "CAST(STRFTIME('%m', {0}) AS INTEGER)",
    "weekday": "(STRFTIME('%w', {0}) + 6) % 7 + 1",
}
MYSQL = {
    # The usual collations take é for e.
    "text": "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_bin",
    "with_padding": "CONCAT({0}, '|')",
    "is_number": "{0} REGEXP '^ *[-+]?[.]?[0-9]'",
    "only_digits": "{0} REGEXP '^[0-9.e+-]*$'",
    # An overflow is the one error to be had in a query, and it quotes its expression.
    "error": "EXP(1000 + LENGTH(CONCAT({0}, {1})))",
    "time": "CAST({0} AS DATETIME(6))",
    "utc": "TIMESTAMPADD(MICROSECOND, UNIX_TIMESTAMP({0}) * 1000000, TIMESTAMP '1970-01-01 00:00:00')",
    "days": "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', {0}) / 864e8",
    "weekday": "WEEKDAY({0}) + 1",
}
SPARK = {
    "error": "RAISE_ERROR({0} || {1})",
    "time": "CAST({0} AS TIMESTAMP_NTZ)",
    "utc": "(TIMESTAMP_NTZ '1970-01-01' + UNIX_MICROS(CAST({0} AS TIMESTAMP)) * INTERVAL '0.000001' SECOND)",
    "days": "TIMESTAMPDIFF(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', {0}) / 864e8",
    "weekday": "WEEKDAY({0}) + 1",
}
BIGQUERY = {
    "error": "ERROR({0} || {1})",
    "time": "CAST({0} AS DATETIME)",
    "utc": "DATETIME(CAST({0} AS TIMESTAMP))",
    "days": "DATETIME_DIFF({0}, DATETIME '1970-01-01', MICROSECOND) / 864e8",
    "weekday": "MOD(EXTRACT(DAYOFWEEK FROM {0}) + 5, 7) + 1",
}
SNOWFLAKE = {
    "as_printed": "CAST({0} AS DOUBLE)",
    "time": "CAST({0} AS TIMESTAMP_NTZ)",
    "utc": "CAST(CONVERT_TIMEZONE('UTC', CAST({0} AS TIMESTAMP_TZ)) AS TIMESTAMP_NTZ)",
    "days": "CAST(DATE_PART(EPOCH_MICROSECOND, {0}) AS DOUBLE) / 864e8",
    "weekday": "DAYOFWEEKISO({0})",
}
SQL_SERVER = {
    "text": "CONVERT(NVARCHAR(4000), {0}, 121) COLLATE Latin1_General_100_BIN2",
    "with_padding": "CONCAT({0}, '|')",
    "as_printed": "CAST({0} AS FLOAT)",  # as text, a float keeps only six digits
    "clamped": STANDARD["clamped"],
    "only_digits": "{0} NOT LIKE '%[^-0-9.e+]%'",
    "error": "CAST(CONCAT({0}, {1}) AS INT)",
    "time": "CAST({0} AS DATETIME2)",
    "utc": "CAST(SWITCHOFFSET(CAST({0} AS DATETIMEOFFSET), '+00:00') AS DATETIME2)",
    "days": "DATEDIFF_BIG(MICROSECOND, '1970-01-01', {0}) / 864e8",
    "weekday": "DATEDIFF(DAY, CAST('0001-01-01' AS DATE), {0}) % 7 + 1",
}


@dataclass(frozen=True)
class SqlDialect:
    title: str
    sqlglot: str
    own: Mapping[str, str]
    quotes_like: str = ""  # a dialect whose quotes it uses; plain names then go without
    names_steps: bool = True  # a subquery in FROM may read the outer row
    was_run: bool = True  # and not only parsed

    def write(self, function: str, *arguments: str) -> str:
        return (self.own.get(function) or _translated(function, self.sqlglot)).format(*arguments)

    def name(self, column: str) -> str:
        from sqlglot import exp  # slow to import

        if self.quotes_like and re.fullmatch("[a-z][a-z0-9_]*", column) and column not in _keywords():
            return column
        return exp.to_identifier(column, quoted=True).sql(self.quotes_like or self.sqlglot)

    def text(self, value: str) -> str:
        from sqlglot import exp

        is_national = self.sqlglot == "tsql" and not value.isascii()
        return (exp.National(this=value) if is_national else exp.Literal.string(value)).sql(self.sqlglot)


DIALECTS = {
    "standard": SqlDialect("Standard", "postgres", STANDARD, "postgres"),
    "postgres": SqlDialect("PostgreSQL", "postgres", POSTGRES, "postgres"),
    # In double quotes, SQLite would take an unknown name for text.
    "sqlite": SqlDialect("SQLite", "sqlite", SQLITE, "mysql"),
    "duckdb": SqlDialect("DuckDB", "duckdb", POSTGRES | {"error": "ERROR({0} || {1})"}, "duckdb"),
    "mysql": SqlDialect("MySQL or MariaDB", "mysql", MYSQL, names_steps=False),
    "spark": SqlDialect("Spark", "spark", SPARK),
    "bigquery": SqlDialect("BigQuery", "bigquery", BIGQUERY, was_run=False),
    "snowflake": SqlDialect("Snowflake", "snowflake", SNOWFLAKE, names_steps=False, was_run=False),
    "sqlserver": SqlDialect("SQL Server", "tsql", SQL_SERVER, was_run=False),
}
# Reserved in PostgreSQL or SQLite, and in none of sqlglot's lists.
MORE_KEYWORDS = (
    "autoincrement current_catalog current_role current_schema nothing raise system_user transaction"
)


def real(value: float) -> str:
    """A long number gets an exponent, or a database may take it for a decimal and round it twice."""
    written = repr(float(value) + 0.0).removesuffix(".0")
    return f"{written}e0" if len(written) > 9 and "e" not in written else written


@cache
def _translated(function: str, dialect: str) -> str:
    from sqlglot import exp, parse_one

    def argument(node: exp.Expr) -> exp.Expr:
        return exp.Var(this={"x": "{0}", "y": "{1}"}[node.name]) if isinstance(node, exp.Column) else node

    return parse_one(TRANSLATED[function]).transform(argument).sql(dialect)


@cache
def _keywords() -> frozenset[str]:
    from sqlglot import Dialect

    dialects = [Dialect.get_or_raise(name) for name in ("duckdb", "mysql", "redshift", "sqlite")]
    lists = [(*each.tokenizer_class.KEYWORDS, *each.generator_class.RESERVED_KEYWORDS) for each in dialects]
    return frozenset(word.lower() for words in (*lists, MORE_KEYWORDS.split()) for word in words)
