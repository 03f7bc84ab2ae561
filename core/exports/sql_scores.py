"""A run's scores as SQL expressions."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from ..models.calibrators import Shift
from ..models.predictors import LINKS, Linear
from ..study.run import Run
from .new_rows import score_columns
from .sql_terms import Columns, real

# SQLite refuses an expression more than 1,000 operators deep.
TERMS_IN_A_SUM = 50
# Beyond this, a probability is 0 or 1 to the last digit.
WIDEST_LOG_ODDS = 800.0


def select(prefix: str, values: list[str], source: str = "", *, keeping: Sequence[str] = ()) -> str:
    """A one-row subquery, its columns numbered. Their prefix keeps them apart from the user's columns."""
    columns = ",\n  ".join([*keeping, *(f"{value} AS tl_{prefix}{k}" for k, value in enumerate(values))])
    return f"(SELECT\n  {columns}{f' FROM {source}' if source else ''}) AS tl_{prefix}"


def _sum(terms: list[str]) -> str:
    if len(terms) > TERMS_IN_A_SUM:
        starts = range(0, len(terms), TERMS_IN_A_SUM)
        return _sum([_sum(terms[start : start + TERMS_IN_A_SUM]) for start in starts])
    return "(" + "\n    + ".join(terms) + ")"


def _log_odds(run: Run, columns: Columns, row: int = 0, shift: float = 0.0) -> str:
    encoder, linear = run.model.encoder, run.model.predictor
    assert isinstance(linear, Linear)
    weights = linear.weights[row]
    numbers = zip(encoder.numbers, weights, strict=False)
    categories = zip(encoder.categories, encoder.blocks, strict=True)
    return _sum(
        [
            real(linear.intercepts[row] + shift),
            *(columns.number_term(term, weight) for term, weight in numbers if weight),
            *(columns.category_term(term, weights[block]) for term, block in categories),
        ]
    )


def _score_at(run: Run, positive: int, log_odds: float) -> float:
    """A two-class model's score for the positive class, calibration included."""
    return float(run.model.calibrated(LINKS["logit"](np.array([[log_odds]])))[0, positive])


def two_class_condition(run: Run, columns: Columns, positive: int, threshold: float) -> str:
    """The threshold is carried back to the log-odds by bisection, so the query needs no EXP."""

    def is_flagged(log_odds: float) -> bool:
        return _score_at(run, positive, log_odds) >= threshold

    low, high = -WIDEST_LOG_ODDS, WIDEST_LOG_ODDS
    flags_high = is_flagged(high)
    if is_flagged(low) == flags_high:
        return "1 = 1" if flags_high else "1 = 0"
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (low, middle) if is_flagged(middle) == flags_high else (middle, high)
    return f"{_log_odds(run, columns)}\n    " + (f">= {real(high)}" if flags_high else f"<= {real(low)}")


def positive_score(run: Run, columns: Columns, positive: int) -> str:
    if run.spec.scores:
        return _own_scores(run, columns)[0]
    if run.model_spec is None or len(run.classes) > 2:
        return f"(SELECT tl_p{positive} FROM {class_scores(run, columns)})"
    # Undoing a shift and sigmoid calibration are both straight lines in the log-odds.
    at_zero, at_one = (logit(_score_at(run, positive, log_odds)) for log_odds in (0.0, 1.0))
    return f"1 / (1 + EXP({real(-at_zero)} + {real(at_zero - at_one)} * {_log_odds(run, columns)}))"


def class_scores(run: Run, columns: Columns) -> str:
    """A subquery with the columns tl_p0, tl_p1 and so on."""
    if run.model_spec is None:
        return select("p", _own_scores(run, columns))
    model, classes = run.model, range(len(run.classes))
    shifts = model.calibrator.shifts if isinstance(model.calibrator, Shift) else np.zeros(len(classes))
    log_odds = select("z", [_log_odds(run, columns, k, shifts[k]) for k in classes])
    # Written with differences, so that an outlier gives 1 or 0 and never infinity over infinity.
    others = [" + ".join(f"EXP(tl_z{j} - tl_z{k})" for j in classes if j != k) for k in classes]
    return select("p", [f"1 / (1 + {powers})" for powers in others], log_odds)


def _own_scores(run: Run, columns: Columns) -> list[str]:
    def read(column: str) -> str:
        is_words = run.facts.columns[column].kind == "category"
        return columns.yes_or_no(column) if is_words else columns.number(column)

    return [_sum([read(column) for column in summed]) for summed in score_columns(run)]
