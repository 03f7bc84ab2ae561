"""Which categories and blanks a run's features held. A study with no table keeps only their hashes."""

import hashlib
from collections.abc import Iterable

from .run import Run

BLANK = ""


def unseen_values(run: Run, column: str, values: Iterable[str]) -> list[str]:
    """Those of these categories, or `BLANK`, that the column never held. Empty if that is not known."""
    seen = seen_hashes(run, column)
    return [] if seen is None else [value for value in values if _hash(run, column, value) not in seen]


def seen_hashes(run: Run, column: str) -> frozenset[str] | None:
    if run.table is None:
        return run.facts.seen.get(column)
    cells = run.table.frame[column]
    values = list(cells.cat.categories) if run.facts.features.get(column) == "category" else []
    return frozenset(_hash(run, column, value) for value in ([*values, BLANK] if cells.hasnans else values))


def _hash(run: Run, column: str, value: str) -> str:
    return hashlib.sha256(run.facts.columns[column].key(value).encode()).hexdigest()[:16]
