"""`evaluate`, and what it returns."""

import html
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..data.columns import find_column
from ..exports import summary
from ..exports.files import check_destinations, write_all
from ..exports.study_file import study_bytes
from ..messages import InputError, Note
from ..scoring.summary import threshold_table
from ..study.assessment import Assessment
from ..study.options import Options
from ..study.sources import is_path
from ..study.study import Study, build_study
from .opening import open_source
from .outputs import Outputs, decision_files, decisions_for, model_files, script_files

File = str | PathLike[str]


def evaluate(data: Any, scores: Any = None, /, **options: Unpack[Options]) -> "Result":
    """Chooses or judges a threshold. Bad input raises InputError.

    `data` is a pandas or Polars frame, a path, a saved study or "sample:NAME"; or it is an array of
    labels, and `scores` an array of scores. The keywords are the command's options, with underscores.
    """
    given: dict[str, Any] = {
        name: value
        for name, value in options.items()
        if value is not None and (value is not False or name == "positive")
    }
    if scores is not None:
        data, given = _from_arrays(data, scores, given)
    elif not (is_path(data) or hasattr(data, "columns")):
        raise InputError("Give a data frame or a path, or an array of labels followed by an array of scores.")
    opened = open_source(data, given)
    study = opened if isinstance(opened, Study) else build_study(opened)
    assessment = study.assessment
    if isinstance(assessment, Assessment) and assessment.choice.clash:
        raise InputError(assessment.choice.clash, code="limits-clash")
    if by := given.get("by"):
        find_column(study.run.problem.table, by)
    inputs = (Path(data),) if is_path(data) else ()
    return Result(study.with_test_seen(), inputs, bool(given.get("resample_rows")))


def _from_arrays(labels: Any, scores: Any, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    labels, scores = np.asarray(labels), np.asarray(scores)
    if labels.ndim != 1 or scores.ndim not in (1, 2) or len(labels) != len(scores):
        raise InputError(
            f"There must be one label and one score for each row; their shapes are {labels.shape} and"
            f" {scores.shape}."
        )
    if scores.ndim == 1:
        frame, roles = pd.DataFrame({"label": labels, "score": scores}), {"score": "score"}
    else:
        classes = sorted(pd.Series(labels).dropna().unique().tolist())
        if len(classes) != scores.shape[1] or len(classes) == 2:
            raise InputError(
                "For two classes give the positive class's scores alone; for more, a column for each class in"
                " sorted order."
            )
        frame = pd.DataFrame(
            {"label": labels, **{f"score {label}": scores[:, i] for i, label in enumerate(classes)}}
        )
        roles = {"class_score": {label: f"score {label}" for label in classes}}  # type: ignore[dict-item]
    for name in ("weight", "count", "by", "split_group"):
        if name in options and not isinstance(options[name], str):
            if len(options[name]) != len(frame):
                raise InputError(f"{name} must have one value for each row.")
            frame[name], options = np.asarray(options[name]), {**options, name: name}
    return frame, {**options, "target": "label", **roles}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    study: Study
    _inputs: tuple[Path, ...] = ()
    _resample_rows: bool = False

    @property
    def threshold(self) -> float | None:
        """A row is positive when its score >= this. None for a choice among three or more classes."""
        assessment = self.study.assessment
        return assessment.threshold if isinstance(assessment, Assessment) else None

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.study.notes

    def to_dict(self) -> dict[str, Any]:
        return summary.as_dict(self.study, resample_rows=self._resample_rows)

    def thresholds(self) -> pd.DataFrame:
        """The counts and rates at every cut of the tuning rows."""
        assessment = self.study.assessment
        if not isinstance(assessment, Assessment):
            raise InputError("A table of thresholds is for one class against the rest. Name it (--positive).")
        return threshold_table(assessment.tuning, self.study.decision.costs)

    def decisions(self, apply: Any = None) -> pd.DataFrame:
        """The input's rows, or those of a new frame or file, with their scores and decisions."""
        return decisions_for(self.study, apply).frame()

    def to_html(self, path: File | None = None) -> str:
        from ..exports.report import report

        return self._written(path, report(self.study, resample_rows=self._resample_rows))

    def to_sql(self, path: File | None = None, *, dialect: str = "standard") -> str:
        from ..exports.sql import sql

        return self._written(path, sql(self.study, dialect))

    def to_decisions(self, path: File, *, apply: Any = None) -> None:
        """As xlsx if the name ends so, and otherwise as CSV."""
        read_too = (Path(apply),) if is_path(apply) else ()
        replace(self, _inputs=(*self._inputs, *read_too))._write(
            decision_files(decisions_for(self.study, apply), Path(path))
        )

    def export_model(self, path: File) -> None:
        """Writes the model, and beside it PATH.py, which shows how to use it."""
        self._write(model_files(self.study, Path(path)))

    def to_script(self, path: File) -> None:
        """Writes the script, and beside it PATH.csv, the rows that it reads."""
        self._write(script_files(self.study, Path(path)))

    def save(self, path: File, *, table: bool = True) -> None:
        self._write({Path(path): study_bytes(self.study, with_table=table)})

    def __repr__(self) -> str:
        return summary.as_text(self.study)

    def _repr_html_(self) -> str:
        from ..exports.report import explorer_page

        page = html.escape(explorer_page(self.study))
        return (
            f'<iframe srcdoc="{page}" sandbox="allow-scripts allow-downloads" title="Threshold Lab"'
            ' style="width:100%;height:670px;border:0"></iframe>'
        )

    def _write(self, outputs: Outputs) -> None:
        check_destinations(outputs, self._inputs)
        write_all(outputs)

    def _written(self, path: File | None, text: str) -> str:
        if path is not None:
            self._write({Path(path): text})
        return text
