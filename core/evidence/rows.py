"""Which rows lie behind a cell of the matrix, a bar of the histogram or a slice, or near the threshold?"""

import numpy as np

from ..arrays import Flags, Floats
from ..rules.evaluation import BinaryEvaluation, ClassEvaluation
from ..rules.finding import Finding, Question
from ..scoring.sweep import OUTCOMES
from ..wording import about, capitalised, rough
from .listing import Listing

QUESTION = Question("rows", "Rows", "Which rows?", has_any_rows=True)
NEAREST = "nearest"
CELLS_WITH_ROWS = (*OUTCOMES, "review_positives", "review_negatives")
CLOSE_CALLS, MOST_CLOSE_CALLS = 0.1, 200  # a share of the rows, and a count


def _distances(evaluation: BinaryEvaluation, split: str) -> Floats:
    """From each row's score to the nearest cut that applies to it."""
    scores, rule = evaluation.splits[split], evaluation.rule
    distances = np.abs(scores.y_score - rule.own(rule.decision.threshold_of_rows(scores.columns)))
    lower = rule.decision.review_threshold
    return distances if lower is None else np.minimum(distances, np.abs(scores.y_score - rule.own(lower)))


def _surest_first(evaluation: BinaryEvaluation, split: str, title: str, is_member: Flags) -> Listing:
    members = np.flatnonzero(is_member)
    if len(evaluation.splits) > 1:
        title += f", among the {split} rows"
    ranks = -_distances(evaluation, split)[members]
    return Listing(evaluation, split, title, members, ranks, "the farthest from the threshold first")


def cell_rows(evaluation: BinaryEvaluation, split: str, cell: str, among: Flags | bool = True) -> Listing:
    """`cell` is one of CELLS_WITH_ROWS, or NEAREST for every row by its distance from the threshold."""
    if cell == NEAREST:
        distances = _distances(evaluation, split)
        return Listing(evaluation, split, "", np.arange(len(distances)), distances, "the closest calls first")
    outcomes, words = evaluation.outcomes(split), evaluation.words
    if cell in OUTCOMES:
        return _surest_first(evaluation, split, words.heading(cell), outcomes.cells[cell] & among)
    is_positive, is_reviewed = cell == "review_positives", outcomes.reviewed is not None and outcomes.reviewed
    title = f"{capitalised(words.zone.reviewed)} {words.positive if is_positive else words.negative}s"
    return _surest_first(evaluation, split, title, is_reviewed & (outcomes.scores.y_true == is_positive))


def bar_rows(evaluation: BinaryEvaluation, split: str, is_positive: bool, low: float, high: float) -> Listing:
    """One class's rows whose cut lies from `low` up to `high`."""
    scores, words = evaluation.splits[split], evaluation.words
    is_member = (scores.y_true == is_positive) & (low <= scores.y_score) & (scores.y_score < high)
    ends = scores.own(scores.y_score[is_member])
    title = f"{capitalised(words.positive if is_positive else words.negative)}s"
    title += f" that score {rough(ends.min())} to {rough(ends.max())}" if len(ends) else " in this bar"
    return _surest_first(evaluation, split, title, is_member)


def class_rows(evaluation: ClassEvaluation, split: str, true: int, answer: int) -> Listing:
    scores = evaluation.run.splits[split]
    members = np.flatnonzero((scores.y_true == true) & (evaluation.rule.decide(scores.y_score, {}) == answer))
    ranks = -scores.y_score[members, answer]
    return Listing(evaluation, split, "", members, ranks, "the most confident first")


def which_rows(evaluation: BinaryEvaluation, split: str = "tuning") -> Finding:
    """How the closest calls turn out."""
    listing, cells = cell_rows(evaluation, split, NEAREST), evaluation.outcomes(split).cells
    close = listing.first(min(MOST_CLOSE_CALLS, max(1, round(CLOSE_CALLS * len(listing.members)))))
    wrong = int(np.count_nonzero((cells["fn"] | cells["fp"])[close.members]))
    lead = f"{wrong:,} of the {len(close.members):,} closest calls {'is' if wrong == 1 else 'are'} wrong"
    noun = "rows" if len(evaluation.splits) == 1 else f"{split} rows"
    which = "the" if evaluation.rule.has_one_cut else "a"
    detail = f"these {noun} lie within {about(close.ranks[-1], 2)} of {which} threshold"
    return Finding(QUESTION, split, None, lead, detail, method="Row 1 is the first row of the table as read.")
