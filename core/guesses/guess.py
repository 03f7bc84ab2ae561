"""A Guess: the options that it would set, its evidence, and the answers that the user can give."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from ..messages import Note, flag
from ..wording import option_text

Verdict = Literal["confirmed", "question"] | None  # None where the values contradict the name


@dataclass(frozen=True)
class Answer:
    """A button on the page, and the same options for the command."""

    label: str
    options: Mapping[str, Any]  # by their public names: True for a switch, and a tuple for COLUMN=VALUE

    def __str__(self) -> str:
        first, *others = (option_text(name, value) for name, value in self.options.items())
        return " ".join([first, *map(flag, others)])


@dataclass(frozen=True)
class Guess:
    """A confirmed guess is applied, and a question stops the work until it is answered.

    A warning is for what only the user can know, and changes nothing. Where the values contradict a name,
    there is no Guess at all.
    """

    status: Literal["confirmed", "question", "warning"]
    code: str
    evidence: str  # the sentence that the user reads; empty where a later guess says it
    answers: tuple[Answer, ...] = ()  # they overrule a confirmed guess, or settle a question
    sets: Mapping[str, Any] = field(default_factory=dict)  # fields of the DataSpec; a tuple is added to

    @property
    def note(self) -> Note:
        severity: Literal["info", "warning"] = "info" if self.status == "confirmed" else "warning"
        return Note(self.code, self.evidence, severity, tuple(map(str, self.answers)))
