"""A model's scores in SQL, from the sums that its predictor adds up."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import logit

from ...messages import InputError
from ...models.calibrators import Shift, Sigmoid
from ...models.families.linear import Linear, from_log_odds
from ...models.families.trees import Trees
from ...models.fitting import refusal_of_text
from ...models.pipeline import Model
from .column_values import SqlColumns
from .dialects import real
from .linear_sums import linear_sums, signed
from .steps import Steps
from .tree_sums import LARGEST, check_trees, least_where, tree_sums

# Beyond this, a probability is 0 or 1 to the last digit. No sum of trees' shares is larger.
WIDEST_SUM = 800.0
# PostgreSQL stops at an EXP that overflows or underflows, and at a product that then does.
WIDEST_EXPONENT = "300"


def check_predictor(model: Model, description: str) -> None:
    if texts := [term.column for term in model.encoder.texts]:
        raise refusal_of_text(texts, "SQL", "export the model")
    if isinstance(model.predictor, Trees):
        check_trees(model.predictor)
    elif not (isinstance(model.predictor, Linear) and model.predictor.link == "logit"):
        raise InputError(f"SQL cannot carry {description}. Export the model or the decisions instead.")


def _sums(
    model: Model, columns: SqlColumns, steps: Steps, outputs: Sequence[int], sign: int = 1
) -> list[str]:
    if isinstance(model.predictor, Trees):
        return tree_sums(model.encoder, model.predictor, columns, steps, outputs, sign)
    assert isinstance(model.predictor, Linear)
    return linear_sums(model.encoder, model.predictor, columns, steps, outputs, sign)


def _averaged_trees(model: Model) -> int:
    """How many trees' class shares are averaged. It is 0 where the sums are log-odds."""
    predictor = model.predictor
    return len(predictor.roots) if isinstance(predictor, Trees) and not predictor.sums_log_odds else 0


def _gives_plain_shares(model: Model) -> bool:
    """Whether the scores are trees' mean shares. Those often tie, so they must pass through no logs."""
    return _averaged_trees(model) > 0 and model.calibrator is None


def _shares(model: Model, columns: SqlColumns, steps: Steps, outputs: Sequence[int]) -> list[str]:
    return [f"({total}) / {_averaged_trees(model)}" for total in _sums(model, columns, steps, outputs)]


def _log(columns: SqlColumns, share: str) -> str:
    return columns.write("log", f"{share} + 1e-300")


def _exp(columns: SqlColumns, exponent: str) -> str:
    return f"EXP({columns.write('clamped', exponent, WIDEST_EXPONENT)})"


def rising_sum(
    model: Model, columns: SqlColumns, steps: Steps, positive: int
) -> tuple[str, Callable[[float], float]]:
    """Of two classes: a sum that rises with the positive one's score, and the least sum that reaches a score.

    A threshold is carried back to the sum, so that the query needs neither EXP nor the calibrator.
    """
    trees = _averaged_trees(model)
    output = positive if _gives_plain_shares(model) else 1 if trees else 0

    def score(totals: np.ndarray) -> np.ndarray:
        if not trees:
            return model.calibrated(from_log_odds(totals[:, None]))[:, positive]
        share = (totals / trees).clip(0, 1)
        both = [1 - share, share] if output else [share, 1 - share]
        return model.calibrated(np.column_stack(both))[:, positive]

    lowest, highest = score(np.array([-WIDEST_SUM, WIDEST_SUM]))
    sign = 1 if highest >= lowest else -1

    def least_sum(threshold: float) -> float:
        if threshold <= min(lowest, highest):
            return -LARGEST
        if threshold > max(lowest, highest):
            return LARGEST
        return float(least_where(lambda totals: score(sign * totals) >= threshold, 1, WIDEST_SUM)[0])

    return _sums(model, columns, steps, [output], sign)[0], least_sum


def two_class_probability(model: Model, columns: SqlColumns, steps: Steps, positive: int) -> str:
    if _gives_plain_shares(model):
        return _shares(model, columns, steps, [positive])[0]
    if _averaged_trees(model):
        first, second = steps.named("share", _shares(model, columns, steps, [0, 1]))
        (odds,) = steps.named("log_odds", [f"{_log(columns, second)} - {_log(columns, first)}"])
    else:
        (odds,) = steps.named("log_odds", _sums(model, columns, steps, [0]))
    if isinstance(model.calibrator, Sigmoid):
        odds = columns.write("clamped", odds, real(logit(1 - model.calibrator.margin)))
    # Undoing a shift and sigmoid calibration are both straight lines in the log-odds.
    at_zero, at_one = logit(model.calibrated(from_log_odds(np.array([[0.0], [1.0]])))[:, positive])
    return f"1 / (1 + {_exp(columns, f'{real(-at_zero)} {signed(at_zero - at_one)} * {odds}')})"


def class_merits(model: Model, columns: SqlColumns, steps: Steps) -> list[str]:
    """A value for each class, in the order of their scores: log-odds, or the scores themselves."""
    classes = range(len(model.true_shares))
    if _gives_plain_shares(model):
        return steps.named("share", _shares(model, columns, steps, classes))
    if _averaged_trees(model):
        odds = [_log(columns, share) for share in _shares(model, columns, steps, classes)]
    else:
        odds = _sums(model, columns, steps, classes)
    if isinstance(model.calibrator, Shift):
        odds = [f"{each} {signed(shift)}" for each, shift in zip(odds, model.calibrator.shifts, strict=True)]
    return steps.named("z", odds)


def class_probability(columns: SqlColumns, merits: list[str], index: int) -> str:
    """One class's score. The softmax uses differences, so an outlier never gives infinity / infinity."""
    if _gives_plain_shares(columns.run.model):
        return merits[index]
    others = [_exp(columns, f"{other} - {merits[index]}") for k, other in enumerate(merits) if k != index]
    return f"1 / (1 + {' + '.join(others)})"
