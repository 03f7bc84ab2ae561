"""The model and its rule as one object that needs only scikit-learn and pandas."""

import io
import platform
import warnings
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from importlib.metadata import version
from typing import Any

import joblib
import numpy as np

from ..messages import InputError
from ..models.encoder import numbers_of
from ..rules.rule import Rule
from ..runs.label_types import typed_labels
from ..runs.run import Run
from ..runs.written_columns import codes_for_missing, stand_ins, words_like_blanks
from ..study.study import Study
from .carried_source import source_of
from .files import as_comments, with_checksum
from .portable import LOADER, ExportedModel
from .portable_reading import ColumnReader
from .templates import render

NEEDED = ("scikit-learn", "pandas", "numpy", "scipy", "joblib")
CELLS_CHECKED = 400_000


def check_model(study: Study) -> None:
    if study.run.model_spec is None:
        raise InputError(
            "These are your own scores, so there is no model. The SQL carries the rule.", code="own-scores"
        )
    _ = study.run.model


def model_export(study: Study, name: str) -> dict[str, bytes | str]:
    """The model, and the few lines that read a file like the user's and decide its rows."""
    check_model(study)
    joblib.dump(portable_model(study.run, study.rule), output := io.BytesIO(), compress=3)
    reading = study.run.facts.reading
    suffix = (reading.member or study.run.facts.table_name).lower().rpartition(".")[2]
    usage = render(
        "usage.py.jinja",
        model=name,
        needs=[f"{library}=={version(library)}" for library in NEEDED],
        python=platform.python_version(),
        reading=reading,
        kind="excel" if reading.sheet else suffix if suffix in ("parquet", "jsonl") else "csv",
    )
    return {
        name: output.getvalue(),
        f"{name}.py": with_checksum(as_comments(study.evaluation.faults, "#") + usage),
    }


def portable_model(run: Run, rule: Rule) -> Any:
    features, beside = _readers(run, run.model.encoder.source_columns), _readers(run, rule.required_columns)
    _check_agreement(run, (*features, *beside))
    classes: list[type] = [ExportedModel]
    parts = _plain((replace(run.model, notes=()), rule.decision, features, beside), classes)
    exported = eval(LOADER, {"SOURCE": source_of(classes)})
    exported.model_, exported.rule_, exported.features_, exported.rule_columns_ = parts
    exported.classes_ = _label_array(run, run.classes)
    exported.labels_ = _label_array(run, rule.labels if rule.decision.can_pass else rule.labels[:-1])
    return exported


def _label_array(run: Run, labels: tuple[str, ...]) -> np.ndarray:
    typed = typed_labels(run, labels)
    values = [typed[label] for label in labels]
    return np.array(values, dtype=object if any(isinstance(value, str) for value in values) else None)


def _plain(part: Any, classes: list[type]) -> Any:
    """Our objects as dicts, with their classes noted."""
    if is_dataclass(part):
        classes.append(type(part))
        values = {each.name: _plain(getattr(part, each.name), classes) for each in fields(part)}
        return {"class": type(part).__name__, **values}
    return tuple(_plain(each, classes) for each in part) if isinstance(part, tuple) else part


def _readers(run: Run, names: Iterable[str]) -> tuple[ColumnReader, ...]:
    return tuple(
        ColumnReader(
            name,
            run.facts.columns[name],
            codes_for_missing(run, name),
            tuple(stand_ins(run, name).items()),
            words_like_blanks(run, name),
        )
        for name in dict.fromkeys(names)
    )


def _check_agreement(run: Run, readers: tuple[ColumnReader, ...]) -> None:
    """pandas reads fewer spellings than we do."""
    if run.table is None:
        return
    frame, given = run.table.frame, run.table.given()
    rows = np.arange(0, len(frame), 1 + frame.size // CELLS_CHECKED)
    for reader in (each for each in readers if each.rule.kind != "category"):
        part: Any = "days" if reader.rule.kind == "date" else "value"
        ours = numbers_of(frame[reader.name], part, rows)
        try:
            with warnings.catch_warnings(action="ignore"):
                cells = reader.read(given[reader.name].iloc[rows].reset_index(drop=True))
            theirs = numbers_of(cells, part, np.arange(len(rows)))
        except ValueError:
            theirs = np.full(len(rows), np.nan)
        is_alike = np.isclose(theirs, ours, rtol=1e-12, atol=0) | ~(np.isfinite(theirs) | np.isfinite(ours))
        if not is_alike.all():
            raise InputError(
                f'An exported model has only pandas to read with, which reads "{reader.name}" differently in'
                f" data row {rows[is_alike.argmin()] + 1:,}. Write that column plainly, or decide new"
                " files here.",
                "apply",
            )
