"""A Check: a study's rule, unchanged, on other rows."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ...dataset.columns import find_column
from ...messages import InputError, Note
from ...reading.table import Table
from ...study.config import StudyConfig
from ...study.more_files.new_rows import NewRows
from ...study.study import Study
from ...wording import amount, counted
from ..holding.answers import sentence
from ..holding.batch import Batch, case_count, held_out_batch
from ..holding.measures import UNDECIDED
from ..holding.shift import ColumnShift, column_shifts
from ..holding.verdict import Expectation, Judgement
from .causes import Cause, causes_of
from .choosing_again import chosen_again, config_chosen_again, study_chosen_again
from .new_batch import is_first_file, new_batch, undecided_share
from .new_labels import label_column
from .periods import Periods, periods_of, usual_period

OWN_ROWS = "the study's own rows"
BIASED_LABELS = (
    "Which rows have a label depends on how they are decided, so the labelled rows are no fair sample. Their"
    " figures are shown, but those that this would bias do not count towards the answer."
)


@dataclass(frozen=True, eq=False)
class Check:
    study: Study
    name: str
    table: Table
    batch: Batch
    reading_notes: tuple[Note, ...] = ()
    period: str | None = None  # where none is named, the table's dates are used
    is_own: bool = False  # whether these are the study's own rows
    label: str | None = None  # the new rows' column of labels

    @property
    def split(self) -> str:
        """The split that gives the expected figures. It is "tuning" when the test rows are being checked."""
        return "tuning" if self.is_own else self.study.evaluation.judged_split

    @cached_property
    def expectation(self) -> Expectation:
        study = self.study
        undecided = undecided_share(study) if self.batch.undecided else 0.0
        shown = study.shown_metrics if study.binary else ()
        return Expectation(study.evaluation, self.split, shown, undecided)

    @property
    def expected(self) -> Batch:
        return self.expectation.batch

    @property
    def rows(self) -> int:
        return case_count(self.batch.scores)

    @property
    def labelled_rows(self) -> int:
        return case_count(self.batch.labelled)

    @cached_property
    def judgement(self) -> Judgement:
        spec = self.study.run.spec
        tests = len(spec.label_set) or 1  # several labels share the chance of a false failure
        judgement, weight = self.expectation.judge(self.batch, tests), spec.weight
        if judgement.verdict == "fails" and weight and self.batch.scores.weights is None:
            # The new rows may be a census, or a sample like the study's. A failure must hold for both.
            run = self.study.run
            splits = {name: replace(scores, weights=None) for name, scores in run.splits.items()}
            evaluation = replace(self.study.evaluation, run=replace(run, splits=splits))
            unweighted = replace(self.expectation, evaluation=evaluation).judge(self.batch, tests)
            if not (unweighted.shift_fails or any(each.fails for each in unweighted.changes.values())):
                caveat = f"but the lack of “{weight}” would explain that. Add the column"
                return replace(judgement, caveat=caveat)
        return judgement

    @property
    def verdict(self) -> str:
        return self.judgement.verdict

    @cached_property
    def causes(self) -> list[Cause]:
        judgement = self.judgement
        failures = [each for each in judgement.failures if each.measure is not UNDECIDED]
        is_failure = judgement.verdict == "fails" and failures
        return causes_of(self.expectation, judgement, self.batch) if is_failure else []

    @property
    def answer(self) -> str:
        causes = [cause.text for cause in self.causes]
        return sentence(self.judgement, self.name, self.batch.has_labels, causes)

    @property
    def basis(self) -> str:
        """What was compared with what."""
        labelled = {0: "none", self.rows: "all"}.get(self.labelled_rows, amount(self.labelled_rows))
        run, split = self.study.run, self.split
        old = counted(case_count(self.expected.scores), f"{split} row" if "test" in run.splits else "row")
        new = counted(self.rows, "row")
        return f"{new}, {labelled} with a label, beside the {old} of {self.study.title}."

    def __post_init__(self) -> None:
        if self.period:
            find_column(self.table, self.period)

    @cached_property
    def periods(self) -> Periods | None:
        if self.period:
            return periods_of(self.expectation, self.batch, self.table, self.period)
        with suppress(InputError):  # nobody asked for them
            column = usual_period(self.study, self.table)
            return periods_of(self.expectation, self.batch, self.table, column) if column else None
        return None

    @cached_property
    def columns(self) -> list[ColumnShift]:
        run = self.study.run
        if self.is_own or not (run.model_spec and run.table):
            return []
        return column_shifts(run, self.table, self.batch.scores, self.expected.scores)

    @cached_property
    def again(self) -> Batch | InputError:
        """The labelled rows under a rule that is chosen on them, or why there can be none."""
        try:
            return chosen_again(self.study, self._fair_batch())
        except InputError as error:
            return error.bare()

    @property
    def has_other_choice(self) -> bool:
        """Whether choosing again on these rows would give another rule."""
        return not self.is_own and isinstance(self.again, Batch) and self.again.rule != self.study.rule

    def study_again(self) -> Study:
        return study_chosen_again(self.study, self.config_again(self.table))

    def config_again(self, table: Table) -> StudyConfig:
        """The config for choosing again on `table`, which is the checked table with any columns added."""
        return config_chosen_again(self.study, self._fair_batch(), table, self.label)

    def _fair_batch(self) -> Batch:
        if self.judgement.are_labels_biased:
            raise InputError("The labelled rows are no fair sample to choose on.", code="no-choice")
        return self.batch

    @property
    def notes(self) -> tuple[Note, ...]:
        notes, run, periods = list(self.reading_notes), self.study.run, self.periods
        if self.judgement.are_labels_biased:
            notes.append(Note("skewed-labels", BIASED_LABELS, "warning"))
        if self.verdict != "fails" and periods and periods.failing:
            notes.append(Note("period-fails", periods.answer, "warning"))
        if periods and periods.undated:
            rows = counted(periods.undated, "row")
            notes.append(Note("undated", f'In no {periods.unit}, since "{periods.column}" is blank: {rows}.'))
        if run.model_spec and not run.table:
            text = "The study was saved without its table, so it cannot say which columns moved."
            notes.append(Note("no-table", text))
        return tuple(notes)


def check_rows(study: Study, new: NewRows, period: str | None = None, target: str | None = None) -> Check:
    label = label_column(study, new.table, target)
    batch, notes = new_batch(study, new, label)
    if not is_first_file(study, new.table, batch.scores):
        return Check(study, new.table.name, new.table, batch, tuple(notes), period, label=label)
    text = "These are the study's own rows, so only those with a held-out score are checked, by that score."
    held_out = held_out_batch(study.evaluation)
    held_out = held_out.part(held_out.scores.rows < len(new.table.frame))
    return Check(study, OWN_ROWS, new.table, held_out, (Note("first-file", text),), period, is_own=True)


def check_own_rows(study: Study, period: str | None = None) -> Check:
    table, batch = study.run.dataset.table, held_out_batch(study.evaluation)
    return Check(study, OWN_ROWS, table, batch, (), period, is_own=True)
