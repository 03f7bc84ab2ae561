"""One question and its answer."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from ..scoring.metrics import METRICS
from ..wording import UNDEFINED, amount, percent

QUESTIONS = {
    "holding": "Does it hold on new rows?",
    "current": "Is it better than the rule in use?",
    "review": "What is another reviewer worth?",
    "segments": "Is a threshold for each segment better?",
    "benefit": "Is it better than doing nothing?",
    "firmness": "How firm is the threshold?",
    "cost_ratio": "What if the costs are wrong?",
    "per_row": "Is it cheaper to decide row by row?",
    "prevalence": "What if positives are rarer in production?",
    "calibration": "Are the scores probabilities?",
    "bands": "What does each score band hold?",
    "ranking": "How well do the scores rank?",
    "groups": "Who bears the errors?",
    "comparison": "Is model A better than B?",
    "rows": "Which rows?",
}
Verdict = Literal["good", "bad", "unsure"] | None  # "bad" means that a problem was found
MARKS: dict[Verdict, tuple[str, str]] = {
    "good": ("✓", "Good"),
    "bad": ("!", "A problem was found"),
    "unsure": ("?", "Unsure"),
}
BY_SIDE: dict[int, Verdict] = {1: "good", 0: "unsure", -1: "bad"}


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    verdict: Verdict
    lead: str  # the answer in a few words
    detail: str
    numbers: dict[str, Any] = field(default_factory=dict)  # for the JSON and the charts
    table: pd.DataFrame | None = None
    method: str = ""

    @property
    def question(self) -> str:
        return QUESTIONS[self.key]

    @property
    def answer(self) -> str:
        return f"{self.lead}: {self.detail}."


def span(interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    write = about if write is amount else write  # an interval's ends deserve no cents
    return "no interval" if interval is None else f"{write(interval[0])} to {write(interval[1])}"


def bracketed(value: float, interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    return write(value) if pd.isna(value) else f"{write(value)} ({span(interval, write)})"


def with_interval(summary: dict[str, Any], name: str) -> str:
    return bracketed(summary[name], summary["intervals"][name], METRICS[name].write)


def about(value: float, digits: int = 3) -> str:
    """For a sentence, where later digits would be noise."""
    return UNDEFINED if pd.isna(value) else f"{float(f'{value:.{digits}g}') + 0.0:,.15g}"


def share(value: float) -> str:
    """For a sentence: whole percentages, but for those near none or all."""
    return percent(value, 0 if 0.095 <= value < 0.99 or value in (0, 1) else 1)


def tally(rows: float) -> str:
    """Weights can give a count decimals, which say nothing once it is large."""
    return amount(math.floor(rows + 0.5) if rows >= 100 else rows)
