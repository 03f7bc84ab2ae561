"""How well do the scores put positives first? Their curves, and those of their rivals."""

from typing import Any

import numpy as np
import pandas as pd

from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import BY_SIDE, Finding, bracketed
from ..scoring.formulas import average_precision, roc_auc
from ..scoring.intervals import auc_interval
from ..scoring.metrics import METRICS
from ..scoring.scores import Scores
from ..study.study import Study
from ..wording import decimal, exact, listed
from .rivals import rival_rules
from .tables import rows_named, table_figures, written_figure

POINTS = 200
RATES = ("recall", "fpr", "precision")
LEADS = {1: "Better than chance", 0: "Not clearly better than chance", -1: "Backwards"}


def side_of_chance(scores: Scores) -> int:
    """1 where they rank clearly better than chance, and -1 where clearly worse. No threshold bears on it."""
    auc = roc_auc(scores.sweep)
    if (interval := auc_interval(scores)) is None:
        return (
            0
            if auc not in (0, 1) or min(scores.sweep.positives, scores.sweep.negatives) < 5
            else int(2 * auc - 1)
        )
    return int(interval[0] > 0.5) - int(interval[1] < 0.5)


def ranking(study: Study, evaluation: BinaryEvaluation) -> Finding:
    split, words = evaluation.judged_split, evaluation.words
    named = {evaluation.run.label: evaluation, **rival_rules(evaluation, study.rivals)}
    scores = evaluation.run.against_rest(split, evaluation.positive)
    numbers = {name: _curves(each, split) for name, each in named.items()}
    mine, side = numbers[evaluation.run.label], side_of_chance(scores)
    others = [f"{decimal(each['roc_auc'], 2)} for “{name}”" for name, each in list(numbers.items())[1:3]]
    detail = (
        f"on {rows_named(evaluation)} the AUC is"
        f" {bracketed(mine['roc_auc'], mine['interval'], lambda auc: decimal(auc, 2))}"
    )
    detail += f", against {listed(others)}" * bool(others)
    table = None
    if study.rivals:
        names = table_figures(study)
        table = pd.DataFrame({"Figure": ["Threshold", *map(words.label, names)]})
        for name, each in named.items():
            outcomes = each.outcomes(split)
            cells = [_cuts(each), *(written_figure(outcomes, figure) for figure in names)]
            table.insert(table.shape[1], name, cells, allow_duplicates=True)
    method = f"On {rows_named(evaluation)}, with 95% intervals. A dot marks each rule."
    return Finding("ranking", BY_SIDE[side], LEADS[side], detail, numbers, table, method)


def _cuts(evaluation: BinaryEvaluation) -> str:
    rule = evaluation.rule
    if evaluation.objective.per_row or rule.required_columns:
        return "row by row" if evaluation.objective.per_row else "by segment"
    return f"{'≥' if rule.sign > 0 else '≤'} {exact(rule.threshold)}"


def _curves(evaluation: BinaryEvaluation, split: str) -> dict[str, Any]:
    scores, outcomes = evaluation.run.against_rest(split, evaluation.positive), evaluation.outcomes(split)
    marks = {_cuts(evaluation): outcomes.counting("cleared")}
    if (lower := evaluation.rule.cuts.get("review_threshold")) is not None:
        marks[f"review {exact(lower)}"] = outcomes.counting("flagged")
    sweep = scores.sweep
    at = [sweep.index(scores.own(cut)) for cut in evaluation.rule.cuts.values() if np.isscalar(cut)]
    counts = sweep.counts(np.union1d(sweep.thinned(POINTS), at))
    return {
        "roc_auc": roc_auc(sweep),
        "interval": auc_interval(scores),
        "average_precision": average_precision(sweep),
        "curve": {name: METRICS[name](counts) for name in RATES},
        "marks": {text: {name: METRICS[name](each.counts) for name in RATES} for text, each in marks.items()},
    }
