"""The query that groups a warehouse's scored rows into a table small enough to open."""

from dataclasses import dataclass

from ..data.buckets import COUNT, HIGHEST


@dataclass(frozen=True)
class Dialect:
    name_quote: str
    double: str
    literal_escapes: dict[str, str]
    parquet_source: str | None = None  # around a quoted path

    def name(self, name: str) -> str:
        return self.name_quote + name.replace(self.name_quote, 2 * self.name_quote) + self.name_quote

    def literal(self, value: str) -> str:
        return "'" + "".join(self.literal_escapes.get(character, character) for character in value) + "'"

    def source(self, table: str) -> str:
        if self.parquet_source and table.lower().endswith(".parquet"):
            return self.parquet_source.format(name=self.name(table), literal=self.literal(table))
        return ".".join(map(self.name, table.split(".")))


DIALECTS = {
    "DuckDB": Dialect('"', "DOUBLE", {"'": "''"}, "read_parquet({literal})"),
    "PostgreSQL": Dialect('"', "DOUBLE PRECISION", {"'": "''"}),
    "Spark SQL": Dialect("`", "DOUBLE", {"'": r"\'", "\\": r"\\"}, "parquet.{name}"),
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
)
SELECT
  CASE WHEN scaled.label = {positive} THEN {positive}
       WHEN scaled.label IS NOT NULL THEN {negative} END AS {label},
  MIN(scaled.score) AS {score_name}, MAX(scaled.score) AS {highest}, COUNT(*) AS {count}
FROM scaled
GROUP BY scaled.label, scaled.places,
  2 * scaled.nearest + SIGN(scaled.score - scaled.nearest * scaled.down / scaled.up)"""


def grouping_query(dialect: str, *, table: str, label: str, positive: str, score: str) -> str:
    """`table` may have dots between its parts, or be the path of Parquet files."""
    sql = DIALECTS[dialect]
    return _QUERY.format(
        source=sql.source(table),
        label=sql.name(label),
        score=f"NULLIF(CAST({sql.name(score)} AS {sql.double}), 'NaN')",
        score_name=sql.name(score),
        positive=sql.literal(positive),
        negative=sql.literal(f"not {positive}"),
        highest=HIGHEST,
        count=COUNT,
    )
