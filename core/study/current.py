"""The rule in use today, as a threshold or as a column of its decisions, and what the new rule changes."""

from typing import Any

import numpy as np

from ..arrays import Flags
from ..messages import InputError
from ..reading.spellings import answer, match_label
from ..rules.evaluation import BinaryEvaluation
from ..scoring.cost_intervals import difference_interval
from ..scoring.figures import summarise, whole_if_so
from ..scoring.outcomes import Outcomes, outcomes_at
from ..wording import as_argument, quoted
from .config import ReportSpec


def current_outcomes(evaluation: BinaryEvaluation, report: ReportSpec, split: str) -> Outcomes | None:
    if report.current is None:
        return None
    scores, costs = evaluation.run.against_rest(split, evaluation.positive), evaluation.objective.costs
    if not isinstance(report.current, str):
        return outcomes_at(scores, scores.own(report.current), costs)
    return Outcomes(scores, _flags(scores.columns[report.current], report, evaluation), costs)


def _flags(column: Any, report: ReportSpec, evaluation: BinaryEvaluation) -> Flags:
    name, values = str(report.current), list(column.categories)
    if blanks := int(np.count_nonzero(column.codes < 0)):
        raise InputError(
            f'"{name}" is blank in {blanks:,} rows, so today\'s decisions are not known.', "current"
        )
    named = [match_label(values, value) for value in report.current_value]
    labels = [match_label(evaluation.run.classes, value) for value in values]
    meanings = [answer(value) for value in values]
    if report.current_value and None not in named:
        meanings = [value in named for value in values]
    elif None not in labels and not report.current_value:
        meanings = [label == evaluation.positive for label in labels]
    elif None in meanings or report.current_value:
        text = f'"{name}" holds {quoted(values)}. Say which of them mean that a row is flagged today.'
        raise InputError(text, f"current_value {as_argument(values[0], 'VALUE')}", code="current-value")
    return np.array(meanings, dtype=bool)[column.codes]


def swap(new: Outcomes, current: Outcomes) -> dict[str, Any]:
    """The current rule's figures, the rows that change sides, and the paired difference in cost."""
    scores, costs = new.scores, new.costs
    moved = {
        "newly_flagged": new.flagged & ~current.flagged,
        "no_longer_flagged": current.flagged & ~new.flagged,
    }
    return {
        **summarise(current),
        **{name: whole_if_so(scores.total(rows)) for name, rows in moved.items()},
        **{
            f"{name}_positives": whole_if_so(scores.total(rows & scores.y_true))
            for name, rows in moved.items()
        },
        "cost_difference": (new.cost or 0) - (current.cost or 0) if costs else None,
        "cost_difference_interval": difference_interval(costs, new, current) if costs else None,
    }
