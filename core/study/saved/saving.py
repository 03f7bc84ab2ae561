"""Saves a study. The same study always gives the same bytes."""

import io
import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...dataset.dataset import DataSpec
from ...messages import Note
from ...models.spec import ModelSpec
from ...runs.label_types import labels_are_text
from ...runs.run import Run
from ...version import __version__
from ..config import StudyConfig
from ..settings import plain_options
from ..study import Study
from ..without_table import without_table
from .archive import with_checksums, zipped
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
    StoredStudy,
    array_member,
    kept_columns_member,
    stored_as,
)


def study_bytes(*studies: Study, with_table: bool = True) -> bytes:
    """One study as a file, or several that are on one table."""
    return zipped(with_checksums(_members(studies if with_table else tuple(map(without_table, studies)))))


def _members(studies: Sequence[Study]) -> Iterator[tuple[str, bytes]]:
    runs = [run for study in studies for run in study.runs]
    stored = [_stored_run(run) for run in runs]
    config, facts = studies[0].config, runs[0].facts
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        written_by=__version__,
        name=facts.table_name,
        sample=config.sample,
        columns={name: stored_as(StoredColumn, rule) for name, rule in facts.columns.items()},
        reading=stored_as(StoredReading, facts.reading),
        table_notes=_notes(config.source.notes) if config.source else None,
        studies=[_stored_study(study, runs) for study in studies],
        runs=[described for described, _ in stored],
    )
    yield MANIFEST, json.dumps(manifest, indent=1, allow_nan=False).encode()
    for index, (run, (_, arrays)) in enumerate(zip(runs, stored, strict=True)):
        for name, array in arrays.items():
            np.save(buffer := io.BytesIO(), array, allow_pickle=False)
            yield array_member(index, name), buffer.getvalue()
        if run.kept_columns:
            yield kept_columns_member(index), _parquet(run.kept_columns.frame)
    if config.source:
        yield TYPED_TABLE, _parquet(config.source.frame)
        yield GIVEN_TABLE, _parquet(_storable(config.source.given()))


def _stored_study(study: Study, all_runs: list[Run]) -> StoredStudy:
    current_run = study.current_run if study.current_on else None
    return StoredStudy(
        options=plain_options(study.config),
        cuts=study.rule.cuts,
        runs=[all_runs.index(run) for run in study.runs],
        current_on=all_runs.index(current_run) if current_run else None,
        first_rule_tested=study.first_rule_tested,
        changed_since_test=study.changed_since_test,
    )


def _notes(notes: tuple[Note, ...]) -> list[StoredNote]:
    return [stored_as(StoredNote, note) for note in notes]


def _options(spec: DataSpec, model_spec: ModelSpec | None = None) -> StoredOptions:
    config = StudyConfig(None, spec, model_spec or ModelSpec())
    return plain_options(config, ("spec.", "model_spec.") if model_spec else ("spec.",))


def _stored_run(run: Run) -> tuple[StoredRun, dict[str, np.ndarray]]:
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
            "seen": {name: sorted(hashes) for name, hashes in run.facts.seen.items()},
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
