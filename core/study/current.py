"""The rule in use today: a threshold on the scores, a cut-off on any column, or a column of decisions."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Flags
from ..cache import cached
from ..messages import InputError
from ..option_values import ColumnCutOff
from ..reading.spellings import answer, match_label
from ..rules.evaluation import BinaryEvaluation
from ..rules.objective import ABOVE_EVERY_SCORE
from ..runs.building import column_run
from ..runs.run import Run
from ..wording import as_argument, exact, quoted, rough
from .report_options import ReportSpec


def rule_in_use(evaluation: BinaryEvaluation, report: ReportSpec, run: Run) -> BinaryEvaluation:
    """The evaluation of today's rule. `run` has its scores, which need not be those of the new rule."""
    if isinstance(cut_off := report.current, ColumnCutOff):
        is_same_column = run.spec.scores and run.label == cut_off.column
        is_judged = is_same_column and run.spec.is_low(run.label) == cut_off.is_low
        run = run if is_judged else column_run(run, cut_off.column, cut_off.is_low)
        check_scale(cut_off.value, run)
        sign = cut_off.sign.replace("<=", "≤").replace(">=", "≥")
        name = f"In use, {cut_off.column} {sign} {exact(cut_off.value)}"
        return evaluation.at_threshold(cut_off.threshold, name, run)
    if isinstance(report.current, str):
        key = ("decisions", report.current, report.current_value, evaluation.positive)
        decisions = cached(run, key, lambda: _as_run(run, report, evaluation.positive))
        return evaluation.at_threshold(1.0, f"In use, “{report.current}”", decisions)
    assert isinstance(report.current, float)
    on_scores = "" if run is evaluation.run else f" on {run.label_beside(evaluation.run)}"
    return evaluation.at_threshold(report.current, f"In use, {exact(report.current)}{on_scores}", run)


def check_scale(threshold: float, run: Run) -> None:
    """Refuses a threshold that is plainly in other units than the scores."""
    scores = run.splits["tuning"]
    low, high = sorted(scores.own(np.array([scores.y_score.min(), scores.y_score.max()])))
    is_on_scale = low - (high - low) / 10 <= threshold <= high + (high - low) / 10
    if scores.scale in ("probability", "complement"):
        low, high, is_on_scale = 0, 1, 0 <= threshold <= ABOVE_EVERY_SCORE
    if not is_on_scale:
        raise InputError(
            f"The threshold in use, {exact(threshold)}, is not on these scores, which run from {rough(low)}"
            f" to {rough(high)}. Give it in their units, or name its column, as in old_score<=630.",
            "current",
        )


def _as_run(run: Run, report: ReportSpec, positive: str) -> Run:
    """The same rows, with today's decisions as scores of 0 and 1."""
    splits = {}
    for name, scores in run.splits.items():
        flags = _flags(scores.columns[str(report.current)], report, run.classes, positive)
        splits[name] = replace(scores, y_score=flags.astype(float), scale="decisions", sign=1)
    return replace(run, label=str(report.current), splits=splits)


def _flags(column: Any, report: ReportSpec, classes: tuple[str, ...], positive: str) -> Flags:
    """Which rows are flagged today: by the values that are named, by class, or by words for yes and no."""
    name, values = str(report.current), list(column.categories)
    if blanks := int(np.count_nonzero(column.codes < 0)):
        text = f'"{name}" is blank in {blanks:,} rows, so today\'s decisions are not known.'
        raise InputError(text, "current")
    named = [match_label(values, value) for value in report.current_value]
    labels = [match_label(classes, value) for value in values]
    meanings = [answer(value) for value in values]
    if named and None not in named:
        meanings = [value in named for value in values]
    elif not named and None not in labels:
        meanings = [label == positive for label in labels]
    elif named or None in meanings:
        text = f'"{name}" holds {quoted(values)}. Say which of them mean that a row is flagged today.'
        raise InputError(text, f"current_value {as_argument(values[0], 'VALUE')}", code="current-value")
    return np.array(meanings, dtype=bool)[column.codes]
