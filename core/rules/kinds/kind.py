"""What a kind of rule declares, beside how it is fitted. Nothing outside its own file names a kind."""

from typing import Any, ClassVar

from ...messages import Note
from ...option_values import OptionChange, Values
from ..evaluation import BinaryEvaluation
from ..finding import Answers
from ..form_fields import Field
from ..objective import Objective
from ..threshold_rule import ThresholdRule


class Kind(ThresholdRule):
    """A rule that goes beyond one plain threshold. At most one kind is in force.

    Its class methods are called for every kind, in force or not, so that each can show its controls.
    """

    title: ClassVar[str]  # as in "A rule cannot have both ... and ..."
    options: ClassVar[Any]  # a TypedDict of its options
    switch: ClassVar[str]  # the option that puts it in force
    offer: ClassVar[str] = "Use it"  # the button beside its hint
    needs_probabilities: ClassVar[bool] = False

    @classmethod
    def is_on(cls, objective: Objective) -> bool:
        return objective.setting(cls.switch) is not None

    @classmethod
    def check(cls, objective: Objective) -> None:
        """Refuses invalid values of its options, before anything is trained."""

    @classmethod
    def adjust(cls, change: OptionChange) -> None:
        """Makes the changes that its options imply, such as turning itself off."""

    @classmethod
    def main_fields(cls, evaluation: BinaryEvaluation) -> list[Field]:
        """Its fields beside the handle."""
        return []

    @classmethod
    def fields(cls, evaluation: BinaryEvaluation) -> list[Field]:
        """Its fields in the folded panel."""
        return []

    @classmethod
    def goals(cls, evaluation: BinaryEvaluation, usual: dict[str, str]) -> dict[str, str]:
        """The choices of the "Aim for" menu. A choice keyed by `switch` turns this kind on."""
        return usual

    @classmethod
    def options_of_edit(cls, evaluation: BinaryEvaluation, name: str, typed: Any) -> Values:
        """Further options to set when the explorer's field `name` is edited."""
        return {}

    @classmethod
    def hint(cls, evaluation: BinaryEvaluation) -> Note | None:
        """A line for the Threshold page. If it names the switch as its option, it has a button."""
        return None

    @classmethod
    def answers(cls, evaluation: BinaryEvaluation) -> Answers:
        """The questions that it adds to the evidence."""
        return {}
