"""How well do the scores put positives first? Their curves, and those of their rivals."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..arrays import Json
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import VERDICT_OF_SIDE, Finding, Question
from ..scoring.formulas import average_precision, roc_auc
from ..scoring.intervals.rates import auc_interval
from ..scoring.metrics import METRICS
from ..scoring.scores import Scores
from ..study.study import Study
from ..wording import bracketed, decimal, listed
from .rivals import rival_rules
from .tables import columns_table, each_cut_off, table_metrics

QUESTION = Question("ranking", "Curves", "How well do the scores rank?", is_about_scores=True)
POINTS = 200
RATES = ("recall", "fpr", "precision")
LEADS = {1: "Better than chance", 0: "Not clearly better than chance", -1: "Backwards"}


def side_of_chance(scores: Scores) -> int:
    """1 where the AUC is clearly above 0.5, -1 where it is clearly below, and otherwise 0."""
    auc, interval = roc_auc(scores.sweep), auc_interval(scores)
    if interval is not None:
        return int(interval[0] > 0.5) - int(interval[1] < 0.5)
    is_perfect = auc in (0, 1) and min(scores.sweep.positives, scores.sweep.negatives) >= 5
    return int(2 * auc - 1) if is_perfect else 0


def ranking(study: Study, evaluation: BinaryEvaluation) -> Finding:
    rules = [replace(evaluation, name=evaluation.run.label), *rival_rules(evaluation, study.rivals)]
    numbers = {each.name: _curves(each) for each in rules}
    mine, side = numbers[evaluation.run.label], side_of_chance(evaluation.outcomes().scores)
    write = partial(decimal, decimals=2)
    detail = f"on {evaluation.rows_text()} the AUC is {bracketed(mine['roc_auc'], mine['interval'], write)}"
    table = None
    if study.rivals:
        others = [f"{write(numbers[each.name]['roc_auc'])} for “{each.name}”" for each in rules[1:3]]
        detail += f", against {listed(others)}"
        table = _side_by_side(rules, [name for name in table_metrics(study) if name != "reviewed_share"])
    method = f"On {evaluation.rows_text()}, with 95% intervals. A dot marks each cut-off."
    return Finding(
        QUESTION, evaluation.judged_split, VERDICT_OF_SIDE[side], LEADS[side], detail, numbers, table, method
    )


def _side_by_side(rules: list[BinaryEvaluation], names: list[str]) -> pd.DataFrame:
    """A column for each score or, with a review zone, for each cut-off of each score."""
    columns, cuts = {}, []
    for evaluation in rules:
        for cut, figures in each_cut_off(evaluation).items():
            alone = f": {figures.origin.rule.lower()}" if evaluation.rule.decision.can_pass else ""
            columns[evaluation.name + alone] = figures
            cuts.append(cut.removeprefix("review "))
    table = columns_table(columns, names)
    return pd.concat([pd.DataFrame([["Threshold", *cuts]], columns=table.columns), table], ignore_index=True)


def _curves(evaluation: BinaryEvaluation) -> Json:
    scores = evaluation.outcomes().scores
    sweep, marks = scores.sweep, each_cut_off(evaluation)
    at = [sweep.index(each.outcomes.cut) for each in marks.values() if each.outcomes.cut is not None]
    counts = sweep.counts(np.union1d(sweep.thinned(POINTS), np.array(at, dtype=int)))
    return {
        "roc_auc": roc_auc(sweep),
        "interval": auc_interval(scores),
        "average_precision": average_precision(sweep),
        "curve": {name: METRICS[name](counts) for name in RATES},
        "marks": {cut: {name: figures[name] for name in RATES} for cut, figures in marks.items()},
    }
