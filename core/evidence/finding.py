"""One question and its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ..wording import amount, decimal, percent

# A cost, or another goal, this near to the best counts as nearly as good.
NEARLY = 0.05
FIGURES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "recall": ("Recall", percent),
    "precision": ("Precision", percent),
    "specificity": ("Specificity", percent),
    "accuracy": ("Accuracy", percent),
    "f1": ("F1", decimal),
    "roc_auc": ("AUC", decimal),
    "cost": ("Total cost", amount),
}


@dataclass(frozen=True, eq=False)
class Finding:
    key: str
    question: str
    answer: str
    numbers: dict[str, Any] = field(
        default_factory=dict
    )  # what the JSON holds, and the charts are drawn from
    table: pd.DataFrame | None = None
    method: str = ""


def span(interval: Sequence[float] | None, write: Callable[[Any], str]) -> str:
    return "no interval" if interval is None else f"{write(interval[0])} to {write(interval[1])}"


def with_interval(summary: dict[str, Any], name: str) -> str:
    write = FIGURES[name][1]
    return f"{write(summary[name])} ({span(summary['intervals'][name], write)})"
