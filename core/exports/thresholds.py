"""The counts and rates at every cut of the tuning rows."""

import pandas as pd

from ..messages import InputError
from ..scoring.summary import threshold_table
from ..study.assessment import Assessment
from ..study.study import Study
from .spreadsheets import to_csv


def check_thresholds(study: Study) -> Assessment:
    if not isinstance(study.assessment, Assessment):
        raise InputError(
            "A table of thresholds is for one class against the rest. Pick the class to flag (--positive)."
        )
    return study.assessment


def thresholds(study: Study) -> pd.DataFrame:
    return threshold_table(check_thresholds(study).tuning, study.decision.costs)


def thresholds_csv(study: Study) -> bytes:
    return to_csv(thresholds(study))
