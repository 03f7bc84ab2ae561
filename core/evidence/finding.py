"""One question and its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..scoring.metrics import METRICS
from ..scoring.outcomes import Outcomes
from ..scoring.summary import figures
from ..wording import amount

QUESTIONS = {
    "holding": "Does it hold on new rows?",
    "firmness": "How firm is the threshold?",
    "cost_ratio": "What if the costs are wrong?",
    "per_row": "Is it cheaper to decide row by row?",
    "prevalence": "What if positives are rarer in production?",
    "calibration": "Are the scores probabilities?",
    "benefit": "Is it better than doing nothing?",
    "groups": "Who bears the errors?",
    "comparison": "Is model A better than B?",
    "rows": "Which rows?",
}
CELLS = {"tp": "Caught", "fn": "Missed", "fp": "False alarms", "tn": "Cleared"}


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    answer: str
    numbers: dict[str, Any] = field(default_factory=dict)  # for the JSON and the charts
    table: pd.DataFrame | None = None
    method: str = ""

    @property
    def question(self) -> str:
        return QUESTIONS[self.key]


def span(interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    return "no interval" if interval is None else f"{write(interval[0])} to {write(interval[1])}"


def bracketed(value: float, interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    return write(value) if pd.isna(value) else f"{write(value)} ({span(interval, write)})"


def with_interval(summary: dict[str, Any], name: str) -> str:
    return bracketed(summary[name], summary["intervals"][name], METRICS[name].write)


def written_cells(figures: Mapping[str, Any]) -> dict[str, str]:
    return {title: amount(figures[cell]) for cell, title in CELLS.items()}


def rules_table(rules: Mapping[str, Outcomes]) -> pd.DataFrame:
    """A row for each named set of decisions."""

    def row(rule: str, outcomes: Outcomes) -> dict[str, str]:
        found, names = figures(outcomes), ["recall", "precision", "cost" if outcomes.costs else "f1"]
        rates = {METRICS[name].label: METRICS[name].write(found[name]) for name in names}
        return {"Rule": rule, **written_cells(found), **rates}

    return pd.DataFrame(row(*entry) for entry in rules.items())
