"""Saves a study. The same study always gives the same bytes."""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import pandas as pd

from ...dataset.dataset import DataSpec
from ...messages import Note
from ...models.spec import ModelSpec
from ...reading.table import Table
from ...runs.label_types import labels_are_text
from ...runs.run import Run
from ...version import __version__
from ..config import StudyConfig
from ..settings import plain_options
from ..study import Study
from .manifest import (
    ARRAYS,
    FORMAT_VERSION,
    GIVEN_TABLE,
    MANIFEST,
    TYPED_TABLE,
    Manifest,
    StoredColumn,
    StoredFacts,
    StoredNote,
    StoredOptions,
    StoredReading,
    StoredRun,
    StoredScoreFormat,
    array_member,
    stored_as,
)


def zipped(members: Iterable[tuple[str, bytes | str]]) -> bytes:
    with ZipFile(output := io.BytesIO(), "w") as archive:
        for name, data in members:
            # A bare ZipInfo has a fixed date, so the same members give the same bytes.
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=1)
    return output.getvalue()


def study_bytes(study: Study, *, with_table: bool = True) -> bytes:
    return zipped(_members(study, study.config.source if with_table else None))


def _members(study: Study, table: Table | None) -> Iterator[tuple[str, bytes | str]]:
    runs, facts = [_stored(run) for run in study.runs], study.run.facts
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        written_by=__version__,
        name=facts.table_name,
        sample=study.config.sample,
        options=plain_options(study.config),
        cuts=study.rule.cuts,
        columns={name: stored_as(StoredColumn, rule) for name, rule in facts.columns.items()},
        table={"reading": stored_as(StoredReading, table.reading), "notes": _notes(table.notes)}
        if table
        else None,
        runs=[described for described, _ in runs],
        first_rule_tested=study.first_rule_tested,
        changed_since_test=study.changed_since_test,
    )
    yield MANIFEST, json.dumps(manifest, indent=1, allow_nan=False)
    for index, (_, arrays) in enumerate(runs):
        for name, array in arrays.items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            yield array_member(index, name), buffer.getvalue()
    if table:
        yield TYPED_TABLE, _parquet(table.frame)
        yield GIVEN_TABLE, _parquet(_storable(table.given()))


def _notes(notes: tuple[Note, ...]) -> list[StoredNote]:
    return [stored_as(StoredNote, note) for note in notes]


def _options(spec: DataSpec, model_spec: ModelSpec | None = None) -> StoredOptions:
    config = StudyConfig(None, spec, model_spec or ModelSpec())
    return plain_options(config, ("spec.", "model_spec.") if model_spec else ("spec.",))


def _stored(run: Run) -> tuple[StoredRun, dict[str, np.ndarray]]:
    from .stored_model import model_to_stored  # slow to import

    model, of_model = model_to_stored(run.fitted) if run.fitted else (None, {})
    tuning = run.splits["tuning"]
    arrays: dict[str, Any] = {"folds": run.fold_of_row, **{f"model/{k}": v for k, v in of_model.items()}}
    for split, scores in run.splits.items():
        arrays |= {f"{split}/{name}": getattr(scores, name) for name in ARRAYS}
        arrays |= {f"{split}/amount{k}": scores.amounts[name] for k, name in enumerate(tuning.amounts)}
        arrays |= {
            f"{split}/category{k}": scores.categories[name].codes for k, name in enumerate(tuning.categories)
        }
    described: Any = {
        "label": run.label,
        "options": _options(run.asked, run.model_spec),
        "resolved": _options(run.spec),
        "guessed": run.spec.guessed,
        "score_formats": [stored_as(StoredScoreFormat, found) for found in run.spec.score_formats],
        "cost_columns": run.asked.cost_columns,
        "facts": {
            **stored_as(StoredFacts, run.facts),
            "notes": _notes(run.facts.notes),
            "labels_are_text": labels_are_text(run),
        },
        "method": run.method,
        "notes": _notes(run.notes),
        "is_inflated": run.is_inflated,
        "scale": tuning.scale,
        "sign": tuning.sign,
        "splits": list(run.splits),
        "amounts": list(tuning.amounts),
        "categories": {name: list(cells.categories) for name, cells in tuning.categories.items()},
        "model": model,
    }
    return described, {name: array for name, array in arrays.items() if array is not None}


def _storable(given: pd.DataFrame) -> pd.DataFrame:
    """Numbers, booleans and times keep their types. Mixed or unusual cells are stored as text."""
    is_plain = {
        name: kind.kind in "biufM" and not isinstance(kind, pd.SparseDtype)
        for name, kind in given.dtypes.items()
    }
    return given.astype({name: "str" for name in given if not is_plain[name]})


def _parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False, compression="zstd")
