"""The kinds of rule. An objective gets the first that applies to it."""

from ...scoring.scores import ClassScores
from ..class_rule import ClassRule
from ..objective import Objective
from ..rule import Rule, Subject
from ..threshold_rule import ThresholdRule
from .per_row import PerRowRule
from .review import ReviewRule
from .segments import SegmentRule

KINDS: tuple[type[Rule], ...] = (ClassRule, PerRowRule, ReviewRule, SegmentRule, ThresholdRule)


def fit_rule(objective: Objective, subject: Subject, tuning: ClassScores) -> Rule:
    return next(kind for kind in KINDS if kind.applies(objective)).fit(objective, subject, tuning)
