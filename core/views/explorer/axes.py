"""The scales that the handle can move on, and the histogram on each."""

import math
from bisect import bisect_left

import numpy as np

from ...arrays import Floats, Json
from ...scoring.scores import Scores
from ...wording import rough
from .stops import compact, round_numbers

BARS = 100
FEW_BARS = 40


def axes_for(scores: Scores, stops: Floats, score_word: str) -> list[Json]:
    """The two axes, the better one for these scores first. Their knots lie evenly along the track."""
    if scores.scale == "probability":
        quarters = [[value, f"{value:g}"] for value in (0, 0.25, 0.5, 0.75, 1)]
        plain = {"name": score_word, "logit": False, "knots": [0, 1], "ticks": quarters}
        is_crowded = _score_at_share(scores, 0.9) < 0.03
        axes = [plain, _log_odds_axis(scores)]
    else:
        low, high = float(stops[0]), float(stops[-1])
        ticks = [[value, f"{scores.own(value):,.10g}"] for value in round_numbers(low, high, 3).tolist()]
        quantiles = [_score_at_share(scores, share / 50) for share in range(1, 50)]
        ranks = np.unique([low, *quantiles, high]).tolist()
        rank_ticks = [[value, rough(scores.own(value))] for value in ranks[:: max(1, len(ranks) // 5)]]
        is_crowded = _score_at_share(scores, 0.95) - _score_at_share(scores, 0.05) < (high - low) / 10
        axes = [
            {"name": score_word, "logit": False, "knots": [low, high], "ticks": ticks},
            {"name": "Rank", "logit": False, "knots": ranks, "ticks": rank_ticks},
        ]
    return axes[::-1] if is_crowded else axes


def _score_at_share(scores: Scores, share: float) -> float:
    """The quantile of the scores at this share, read from the sweep."""
    sweep = scores.sweep
    wanted = -(1 - share) * sweep.rows
    past = bisect_left(range(len(sweep.cuts)), wanted, key=lambda cut: -(sweep.tp[cut] + sweep.fp[cut]))
    return float(sweep.cuts[min(max(1, past), len(sweep.cuts) - 1) - 1])


def _log_odds_axis(scores: Scores) -> Json:
    cuts = scores.sweep.cuts
    inside = cuts[np.searchsorted(cuts, 0, side="right") : np.searchsorted(cuts, 1)]
    lowest = highest = 0.5
    if len(inside):
        lowest, highest = max(inside[0], _score_at_share(scores, 0.001)), inside[-1]
    lowest = min(lowest, highest)
    low = math.floor(math.log(lowest / (1 - lowest)) - 0.2)
    high = max(low + 2, min(12, math.ceil(math.log(highest / (1 - highest)) + 0.2)))
    marks = [float(f"1e{power}") for power in range(-300, 0)] + [0.5, 0.9, 0.99, 0.999, 0.9999]
    shown = [mark for mark in marks if low <= math.log(mark / (1 - mark)) <= high]
    ticks = [[mark, f"{mark:g}"] for mark in shown[:: -(1 + len(shown) // 9)][::-1]]
    return {"name": "Log-odds", "logit": True, "knots": [low, high], "ticks": ticks}


def bars_for(scores: Scores) -> int:
    return BARS if scores.sweep.rows > 1000 else FEW_BARS


def bar_edges(axis: Json, bars: int) -> Floats:
    """Rows beyond the axis are in its end bars."""
    knots = axis["knots"]
    edges = np.interp(np.arange(1, bars) / bars, np.linspace(0, 1, len(knots)), knots)
    return np.concatenate(
        [[-np.inf], 1 / (1 + np.exp(-edges.clip(-700))) if axis["logit"] else edges, [np.inf]]
    )


def histogram(scores: Scores, axis: Json, bars: int) -> dict[str, list[float]]:
    sweep = scores.sweep
    at = sweep.index(bar_edges(axis, bars))
    return {"positive": compact(-np.diff(sweep.tp[at])), "negative": compact(-np.diff(sweep.fp[at]))}
