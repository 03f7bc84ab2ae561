"""The user's rows as they were given, each with its score and decision."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..cache import cached
from ..dataset.missing import as_read
from ..evidence.check.checking import check_note
from ..evidence.listing import unused_name
from ..messages import InputError, Note
from ..progress import Progress, part_of, unwatched
from ..reading.table import ReadOptions, Table
from ..rules.decision import Columns
from ..rules.rule import Rule
from ..runs.label_types import has_no_types, typed_column, typed_labels
from ..runs.run import NO_TABLE, Run
from ..study.new_rows import NewRows, read_new_rows, scored_rows
from ..study.study import Study
from ..wording import quoted
from .encoding import GUESS_NOTE, guess_warnings
from .reason_columns import check_reasons, with_reasons
from .spreadsheets import looks_like_formula, to_csv
from .workbook import NumberColumn, to_xlsx

# A number that loses nothing as a number: it has no currency, unit, per cent sign, plus or leading zero.
BARE_NUMBER = r"\s*-?(?:0[.,]?|[1-9][\d.,'’ \xa0]*|0?[.,]\d+)(?:[eE][+-]\d+)?\s*"
# A limit such as <0.02, or more digits than a worksheet keeps. Such a cell stays text among numbers.
ONLY_RIGHT_AS_TEXT = r"\s*(?:[<>≤≥]|-?\d{16,}\s*$)"


@dataclass(frozen=True, eq=False)
class Decisions:
    study: Study
    table: Table
    added: pd.DataFrame  # labels as text, indexed by position in the table; an absent row gets blanks
    notes: tuple[Note, ...] = ()

    def frame(self) -> pd.DataFrame:
        return self._beside(self.with_typed_label(self.table.given()), self.typed())

    def with_typed_label(self, given: pd.DataFrame) -> pd.DataFrame:
        run, target = self.study.run, self.study.run.spec.target
        classes = typed_labels(run, run.classes)
        if has_no_types(self.table) and target in given and list(classes.values()) != list(classes):
            # The labels take the decisions' type, so that the two columns can be compared.
            labels = as_read(self.table).frame.iloc[:, given.columns.get_loc(target)]
            typed = labels.convert_dtypes() if labels.dtype.kind == "f" else typed_column(labels, classes)
            given = given.assign(**{target: typed})
        return given

    def csv(self, progress: Progress = unwatched) -> bytes:
        marks = {rule.decimal for rule in self.table.rules.values() if rule.kind == "number"}
        rows = self._beside(self.table.given(), self.added)
        return to_csv(rows, decimal="," if "," in marks else ".", progress=progress)

    def xlsx(self, progress: Progress = unwatched) -> bytes:
        given, numbers, run = self.table.given(), {}, self.study.run
        amounts = {*run.spec.score_columns, *run.spec.cost_columns, run.spec.weight}
        for position, (name, values) in enumerate(as_read(self.table).frame.items()):
            rule, cells = self.table.rules[name], given.iloc[:, position]
            if rule.kind == "number" and cells.dtype.kind not in "biu":
                numbers[position] = _as_numbers(cells, values.to_numpy(), rule.decimal, name in amounts)
        return to_xlsx(self._beside(given, self.typed()), numbers, progress)

    def typed(self) -> pd.DataFrame:
        added, typed = self.added.reindex(self.table.frame.index), self.study.rule.labels
        names = added.columns.intersection(["decision", "final_decision"])
        labels = typed_labels(self.study.run, typed)
        return added.assign(**{name: typed_column(added[name], labels) for name in names})

    def _beside(self, given: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
        return given.join(added.rename(columns=lambda name: unused_name(name, given.columns)))


def _as_numbers(cells: pd.Series, values: Floats, decimal: str, is_amount: bool) -> NumberColumn:
    """A column of numbers for a workbook. It stays text if numbers would change what a cell says."""
    if cells.dtype.kind == "f":
        return NumberColumn(values)
    as_text, texts = NumberColumn(np.full(len(values), np.nan)), cells.astype("str")
    values = np.where(texts.str.match(ONLY_RIGHT_AS_TEXT), np.nan, values)
    texts = texts[np.isfinite(values)]
    if not texts.str.fullmatch(BARE_NUMBER).all():
        return as_text
    if not texts.str.contains(rf"[{decimal}]\d+0$").any():
        return NumberColumn(values)
    decimals = texts.str.replace(rf"^[^{decimal}]*.?", "", regex=True).str.len()
    if decimals.min() == decimals.max():
        return NumberColumn(values, int(decimals.min()))
    # Beside 1.9, a last 0 may be part of the value, as in version 1.10.
    return NumberColumn(values) if is_amount else as_text


def warnings_of(study: Study) -> tuple[Note, ...]:
    """What is wrong with the rule, such as a limit that it breaks. A table has no place to say it."""
    return tuple(Note("rule-fault", text, "warning") for text in study.evaluation.faults)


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
    check_reasons(study)
    run, table = study.run, study.run.dataset.table
    added = pd.concat(
        decide(study.rule, scores.y_score, scores.columns).set_axis(scores.rows).assign(split=name)
        for name, scores in run.splits.items()
        if name != "training" or not run.model_spec
    )
    notes = (*guess_warnings(run.facts.notes), *warnings_of(study))
    if len(run.splits) == 1:
        return Decisions(study, table, added.drop(columns="split"), notes)
    only_trained = pd.DataFrame({"split": "training"}, np.setdiff1d(run.dataset.rows, added.index))
    added = pd.concat([added, only_trained])
    if run.fitted:
        every = scored_rows(study, table, table.name, progress)
        final = decide(study.rule, every.y_score, every.columns).set_axis(every.rows)
        added = with_reasons(study, added.join(final.add_prefix("final_"), how="outer"), every)
    return Decisions(study, _without_our_marks(run), added, notes)


def _without_our_marks(run: Run) -> Table:
    """The user's own columns. Joining a test file added a last one of marks, which `split` replaces."""
    table = as_read(run.dataset.table)
    if run.spec.split_column != table.frame.columns[-1] or all(n.code != "test-file" for n in table.notes):
        return table
    return replace(table, frame=table.frame.iloc[:, :-1], given=lambda: table.given().iloc[:, :-1])


def decisions_file(study: Study, suffix: str, progress: Progress = unwatched) -> bytes:
    decisions = held_out_decisions(study, part_of(progress, 0, 0.1))
    return (decisions.xlsx if suffix == ".xlsx" else decisions.csv)(part_of(progress, 0.1, 1))


def decisions_for_file(study: Study, data: bytes, name: str, asked: ReadOptions) -> Decisions:
    return decisions_for_rows(study, read_new_rows(study, data, name, asked))


def decisions_for_rows(study: Study, new: NewRows, check: Note | None = None) -> Decisions:
    """`check` is the check's answer, where that is known already."""
    check_reasons(study)
    added = with_reasons(study, decide(study.rule, new.y_score, new.columns).set_axis(new.rows), new)
    others = [note for note in new.notes if note.code != GUESS_NOTE]
    notes = (check or check_note(study, new), *guess_warnings(new.notes), *others, *warnings_of(study))
    return Decisions(study, new.given, added, notes)
