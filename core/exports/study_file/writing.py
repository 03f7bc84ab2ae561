"""Saves a study. The same study always gives the same bytes."""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...data.table import Table
from ...study.run import Run
from ...study.study import Study
from ...version import __version__
from ..files import zipped
from .manifest import (
    ARRAYS,
    FORMAT_VERSION,
    GIVEN_TABLE,
    MANIFEST,
    TYPED_TABLE,
    Manifest,
    StoredRun,
    StoredTable,
    adapter,
    array_member,
)


def study_bytes(study: Study, *, with_table: bool = True) -> bytes:
    return zipped(_members(study, study.run.table if with_table else None))


def _members(study: Study, table: Table | None) -> Iterator[tuple[str, bytes | str]]:
    runs = [study.run, *study.rivals]
    keys = [run.key for run in runs]
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        written_by=__version__,
        decision=study.objective,
        runs=tuple(map(_stored, runs)),
        kept=tuple(keys.index(run.key) for run in study.kept),
        table=StoredTable(table.name, table.rules, table.reading, table.notes) if table else None,
        sample=study.sample,
        first_rule_tested=study.first_rule_tested,
        changed_since_test=study.changed_since_test,
    )
    yield MANIFEST, json.dumps(adapter().dump_python(manifest, warnings=False), indent=1)
    for index, run in enumerate(runs):
        for name, array in _arrays(run).items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            yield array_member(index, name), buffer.getvalue()
    if table:
        yield TYPED_TABLE, _parquet(table.frame)
        yield GIVEN_TABLE, _parquet(_storable(table.given()))


def _stored(run: Run) -> StoredRun:
    return StoredRun(
        label=run.label,
        facts=run.facts,
        task=run.spec,
        recipe=run.model_spec,
        method=run.method,
        notes=run.notes,
        is_inflated=run.is_inflated,
        scale=run.splits["tuning"].scale,
        parts=tuple(run.splits),
    )


def _arrays(run: Run) -> dict[str, np.ndarray]:
    arrays: dict[str, Any] = {"folds": run.fold_of_row}
    for split, scores in run.splits.items():
        arrays |= {f"{split}/{name}": getattr(scores, field) for name, field in ARRAYS.items()}
        arrays |= {f"{split}/cost{k}": scores.amounts[name] for k, name in enumerate(run.spec.cost_columns)}
    return {name: array for name, array in arrays.items() if array is not None}


def _storable(given: pd.DataFrame) -> pd.DataFrame:
    """Numbers, booleans and times keep their types. Mixed or unusual cells are stored as text."""
    is_plain = {
        name: kind.kind in "biufM" and not isinstance(kind, pd.SparseDtype)
        for name, kind in given.dtypes.items()
    }
    return given.astype({name: "str" for name in given if not is_plain[name]})


def _parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False, compression="zstd")
