"""The counts and rates at every cut of the tuning rows."""

import pandas as pd

from ..messages import InputError
from ..rules.evaluation import BinaryEvaluation
from ..scoring.figures import threshold_table
from ..study.study import Study
from .spreadsheets import to_csv


def check_thresholds(study: Study) -> BinaryEvaluation:
    if study.binary is None:
        raise InputError(
            "A table of thresholds is for one class against the rest. Pick the class to flag.", "positive"
        )
    return study.binary


def thresholds(study: Study) -> pd.DataFrame:
    return threshold_table(check_thresholds(study).tuning, study.objective.costs)


def thresholds_csv(study: Study) -> bytes:
    return to_csv(thresholds(study))
