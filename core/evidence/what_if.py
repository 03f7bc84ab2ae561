"""What if the costs, or the share of positives, are not what was assumed? Each chooses the cut again."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers, Json
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question, Verdict
from ..scoring.choosing.choice import Goal, best_cut
from ..scoring.choosing.thresholds import threshold_at
from ..scoring.costs import EACH_MISTAKE, cell_costs, mistake_costs, textbook_threshold
from ..scoring.metrics import RATIOS
from ..scoring.sweep import Counts
from ..wording import about, amount, exact, listed, percent, rough, rough_percent

COSTS = Question("cost_ratio", "Wrong costs", "What if the costs are wrong?")
PREVALENCE = Question("prevalence", "Prevalence", "What if positives are rarer in production?")
MOST_CUTS = 3000
SMALL_REGRET = 0.05
STEPS_TO_DOUBLE = 16
SAFE_FACTOR = 1.5  # by which the ratio may be out, either way


@dataclass(frozen=True, eq=False)
class Candidates:
    """The cuts to choose among under other costs or another prevalence."""

    evaluation: BinaryEvaluation
    cuts: Integers
    present: int  # where the threshold in force is among them

    def thresholds(self, chosen: Integers) -> list[float]:
        scores = self.evaluation.tuning
        return [scores.own(threshold_at(scores, int(cut))) for cut in self.cuts[chosen]]

    @property
    def method(self) -> str:
        limits = " within your limits" if self.evaluation.bounds else ""
        return f"On the tuning rows, choosing among {len(self.cuts):,} cuts{limits}."


def candidates(evaluation: BinaryEvaluation, best: float) -> Candidates:
    """A few thousand cuts. They include `best`, so that today's values give the exact answer."""
    sweep = evaluation.tuning.sweep
    present, exact_best = sweep.index([evaluation.cut, best])
    cuts = np.union1d(sweep.thinned(MOST_CUTS), [present, exact_best])
    return Candidates(evaluation, cuts, int(np.searchsorted(cuts, present)))


def cost_ratio(evaluation: BinaryEvaluation) -> Finding:
    scores, costs, sweep = evaluation.tuning, evaluation.objective.costs, evaluation.tuning.sweep
    measured = evaluation.best_for("cost").cut if costs else None
    among = candidates(evaluation, evaluation.cut if measured is None else measured)
    misses, alarms = mistake_costs(scores, costs or EACH_MISTAKE, among.cuts)
    if misses[-1] <= 0 or alarms[0] <= 0:
        detail = "one kind of mistake costs nothing on average"
        return Finding(COSTS, "tuning", None, "There is no ratio to vary", detail)
    assumed = (misses[-1] / sweep.positives) / (alarms[0] / sweep.negatives)
    halvings, doublings = (4, 4) if costs else (4, 10)
    factors = 2 ** (np.arange(-halvings * STEPS_TO_DOUBLE, doublings * STEPS_TO_DOUBLE + 1) / STEPS_TO_DOUBLE)
    totals = factors[:, None] * misses + alarms  # a row for each ratio
    best = best_cut(Goal("cost"), evaluation.bounds, sweep.counts(among.cuts), totals)
    lowest = totals[np.arange(len(factors)), best]
    excess = (totals[:, among.present] - lowest).clip(0)
    regret = np.divide(excess, lowest, out=np.where(excess > 0, np.nan, 0.0), where=lowest > 0)

    ratios = assumed * factors
    holds = ratios[regret <= SMALL_REGRET]  # one unbroken range, since the lowest cost is concave
    has_formula = evaluation.gives_probabilities and not (costs and costs.columns)

    def own_risk(risk: Any) -> Any:
        return risk if scores.sign > 0 else 1 - risk

    numbers = {
        "assumed_ratio": assumed if costs else None,
        "holds_between": [holds[0], holds[-1]] if len(holds) else None,
        "textbook_threshold": own_risk(textbook_threshold(costs)) if costs and has_formula else None,
        "measured_threshold": None if measured is None else scores.own(measured),
        "ratio": ratios,
        "best_threshold": among.thresholds(best),
        "textbook": own_risk(1 / (1 + ratios)) if has_formula else None,
        "regret": regret,
    }
    method = (
        f"{among.method} Ratios from {rough(ratios[0])} to {rough(ratios[-1])} were tried. Regret is how much"
        " more this threshold's mistakes cost than the best one's."
    )
    if has_formula:
        method += " The textbook threshold, 1 ÷ (1 + ratio), takes the scores as calibrated."
    verdict, lead, detail = _answer(evaluation, numbers)
    return Finding(COSTS, "tuning", verdict, lead, detail, numbers, _table(evaluation, numbers), method)


