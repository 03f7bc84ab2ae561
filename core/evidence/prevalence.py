"""What if the share of positives is not what it was in the data?"""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..scoring.choice import best_cut
from ..scoring.costs import cell_costs
from ..scoring.metrics import RATIOS
from ..scoring.sweep import Counts
from ..study.evaluation import BinaryEvaluation
from ..wording import amount, exact, listed, percent
from .finding import Finding, about, share
from .what_if import Candidates, candidates

COLUMNS: dict[str, tuple[str, Any]] = {
    "prevalence": ("Positives", percent),
    "precision": ("precision", percent),
    "flagged": ("flagged_share", percent),
    "cost_per_1000": ("Cost per 1,000 rows", amount),
    "best_threshold": ("Best threshold", exact),
    "cost_per_1000_at_best": ("Cost per 1,000 at the best", amount),
}


def asked_prevalence(evaluation: BinaryEvaluation, given: float | None) -> float:
    """Half the present share, until another is given."""
    sweep = evaluation.tuning.sweep
    return given or float(f"{sweep.positives / sweep.rows / 2:.2g}")


def prevalence(evaluation: BinaryEvaluation, given: float | None = None) -> Finding:
    sweep, among = evaluation.tuning.sweep, candidates(evaluation, evaluation.choice.cut)
    now, asked = sweep.positives / sweep.rows, asked_prevalence(evaluation, given)
    swept = np.geomspace(min(now, asked) / 5, max(min(0.9, 5 * now), now, asked), 40)
    lines = _at_each_share(among, np.concatenate([[now, asked], swept]))
    before, after = lines.iloc[0], lines.iloc[1]

    words = evaluation.words
    lead = _change(words.label("precision"), share(before.precision), share(after.precision))
    if not before.flagged:
        lead = f"Still no row is {words.flagged}"
    changes = []
    if "cost_per_1000" in lines:
        changes.append(
            _change("the cost per 1,000 rows", about(before.cost_per_1000, 2), about(after.cost_per_1000, 2))
        )
    moved = before.best_threshold, after.best_threshold
    write = about if about(moved[0]) != about(moved[1]) else exact
    changes.append(_change("the best threshold", *map(write, moved)))
    detail = f"at {share(asked)} {words.positive}s rather than {share(now)}, {listed(changes)}"
    titles = {name: words.label(name) for name in ("precision", "flagged_share")}
    table = pd.DataFrame(
        {"Rows": ["As in the data", "In production"]}
        | {
            titles.get(title, title): [*map(write, lines[name][:2])]
            for name, (title, write) in COLUMNS.items()
            if name in lines
        }
    )
    numbers = {"now": before.to_dict(), "asked": after.to_dict(), "curve": lines.iloc[2:].to_dict("list")}
    method = (
        f"{among.method} Each class is assumed to keep its spread of scores, so {words.noun('recall')} does"
        " not change."
    )
    return Finding("prevalence", None, lead, detail, numbers, table, method)


def _change(figure: str, before: str, after: str) -> str:
    return f"{figure} stays at {before}" if before == after else f"{figure} goes from {before} to {after}"


def _at_each_share(among: Candidates, shares: Floats) -> pd.DataFrame:
    evaluation = among.evaluation
    scores, costs, sweep = evaluation.tuning, evaluation.objective.costs, evaluation.tuning.sweep
    per_positive, per_negative = shares[:, None] / sweep.positives, (1 - shares[:, None]) / sweep.negatives

    def per_row(cells: Counts) -> Counts:
        """A row of cuts for each share."""
        tp, fn = cells.tp * per_positive, cells.fn * per_positive
        return Counts(tp=tp, fn=fn, fp=cells.fp * per_negative, tn=cells.tn * per_negative)

    counts = per_row(sweep.counts(among.cuts))
    cost = 1000 * per_row(cell_costs(scores, costs, among.cuts)).rows if costs else None
    best = best_cut(evaluation.objective.aim, evaluation.bounds, counts, cost)
    lines = pd.DataFrame(
        {
            "prevalence": shares,
            "precision": RATIOS["precision"](counts)[:, among.present],
            "flagged": RATIOS["flagged_share"](counts)[:, among.present],
            "best_threshold": among.thresholds(best),
        }
    )
    if cost is None:
        return lines
    at_best = cost[np.arange(len(shares)), best]
    return lines.assign(cost_per_1000=cost[:, among.present], cost_per_1000_at_best=at_best)
