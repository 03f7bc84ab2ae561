"""The rows behind one cell of a many-class matrix."""

import numpy as np

from ..arrays import Floats, Integers
from ..study.assessment import ClassAssessment


def rows_in_cell(assessment: ClassAssessment, part: str, true: int, said: int) -> tuple[Integers, Floats]:
    """Table positions, and each one's score for the answer given, the most confident first."""
    scores = assessment.run.parts[part]
    members = np.flatnonzero((scores.truth == true) & (assessment.decided(part) == said))
    ranked = members[np.argsort(-scores.values[members, said], kind="stable")]
    return scores.rows[ranked], scores.values[ranked, said]