def _answer(evaluation: BinaryEvaluation, numbers: Json) -> tuple[Verdict, str, str]:
    assumed, holds, cells = numbers["assumed_ratio"], numbers["holds_between"], evaluation.words.cells
    detail = f"at no ratio tried is the threshold within {SMALL_REGRET:.0%} of the lowest cost"
    if holds:
        low, high = (about(end, 2) for end in holds)
        beyond = "at least " if holds[1] == numbers["ratio"][-1] else ""
        below = " (or less)" if holds[0] == numbers["ratio"][0] else ""
        detail = (
            f"on the tuning rows it stays within {SMALL_REGRET:.0%} of the lowest cost while one"
            f" {cells['fn']} costs {low}{below} to {beyond}{high} times one {cells['fp']}"
        )
    if assumed is None:
        return None, "This threshold implies costs", detail
    detail += f"; you assumed {about(assumed)}"
    if not (holds and holds[0] <= assumed <= holds[1]):
        return "unsure", "It suits other costs than yours", detail
    if holds[0] <= assumed / SAFE_FACTOR and holds[1] >= assumed * SAFE_FACTOR:
        return "good", "They can be far off", detail
    return "unsure", "They need to be about right", detail


def _table(evaluation: BinaryEvaluation, numbers: Json) -> pd.DataFrame:
    """A row for each of five cost ratios: 1/4 to 4 times the assumed one or, with none, 1 to 256."""
    doublings = [4, 6, 8, 10, 12] if numbers["assumed_ratio"] is None else [2, 3, 4, 5, 6]
    columns: dict[str, tuple[str, Any]] = {
        f"{evaluation.words.cells['fn'].capitalize()} ÷ {evaluation.words.cells['fp']}": ("ratio", rough),
        "Textbook threshold": ("textbook", rough),
        "Measured threshold": ("best_threshold", exact),
        "Regret of this threshold": ("regret", percent),
    }
    return pd.DataFrame(
        {
            title: [write(numbers[name][step * STEPS_TO_DOUBLE]) for step in doublings]
            for title, (name, write) in columns.items()
            if numbers[name] is not None
        }
    )


def asked_prevalence(evaluation: BinaryEvaluation, given: float | None) -> float:
    """The prevalence to try: the given one, or else half the tuning rows' share."""
    sweep = evaluation.tuning.sweep
    return given or float(f"{sweep.positives / sweep.rows / 2:.2g}")


def prevalence(evaluation: BinaryEvaluation, given: float | None = None) -> Finding:
    sweep, among = evaluation.tuning.sweep, candidates(evaluation, evaluation.choice.cut)
    now, asked = sweep.positives / sweep.rows, asked_prevalence(evaluation, given)
    swept = np.geomspace(min(now, asked) / 5, max(min(0.9, 5 * now), now, asked), 40)
    lines = _at_each_share(among, np.concatenate([[now, asked], swept]))
    before, after = lines.iloc[0], lines.iloc[1]

    words = evaluation.words
    lead = _change(words.label("precision"), rough_percent(before.precision), rough_percent(after.precision))
    if not before.flagged:
        lead = f"Still no row is {words.flagged}"
    changes = []
    if "cost_per_1000" in lines:
        costs = about(before.cost_per_1000, 2), about(after.cost_per_1000, 2)
        changes.append(_change("the cost per 1,000 rows", *costs))
    moved = before.best_threshold, after.best_threshold
    write = about if about(moved[0]) != about(moved[1]) else exact
    changes.append(_change("the best threshold", *map(write, moved)))
    detail = (
        f"with the tuning rows at {rough_percent(asked)} {words.positive}s rather than"
        f" {rough_percent(now)}, {listed(changes)}"
    )
    columns: dict[str, tuple[str, Any]] = {
        "prevalence": ("Positives", percent),
        "precision": (words.label("precision"), percent),
        "flagged": (words.label("flagged_share"), percent),
        "cost_per_1000": ("Cost per 1,000 rows", amount),
        "best_threshold": ("Best threshold", exact),
        "cost_per_1000_at_best": ("Cost per 1,000 at the best", amount),
    }
    table = pd.DataFrame(
        {"Rows": ["As in the data", "In production"]}
        | {title: [*map(write, lines[name][:2])] for name, (title, write) in columns.items() if name in lines}
    )
    numbers = {"now": before.to_dict(), "asked": after.to_dict(), "curve": lines.iloc[2:].to_dict("list")}
    method = (
        f"{among.method} Each class is assumed to keep its spread of scores, so {words.noun('recall')} does"
        " not change."
    )
    return Finding(PREVALENCE, "tuning", None, lead, detail, numbers, table, method)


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
