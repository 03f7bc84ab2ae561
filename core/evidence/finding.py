"""One question and its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..scoring.costs import Costs
from ..scoring.scores import Scores
from ..scoring.summary import figures_at
from ..wording import amount, decimal, percent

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
FIGURES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "recall": ("Recall", percent),
    "precision": ("Precision", percent),
    "specificity": ("Specificity", percent),
    "accuracy": ("Accuracy", percent),
    "f1": ("F1", decimal),
    "roc_auc": ("AUC", decimal),
    "cost": ("Total cost", amount),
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
    return bracketed(summary[name], summary["intervals"][name], FIGURES[name][1])


def written_cells(figures: Mapping[str, Any]) -> dict[str, str]:
    return {title: amount(figures[cell]) for cell, title in CELLS.items()}


def rules_table(rules: Mapping[str, tuple[Scores, float]], costs: Costs | None) -> pd.DataFrame:
    """A row for each named threshold."""
    names = ["recall", "precision", "cost" if costs else "f1"]

    def row(rule: str, figures: dict[str, Any]) -> dict[str, str]:
        rates = {FIGURES[name][0]: FIGURES[name][1](figures[name]) for name in names}
        return {"Rule": rule, **written_cells(figures), **rates}

    return pd.DataFrame(row(rule, figures_at(*placed, costs)) for rule, placed in rules.items())
