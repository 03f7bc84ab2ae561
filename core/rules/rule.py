"""What every kind of rule can do. tests/rules holds each kind to this contract."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from ..arrays import Floats, Integers
from ..messages import Note
from ..scoring.scores import ClassScores
from ..scoring.vocabulary import PLAIN, Vocabulary
from .objective import Objective

Columns = Mapping[str, Any]  # an array for each of a rule's required columns
PASSED_LABEL = "passed to a person"


@dataclass(frozen=True)
class Subject:
    """What a rule is about."""

    target: str
    classes: tuple[str, ...]
    score_name: str
    sign: int = 1  # -1 where low scores mean positive
    rows: float = field(default=1.0, compare=False, repr=False)  # all in use, for a count of flags
    words: Vocabulary = field(default=PLAIN, compare=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    """A value: two rules are equal when they decide alike, however they were chosen.

    It is given scores as a Run holds them, and gives everything back in the user's own units.
    """

    kind: ClassVar[str]
    subject: Subject
    reason: str = field(default="", compare=False)  # what it was chosen for
    why: str = field(default="", compare=False)  # the same, as a sentence
    notes: tuple[Note, ...] = field(default=(), compare=False)  # what choosing it brought to light

    @classmethod
    @abstractmethod
    def applies(cls, objective: Objective) -> bool: ...

    @classmethod
    @abstractmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self: ...

    @property
    @abstractmethod
    def labels(self) -> tuple[str, ...]:
        """What `decide` indexes. The last, at index -1, is PASSED_LABEL."""

    @property
    @abstractmethod
    def cuts(self) -> dict[str, Any]:
        """Its cut-offs, as the options that would fix them."""

    @property
    def required_columns(self) -> tuple[str, ...]:
        """Those that it reads beside the score."""
        return ()

    @abstractmethod
    def score(self, y_score: Floats, columns: Columns) -> Floats:
        """The one number for each row that its cuts apply to."""

    @abstractmethod
    def decide(self, y_score: Floats, columns: Columns) -> Integers: ...

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def evaluate(self, scores: ClassScores, objective: Objective) -> dict[str, Any]:
        """Its counts, figures and intervals on any labelled rows, at the objective's costs."""
