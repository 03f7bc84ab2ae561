"""Is a threshold for each segment better than one for all, on rows that chose neither?"""

from typing import Any

import numpy as np
import pandas as pd

from ..rules.comparison import against, held_out, paired_goal, side_of
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import BY_SIDE, Finding, about, tally
from ..rules.kinds.segments import SegmentRule
from ..scoring.metrics import METRICS
from ..scoring.outcomes import Outcomes
from ..wording import UNDEFINED, exact
from .tables import rows_named

GAPS = ("recall", "fpr", "flagged_share")
LEADS = {1: "Yes", 0: "No better than one threshold", -1: "No, worse than one threshold"}


def segments(evaluation: BinaryEvaluation) -> Finding:
    rule, words = evaluation.rule, evaluation.words
    assert isinstance(rule, SegmentRule)
    mine, theirs = held_out(evaluation), held_out(evaluation.single)
    if mine is None or theirs is None:
        return Finding(
            "segments", "unsure", "Too few rows to tell", "none can be spared to judge the thresholds"
        )
    pair, column = paired_goal(evaluation, mine, theirs), mine.scores.columns[rule.column]
    own, found = dict(rule.thresholds), dict[str, dict[str, Any]]()
    for code in np.unique(column.codes):
        name, rows = column.categories[code] if code >= 0 else "(blank)", np.flatnonzero(column.codes == code)
        found[name] = {
            "threshold": own.get(name),
            "rows": float(mine.scores.row_weights[rows].sum()),
            "by_segment": _rates(mine.subset(rows)),
            "single": _rates(theirs.subset(rows)),
        }
    # A segment too small to choose on would set every gap by chance.
    large = [each for each in found.values() if each["threshold"] is not None]
    gaps = {
        kind: {name: _gap([each[kind][name] for each in large]) for name in GAPS}
        for kind in ("by_segment", "single")
    }
    side, single = side_of(pair), evaluation.single.rule.threshold
    rows_used = f"on {rows_named(evaluation)}" if evaluation.judged_split == "test" else "in cross-validation"
    detail = f"{rows_used} {against(evaluation, pair, 'one threshold')}"
    if np.isfinite(gap := gaps["by_segment"]["recall"]):
        before = _points(gaps["single"]["recall"])
        detail += f"; the gap in {words.noun('recall')} between segments goes from {before} to {_points(gap)}"
    method = (
        f"By “{rule.column}”, {rows_used}, with a paired 95% interval. In the table, each arrow runs from the"
        f" single threshold, {exact(single)}, to the segment's own. A gap is the highest less the lowest,"
        " among segments with a threshold of their own. Thresholds by a protected attribute, such as sex,"
        " age or race, may be unlawful."
    )
    numbers = {**pair, "column": rule.column, "single_threshold": single, "segments": found, "gaps": gaps}
    verdict, lead = BY_SIDE[side], LEADS[side]
    if side < 0 and evaluation.bounds:
        verdict, lead = None, f"{lead}, which is the price of holding your limits in each"
    return Finding("segments", verdict, lead, detail, numbers, _table(evaluation, numbers), method)


def _rates(outcomes: Outcomes) -> dict[str, Any]:
    intervals = {name: METRICS[name].interval_of(outcomes) for name in GAPS}
    return {**{name: METRICS[name].of(outcomes) for name in GAPS}, "intervals": intervals}


def _gap(rates: list[float]) -> float:
    known = [rate for rate in rates if np.isfinite(rate)]
    return max(known) - min(known) if len(known) > 1 else np.nan


def _points(gap: float) -> str:
    return f"{about(100 * gap, 2)} points" if np.isfinite(gap) else UNDEFINED


def _table(evaluation: BinaryEvaluation, numbers: dict[str, Any]) -> pd.DataFrame:
    def changes(rates: dict[str, Any], write: Any) -> dict[str, str]:
        before, after, words = rates["single"], rates["by_segment"], evaluation.words
        return {words.label(name): f"{write(before[name])} → {write(after[name])}" for name in GAPS}

    shared = f"{exact(evaluation.rule.threshold)}, shared"
    rows = [
        {
            "Segment": name,
            "Threshold": shared if each["threshold"] is None else exact(each["threshold"]),
            "Rows": tally(each["rows"]),
            **changes(each, METRICS["recall"].write),
        }
        for name, each in numbers["segments"].items()
    ]
    gap = {
        "Segment": "Gap between segments",
        "Threshold": "",
        "Rows": "",
        **changes(numbers["gaps"], _points),
    }
    return pd.DataFrame([*rows, gap])
