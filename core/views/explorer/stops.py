"""The thresholds that the handle can rest on, and the exact counts at each."""

import math

import numpy as np

from ...arrays import Floats, Integers, Json
from ...scoring.choosing.thresholds import threshold_at
from ...scoring.scores import Scores
from ...scoring.sweep import Sweep

Segments = dict[str, dict[str, Scores]]  # by name, and then by split
ALL_CUTS_UP_TO = 10_000
THINNED_CUTS = 3_000
SMOOTHED_CUTS = 400


def stops_for(scores: Scores, all_cuts_up_to: int = ALL_CUTS_UP_TO) -> Floats:
    """Round numbers, so that a drag lands on one, and a threshold for every cut or for a spread of them."""
    sweep = scores.sweep
    size = len(sweep.cuts)
    cuts = np.arange(size) if size <= all_cuts_up_to else sweep.thinned(min(THINNED_CUTS, all_cuts_up_to))
    thresholds = np.array([threshold_at(scores, int(cut)) for cut in cuts])
    if scores.scale != "probability":
        return np.union1d(thresholds, round_numbers(thresholds[0], thresholds[-1], 400))
    if size <= 50 and sweep.cuts[-2] > 0.1:
        return np.union1d(thresholds, np.arange(101) / 100)
    smallest = max(float(thresholds[thresholds > 0][0]), 1e-15)
    small = [
        float(f"{digits}e{power}")
        for power in range(math.floor(math.log10(smallest)) - 1, -3)
        for digits in range(10, 100)
    ]
    near_one = [round(1 - gap, 12) for gap in small if gap >= 1e-6]
    return np.unique(np.concatenate([thresholds, np.arange(1001) / 1000, small, near_one]))


def round_numbers(low: float, high: float, at_least: int) -> Floats:
    """Multiples of 1, 2 or 5 times a power of ten."""
    widest = (high - low) / at_least
    power = math.floor(math.log10(widest))
    step = max(factor for factor in (1, 2, 5) if factor == 1 or factor * 10.0**power <= widest)
    unit = step * 10.0**power
    multiples = range(math.ceil(low / unit), math.floor(high / unit) + 1)
    return np.array([float(f"{multiple * step}e{power}") for multiple in multiples])


def table_at(splits: dict[str, Scores], stops: Floats, segments: Segments | None = None) -> Json:
    def column(scores: Scores) -> Json:
        amounts = {name: _flagged(sweep, stops) for name, sweep in scores.amount_sweeps.items()}
        return {**_flagged(scores.sweep, stops), "amounts": amounts}

    return {
        "stops": stops.tolist(),
        "parts": {
            name: {**column(scores), "segments": [column(each[name]) for each in (segments or {}).values()]}
            for name, scores in splits.items()
        },
    }


def rounded_table(split: str, expected: Scores, stops: Floats) -> Json:
    """Expected counts at a few of the stops, with no more digits than a drawing needs."""
    few = np.union1d(stops[:: 1 + len(stops) // SMOOTHED_CUTS], stops[-1:])
    table = table_at({split: expected}, few)
    column = table["parts"][split]
    for counts in (column, *column["amounts"].values()):
        counts |= {cell: [float(f"{count:.6g}") for count in counts[cell]] for cell in ("tp", "fp")}
    return table


def _flagged(sweep: Sweep, stops: Floats) -> Json:
    at = sweep.index(stops)
    return {
        "tp": compact(sweep.tp[at]),
        "fp": compact(sweep.fp[at]),
        "positives": sweep.positives,
        "negatives": sweep.negatives,
    }


def compact(values: Floats | Integers) -> list[float]:
    whole = values.astype(np.int64)
    return (whole if (whole == values).all() else values).tolist()
