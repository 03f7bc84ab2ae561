"""What `Result.check` returns."""

import sys
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..arrays import Json
from ..exports.files import check_destinations, write_all
from ..exports.reports.check_report import check_dict, check_html, check_text
from ..labels.label_set import LabelSet
from ..labels.later_rows import AnyCheck, LabelsCheck
from ..messages import Note
from ..reading.table import ReadOptions
from ..study.more_files.second_file import as_path
from ..wording import encodable

if TYPE_CHECKING:
    from .result import Result


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult:
    """Whether a rule holds on other rows. Print it for the figures."""

    _check: AnyCheck
    _reading: ReadOptions
    _inputs: tuple[Path, ...]

    @property
    def verdict(self) -> str:
        """One of "holds", "fails" and "unsure". Several labels fail if any one does."""
        return self._check.verdict

    @property
    def answer(self) -> str:
        """The verdict and its reasons, in one sentence."""
        return self._check.answer

    @property
    def notes(self) -> tuple[Note, ...]:
        """Remarks on how the rows were read and compared."""
        return self._check.notes

    @property
    def labels(self) -> dict[str, "CheckResult"]:
        """Where there are several labels, each one's own check."""
        checks = self._check.checks if isinstance(self._check, LabelsCheck) else {}
        return {label: replace(self, _check=check) for label, check in checks.items()}

    def to_dict(self) -> Json:
        """The check as `thresholdlab check --json` prints it."""
        return check_dict(self._check)

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """The answer and its charts as one offline HTML page. Given a path, it is written there too."""
        page = check_html(self._check)
        if path is not None:
            check_destinations([as_path(path)], self._inputs)
            write_all({as_path(path): page})
        return page

    def choose_again(self) -> "Result":
        """A new study of these rows' scores, for the same goal and limits. Nothing is trained."""
        from .labels_result import LabelsResult
        from .result import Result

        again = self._check.study_again()
        if isinstance(again, LabelSet):
            return LabelsResult(again, (), self._reading, self._inputs)
        return Result(again, (), self._reading, self._inputs)

    def __str__(self) -> str:
        return encodable(repr(self), sys.stdout)

    def __repr__(self) -> str:
        return check_text(self._check)
