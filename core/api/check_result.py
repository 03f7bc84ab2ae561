"""What `Result.check` returns."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..evidence.check.checking import Check
from ..exports.check_report import check_dict, check_html, check_text
from ..exports.files import check_destinations, write_all
from ..messages import Note
from .opening import as_path

if TYPE_CHECKING:
    from .result import Result


@dataclass(frozen=True, eq=False, repr=False)
class CheckResult:
    _check: Check
    _inputs: tuple[Path, ...]

    @property
    def verdict(self) -> str:
        """One of "holds", "fails" and "unsure"."""
        return self._check.judgement.verdict

    @property
    def answer(self) -> str:
        return self._check.answer

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._check.notes

    def to_dict(self) -> dict[str, Any]:
        return check_dict(self._check)

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        page = check_html(self._check)
        if path is not None:
            check_destinations([as_path(path)], self._inputs)
            write_all({as_path(path): page})
        return page

    def choose_again(self) -> "Result":
        """A new study of these rows' scores, for the same goal and limits. Nothing is trained."""
        from .result import Result

        return Result(self._check.study_again(), (), self._check.table.reading, self._inputs)

    def __repr__(self) -> str:
        return check_text(self._check)
