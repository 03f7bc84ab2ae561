"""Records how a column was written, for reading a new file and for exports."""

import pyarrow as pa
import pyarrow.compute as pc

from ..table import ColumnRule
from .cells import Column, matches, spread
from .dates import Dates
from .kinds import ColumnGuess

_STANDARD = {
    "number": r"^ *[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *$",
    "date": r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$",
}
_OFFSET = (
    r"(?i):\d\d(?:[.,]\d+)? ?(?:[ap]m)? ?(?:z|utc|gmt|(?:utc|gmt)?(?P<hours>[+-]\d\d):?(?P<minutes>\d\d)?)$"
)


def column_rule(column: Column, draft: ColumnGuess, mark: str | None) -> ColumnRule:
    if draft.kind == "category":
        return ColumnRule("category")
    formatted = _is_formatted(column, draft, mark)
    if draft.kind == "number":
        return ColumnRule("number", decimal=mark or ".", formatted=formatted)
    return ColumnRule(
        "date",
        date_format=mark,
        formatted=formatted,
        time_zone=_time_zone(column),
        last_year=draft.readings.last_year if isinstance(draft.readings, Dates) else None,
    )


def _is_formatted(column: Column, draft: ColumnGuess, mark: str | None) -> bool:
    if draft.readings is None:
        return "," in draft.marks or (draft.kind == "date" and not pa.types.is_timestamp(column.cells.type))
    if mark == "," and draft.readings.ambiguous.any():  # 1.234 looks plain, and is not what it looks
        return True
    return not matches(column.distinct.cells.filter(draft.readings.found), _STANDARD[draft.kind]).all()


def _time_zone(column: Column) -> str | None:
    if not column.is_text:
        return getattr(column.cells.type, "tz", None)
    found = pc.extract_regex(spread(column.distinct.texts), _OFFSET).drop_null().to_pylist()
    offsets = {f"{each['hours'] or '+00'}:{each['minutes'] or '00'}" for each in found}
    if len(offsets) == 1 and offsets != {"+00:00"}:
        return offsets.pop()
    return "UTC" if offsets else None
