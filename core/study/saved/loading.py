"""Opens a saved study. Nothing in the file is run, and everything in it is validated."""

import hashlib
import io
import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd

from ...data.samples import SAMPLES, load_sample
from ...dataset.dataset import Dataset, DataSpec, ScoreFormat
from ...dataset.missing import with_codes_blank
from ...messages import InputError, Note
from ...option_values import as_cut_off
from ...reading.size_limits import MAX_BYTES
from ...reading.table import ColumnRule, ReadOptions, Table
from ...runs.run import Facts, Run
from ...scoring.scores import ClassScores
from ..config import StudyConfig
from ..settings import read_values, with_values
from ..study import Study, checked
from . import format_1, format_2
from .archive import CHECKSUMS, verify_checksums
from .manifest import (
    ARRAYS,
    FORMAT_VERSION,
    MANIFEST,
    SUFFIX,
    Arrays,
    Manifest,
    StoredOptions,
    StoredRun,
    StoredStudy,
    adapter,
    array_member,
)
from .stored_table import TableFacts, read_kept_columns, read_stored_table

MOST_UNPACKED_BYTES = 4 * MAX_BYTES
# A zip begins with a 30-byte header and then its first member's name, so a cut-off study is still known.
NAME_OFFSET = 30


def is_study(start: bytes, name: str) -> bool:
    return start.startswith(MANIFEST.encode(), NAME_OFFSET) or name.lower().endswith(SUFFIX)


def read_study(data: bytes) -> Study:
    """The study or, of several labels, the first with the others beside it."""
    first, *others = read_studies(data)
    saved = {study.config.spec.target: study for study in others}
    return replace(first, other_labels={label: saved.get(label) for label in first.config.spec.label_set})


def read_studies(data: bytes) -> tuple[Study, ...]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise InputError(f"This study unpacks past the limit of {MOST_UNPACKED_BYTES / 1e6:,.0f} MB.")
            return _opened(archive, hashlib.sha256(data).hexdigest())
    except InputError:
        raise
    except Exception as error:  # zip, zlib, JSON, Arrow and NumPy each have errors of their own
        raise InputError(
            "This study file is damaged, so it cannot be opened. Save it again from its source."
        ) from error


def _opened(archive: ZipFile, digest: str) -> tuple[Study, ...]:
    def stored_array(run: int, name: str) -> Any:
        member = array_member(run, name)
        return np.load(io.BytesIO(archive.read(member))) if member in archive.NameToInfo else None

    contents = json.loads(archive.read(MANIFEST))
    arrays: Arrays = stored_array
    if (version := contents["format_version"]) > FORMAT_VERSION:
        raise InputError(
            f"This study is in format {version}, from a newer Threshold Lab; this one reads up to format"
            f" {FORMAT_VERSION}. Upgrade to open it."
        )
    if version > 2 or CHECKSUMS in archive.NameToInfo:
        verify_checksums(archive)
    if version < 2:
        contents, arrays = format_1.upgraded(contents, arrays)
    if version < 3:
        contents, arrays = format_2.upgraded(contents, arrays)
    manifest: Manifest = adapter().validate_python(contents)
    facts = TableFacts(
        table_name=manifest["name"],
        digest=digest,
        columns={name: ColumnRule(**rule) for name, rule in manifest["columns"].items()},
        reading=ReadOptions(**manifest["reading"]),
    )
    table, sample = _table(archive, manifest, facts)
    facts["digest"] = table.digest if table else digest
    runs = [
        _run(run, partial(arrays, index), facts, table, read_kept_columns(archive, index, facts))
        for index, run in enumerate(manifest["runs"])
    ]
    if version < 2:
        runs = [format_1.with_model(run) for run in runs]
    if not manifest["studies"]:
        raise ValueError("there is no study")
    return tuple(_study(stored, runs, table, sample) for stored in manifest["studies"])


def _table(archive: ZipFile, manifest: Manifest, facts: TableFacts) -> tuple[Table | None, str | None]:
    """The table, and the name of the bundled sample that it is."""
    notes, sample = manifest["table_notes"], manifest["sample"]
    if notes is None:
        return None, None
    table = read_stored_table(archive, facts, tuple(Note(**note) for note in notes))
    # A sample's runs are shared between visitors, so the table must equal the bundled one.
    if sample in SAMPLES and load_sample(sample).frame.equals(table.frame):
        return load_sample(sample), sample
    return table, None


