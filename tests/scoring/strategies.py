"""Small scored tables, full of ties, and the slow, plain way to count them."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from core.scoring.figures import figures_at
from core.scoring.metrics import METRICS
from core.scoring.scores import scores_of

TIED = st.integers(0, 6).map(lambda step: step / 6)
ANY = st.floats(-1e300, 1e300)


@st.composite
def scored(draw, values=TIED, weights=(None, "whole", "fractions")):
    """Both classes carry weight, though a row may have none."""
    row = st.tuples(st.booleans(), values, st.integers(0, 4), st.integers(1, 50))
    y_true, scores, times, amounts = map(
        np.array, zip(*draw(st.lists(row, min_size=2, max_size=16)), strict=True)
    )
    kind = draw(st.sampled_from(weights))
    found = scores_of(y_true, scores, {None: None, "whole": times, "fractions": times / 10}[kind])
    assume(found.sweep.positives and found.sweep.negatives)
    return replace(found, amounts={"amount": amounts * 1.0}, weights_are_counts=kind == "whole")


def exactly(number):
    return Fraction(str(number))


def outcome_of_rows(scores, threshold):
    names = {(True, True): "tp", (True, False): "fp", (False, True): "fn", (False, False): "tn"}
    return [
        names[value >= threshold, y_true] for value, y_true in zip(scores.y_score, scores.y_true, strict=True)
    ]


def counted(scores, threshold):
    """In exact fractions, so that a tie is a tie."""
    cells = dict.fromkeys(("tp", "fp", "fn", "tn"), Fraction(0))
    for outcome, weight in zip(outcome_of_rows(scores, threshold), scores.row_weights, strict=True):
        cells[outcome] += exactly(weight)
    return cells


def priced(scores, costs, threshold):
    total = Fraction(0)
    for row, outcome in enumerate(outcome_of_rows(scores, threshold)):
        price = getattr(costs, outcome)
        total += exactly(scores.amounts[price][row] if isinstance(price, str) else price) * exactly(
            scores.row_weights[row]
        )
    return total


def binormal(rows, seed=0, share=0.2):
    """Calibrated probabilities, with an AUC near 0.8."""
    random = np.random.default_rng(seed)
    y_true = random.random(rows) < share
    log_odds = 1.2 * (random.normal(size=rows) + 1.2 * y_true - 0.6) + np.log(share / (1 - share))
    return scores_of(y_true, 1 / (1 + np.exp(-log_odds)))


def summarised(scores, cut, costs):
    """With NaN for what is undefined, as scikit-learn has it."""
    figures = figures_at(scores, cut, costs)
    intervals = {name: figures.interval(name) for name in figures.intervals if name != "reviewed_share"}
    return {**figures.counts, **{name: figures[name] for name in METRICS}, "intervals": intervals}
