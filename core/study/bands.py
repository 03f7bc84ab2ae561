"""A study's score bands."""

import pandas as pd

from ..dataset.columns import numbers
from ..scoring.bands import score_bands
from .config import ReportSpec
from .evaluation import BinaryEvaluation


def amount_column(evaluation: BinaryEvaluation, report: ReportSpec) -> str | None:
    """The one that she named, or else the one that prices a mistake."""
    named = report.band_amount if evaluation.run.table else None
    return named or next(iter(evaluation.objective.cost_columns), None)


def bands_of(evaluation: BinaryEvaluation, report: ReportSpec, split: str = "tuning") -> pd.DataFrame:
    scores, column = (
        evaluation.run.against_rest(split, evaluation.positive),
        amount_column(evaluation, report),
    )
    amounts = scores.amounts.get(column or "")
    if column and amounts is None:
        amounts = numbers(evaluation.run.dataset.table, column, "amount")[scores.rows]
    return score_bands(scores, report.bands, amounts)
