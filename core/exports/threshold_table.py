"""The counts and rates at every cut of the tuning rows."""

import numpy as np
import pandas as pd

from ..messages import InputError
from ..rules.evaluation import BinaryEvaluation
from ..scoring.choosing.thresholds import threshold_at
from ..scoring.costs import Costs, total_cost
from ..scoring.metrics import METRICS
from ..scoring.scores import Scores
from ..study.study import Study
from .spreadsheets import to_csv


def check_thresholds(study: Study) -> BinaryEvaluation:
    if study.binary is None:
        raise InputError(
            "A table of thresholds is for one class against the rest. Pick the class to flag.", "positive"
        )
    return study.binary


def threshold_table(scores: Scores, costs: Costs | None) -> pd.DataFrame:
    """A row for every cut. Each threshold is the last score that it flags."""
    sweep = scores.sweep
    counts = sweep.counts()
    thresholds = np.append(sweep.cuts[:-1], threshold_at(scores, len(sweep.cuts) - 1))
    whole = not scores.has_sampling_weights
    cells = {name: cell.astype(int) if whole else cell for name, cell in counts.as_dict().items()}
    rates = {name: METRICS[name](counts) for name in ("accuracy", "precision", "recall", "specificity", "f1")}
    table = pd.DataFrame({"threshold": scores.own(thresholds), **cells, **rates})
    return table.assign(cost=total_cost(scores, costs)) if costs else table


def thresholds(study: Study) -> pd.DataFrame:
    return threshold_table(check_thresholds(study).tuning, study.objective.costs)


def thresholds_csv(study: Study) -> bytes:
    return to_csv(thresholds(study))
