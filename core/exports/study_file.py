"""A study as one file: a zip of JSON, arrays and Parquet, with no pickle. docs/study-format.md defines it."""

import hashlib
import io
import json
import zipfile
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ..data.limits import MAX_BYTES, check_shape
from ..data.samples import SAMPLES, load_sample
from ..data.table import ColumnRule, ReadOptions, Table
from ..data.task import Task
from ..messages import InputError, Note
from ..models.recipe import Recipe
from ..scoring.scores import ClassScores, Scale
from ..study.decision import Decision
from ..study.run import Facts, Run
from ..study.study import Study
from ..version import __version__

FORMAT_VERSION = 1
SUFFIX = ".tlstudy"
MANIFEST = "thresholdlab-study.json"
MOST_UNPACKED_BYTES = 4 * MAX_BYTES
# A zip begins with a 30-byte header and then its first member's name, so a cut-off study is still known.
NAME_OFFSET = 30
ARRAYS = ("rows", "truth", "values", "weights", "groups")


@dataclass(frozen=True)
class StoredRun:
    label: str
    facts: Facts
    task: Task
    recipe: Recipe | None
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
    decision: Decision
    runs: tuple[StoredRun, ...]  # the run in hand comes first
    kept: tuple[int, ...]
    table: StoredTable | None
    sample: str | None
    first_rule_tested: str | None


@cache
def _adapter() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(Manifest)


def is_study(start: bytes, name: str) -> bool:
    return start[NAME_OFFSET:].startswith(MANIFEST.encode()) or name.lower().endswith(SUFFIX)


def study_bytes(study: Study, *, with_table: bool = True) -> bytes:
    runs = [study.run, *study.rivals]
    table = study.run.table if with_table else None
    manifest = Manifest(
        FORMAT_VERSION,
        __version__,
        study.decision,
        tuple(
            StoredRun(
                r.label,
                r.facts,
                r.task,
                r.recipe,
                r.method,
                r.notes,
                r.is_inflated,
                r.parts["tuning"].scale,
                tuple(r.parts),
            )
            for r in runs
        ),
        tuple([run.key for run in runs].index(run.key) for run in study.kept),
        StoredTable(table.name, table.rules, table.reading, table.notes) if table else None,
        study.sample,
        study.first_rule_tested,
    )
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:

        def add(name: str, data: bytes | str) -> None:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        add(MANIFEST, json.dumps(_adapter().dump_python(manifest, warnings=False), indent=1))
        for index, run in enumerate(runs):
            for name, array in _arrays(run).items():
                np.save(buffer := io.BytesIO(), array, allow_pickle=False)
                add(f"runs/{index}/{name}.npy", buffer.getvalue())
        if table:
            given = table.given()
            add("table.parquet", _parquet(table.frame))
            add(
                "given.parquet",
                _parquet(given.astype({name: "str" for name in given if given[name].dtype == object})),
            )
    return output.getvalue()


def _parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False, compression="zstd")


def _arrays(run: Run) -> dict[str, np.ndarray]:
    arrays: dict[str, Any] = {"folds": run.fold_of_row}
    for part, scores in run.parts.items():
        arrays |= {f"{part}/{name}": getattr(scores, name) for name in ARRAYS}
        arrays |= {
            f"{part}/cost{index}": scores.amounts[name] for index, name in enumerate(run.task.cost_columns)
        }
    return {name: array for name, array in arrays.items() if array is not None}


def read_study(data: bytes) -> Study:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"This study unpacks to more than the limit of {MOST_UNPACKED_BYTES / 1e6:,.0f} MB."
                )
            study = _study(archive, hashlib.sha256(data).hexdigest())
            _ = study.assessment
            return study
    except InputError:
        raise
    except Exception as error:  # zip, zlib, JSON, Arrow and NumPy each have errors of their own
        raise InputError(
            "This study file is damaged, so it cannot be opened. Save it again from its source."
        ) from error


def _study(archive: zipfile.ZipFile, digest: str) -> Study:
    contents = json.loads(archive.read(MANIFEST))
    if contents["format_version"] > FORMAT_VERSION:
        raise InputError(
            f"This study is in format {contents['format_version']}, from a newer Threshold Lab; this one"
            f" reads up to format {FORMAT_VERSION}. Upgrade to open it."
        )
    manifest: Manifest = _adapter().validate_python(contents)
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
    return Study(
        runs[0],
        manifest.decision,
        tuple(runs[index] for index in manifest.kept),
        sample,
        manifest.first_rule_tested,
    )


def _table(archive: zipfile.ZipFile, stored: StoredTable, digest: str) -> Table:
    typed, given = (
        pq.ParquetFile(io.BytesIO(archive.read(name))) for name in ("table.parquet", "given.parquet")
    )
    for parquet in (typed, given):
        check_shape(parquet.metadata.num_rows, parquet.metadata.num_columns)
    frame = typed.read().to_pandas()
    frame = frame.astype({name: "category" for name, rule in stored.rules.items() if rule.kind == "category"})
    if list(frame) != list(stored.rules) or given.metadata.num_rows != len(frame):
        raise ValueError("the table does not match its rules")
    return Table(
        stored.name,
        digest,
        frame,
        stored.rules,
        lambda: given.read().to_pandas(),
        stored.reading,
        notes=stored.notes,
    )


def _run(archive: zipfile.ZipFile, index: int, stored: StoredRun, table: Table | None, digest: str) -> Run:
    def array(name: str) -> Any:
        member = f"runs/{index}/{name}.npy"
        return (
            np.load(io.BytesIO(archive.read(member)), allow_pickle=False)
            if member in archive.namelist()
            else None
        )

    parts = {
        part: ClassScores(
            **{name: array(f"{part}/{name}") for name in ARRAYS},
            scale=stored.scale,
            weights_are_counts=stored.task.count is not None,
            amounts={
                name: array(f"{part}/cost{number}") for number, name in enumerate(stored.task.cost_columns)
            },
        )
        for part in stored.parts
    }
    for scores in parts.values():
        lengths = {
            len(column)
            for column in (
                scores.rows,
                scores.truth,
                scores.values,
                scores.row_weights,
                *scores.amounts.values(),
            )
        }
        is_in_table = table is None or scores.rows.max() < len(table.frame)
        if len(lengths) > 1 or not (
            is_in_table
            and np.isfinite(scores.values).all()
            and scores.truth.max() < len(stored.facts.classes)
        ):
            raise ValueError("the scores do not match the table")
    facts = replace(stored.facts, digest=digest)
    return Run(
        stored.label,
        facts,
        stored.task,
        stored.recipe,
        parts,
        stored.method,
        stored.notes,
        stored.is_inflated,
        array("folds"),
        table,
    )
