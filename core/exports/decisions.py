"""The user's rows as they were given, each with its score and decision."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial, reduce

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..cache import cached
from ..dataset.missing import as_read
from ..evidence.listing import unused_name
from ..labels.label_set import Studies, evaluation_of, merged_notes
from ..labels.later_rows import AnyCheck, check_file, read_new_rows
from ..messages import InputError, Note
from ..progress import Progress, part_of, unwatched
from ..reading.table import Table
from ..rules.decision import Columns
from ..rules.rule import Rule
from ..runs.label_types import has_no_types, typed_column, typed_labels
from ..runs.run import NO_TABLE, Run
from ..study.more_files.new_rows import NewFile, NewRows, scored_rows
from ..study.study import Study
from ..wording import quoted
from .encoding import GUESS_NOTE, guess_warnings
from .reason_columns import check_reasons, with_reasons
from .spreadsheets import looks_like_formula, to_csv
from .workbook import NumberColumn, to_xlsx

RULE_FAULT = "rule-fault"
# A number that loses nothing as a number: it has no currency, unit, per cent sign, plus or leading zero.
BARE_NUMBER = r"\s*-?(?:0[.,]?|[1-9][\d.,'’ \xa0]*|0?[.,]\d+)(?:[eE][+-]\d+)?\s*"
# A limit such as <0.02, or more digits than a worksheet keeps. Such a cell stays text among numbers.
ONLY_RIGHT_AS_TEXT = r"\s*(?:[<>≤≥]|-?\d{16,}\s*$)"


@dataclass(frozen=True, eq=False)
class Decisions:
    study: Study
    table: Table
    added: pd.DataFrame  # labels as text, indexed by position in the table; an absent row gets blanks
    notes: tuple[Note, ...] = ()  # of new rows, the first is the check's answer
    check: AnyCheck | None = None  # of new rows, unless it was refused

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


@dataclass(frozen=True, eq=False)
class LabelDecisions(Decisions):
    parts: dict[str, Decisions] = field(default_factory=dict)

    def with_typed_label(self, given: pd.DataFrame) -> pd.DataFrame:
        return reduce(lambda frame, part: part.with_typed_label(frame), self.parts.values(), given)

    def typed(self) -> pd.DataFrame:
        return _side_by_side(self.parts, [part.typed() for part in self.parts.values()])


def _side_by_side(parts: dict[str, Decisions], frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Each label's columns, named as in "toxic_decision", and the one split. An own score is not repeated."""
    named, splits = [], [frame["split"].dropna() for frame in frames if "split" in frame]
    for (label, part), frame in zip(parts.items(), frames, strict=True):
        is_given = part.study.run.model_spec is None and not evaluation_of(part.study).rule.decision.derived
        left_out = ["split", "score"] if is_given else ["split"]
        named.append(frame.drop(columns=left_out, errors="ignore").add_prefix(f"{label}_"))
    if splits:
        # Each label has its own folds, so a row that one only trains on may be a tuning row of another.
        split = pd.concat(splits).sort_values(key=lambda names: names == "training", kind="stable")
        named.append(split[~split.index.duplicated()].to_frame())
    return pd.concat(named, axis=1)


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
    return tuple(Note(RULE_FAULT, text, "warning") for text in study.evaluation.faults)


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
        every = scored_rows(study, table, progress)
        final = decide(study.rule, every.y_score, every.columns).set_axis(every.rows)
        added = with_reasons(study, added.join(final.add_prefix("final_"), how="outer"), every)
    return Decisions(study, _without_our_marks(run), added, notes)


def _without_our_marks(run: Run) -> Table:
    """The user's own columns. Joining a test file added a last one of marks, which `split` replaces."""
    table = as_read(run.dataset.table)
    if run.spec.split_column != table.frame.columns[-1] or all(n.code != "test-file" for n in table.notes):
        return table
    return replace(table, frame=table.frame.iloc[:, :-1], given=lambda: table.given().iloc[:, :-1])


def new_decisions(study: Study, new: NewRows) -> Decisions:
    check_reasons(study)
    added = with_reasons(study, decide(study.rule, new.y_score, new.columns).set_axis(new.rows), new)
    others = [note for note in new.notes if note.code != GUESS_NOTE]
    return Decisions(study, new.given, added, (*guess_warnings(new.notes), *others, *warnings_of(study)))


def decisions_of(studies: Studies, file: NewFile | None = None, progress: Progress = unwatched) -> Decisions:
    """The decisions on a new file, with their check, or else on the studies' own rows."""
    if file is None:
        return _for_each(studies, partial(held_out_decisions, progress=progress))
    new = read_new_rows(studies, file.rows)
    decisions = _for_each(studies, lambda study: new_decisions(study, new[study.run.spec.target]))
    try:
        check = check_file(studies, file, scored=new)
    except InputError as error:  # the rows are decided all the same
        note = Note("not-checked", f"The rule was not checked on these rows. {error.text}", "warning")
        return replace(decisions, notes=(note, *decisions.notes))
    note = Note("check", check.answer, "warning" if check.verdict == "fails" else "info")
    return replace(decisions, notes=(note, *decisions.notes), check=check)


def _for_each(studies: Studies, decide: Callable[[Study], Decisions]) -> Decisions:
    if isinstance(studies, Study):
        return decide(studies)
    parts = studies.map(decide)
    notes = (*studies.own_notes, *merged_notes({label: part.notes for label, part in parts.items()}))
    first, added = next(iter(parts.values())), _side_by_side(parts, [part.added for part in parts.values()])
    return LabelDecisions(first.study, first.table, added, notes, parts=parts)


def decisions_file(studies: Studies, suffix: str, progress: Progress = unwatched) -> bytes:
    decisions = decisions_of(studies, progress=part_of(progress, 0, 0.1))
    return (decisions.xlsx if suffix == ".xlsx" else decisions.csv)(part_of(progress, 0.1, 1))
