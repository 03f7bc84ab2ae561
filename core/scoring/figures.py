"""All the figures for one set of decisions."""

from typing import Any

import numpy as np
import pandas as pd

from .costs import Costs, total_cost
from .metrics import METRICS, RATES
from .outcomes import Outcomes, outcomes_at
from .scores import Scores
from .thresholds import threshold_at


def whole_if_so(count: float) -> float:
    return int(count) if count == round(count) else float(count)


def figures(outcomes: Outcomes, names: Any = (*RATES, "cost")) -> dict[str, Any]:
    cells = outcomes.counts.as_dict() | outcomes.review_counts
    return {
        **{name: whole_if_so(count) for name, count in {"rows": sum(cells.values()), **cells}.items()},
        **{name: METRICS[name].of(outcomes) for name in names},
    }


def figures_at(scores: Scores, cut: float, costs: Costs | None) -> dict[str, Any]:
    return figures(outcomes_at(scores, cut, costs))


def summarise(outcomes: Outcomes) -> dict[str, Any]:
    intervals = {name: metric.interval_of(outcomes) for name, metric in METRICS.items() if metric.interval}
    return {**figures(outcomes, METRICS), "intervals": intervals}


def threshold_table(scores: Scores, costs: Costs | None) -> pd.DataFrame:
    """A row for every cut. Each threshold is the last score that it flags."""
    sweep = scores.sweep
    counts = sweep.counts()
    thresholds = np.append(sweep.cuts[:-1], threshold_at(scores, len(sweep.cuts) - 1))
    whole = scores.weights is None or scores.weights_are_counts
    cells = {name: cell.astype(int) if whole else cell for name, cell in counts.as_dict().items()}
    rates = {name: METRICS[name](counts) for name in ("accuracy", "precision", "recall", "specificity", "f1")}
    table = pd.DataFrame({"threshold": scores.own(thresholds), **cells, **rates})
    return table.assign(cost=total_cost(scores, costs)) if costs else table
