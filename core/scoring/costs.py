"""What each outcome costs, and what a set of decisions comes to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..messages import InputError
from ..wording import exact
from .scores import Scores
from .sweep import OUTCOMES, Counts

LARGEST_COST = 1e15


@dataclass(frozen=True)
class Scaled:
    """A number times a column, plus a number."""

    factor: float
    column: str
    plus: float

    def __str__(self) -> str:
        plus = f"{'+' if self.plus > 0 else '-'}{exact(abs(self.plus))}" if self.plus else ""
        return f"{'' if self.factor == 1 else exact(self.factor) + '*'}{self.column}{plus}"


Price = float | str | Scaled  # a bare name is a column that holds each row's amount


def scaled(price: Price) -> Scaled:
    """Any price in one form. A fixed one has a factor of 0."""
    if isinstance(price, Scaled):
        return price
    return Scaled(1.0, price, 0.0) if isinstance(price, str) else Scaled(0.0, "", price)


@dataclass(frozen=True)
class Reviewer:
    """The person who decides the rows in a review zone."""

    cost: float = 0.0  # of one review
    accuracy: float = 1.0

    def chance_of_flag(self, y_true: Any) -> Any:
        """For each row, the chance that the reviewer flags it. For a perfect reviewer, a bool."""
        return y_true if self.accuracy == 1 else np.where(y_true, self.accuracy, 1 - self.accuracy)


@dataclass(frozen=True)
class Costs:
    tp: Price = 0.0
    fp: Price = 0.0
    fn: Price = 0.0
    tn: Price = 0.0

    def __post_init__(self) -> None:
        for term in self.terms.values():
            for number in (term.factor, term.plus):
                if not abs(number) <= LARGEST_COST:
                    raise InputError(f"A cost of {number} cannot be added up. Give a number within ±1e15.")

    @property
    def terms(self) -> dict[str, Scaled]:
        return {outcome: scaled(getattr(self, outcome)) for outcome in OUTCOMES}

    def as_dict(self) -> dict[str, float | str]:
        """As they would be typed."""
        return {outcome: str(term) if term.column else term.plus for outcome, term in self.terms.items()}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(sorted({term.column for term in self.terms.values() if term.column}))

    def per_row(self, amounts: Mapping[str, Floats]) -> dict[str, Any]:
        return {
            outcome: term.factor * amounts[term.column] + term.plus if term.column else term.plus
            for outcome, term in self.terms.items()
        }

    def regrets(self, amounts: Mapping[str, Floats]) -> tuple[Any, Any]:
        """What a miss and a false alarm each cost beyond the right answer."""
        price = self.per_row(amounts)
        return price["fn"] - price["tp"], price["fp"] - price["tn"]


EACH_MISTAKE = Costs(fn=1.0, fp=1.0)  # what a comparison counts where no costs are set


def check_costs(costs: Costs, amounts: Mapping[str, Floats]) -> None:
    miss, false_alarm = costs.regrets(amounts)
    if np.mean(miss) <= 0:
        raise InputError(
            "A miss (fn) must cost more than a catch (tp), or flagging nobody is always cheapest. "
            "Raise the cost of a miss.",
            "cost",
        )
    if np.mean(false_alarm) <= 0:
        raise InputError(
            "A false alarm (fp) must cost more than a cleared row (tn), or flagging everyone is always "
            "cheapest. Raise the cost of a false alarm.",
            "cost",
        )


def _priced(scores: Scores, price: Price, cell: str, at: Any) -> Any:
    """What the rows in a cell come to at this price, at the given cuts."""
    term = scaled(price)
    fixed = term.plus * scores.sweep.cell(cell, at)
    return fixed + term.factor * scores.amount_sweeps[term.column].cell(cell, at) if term.column else fixed


def cell_costs(scores: Scores, costs: Costs, at: Any = slice(None)) -> Counts:
    """The cost in each cell at the given cuts."""
    return Counts(**{cell: _priced(scores, price, cell, at) for cell, price in costs.terms.items()})


def total_cost(scores: Scores, costs: Costs, at: Any = slice(None)) -> Any:
    return cell_costs(scores, costs, at).rows


def mistake_costs(scores: Scores, costs: Costs, at: Any = slice(None)) -> tuple[Any, Any]:
    """What the misses, and the false alarms, cost beyond getting every row right."""
    if not costs.columns:
        miss, false_alarm = costs.regrets({})
        return _priced(scores, miss, "fn", at), _priced(scores, false_alarm, "fp", at)
    return (
        _priced(scores, costs.fn, "fn", at) - _priced(scores, costs.tp, "fn", at),
        _priced(scores, costs.fp, "fp", at) - _priced(scores, costs.tn, "fp", at),
    )


def cost_of_rows(scores: Scores, costs: Costs, flagged: Any) -> Floats:
    price = costs.per_row(scores.amounts)
    if_positive = np.where(flagged, price["tp"], price["fn"])
    return np.where(scores.y_true, if_positive, np.where(flagged, price["fp"], price["tn"]))


def cost_of_review(scores: Scores, costs: Costs, reviewer: Reviewer) -> Floats:
    right, wrong = (cost_of_rows(scores, costs, flags) for flags in (scores.y_true, ~scores.y_true))
    return reviewer.cost + reviewer.accuracy * right + (1 - reviewer.accuracy) * wrong


def textbook_threshold(costs: Costs) -> float:
    """Elkan's cheapest threshold for calibrated scores and fixed costs."""
    miss, false_alarm = costs.regrets({})
    return float(false_alarm / (false_alarm + miss))


def expected_saving(probability: Floats, costs: Costs, amounts: Mapping[str, Floats]) -> Floats:
    """What flagging each row is expected to save. The per-row rule flags where this is 0 or more."""
    miss, false_alarm = costs.regrets(amounts)
    return probability * miss - (1 - probability) * false_alarm
