"""`evaluate`, and what it returns."""

import html
import logging
import sys
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from ..arrays import Json
from ..evidence.check.checking import check_own_rows
from ..evidence.groups import combinations_of
from ..exports import summary
from ..exports.decisions import Decisions, decisions_of
from ..exports.encoding import with_encoding_confirmed
from ..exports.files import check_destinations, write_all
from ..exports.rule_file import rule_json
from ..exports.threshold_table import thresholds
from ..labels.label_set import LabelSet, Studies, each_study, has_several_labels, is_rare
from ..labels.later_rows import check_each, check_file
from ..messages import InputError, Note
from ..models.threads import quietly
from ..option_values import Values
from ..progress import Forewarning, Progress, unwatched
from ..reading.table import ReadOptions
from ..rules.rule import Figures
from ..study.cautions import UNSETTLED
from ..study.more_files.new_rows import NewFile
from ..study.more_files.second_file import SecondFile, as_path, is_path, label_file, second_file
from ..study.new_study import read_options
from ..study.options import Options
from ..study.saved import study_bytes
from ..study.study import Study, make_runs, with_runs
from ..study.without_table import vocabulary_notes
from ..wording import encodable
from .array_input import from_arrays, refuse_arrays, refuse_estimators
from .check_result import CheckResult
from .keywords import with_keywords
from .opening import open_source
from .outputs import Outputs, decision_file_notes, decision_files, model_files, script_files

File = str | PathLike[str]


@with_keywords
def evaluate(data: Any, scores: Any = None, /, **options: Unpack[Options]) -> "Result":
    """Choose a decision threshold on held-out scores, or judge one that is given.

    Parameters
    ----------
    data : DataFrame, path or array-like
        A pandas or Polars frame, a file, a saved study or "sample:NAME". With `scores`, the true labels.
    scores : array-like, optional
        Your own scores: one for each label, or a column for each class as `predict_proba` gives them.
        Beside a matrix of several labels, a matrix of the same shape. Keywords that name a column are
        then arrays too.
    {options}

    Returns
    -------
    Result
        The rule, its figures and its exports.

    Raises
    ------
    InputError
        For bad input. The message names the cause and the fix.
    """
    # Warnings are silenced once for the whole call, since saving and restoring filters is not thread-safe.
    with quietly:
        return evaluated(data, scores, dict(options), unwatched, logging.getLogger("thresholdlab").warning)


def evaluated(data: Any, scores: Any, options: Values, progress: Progress, warn: Forewarning) -> "Result":
    given = {name: value for name, value in options.items() if value is not None}
    refuse_estimators(data, scores, *given.values())
    if scores is not None:
        data, given = from_arrays(data, scores, given)
    elif not (is_path(data) or hasattr(data, "columns")):
        raise InputError("Give a data frame or a path, or an array of labels followed by an array of scores.")
    else:
        refuse_arrays(given)
    study, notes = open_source(data, given)
    is_as_saved = study.is_trained and not given
    inputs = paths_in(data, given.get("test"), given.get("labels"))
    if has_several_labels(study):
        from .labels_result import LabelsResult

        labels = LabelSet.of(study).trained(progress, warn)
        labels = labels.each(lambda one: _finished(one, given, is_as_saved or is_rare(one)))
        return LabelsResult(labels, notes, read_options(given), inputs)
    if not study.is_trained:
        study, more = with_runs(study, make_runs(study.config, progress, warn))
        notes += more
    return Result(_finished(study, given, is_as_saved), notes, read_options(given), inputs)


