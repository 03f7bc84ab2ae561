"""The user's rows as she gave them, each with its score and decision."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..cache import cached
from ..dataset.missing import as_read
from ..evidence.check.checking import check_note
from ..evidence.rows import unused_name
from ..messages import InputError, Note
from ..progress import Progress, part_of, unwatched
from ..reading.table import ReadOptions, Table
from ..rules.decision import Columns
from ..rules.rule import Rule
from ..runs.label_types import has_no_types, typed_column, typed_labels
from ..runs.run import NO_TABLE
from ..study.new_rows import NewRows, new_rows_of_file, scored_rows
from ..study.study import Study
from ..wording import quoted
from .spreadsheets import looks_like_formula, to_csv
from .workbook import to_xlsx

# A limit such as <0.02, a phone number, or more digits than a worksheet keeps.
ONLY_RIGHT_AS_TEXT = r"\s*(?:[<>≤≥]|\+[\d ]{7,}$|-?\d{16,}\s*$)"


@dataclass(frozen=True, eq=False)
class Decisions:
    study: Study
    table: Table
    added: pd.DataFrame  # labels as text, indexed by position in the table; an absent row gets blanks
    notes: tuple[Note, ...] = ()

    def frame(self) -> pd.DataFrame:
        run, given, target = self.study.run, self.table.given(), self.study.run.spec.target
        classes = typed_labels(run, run.classes)
        if has_no_types(self.table) and target in given and list(classes.values()) != list(classes):
            # The labels take the decisions' type, so that the two columns can be compared.
            labels = as_read(self.table).frame.iloc[:, given.columns.get_loc(target)]
            is_number = labels.dtype.kind == "f"
            given = given.assign(
                **{target: labels.convert_dtypes() if is_number else typed_column(labels, classes)}
            )
        return self._beside(given, self._typed())

    def csv(self, progress: Progress = unwatched) -> bytes:
        marks = {rule.decimal for rule in self.table.rules.values() if rule.kind == "number"}
        rows = self._beside(self.table.given(), self.added)
        return to_csv(rows, decimal="," if "," in marks else ".", progress=progress)

    def xlsx(self, progress: Progress = unwatched) -> bytes:
        """What was read as a number is written as one; "N/A" among numbers stays as she wrote it."""
        given, numbers = self.table.given(), {}
        for position, (name, values) in enumerate(as_read(self.table).frame.items()):
            cells = given.iloc[:, position]
            if self.table.rules[name].kind == "number" and cells.dtype.kind not in "biu":
                is_text = cells.dtype.kind != "f" and cells.astype("str").str.match(ONLY_RIGHT_AS_TEXT)
                numbers[position] = np.where(is_text, np.nan, values)
        return to_xlsx(self._beside(given, self._typed()), numbers, progress)

    def _typed(self) -> pd.DataFrame:
        added, typed = self.added.reindex(self.table.frame.index), self.study.rule.labels
        names = added.columns.intersection(["decision", "final_decision"])
        labels = typed_labels(self.study.run, typed)
        return added.assign(**{name: typed_column(added[name], labels) for name in names})

    def _beside(self, given: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
        return given.join(added.rename(columns=lambda name: unused_name(name, given.columns)))


def csv_notes(table: Table) -> tuple[Note, ...]:
    def with_formulas() -> list[str]:
        texts = table.frame.select_dtypes("category")
        return [name for name in texts if looks_like_formula(texts[name].cat.categories.to_series()).any()]

    names = cached(table, "with formulas", with_formulas)
    text = (
        f"In CSV, cells of {quoted(names)} that begin with +, -, = or @ gain an apostrophe, so that a"
        " spreadsheet does not run them. An Excel workbook (.xlsx) keeps them as they are."
    )
    return (Note("apostrophes", text, "warning"),) if names else ()


def check_table(study: Study) -> None:
    if study.run.table is None:
        raise InputError(NO_TABLE, code="no-table")


def decide(rule: Rule, y_score: Floats, columns: Columns) -> pd.DataFrame:
    labels = pd.array(rule.labels, dtype="str").take(rule.decide(y_score, columns).astype(int))
    return pd.DataFrame({"score": rule.score(y_score, columns), "decision": labels})


def held_out_decisions(study: Study, progress: Progress = unwatched) -> Decisions:
    """`score` comes from a model that never saw the row, and `final_score` from the one that is exported."""
    run, table = study.run, study.run.dataset.table
    added = pd.concat(
        decide(study.rule, scores.y_score, scores.columns).set_axis(scores.rows).assign(split=name)
        for name, scores in run.splits.items()
        if name != "training" or not run.model_spec
    )
    if len(run.splits) == 1:
        return Decisions(study, table, added.drop(columns="split"))
    only_trained = pd.DataFrame({"split": "training"}, np.setdiff1d(run.dataset.rows, added.index))
    added = pd.concat([added, only_trained])
    if run.fitted:
        every = scored_rows(study, table, table.name, progress)
        final = decide(study.rule, every.y_score, every.columns).set_axis(every.rows)
        added = added.join(final.add_prefix("final_"), how="outer")
    return Decisions(study, table, added)


def decisions_file(study: Study, suffix: str, progress: Progress = unwatched) -> bytes:
    decisions = held_out_decisions(study, part_of(progress, 0, 0.1))
    return (decisions.xlsx if suffix == ".xlsx" else decisions.csv)(part_of(progress, 0.1, 1))


def decisions_for_file(study: Study, data: bytes, name: str, asked: ReadOptions) -> Decisions:
    return decisions_for_rows(study, new_rows_of_file(study, data, name, asked))


def decisions_for_rows(study: Study, new: NewRows) -> Decisions:
    added = decide(study.rule, new.y_score, new.columns).set_axis(new.rows)
    return Decisions(study, new.given, added, (check_note(study, new), *new.notes))
