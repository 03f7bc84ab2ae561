"""The schema of a study file. docs/study-format.md defines it, independently of our classes."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from ...arrays import Json

FORMAT_VERSION = 3
SUFFIX = ".tlstudy"
MANIFEST = "thresholdlab-study.json"
TYPED_TABLE, GIVEN_TABLE = "table.parquet", "given.parquet"
ARRAYS = ("rows", "y_true", "y_score", "weights", "groups")
Arrays = Callable[[int, str], Any]  # finds one by its run and name; None where there is none
StoredOptions = Json  # by their public names, which are checked as they are read
StoredKind = Literal["number", "category", "date"]


class StoredNote(TypedDict):
    code: str
    text: str
    severity: Literal["info", "warning"]
    options: tuple[str, ...]


class StoredColumn(TypedDict):
    kind: StoredKind
    decimal: str
    date_format: str | None
    source: str | None
    formatted: bool
    time_zone: str | None
    last_year: int | None
    exact: NotRequired[bool]  # formats 1 and 2 lack it


class StoredScoreFormat(TypedDict):
    column: str
    kind: Literal["number", "text", "grades", "vector", "prediction", "confidence", "percent confidence"]
    words: tuple[str, ...]
    label: str | None
    predicted: str | None
    decimal: str


class StoredReading(TypedDict):
    member: str | None
    sheet: str | None
    header_row: int | None
    separator: str | None
    decimal: str | None
    encoding: str | None
    kinds: tuple[tuple[str, StoredKind | Literal["exact", "text"]], ...]
    date_order: Literal["dmy", "mdy"] | None


class StoredFacts(TypedDict):
    rows: int
    rows_dropped: int
    classes: dict[str, int]
    default_positive: str | None
    features: dict[str, StoredKind | Literal["text"]]
    left_out: dict[str, str]
    split: str | None
    notes: list[StoredNote]
    labels_are_text: bool | None
    seen: dict[str, list[str]]
    exclusions: NotRequired[dict[str, dict[str, int]]]  # formats 1 and 2 lack it


class StoredRun(TypedDict):
    label: str
    options: StoredOptions
    resolved: StoredOptions
    guessed: tuple[str, ...]
    score_formats: list[StoredScoreFormat]
    cost_columns: tuple[str, ...]
    facts: StoredFacts
    method: str
    notes: list[StoredNote]
    is_inflated: bool
    scale: Literal["probability", "complement", "raw", "votes"]
    sign: Literal[1, -1]
    splits: tuple[Literal["tuning", "test", "training"], ...]
    amounts: tuple[str, ...]
    categories: dict[str, tuple[str, ...]]
    model: Json | None  # stored_model.py has its schema


class StoredStudy(TypedDict):
    options: StoredOptions
    cuts: StoredOptions
    runs: list[int]
    current_on: int | None
    first_rule_tested: str | None
    changed_since_test: bool


class Manifest(TypedDict):
    format_version: int
    written_by: str
    name: str
    sample: str | None
    columns: dict[str, StoredColumn]
    reading: StoredReading
    table_notes: list[StoredNote] | None
    studies: list[StoredStudy]
    runs: list[StoredRun]


@cache
def adapter() -> Any:
    from pydantic import TypeAdapter  # slow to import

    return TypeAdapter(Manifest)


def stored_as(schema: Any, live: Any) -> Any:
    """The schema's fields, from an object that has them."""
    return {name: getattr(live, name) for name in schema.__annotations__}


def array_member(run: int, name: str) -> str:
    return f"runs/{run}/{name}.npy"


def kept_columns_member(run: int) -> str:
    return f"runs/{run}/columns.parquet"
