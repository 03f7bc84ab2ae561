"""A logistic or softmax model's scores in SQL."""

from collections.abc import Callable

import numpy as np
from scipy.special import logit

from ...models.calibrators import Shift, Sigmoid
from ...models.encoder import DATE_PARTS, CategoryTerm, NumberTerm, Term
from ...models.families.linear import Linear, from_log_odds
from ...models.pipeline import Model
from .column_values import SqlColumns, lookup
from .dialects import real
from .steps import Steps

# SQLite refuses an expression more than 1,000 operators deep.
TERMS_IN_A_SUM = 50
# Beyond this, a probability is 0 or 1 to the last digit.
WIDEST_LOG_ODDS = 800.0
# PostgreSQL stops at an EXP that overflows or underflows, and at a product that then does.
WIDEST_EXPONENT = "300"


def _sum(terms: list[str]) -> str:
    """The sum of terms, each of which already has its sign before it."""
    if len(terms) > TERMS_IN_A_SUM:
        starts = range(0, len(terms), TERMS_IN_A_SUM)
        return _sum([f"+ ({_sum(terms[start : start + TERMS_IN_A_SUM])})" for start in starts])
    return "\n    ".join(terms).removeprefix("+ ")


def signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {real(abs(value))}"


def _category(columns: SqlColumns, term: CategoryTerm, weights: np.ndarray) -> str:
    values = dict(zip(term.levels, map(real, weights), strict=True))
    if term.part == "value":
        return "+ " + columns.by_level(term.column, values, "0")
    numbers = {str(DATE_PARTS[term.part].index(level) + 1 if level else 0): values[level] for level in values}
    return "+ " + lookup(f"COALESCE({columns.date_part(term.column, term.part)}, 0)", numbers.items(), "0")


def _number(columns: SqlColumns, term: NumberTerm, weights: np.ndarray) -> str:
    if term.part == "days":
        value = f"COALESCE({columns.date_part(term.column, 'days')}, {real(term.fill)})"
    else:
        value = columns.number(term.column, blank=real(term.fill))
    return f"{signed(weights[0] / term.spread)} * ({value} {signed(-term.centre)})"


# What each kind of term adds to the log-odds, with its sign before it.
TERM_SQL: dict[type, Callable[..., str]] = {NumberTerm: _number, CategoryTerm: _category}


def log_odds(model: Model, columns: SqlColumns, row: int = 0, *, sign: int = 1, shift: float = 0.0) -> str:
    linear = model.predictor
    assert isinstance(linear, Linear)
    weights, terms = sign * linear.weights[row], [real(sign * linear.intercepts[row] + shift)]
    for term, block in model.encoder.blocks(Term):
        if weights[block].any():
            terms.append(TERM_SQL[type(term)](columns, term, weights[block]))
    return _sum(terms)


def _score_at(model: Model, positive: int, odds: float) -> float:
    """A two-class model's score for the positive class, calibration included."""
    return float(model.calibrated(from_log_odds(np.array([[odds]])))[0, positive])


def rising_sign(model: Model, positive: int) -> int:
    """What to multiply the log-odds by, so that the positive class's score rises with them."""
    low, high = (_score_at(model, positive, odds) for odds in (-WIDEST_LOG_ODDS, WIDEST_LOG_ODDS))
    return 1 if high >= low else -1


def log_odds_at(model: Model, positive: int, threshold: float) -> float:
    """The threshold carried back to the rising log-odds by bisection, so that the query needs no EXP."""
    sign, low, high = rising_sign(model, positive), -WIDEST_LOG_ODDS, WIDEST_LOG_ODDS

    def is_reached(odds: float) -> bool:
        return _score_at(model, positive, sign * odds) >= threshold

    if is_reached(low) or not is_reached(high):
        return -1e300 if is_reached(low) else 1e300
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (low, middle) if is_reached(middle) else (middle, high)
    return high


def _exp(columns: SqlColumns, exponent: str) -> str:
    return f"EXP({columns.write('clamped', exponent, WIDEST_EXPONENT)})"


def two_class_probability(model: Model, columns: SqlColumns, steps: Steps, positive: int) -> str:
    (odds,) = steps.named("log_odds", [log_odds(model, columns)])
    if isinstance(model.calibrator, Sigmoid):
        odds = columns.write("clamped", odds, real(logit(1 - model.calibrator.margin)))
    # Undoing a shift and sigmoid calibration are both straight lines in the log-odds.
    at_zero, at_one = (logit(_score_at(model, positive, each)) for each in (0.0, 1.0))
    return f"1 / (1 + {_exp(columns, f'{real(-at_zero)} {signed(at_zero - at_one)} * {odds}')})"


def class_log_odds(model: Model, columns: SqlColumns, steps: Steps) -> list[str]:
    shifts = model.calibrator.shifts if isinstance(model.calibrator, Shift) else 0 * model.true_shares
    return steps.named("z", [log_odds(model, columns, row, shift=shift) for row, shift in enumerate(shifts)])


def softmax_of(columns: SqlColumns, odds: list[str], index: int) -> str:
    """One class's softmax probability. It uses differences, so an outlier never gives infinity / infinity."""
    others = [_exp(columns, f"{other} - {odds[index]}") for k, other in enumerate(odds) if k != index]
    return f"1 / (1 + {' + '.join(others)})"
