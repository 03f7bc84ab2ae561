"""What a study file holds. Every field reached from Manifest is part of the format, and a test pins them."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from ...data.dataset import DataSpec
from ...data.table import ColumnRule, ReadOptions
from ...messages import Note
from ...models.spec import ModelSpec
from ...scoring.scores import Scale
from ...study.objective import Objective
from ...study.run import Facts

FORMAT_VERSION = 1
SUFFIX = ".tlstudy"
MANIFEST = "thresholdlab-study.json"
TYPED_TABLE, GIVEN_TABLE = "table.parquet", "given.parquet"
ARRAYS = {"rows": "rows", "truth": "y_true", "values": "y_score", "weights": "weights", "groups": "groups"}


@dataclass(frozen=True)
class StoredRun:
    label: str
    facts: Facts
    task: DataSpec
    recipe: ModelSpec | None
    method: str
    notes: tuple[Note, ...]
    is_inflated: bool
    scale: Scale
    parts: tuple[str, ...]


@dataclass(frozen=True)
class StoredTable:
    name: str
    rules: dict[str, ColumnRule]
    reading: ReadOptions
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class Manifest:
    format_version: int
    written_by: str
    decision: Objective
    runs: tuple[StoredRun, ...]  # the run in hand comes first
    kept: tuple[int, ...]
    table: StoredTable | None
    sample: str | None
    first_rule_tested: str | None
    changed_since_test: bool


@cache
def adapter() -> Any:
    from pydantic import TypeAdapter  # slow to import

    return TypeAdapter(Manifest)


def array_member(run: int, name: str) -> str:
    return f"runs/{run}/{name}.npy"
