"""The model and its rule as one object that needs only scikit-learn and pandas."""

import pickle
import platform
import zlib
from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from importlib.metadata import version
from typing import Any

import numpy as np
import pyarrow as pa

from ...messages import InputError
from ...reading.parsing.number_text import parse_numbers
from ...rules.rule import Rule
from ...runs.label_types import typed_labels
from ...runs.run import Run
from ...runs.written_columns import WrittenCells, codes_for_missing, stand_ins, words_like_blanks
from ...study.study import Study
from ..encoding import check_encoding
from ..files import as_comments, with_checksum
from ..templates import render
from .carried_source import source_of
from .portable import LOADER, ExportedModel
from .portable_reading import ColumnReader

NEEDED = ("scikit-learn", "pandas", "numpy", "scipy", "joblib")
CELLS_CHECKED = 10_000  # distinct ones, in each column that is not written plainly
USUAL_CURRENCIES = ("$", "€", "£")


def check_model(study: Study) -> None:
    if study.run.model_spec is None:
        raise InputError(
            "These are your own scores, so there is no model. The SQL carries the rule.", code="own-scores"
        )
    _ = study.run.model
    check_encoding(study)


def model_export(study: Study, name: str) -> dict[str, bytes | str]:
    """The model, and the few lines that read a file like the user's and decide its rows."""
    check_model(study)
    # joblib loads a compressed pickle, and its own pickler, in Python, is slow on thousands of columns.
    model = zlib.compress(pickle.dumps(portable_model(study.run, study.rule), protocol=4), 3)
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
        name: model,
        f"{name}.py": with_checksum(as_comments(study.evaluation.faults, "#") + usage),
    }


def portable_model(run: Run, rule: Rule) -> Any:
    features, beside = _readers(run, run.model.encoder.source_columns), _readers(run, rule.required_columns)
    classes: list[type] = [ExportedModel]
    parts = _plain((replace(run.model, notes=()), rule.decision, features, beside), classes)
    exported = eval(LOADER, {"SOURCE": source_of(dict.fromkeys(classes))})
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
    written = WrittenCells(run)
    return tuple(_reader(run, name, written) for name in dict.fromkeys(names))


def _reader(run: Run, name: str, written: WrittenCells) -> ColumnReader:
    rule, stood_for = run.facts.columns[name], tuple(stand_ins(run, name).items())
    reader = ColumnReader(name, rule, codes_for_missing(run, name), stood_for, words_like_blanks(run, name))
    if rule.kind == "category":
        return reader
    reader = replace(reader, gaps=tuple(sorted({word.strip().lower() for word in written.gap_words(name)})))
    if not rule.formatted:
        return reader
    if run.table is None:
        return replace(reader, symbols=USUAL_CURRENCIES)
    cells = written.frame[name].drop_duplicates().iloc[:CELLS_CHECKED].reset_index(drop=True)
    found = parse_numbers(pa.array(cells.dropna().astype("str").str.strip().tolist(), pa.string()))
    reader = replace(reader, symbols=(*found.currencies, *filter(None, [found.unit])))
    try:
        reader.read(cells)
    except ValueError as error:
        text = f"An exported model reads fewer spellings than the app. {error} Or decide new files here."
        raise InputError(text, "apply") from None
    return reader
