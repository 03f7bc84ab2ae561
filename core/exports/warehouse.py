"""The query that groups a warehouse's scored rows into a table small enough to open."""

from ..dataset.buckets import COUNT, HIGHEST
from ..reading.spellings import answer, label_key, label_number
from .sql.dialects import DIALECTS

WAREHOUSES = {
    "DuckDB": DIALECTS["duckdb"],
    "PostgreSQL": DIALECTS["postgres"],
    "Spark SQL": DIALECTS["spark"],
}

# The grid has `places` decimals near each score. A score on a grid line is a bucket of its own, and so are
# the scores between two lines. The line is made by one exact division or product, so it is the very number
# that a user gets by typing it.
_QUERY = """\
WITH placed AS (
  SELECT label, score,
    2 - FLOOR(LOG10(GREATEST(LEAST(ABS(score), ABS(1 - score), span / 10),
                             GREATEST(ABS(score), 1e-270) / 1e12))) AS places
  FROM (SELECT {label} AS label, {score} AS score
        FROM {source}) AS scored
  CROSS JOIN (SELECT MAX({score})
                   - MIN({score}) AS span
              FROM {source} WHERE {label} IS NOT NULL) AS extent
), scaled AS (
  SELECT label, score, places, FLOOR(score * POWER(10, places) + 0.5) AS nearest,
    POWER(10, GREATEST(places, 0)) AS up, POWER(10, GREATEST(-places, 0)) AS down
  FROM placed
), buckets AS (
  SELECT {spelling} AS spelling,
    MIN(score) AS lowest, MAX(score) AS highest, COUNT(*) AS cases
  FROM scaled
  GROUP BY label, places, 2 * nearest + SIGN(score - nearest * down / up)
)
SELECT
  CASE WHEN spelling IN ({spellings}) THEN {positive}
       WHEN spelling IN ({missing}) THEN 'NA'
       WHEN spelling <> '' THEN {negative} END AS {label},
  lowest AS {score_name}, highest AS {highest}, cases AS {count}
FROM buckets"""
_MISSING = ("na", "n/a", "nan", "null", "?", "-")
_SAME_AS = {"1": ("true",), "0": ("false",), "true": ("1",), "false": ("0",), "t": ("true",), "f": ("false",)}


def grouping_query(dialect: str, *, table: str, label: str, positive: str, score: str) -> str:
    """`table` may have dots between its parts, or be the path of Parquet files."""
    sql = WAREHOUSES[dialect]
    # Labels are joined as an upload's are: but for case, padding, and 1 against 1.0.
    positive, key = positive.strip(), label_key(positive)
    spelling = f"LOWER(TRIM({sql.write('text', 'label')}))"
    spellings = [f"LOWER({sql.text(positive)})"]
    if label_number(key) is not None or key in _SAME_AS:
        zeros = "0+$" if "." in key else "[.]0+$"
        spelling = f"REGEXP_REPLACE({spelling}, '{zeros}', '')"
        key = key.rstrip("0") if "." in key else key
        spellings = [sql.text(word) for word in (key, *_SAME_AS.get(key, ()))]
    missing = (*_MISSING, "none") if answer(positive) is not None else _MISSING
    return _QUERY.format(
        spelling=spelling,
        spellings=", ".join(spellings),
        missing=", ".join(map(sql.text, missing)),
        source=_source(dialect, table),
        label=sql.name(label),
        score=f"NULLIF({sql.write('double', sql.name(score))}, 'NaN')",
        score_name=sql.name(score),
        positive=sql.text(positive),
        negative=sql.text(f"not {positive}"),
        highest=HIGHEST,
        count=COUNT,
    )


def _source(dialect: str, table: str) -> str:
    sql = WAREHOUSES[dialect]
    if dialect == "PostgreSQL" or not table.lower().endswith(".parquet"):
        return ".".join(map(sql.name, table.split(".")))
    return f"read_parquet({sql.text(table)})" if dialect == "DuckDB" else f"parquet.{sql.name(table)}"
