"""The base class of rules: a decision, its subject, and why it was chosen. tests/rules has the contract."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Self

from ..arrays import Floats, Integers
from ..messages import Note
from ..option_values import Values
from ..scoring.figures import BinaryFigures, Origin
from ..scoring.multiclass import ClassFigures
from ..scoring.scores import ClassScores
from ..scoring.vocabulary import PLAIN, Vocabulary
from ..wording import listed
from .decision import Columns, Decision
from .objective import Objective

Figures = BinaryFigures | ClassFigures


@dataclass(frozen=True)
class Subject:
    """What a rule needs to know of its run: the label, the classes and the score."""

    target: str
    classes: tuple[str, ...]
    score_name: str
    sign: int = 1  # -1 where low scores mean positive
    rows: float = field(default=1.0, compare=False, repr=False)  # what a limit on a count of rows is out of
    words: Vocabulary = field(default=PLAIN, compare=False, repr=False)
    exact_columns: frozenset[str] = field(default=frozenset(), compare=False, repr=False)  # case counts


@dataclass(frozen=True, kw_only=True)
class Rule(ABC):
    """A fitted decision rule. Two are equal when they decide alike, however they were chosen.

    Its methods take scores as a Run holds them, which is negated where low scores mean positive.
    """

    decision: Decision
    subject: Subject
    reason: str = field(default="", compare=False)  # what it was chosen for, such as "the lowest cost"
    why: str = field(default="", compare=False)  # the same, as a sentence
    notes: tuple[Note, ...] = field(default=(), compare=False)  # what came up while it was chosen

    @classmethod
    @abstractmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        """Chooses the rule on the tuning rows."""

    @abstractmethod
    def describe(self) -> str:
        """The decision as a sentence."""

    @abstractmethod
    def evaluate(self, scores: ClassScores, objective: Objective, origin: Origin) -> Figures:
        """Its figures on any labelled rows, at the objective's costs."""

    @property
    def labels(self) -> tuple[str, ...]:
        """What `decide` indexes. The last, at index -1, is for a row that is passed to a person."""
        return self.decision.labels

    @property
    def cuts(self) -> Values:
        """The cut-offs, as values of the options that set them by hand."""
        return self.decision.cuts

    @property
    def required_columns(self) -> tuple[str, ...]:
        """The columns that it reads beside the score."""
        return self.decision.columns

    def score(self, y_score: Floats, columns: Columns) -> Floats:
        """For each row, the number that the cut-offs apply to, in the user's own units."""
        return self.decision.score(self._as_given(y_score), columns)

    def decide(self, y_score: Floats, columns: Columns) -> Integers:
        return self.decision.decide(self._as_given(y_score), columns)

    def _as_given(self, y_score: Floats) -> Floats:
        return y_score if self.subject.sign > 0 else 0.0 - y_score


def outside_limits(wanted: str) -> Note:
    return Note("outside-limits", f"This rule breaks a limit: it does not give {wanted}.", "warning")


def only_just(limits: list[str]) -> Note:
    text = (
        f"The rule only just gives {listed(limits)}, so new rows will miss"
        f" {'that' if len(limits) == 1 else 'each'} about half the time. To be surer, ask for 95% confidence."
    )
    return Note("only-just", text, options=("confidence 0.95",))
