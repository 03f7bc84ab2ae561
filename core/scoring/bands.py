"""Scores in bands, with what each holds."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from .formulas import divide
from .scores import Scores

MOST_BANDS = 100


def score_bands(
    scores: Scores, edges: int | Sequence[float], totals: Mapping[str, Floats] | None = None
) -> pd.DataFrame:
    """A row for each band, starting with the first to be flagged.

    `edges` are the scores between the bands, each of which is in the band that it reaches. Or it is a number
    of bands of about equal size, which never part a tie and run from their lowest score to their highest.
    `totals` are values of each row to add up in each band, by the names of their columns.
    """
    sweep = scores.sweep
    flagged, last = sweep.tp + sweep.fp, len(sweep.cuts) - 1
    if isinstance(edges, int):
        goals = np.linspace(sweep.rows, 0, edges + 1)[1:-1]
        after = np.searchsorted(-flagged, -goals).clip(1, last)
        at = np.unique([0, *(after - (flagged[after - 1] - goals < goals - flagged[after])), last])
        starts, ends = sweep.cuts[at[:-1]], sweep.cuts[at[1:] - 1]
    else:
        cuts = np.unique(scores.own(np.array(edges)))
        at = np.array([0, *sweep.index(cuts), last])
        starts = np.append(min(sweep.cuts[0], cuts[0]), cuts)
        ends = np.append(cuts, max(sweep.cuts[-2], cuts[-1]))
    rows, positives = (counts[at[:-1]] - counts[at[1:]] for counts in (flagged, sweep.tp))
    table = pd.DataFrame(
        {
            "low": np.minimum(scores.own(starts), scores.own(ends)),
            "high": np.maximum(scores.own(starts), scores.own(ends)),
            "rows": rows,
            "positives": positives,
            "rate": divide(positives, rows),
            "cumulative_rows": flagged[at[:-1]] / sweep.rows,
            "cumulative_positives": divide(sweep.tp[at[:-1]], sweep.positives),
            "cumulative_negatives": divide(sweep.fp[at[:-1]], sweep.negatives),
            # Of this band and all the safer ones together.
            "cleared_share": 1 - flagged[at[1:]] / sweep.rows,
            "cleared_rate": divide(sweep.positives - sweep.tp[at[1:]], sweep.rows - flagged[at[1:]]),
            "lift": divide(divide(positives, rows), sweep.positives / sweep.rows),
        }
    )
    if not scores.has_sampling_weights:
        table = table.astype({"rows": int, "positives": int})
    band = np.searchsorted(starts[1:], scores.y_score, side="right")
    for name, values in (totals or {}).items():
        table[name] = np.bincount(band, np.nan_to_num(values) * scores.row_weights, len(table))
    return table[::-1].reset_index(drop=True)