def _study(stored: StoredStudy, runs: list[Run], table: Table | None, sample: str | None) -> Study:
    config = _config(stored["options"])
    config = with_values(config, {"current": as_cut_off(config.report.current, runs[0].facts.columns)})
    study = Study(
        replace(config, source=table, sample=sample),
        tuple(runs[index] for index in stored["runs"]),
        current_on=None if stored["current_on"] is None else runs[stored["current_on"]].scores_key,
    )
    if not study.is_trained:
        raise ValueError("the run is not the one that the options ask for")
    if (cuts := stored["cuts"]) != {name: study.rule.cuts[name] for name in cuts}:
        # The goal would now give other cuts, and the saved ones are the rule.
        study = replace(study, config=with_values(study.config, read_values(cuts)))
    study = checked(study)[0]
    if stored["changed_since_test"]:
        return replace(study, first_rule_tested=stored["first_rule_tested"])
    # Taken afresh, so that another release's fingerprint is not mistaken for a change of rule.
    return study.with_test_seen() if stored["first_rule_tested"] else study


def _config(options: StoredOptions) -> StudyConfig:
    return with_values(StudyConfig(None, DataSpec("")), read_values(options))


def _run(
    stored: StoredRun,
    array: Callable[[str], Any],
    of_table: TableFacts,
    table: Table | None,
    kept_columns: Table | None,
) -> Run:
    from .stored_model import model_from_stored  # slow to import

    asked, cost_columns = _config(stored["options"]), stored["cost_columns"]
    formats = tuple(ScoreFormat(**found) for found in stored["score_formats"])
    spec = replace(
        _config(stored["resolved"]).spec,
        cost_columns=cost_columns,
        guessed=stored["guessed"],
        score_formats=formats,
    )
    notes = tuple(Note(**note) for note in stored["facts"]["notes"])
    seen = {name: frozenset(hashes) for name, hashes in stored["facts"]["seen"].items()}
    fields: dict[str, Any] = {**of_table, **stored["facts"], "notes": notes, "seen": seen}
    facts = Facts(**fields)
    if min(facts.rows, facts.rows_dropped, *facts.classes.values()) < 0:
        raise ValueError("a count of rows is negative")
    splits: dict[str, ClassScores] = {
        split: ClassScores(
            **{name: array(f"{split}/{name}") for name in ARRAYS},
            scale=stored["scale"],
            sign=stored["sign"],
            weights_are_counts=spec.count is not None,
            amounts={name: array(f"{split}/amount{k}") for k, name in enumerate(stored["amounts"])},
            categories={
                name: pd.Categorical.from_codes(array(f"{split}/category{k}"), labels)
                for k, (name, labels) in enumerate(stored["categories"].items())
            },
        )
        for split in stored["splits"]
    }
    rows = table or kept_columns
    for scores in splits.values():
        _check_scores(scores, len(facts.classes), len(rows.frame) if rows else MAX_BYTES // 8)
    model = (
        model_from_stored(stored["model"], lambda name: array(f"model/{name}")) if stored["model"] else None
    )
    if model and (
        len(model.true_shares) != len(facts.classes)
        or set(model.encoder.source_columns) - set(facts.features)
    ):
        raise ValueError("the model does not match its run")
    return Run(
        label=stored["label"],
        facts=facts,
        asked=replace(asked.spec, cost_columns=cost_columns),
        spec=spec,
        model_spec=None if spec.has_own_scores else asked.model_spec,
        splits=splits,
        method=stored["method"],
        notes=tuple(Note(**note) for note in stored["notes"]),
        is_inflated=stored["is_inflated"],
        fold_of_row=array("folds"),
        source=_dataset(table, spec, facts, splits) if table else None,
        fitted=model,
        kept_columns=kept_columns,
    )


def _dataset(table: Table, spec: DataSpec, facts: Facts, splits: dict[str, ClassScores]) -> Dataset:
    """The dataset as it was stored. Preparing the table again might give another in a later release."""
    y_true, weights = np.full(len(table.frame), -1, dtype=np.int16), np.zeros(len(table.frame))
    for scores in splits.values():
        y_true[scores.rows], weights[scores.rows] = scores.y_true, scores.row_weights
    return Dataset(
        with_codes_blank(table, spec.missing), spec, np.flatnonzero(y_true >= 0), tuple(facts.classes),
        y_true, weights if spec.weight or spec.count else None, facts.features, facts.left_out, facts.notes,
    )  # fmt: skip


def _check_scores(scores: ClassScores, classes: int, rows: int) -> None:
    columns = (scores.rows, scores.y_true, scores.y_score, scores.row_weights, *scores.amounts.values())
    indices = [(scores.y_true, classes), (scores.rows, rows), (scores.groups, 2 * rows)]
    is_sound = (
        len(set(map(len, (*columns, *scores.categories.values())))) == 1
        and all(np.isfinite(column).all() for column in columns)
        and scores.row_weights.min() >= 0
        and all(0 <= index.min() <= index.max() < end for index, end in indices if index is not None)
    )
    if not is_sound:
        raise ValueError("the scores do not match the table")
