"""Decisions for the rows of another file."""

from ..checking.check import check_note
from ..reading.table import ReadOptions
from ..study.new_rows import NewRows, new_rows_of_file
from ..study.study import Study
from .decisions import Decisions, decide


def decisions_for_file(study: Study, data: bytes, name: str, asked: ReadOptions) -> Decisions:
    return decisions_for_rows(study, new_rows_of_file(study, data, name, asked))


def decisions_for_rows(study: Study, new: NewRows) -> Decisions:
    added = decide(study.rule, new.y_score, new.columns).set_axis(new.rows)
    return Decisions(study, new.given, added, (check_note(study, new), *new.notes))
