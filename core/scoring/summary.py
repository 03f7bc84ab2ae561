"""All the figures for one threshold on one set of rows."""

from typing import Any

import numpy as np
import pandas as pd

from .costs import Costs, total_cost
from .metrics import RATIOS, REPORTED_RATIOS, average_precision, brier, mean_of, net_benefit, roc_auc
from .scores import Scores
from .sweep import Counts
from .thresholds import threshold_at


def rates(counts: Counts) -> dict[str, Any]:
    return {name: RATIOS[name](counts) for name in REPORTED_RATIOS}


def figures_at(scores: Scores, threshold: float, costs: Costs | None) -> dict[str, Any]:
    at = scores.sweep.index(threshold)
    counts = scores.sweep.counts(at)
    cells = {"rows": scores.sweep.rows, **counts.as_dict()}
    return {
        **{name: int(count) if count == round(count) else float(count) for name, count in cells.items()},
        **rates(counts),
        "cost": float(total_cost(scores, costs, at)) if costs else None,
    }


def summarise(scores: Scores, threshold: float, costs: Costs | None) -> dict[str, Any]:
    # scipy takes a while to import, and the first screen needs no interval.
    from .cost_intervals import cost_interval
    from .intervals import auc_interval, rate_intervals

    sweep = scores.sweep
    benefit = net_benefit(sweep.counts(sweep.index(threshold)), threshold)
    return {
        **figures_at(scores, threshold, costs),
        "roc_auc": roc_auc(sweep),
        "average_precision": average_precision(sweep),
        "brier": brier(scores),
        "mean_score": mean_of(scores, scores.y_score),
        "net_benefit": float(benefit) if scores.scale == "probability" else None,
        "intervals": {
            **rate_intervals(scores, threshold),
            "roc_auc": auc_interval(scores),
            "cost": cost_interval(scores, costs, threshold) if costs else None,
        },
    }


def threshold_table(scores: Scores, costs: Costs | None) -> pd.DataFrame:
    """A row for every cut. Each threshold is the lowest score that it flags."""
    sweep = scores.sweep
    counts = sweep.counts()
    thresholds = np.append(sweep.cuts[:-1], threshold_at(scores, len(sweep.cuts) - 1))
    whole = scores.weights is None or scores.weights_are_counts
    cells = {name: cell.astype(int) if whole else cell for name, cell in counts.as_dict().items()}
    table = pd.DataFrame({"threshold": thresholds, **cells, **rates(counts)})
    return table.assign(cost=total_cost(scores, costs)) if costs else table
