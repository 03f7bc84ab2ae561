"""What differs between databases. sqlglot writes names, text and the usual functions; the rest is listed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

NUMERAL = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?$'"
THOUSANDS = "'^[1-9][0-9]?[0-9]?(,[0-9][0-9][0-9]?)*,[0-9][0-9][0-9]([.e][^,]*)?$'"
THOUSANDS_BY_LIKE = (
    "({0} LIKE '%,___' OR {0} LIKE '%,___.%') AND {0} NOT LIKE '%,_._' AND {0} NOT LIKE '%.%,%'"
    " AND {0} NOT LIKE '0%' AND SUBSTRING({0}, 2, 3) LIKE '%,%'"
)
# In sqlglot's own dialect, with x and y for the arguments.
TRANSLATED = {
    "double": "CAST(x AS DOUBLE)",
    "text": "CAST(x AS TEXT)",
    # By way of its shortest digits, a single-precision 0.7 is 0.7.
    "as_printed": "CAST(CAST(x AS TEXT) AS DOUBLE)",
    "clamped": "LEAST(GREATEST(x, -y), y)",
    "is_numeral": f"REGEXP_LIKE(x, {NUMERAL})",
    "has_thousands": f"REGEXP_LIKE(x, {THOUSANDS})",
    "whole_text": "CAST(CAST(CAST(x AS DOUBLE) AS BIGINT) AS TEXT)",
    "trimmed": "TRIM(x)",
    "is_not_iso": "x NOT LIKE '____-__-__%'",
    "bound": "x",
    # Where a dialect has "is_stray_text", a guard is joined to the expression with these.
    "blame": "x",
    "stop_for": "x",
    "guarded": "NULLIF(x, y)",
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
POSTGRES_ONLY = {"trimmed": r"TRIM({0}, E' \t\n\r\u00a0')"}
DUCKDB_ONLY = {"trimmed": r"TRIM({0}, E' \t\n\r' || CHR(160))", "error": "ERROR({0} || {1})"}
# SQLite compares a column of text as numbers only against a cast, and then ranks other text above them all.
STANDARD = POSTGRES | {
    "is_number": "{0} < CAST(1e300 AS DOUBLE PRECISION) AND ABS({0}) < 1e300",
    # A cut-off has no cast, to be easy to read. With the plus, text is never taken for a number.
    "is_comparable": "+{0} BETWEEN -1e300 AND 1e300",
    "clamped": "CASE WHEN {0} > {1} THEN {1} WHEN {0} < -{1} THEN -{1} ELSE {0} END",
    "is_numeral": "LTRIM({0}, '0123456789.e+-') = '' AND LTRIM({0}, '.e+-') <> ''"
    " AND REPLACE({0}, 'e-', 'e') NOT LIKE '%_-%' AND {0} NOT LIKE '%.%.%'",
    "has_thousands": THOUSANDS_BY_LIKE,
    "is_stray_text": "{0} <> CAST({0} AS DOUBLE PRECISION) AND {0} || '' NOT IN ({1})",
    "is_unknown": "{0} || '' = {1}",  # SQLite takes an unknown name in double quotes for text
    "stop_for": "CAST('{{}}' AS JSON) ->> ('$ This column is missing, or has text among numbers: ' || {0})",
    # A bad JSON path stops SQLite and DuckDB, and the cast stops PostgreSQL.
    "error": "CAST(COALESCE(CAST('{{}}' AS JSON) ->> ('$ ' || {0} || {1}), {0} || {1}) AS DOUBLE PRECISION)",
}
SQLITE = {
    "bound": "CAST({0} AS REAL)",
    "is_number": "{0} < CAST(1e300 AS REAL) AND ABS({0}) < 1e300",
    "is_numeral": "{0} = CAST({0} AS REAL)",
    "has_thousands": THOUSANDS_BY_LIKE.replace("SUBSTRING", "SUBSTR"),
    "is_stray_text": "{0} <> CAST({0} AS REAL) AND {0} NOT IN ({1})",
    "stop_for": "JSON_EXTRACT('{{}}', 'This column has text among numbers: ' || {0})",
    "is_not_iso": "{0} NOT LIKE '____-__-__%' OR JULIANDAY(UPPER({0})) IS NULL",
    "trimmed": "TRIM({0}, CHAR(32, 9, 10, 13, 160))",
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
    # Numbers have the binary character set, and so has BIT, whose text is a byte and not a digit.
    "is_number": "IF(CHARSET({0}) = 'binary', {0} IS NOT NULL, CONVERT({0} USING utf8mb4) REGEXP '[0-9]')",
    "as_printed": "IF({0} = 1, 1, CAST(CAST({0} AS CHAR) AS DOUBLE))",
    "bit": "CHAR({0} USING utf8mb4) COLLATE utf8mb4_bin",
    "is_numeral": f"{{0}} REGEXP {NUMERAL}",
    "has_thousands": f"{{0}} REGEXP {THOUSANDS}",
    "is_stray_text": f"CHARSET({{0}}) <> 'binary' AND TRIM(CONVERT({{0}} USING utf8mb4)) NOT REGEXP {NUMERAL}"
    " AND {0} NOT IN ({1})",
    "blame": "EXP(1000 + LENGTH(CONCAT({0}, ' has text among numbers', RAND())))",  # or it is raised unasked
    "guarded": "COALESCE({1}, {0})",  # NULLIF would skip the check where there is no decision
    "whole_text": "CONVERT(CAST(CAST({0} AS DOUBLE) AS SIGNED) USING utf8mb4)",
    "trimmed": "REGEXP_REPLACE({0}, '^[[:space:]]+|[[:space:]]+$', '')",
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
    "is_numeral": "{0} LIKE '%[0-9]%' AND TRY_CAST({0} AS FLOAT) IS NOT NULL",
    "has_thousands": THOUSANDS_BY_LIKE,
    "whole_text": "CONVERT(NVARCHAR(4000), CAST(CAST({0} AS FLOAT) AS BIGINT))",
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
    lowers_every_letter: bool = True  # SQLite lowers only those of ASCII
    folds_to_upper: bool = False  # it stores a name that was given without quotes in upper case
    most_characters: int = 16_000_000

    def write(self, function: str, *arguments: str) -> str:
        return (self.own.get(function) or _translated(function, self.sqlglot)).format(*arguments)

    def name(self, column: str) -> str:
        from sqlglot import exp  # slow to import

        if self.quotes_like and re.fullmatch("[a-z][a-z0-9_]*", column) and column not in _keywords():
            return column
        if self.folds_to_upper and re.fullmatch("[A-Za-z_][A-Za-z0-9_$]*", column):
            column = column.upper()
        return exp.to_identifier(column, quoted=True).sql(self.quotes_like or self.sqlglot)

    def text(self, value: str) -> str:
        from sqlglot import exp

        is_national = self.sqlglot == "tsql" and not value.isascii()
        return (exp.National(this=value) if is_national else exp.Literal.string(value)).sql(self.sqlglot)


DIALECTS = {
    "standard": SqlDialect("Standard", "postgres", STANDARD, "postgres", lowers_every_letter=False),
    "postgres": SqlDialect("PostgreSQL", "postgres", POSTGRES | POSTGRES_ONLY, "postgres"),
    # In double quotes, SQLite would take an unknown name for text.
    "sqlite": SqlDialect("SQLite", "sqlite", SQLITE, "mysql", lowers_every_letter=False),
    "duckdb": SqlDialect("DuckDB", "duckdb", POSTGRES | DUCKDB_ONLY, "duckdb"),
    "mysql": SqlDialect("MySQL or MariaDB", "mysql", MYSQL, names_steps=False),
    "spark": SqlDialect("Spark", "spark", SPARK),
    "bigquery": SqlDialect("BigQuery", "bigquery", BIGQUERY, was_run=False, most_characters=1_000_000),
    "snowflake": SqlDialect(
        "Snowflake", "snowflake", SNOWFLAKE, names_steps=False, was_run=False, folds_to_upper=True
    ),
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
