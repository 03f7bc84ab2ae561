"""A Question about a rule, and the Finding that answers it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from ..arrays import Json
from ..scoring.figures import BinaryFigures

Verdict = Literal["good", "bad", "unsure"] | None  # "bad" means that a problem was found
MARKS: dict[Verdict, tuple[str, str]] = {
    "good": ("✓", "Good"),
    "bad": ("!", "A problem was found"),
    "unsure": ("?", "Unsure"),
}
# For the side of a comparison: 1 where the first is clearly better, -1 where it is clearly worse.
VERDICT_OF_SIDE: dict[int, Verdict] = {1: "good", 0: "unsure", -1: "bad"}
LEAD_OF_SIDE = {1: "Yes", 0: "Not clearly", -1: "No"}
CELLS = ("tp", "fn", "fp", "tn")


@dataclass(frozen=True)
class Question:
    key: str  # in the JSON
    tab: str  # on the Evidence page
    text: str
    is_printed: bool = False  # whether the command's text gives the answer
    is_about_probabilities: bool = False  # it is not shown for scores on a scale of their own
    is_about_scores: bool = False  # its answer stands even where the rule breaks a limit
    has_any_rows: bool = False  # whether its answer takes `split`, so that its tab can show other rows
    columns: tuple[tuple[str, str], ...] = ()  # the column options that its tab offers, each with its label


@dataclass(frozen=True)
class Offer:
    """A remedy that is one click away."""

    label: str
    switch: str  # the option that it turns on


@dataclass(frozen=True, eq=False)
class Finding:
    question: Question
    judged_on: str  # "tuning", "test" or "both"
    verdict: Verdict
    lead: str  # the answer in a few words
    detail: str
    numbers: Json = field(default_factory=dict)  # for the JSON and the charts
    table: pd.DataFrame | None = None
    method: str = ""
    offer: Offer | None = None

    @property
    def key(self) -> str:
        return self.question.key

    @property
    def answer(self) -> str:
        return f"{self.lead}: {self.detail}."


Answers = dict[Question, Callable[..., Finding]]  # lazy, so that a page computes only what it shows


def count_cells(figures: BinaryFigures, has_zone: bool) -> dict[str, str]:
    """A table's cells for the four counts and, where the table has a review zone, the rows reviewed."""
    words = figures.origin.words
    cells = {words.heading(cell): figures.text(cell) for cell in CELLS}
    if has_zone:
        cells[words.zone.reviewed.capitalize()] = figures.text("reviewed")
    return cells


def rules_table(rules: Iterable[BinaryFigures]) -> pd.DataFrame:
    """A row for each rule, with its counts and its main figures."""
    rules = list(rules)
    words, has_zone = rules[0].origin.words, any(figures.has_zone for figures in rules)
    names = [*words.main_rates, "cost" if rules[0].outcomes.costs else words.figures[2]]
    return pd.DataFrame(
        {
            "Rule": figures.origin.rule,
            **count_cells(figures, has_zone),
            **{words.label(name, has_zone): figures.text(name) for name in names},
        }
        for figures in rules
    )
