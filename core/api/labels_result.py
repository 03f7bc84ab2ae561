"""What `evaluate` and `check` return for several labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from ..exports import label_exports
from ..exports.decisions import Decisions
from ..labels.label_set import LabelSet
from ..labels.later_rows import LabelsCheck, check_labels
from ..messages import InputError, Note
from ..study.study import Study
from .check_result import CheckResult
from .opening import open_rows_of_labels, refuse_labels_for_own_rows
from .result import File, Result, paths_in

EACH_HAS = "Each of several labels has its own: see `labels[NAME].{}`, and `averages`."


def one_label_only(what: str) -> InputError:
    text = (
        f"{what} is for one label, and there are several. Save the study and open it with one target or, in"
        " Python, take that label from `labels`."
    )
    return InputError(text, "save FILE", "target COLUMN", code="several-labels")


@dataclass(frozen=True, eq=False, repr=False)
class LabelsResult(Result):
    """A rule for each of several labels. `labels` has each one's own Result, and `study` is the first's."""

    label_set: LabelSet

    @cached_property
    def labels(self) -> dict[str, Result]:
        return self.label_set.map(lambda study: Result(study, (), self._reading, self._inputs))

    @cached_property
    def averages(self) -> dict[str, Any]:
        """The `macro` and `micro` figures, as the JSON has them."""
        return label_exports.averages_dict(self.label_set)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self._changes, *self.label_set.notes)

    def to_dict(self) -> dict[str, Any]:
        return label_exports.labels_dict(self.label_set, self.notes)

    def decide(self, apply: Any = None) -> Decisions:
        new = None if apply is None else open_rows_of_labels(self.label_set, apply, self._reading)
        return label_exports.label_decisions(self.label_set, new)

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
        if target:
            raise InputError("Each of several labels is found by its own name. Rename the columns.", "target")
        if rows is None:
            refuse_labels_for_own_rows(labels, join_on, target)
            new = None
        else:
            new = open_rows_of_labels(self.label_set, rows, self._reading, labels, join_on)
        check = check_labels(self.label_set, new, period, target)
        inputs = (*self._inputs, *paths_in(rows, labels))
        return LabelsCheckResult(next(iter(check.checks.values())), inputs, check)

    def to_html(self, path: File | None = None) -> str:
        from ..exports.reports.label_report import labels_report

        return self._written(path, labels_report(self.label_set))

    def to_rule(self, path: File | None = None) -> str:
        return self._written(path, label_exports.labels_rule(self.label_set))

    @property
    def studies(self) -> tuple[Study, ...]:
        return tuple(self.label_set.studies.values())

    @property
    def threshold(self) -> NoReturn:
        raise AttributeError(EACH_HAS.format("threshold"))

    @property
    def tuning(self) -> NoReturn:
        raise AttributeError(EACH_HAS.format("tuning"))

    @property
    def test(self) -> NoReturn:
        raise AttributeError(EACH_HAS.format("test"))

    def thresholds(self) -> NoReturn:
        raise one_label_only("The table of thresholds")

    def to_sql(self, path: File | None = None, *, dialect: str = "standard", score: bool = False) -> NoReturn:
        raise one_label_only("A SQL expression")

    def export_model(self, path: File) -> NoReturn:
        raise one_label_only("The model file")

    def to_script(self, path: File) -> NoReturn:
        raise one_label_only("The script")

    def __repr__(self) -> str:
        return label_exports.labels_text(self.label_set, self.notes)

    def _notebook_page(self) -> str:
        from ..exports.reports.label_report import strips_page

        return strips_page(self.label_set)


@dataclass(frozen=True, eq=False, repr=False)
class LabelsCheckResult(CheckResult):
    """Whether each label's rule holds on other rows. It fails if any label's does."""

    _all: LabelsCheck

    @property
    def labels(self) -> dict[str, CheckResult]:
        return {label: CheckResult(check, self._inputs) for label, check in self._all.checks.items()}

    @property
    def failing(self) -> list[str]:
        return self._all.with_verdict("fails")

    @property
    def verdict(self) -> str:
        return self._all.verdict

    @property
    def answer(self) -> str:
        return self._all.answer

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._all.notes

    def to_dict(self) -> dict[str, Any]:
        return label_exports.labels_check_dict(self._all)

    def choose_again(self) -> Result:
        labels = self._all.chosen_again()
        return LabelsResult(labels.first, (), self._check.table.reading, self._inputs, labels)

    def __repr__(self) -> str:
        return label_exports.labels_check_text(self._all)

    def _page(self) -> str:
        from ..exports.reports.label_report import labels_check_html

        return labels_check_html(self._all)