def _finished(study: Study, given: Values, is_settled: bool) -> Study:
    """The trained study, with its test rows marked as seen. A note in UNSETTLED raises InputError."""
    if "encoding" in given:
        study = with_encoding_confirmed(study, str(given["encoding"]))
    for note in () if is_settled else study.notes:
        if note.code in UNSETTLED:
            raise InputError(note.text, *note.options, code=note.code)
    report, run = study.config.report, study.run
    # A bad column is refused here, and not on some later call.
    if given.keys() & {"by", "group_edges"} and report.by:
        combinations_of(run.table_with(*report.by), report.by, run.splits["tuning"].rows, report.group_edges)
    return study.with_test_seen()


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A rule with its figures. Print it for a summary, or end a notebook cell with it for the explorer.

    No method writes over a file that was read, and a failed write leaves every file as it was.
    """

    _studies: Studies
    _changes: tuple[Note, ...]
    _reading: ReadOptions
    _inputs: tuple[Path, ...]

    @property
    def study(self) -> Study:
        """The options, the scores and the rule. With several labels, those of the first."""
        return self.studies[0]

    @property
    def threshold(self) -> float | None:
        """The threshold, in the score's own units. None for a choice among three or more classes."""
        return self.study.rule.cuts.get("threshold")

    @property
    def studies(self) -> tuple[Study, ...]:
        """What `save` writes: the study, or each of several labels'."""
        return each_study(self._studies)

    @cached_property
    def tuning(self) -> Figures:
        """The figures on the rows that chose the rule, such as `tuning.recall`, named as in the JSON."""
        return self.study.evaluation.figures("tuning")

    @cached_property
    def test(self) -> Figures | None:
        """The figures on rows that nothing was chosen on: the ones to report. None where there are none."""
        return self.study.evaluation.figures("test") if "test" in self.study.run.splits else None

    @property
    def notes(self) -> tuple[Note, ...]:
        """Remarks on the data and the rule, each with a `code`, a `text` and a `severity`."""
        return (*self._changes, *self.study.notes)

    def to_dict(self) -> Json:
        """The rule, its figures and the evidence, as `thresholdlab evaluate --json` prints them."""
        return summary.as_dict(self.study, self.notes)

    def thresholds(self) -> pd.DataFrame:
        """The counts and rates at every cut of the tuning rows."""
        return thresholds(only_study(self.studies, "The table of thresholds"))

    def decisions(self, apply: Any = None) -> pd.DataFrame:
        """The input's rows, or those of a new frame or file, with their scores and decisions."""
        return _with_warnings(self.decide(apply)).frame()

    def decide(self, apply: Any = None) -> Decisions:
        """The decisions as an object with `frame()`, `csv()`, `xlsx()` and `notes`. It does not warn."""
        return decisions_of(self._studies, None if apply is None else NewFile(self._new_file(apply)))

    def check(
        self,
        rows: Any = None,
        /,
        *,
        period: str | None = None,
        target: str | None = None,
        labels: Any = None,
        join_on: str | None = None,
    ) -> CheckResult:
        """Whether the rule, unchanged, holds on a new frame or file. With none, on the study's own rows.

        `target` names the label where it has another name, and is "" where there is none. `labels` is a
        second frame or file with the new rows' labels, which `join_on` matches to them.
        """
        if target and len(self.studies) > 1:
            raise InputError("Each of several labels is found by its own name. Rename the columns.", "target")
        if rows is not None:
            targets = {study.run.spec.target: target for study in self.studies}
            file = NewFile(self._new_file(rows), label_file(labels, join_on, self._reading), join_on, targets)
            check = check_file(self._studies, file, period)
        elif labels is None and join_on is None and target is None:
            check = check_each(self._studies, lambda study: check_own_rows(study, period))
        else:
            raise InputError("The study's own rows have their labels. Name the new rows too.")
        return CheckResult(check, self._reading, (*self._inputs, *paths_in(rows, labels)))

    def to_html(self, path: File | None = None) -> str:
        """The report as one offline HTML page. Given a path, it is written there too."""
        from ..exports.reports.report import report

        return self._written(path, report(self.study))

    def to_rule(self, path: File | None = None) -> str:
        """The rule as JSON, for a service in any language. Given a path, it is written there too."""
        return self._written(path, rule_json(self._studies))

    def to_sql(self, path: File | None = None, *, dialect: str = "standard", score: bool = False) -> str:
        """The rule, or with `score=True` its score, as a SQL expression. Given a path, it is written too."""
        from ..exports.sql import sql

        return self._written(path, sql(only_study(self.studies, "A SQL expression"), dialect, score=score))

    def to_decisions(self, path: File, *, apply: Any = None) -> None:
        """Writes the decisions: as a workbook if the name ends in .xlsx, and otherwise as CSV."""
        decisions = self.decide(apply)
        notes = (*decisions.notes, *decision_file_notes(decisions, as_path(path)))
        files = decision_files(_with_warnings(replace(decisions, notes=notes)), as_path(path))
        self._write(files, *paths_in(apply))

    def export_model(self, path: File) -> None:
        """Writes the model, and beside it PATH.py, which shows how to use it."""
        self._write(model_files(only_study(self.studies, "The model file"), as_path(path)))

    def to_script(self, path: File) -> None:
        """Writes the script, and beside it PATH.csv, the rows that it reads."""
        self._write(script_files(only_study(self.studies, "The script"), as_path(path)))

    def save(self, path: File, *, table: bool = True) -> None:
        """Writes the study, which `evaluate` and the app open. `table=False` leaves the table out."""
        self._write({as_path(path): study_bytes(*self.studies, with_table=table)})
        for note in () if table else vocabulary_notes(*self.studies):
            warnings.warn(str(note), stacklevel=2)

    def __str__(self) -> str:
        return encodable(repr(self), sys.stdout)

    def __repr__(self) -> str:
        return summary.as_text(self.study, self.notes)

    def _repr_html_(self) -> str:
        page = html.escape(self._notebook_page())
        return (
            f'<iframe srcdoc="{page}" sandbox="allow-scripts allow-downloads" title="Threshold Lab"'
            ' style="width:100%;height:670px;border:0"></iframe>'
        )

    def _notebook_page(self) -> str:
        from ..exports.reports.report import explorer_page

        return explorer_page(self.study)

    def _new_file(self, source: Any) -> SecondFile:
        return second_file(source, "the new rows", self._reading)

    def _write(self, outputs: Outputs, *read_too: Path) -> None:
        check_destinations(outputs, (*self._inputs, *read_too))
        write_all(outputs)

    def _written(self, path: File | None, text: str) -> str:
        if path is not None:
            self._write({as_path(path): text})
        return text


def only_study(studies: Sequence[Study], what: str) -> Study:
    """The study, for an export that is of one label."""
    if len(studies) == 1:
        return studies[0]
    text = (
        f"{what} is for one label, and there are several. Save the study and open it with one target or, in"
        " Python, take that label from `labels`."
    )
    raise InputError(text, "save FILE", "target COLUMN", code="several-labels")


def paths_in(*sources: Any) -> tuple[Path, ...]:
    return tuple(as_path(source) for source in sources if is_path(source))


def _with_warnings(decisions: Decisions) -> Decisions:
    for note in decisions.notes:
        if note.severity == "warning":
            warnings.warn(str(note), stacklevel=3)
    return decisions
