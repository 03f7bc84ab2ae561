"""The rows behind one cell of a many-class matrix."""

import numpy as np

from ..arrays import Floats, Integers
from ..study.evaluation import ClassEvaluation


def rows_in_cell(evaluation: ClassEvaluation, split: str, true: int, said: int) -> tuple[Integers, Floats]:
    """Table positions, and each one's score for the answer given, the most confident first."""
    scores = evaluation.run.splits[split]
    members = np.flatnonzero((scores.y_true == true) & (evaluation.decided(split) == said))
    ranked = members[np.argsort(-scores.y_score[members, said], kind="stable")]
    return scores.rows[ranked], scores.y_score[ranked, said]
