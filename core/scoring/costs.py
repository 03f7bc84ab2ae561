"""What each outcome costs, and what a set of decisions comes to."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..messages import InputError
from .scores import Scores
from .sweep import OUTCOMES, Counts

LARGEST_COST = 1e15


@dataclass(frozen=True)
class Costs:
    """Each is an amount, or the name of the column that holds each row's amount."""

    tp: float | str = 0.0
    fp: float | str = 0.0
    fn: float | str = 0.0
    tn: float | str = 0.0

    def __post_init__(self) -> None:
        for cost in self.as_dict().values():
            if not isinstance(cost, str) and not (math.isfinite(cost) and abs(cost) <= LARGEST_COST):
                raise InputError(f"A cost of {cost} cannot be added up. Give a number within ±1e15.")

    def as_dict(self) -> dict[str, float | str]:
        return {outcome: getattr(self, outcome) for outcome in OUTCOMES}

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(sorted({cost for cost in self.as_dict().values() if isinstance(cost, str)}))

    def per_row(self, amounts: Mapping[str, Floats]) -> dict[str, Any]:
        return {k: amounts[cost] if isinstance(cost, str) else cost for k, cost in self.as_dict().items()}

    def regrets(self, amounts: Mapping[str, Floats]) -> tuple[Any, Any]:
        """What a miss and a false alarm each cost beyond the right answer."""
        price = self.per_row(amounts)
        return price["fn"] - price["tp"], price["fp"] - price["tn"]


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


def _priced(scores: Scores, price: float | str, cell: str, at: Any) -> Any:
    """What the rows in a cell come to at this price, at the given cuts."""
    if isinstance(price, str):
        return scores.amount_sweeps[price].cell(cell, at)
    return price * scores.sweep.cell(cell, at)


def cell_costs(scores: Scores, costs: Costs, at: Any = slice(None)) -> Counts:
    """The cost in each cell at the given cuts."""
    return Counts(**{cell: _priced(scores, price, cell, at) for cell, price in costs.as_dict().items()})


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


def textbook_threshold(costs: Costs) -> float:
    """Elkan's cheapest threshold for calibrated scores and fixed costs."""
    miss, false_alarm = costs.regrets({})
    return float(false_alarm / (false_alarm + miss))


def expected_saving(probability: Floats, costs: Costs, amounts: Mapping[str, Floats]) -> Floats:
    """What flagging each row is expected to save. The per-row rule flags where this is 0 or more."""
    miss, false_alarm = costs.regrets(amounts)
    return probability * miss - (1 - probability) * false_alarm
