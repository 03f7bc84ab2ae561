"""What `evaluate` returns for several labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from ..arrays import Json
from ..exports import label_summary
from ..labels.label_set import LabelSet
from ..messages import Note
from .result import File, Result

EACH_HAS = "Each of several labels has its own: see `labels[NAME].{}`, and `averages`."


@dataclass(frozen=True, eq=False, repr=False)
class LabelsResult(Result):
    """A rule for each of several labels. `labels` has each one's own Result."""

    _studies: LabelSet

    @cached_property
    def labels(self) -> dict[str, Result]:
        return self._studies.map(lambda study: Result(study, (), self._reading, self._inputs))

    @cached_property
    def averages(self) -> Json:
        """The `macro` and `micro` figures, as the JSON has them."""
        return label_summary.averages_dict(self._studies)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self._changes, *self._studies.notes)

    def to_dict(self) -> Json:
        return label_summary.labels_dict(self._studies, self.notes)

    def to_html(self, path: File | None = None) -> str:
        from ..exports.reports.label_report import labels_report

        return self._written(path, labels_report(self._studies))

    @property
    def threshold(self) -> NoReturn:
        raise AttributeError(EACH_HAS.format("threshold"))

    @property
    def tuning(self) -> NoReturn:
        raise AttributeError(EACH_HAS.format("tuning"))

    @property
    def test(self) -> NoReturn:
        raise AttributeError(EACH_HAS.format("test"))

    def __repr__(self) -> str:
        return label_summary.labels_text(self._studies, self.notes)

    def _notebook_page(self) -> str:
        from ..exports.reports.label_report import strips_page

        return strips_page(self._studies)
