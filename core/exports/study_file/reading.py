"""Opens a saved study. Nothing in the file is run, and nothing in it is taken on trust."""

import hashlib
import io
import json
from dataclasses import replace
from typing import Any
from zipfile import ZipFile

import numpy as np

from ...data.limits import MAX_BYTES, check_shape
from ...data.samples import SAMPLES, load_sample
from ...data.table import Table
from ...messages import InputError
from ...scoring.scores import ClassScores
from ...study.run import Run
from ...study.study import Study
from .format_1_model import refit
from .manifest import (
    ARRAYS,
    FORMAT_VERSION,
    GIVEN_TABLE,
    MANIFEST,
    SUFFIX,
    TYPED_TABLE,
    Manifest,
    StoredRun,
    StoredTable,
    adapter,
    array_member,
)

MOST_UNPACKED_BYTES = 4 * MAX_BYTES
# A zip begins with a 30-byte header and then its first member's name, so a cut-off study is still known.
NAME_OFFSET = 30


def is_study(start: bytes, name: str) -> bool:
    return start.startswith(MANIFEST.encode(), NAME_OFFSET) or name.lower().endswith(SUFFIX)


def read_study(data: bytes) -> Study:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise InputError(f"This study unpacks past the limit of {MOST_UNPACKED_BYTES / 1e6:,.0f} MB.")
            study = _study(archive, _manifest(archive), hashlib.sha256(data).hexdigest())
            _ = study.evaluation
            return study
    except InputError:
        raise
    except Exception as error:  # zip, zlib, JSON, Arrow and NumPy each have errors of their own
        raise InputError(
            "This study file is damaged, so it cannot be opened. Save it again from its source."
        ) from error


def _manifest(archive: ZipFile) -> Manifest:
    contents = json.loads(archive.read(MANIFEST))
    if contents["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"This study is in format {contents['format_version']}, from a newer Threshold Lab; this one"
            f" reads up to format {FORMAT_VERSION}. Upgrade to open it."
        )
    return adapter().validate_python(contents)


def _study(archive: ZipFile, manifest: Manifest, digest: str) -> Study:
    table, sample = _table(archive, manifest.table, digest) if manifest.table else None, manifest.sample
    # A sample's runs are shared between visitors, so only the bundled table itself may pass for one.
    if sample in SAMPLES and table and load_sample(sample).frame.equals(table.frame):
        table = load_sample(sample)
    else:
        sample = None
    runs = [
        _run(archive, index, stored, table, table.digest if table else digest)
        for index, stored in enumerate(manifest.runs)
    ]
    study = Study(runs[0], manifest.decision, tuple(runs[index] for index in manifest.kept), sample)
    if manifest.changed_since_test:
        return replace(study, first_rule_tested=manifest.first_rule_tested)
    # Worded afresh, so that another release's wording is not taken for a change of rule.
    return study.with_test_seen() if manifest.first_rule_tested else study


def _table(archive: ZipFile, stored: StoredTable, digest: str) -> Table:
    from pyarrow.parquet import ParquetFile  # slow to import

    typed, given = (ParquetFile(io.BytesIO(archive.read(name))) for name in (TYPED_TABLE, GIVEN_TABLE))
    for parquet in (typed, given):
        check_shape(parquet.metadata.num_rows, parquet.metadata.num_columns)
    categories = {name: "category" for name, rule in stored.rules.items() if rule.kind == "category"}
    frame = typed.read().to_pandas().astype(categories)
    if list(frame) != list(stored.rules) or given.metadata.num_rows != len(frame):
        raise ValueError("the table does not match its rules")
    return Table(
        name=stored.name,
        digest=digest,
        frame=frame,
        rules=stored.rules,
        given=lambda: given.read().to_pandas(),
        reading=stored.reading,
        notes=stored.notes,
    )


def _run(archive: ZipFile, index: int, stored: StoredRun, table: Table | None, digest: str) -> Run:
    def array(name: str) -> Any:
        if array_member(index, name) not in archive.namelist():
            return None
        return np.load(io.BytesIO(archive.read(array_member(index, name))), allow_pickle=False)

    splits = {}
    for split in stored.parts:
        splits[split] = ClassScores(
            **{field: array(f"{split}/{name}") for name, field in ARRAYS.items()},
            scale=stored.scale,
            weights_are_counts=stored.task.count is not None,
            amounts={name: array(f"{split}/cost{k}") for k, name in enumerate(stored.task.cost_columns)},
        )
        _check_scores(splits[split], len(stored.facts.classes), table)
    return Run(
        label=stored.label,
        facts=replace(stored.facts, digest=digest),
        spec=stored.task,
        model_spec=stored.recipe,
        splits=splits,
        method=stored.method,
        notes=stored.notes,
        is_inflated=stored.is_inflated,
        fold_of_row=array("folds"),
        table=table,
        ready={"refit": refit},
    )


def _check_scores(scores: ClassScores, classes: int, table: Table | None) -> None:
    columns = (scores.rows, scores.y_true, scores.y_score, scores.row_weights, *scores.amounts.values())
    is_sound = (
        len(set(map(len, columns))) == 1
        and all(np.isfinite(column).all() for column in columns)
        and 0 <= scores.y_true.min() <= scores.y_true.max() < classes
        and 0 <= scores.rows.min() <= scores.rows.max() < (len(table.frame) if table else np.inf)
    )
    if not is_sound:
        raise ValueError("the scores do not match the table")
