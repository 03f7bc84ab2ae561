"""Decisions on rows that did not choose the rule: the test rows or, without any, each fold in turn."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Integers
from ..cache import cached
from ..messages import InputError
from ..rules.kinds import fit_rule
from ..runs.run import Run
from ..scoring.classes import PASSED
from ..scoring.outcomes import Outcomes
from ..scoring.scores import ClassScores
from ..study.evaluation import BinaryEvaluation

FOLDS = 5


@dataclass(frozen=True)
class _Dealt:
    scores: ClassScores
    source: Integers  # each row's place among the tuning rows
    fold: Integers


def _dealt(run: Run) -> _Dealt:
    """A group stays in one fold, and a counted row's cases are dealt out over them all."""
    scores, random = run.splits["tuning"], np.random.default_rng(run.spec.seed)
    places = np.arange(len(scores.rows))
    if scores.weights_are_counts and scores.groups is None:
        parts = random.multinomial(scores.row_weights.astype(int), [1 / FOLDS] * FOLDS)
        source, fold = np.nonzero(parts)
        return _Dealt(replace(scores.subset(source), weights=parts[source, fold] * 1.0), source, fold)
    units = places if scores.groups is None else np.unique(scores.groups, return_inverse=True)[1]
    return _Dealt(scores, places, random.permutation(units.max() + 1)[units] % FOLDS)


def held_out(evaluation: BinaryEvaluation) -> Outcomes | None:
    """None where a fold leaves too few rows to choose on."""
    if evaluation.judged_split == "test":
        return evaluation.outcomes("test")
    return cached(evaluation.run, ("held out", evaluation.objective), lambda: _in_folds(evaluation))


def _in_folds(evaluation: BinaryEvaluation) -> Outcomes | None:
    run, objective = evaluation.run, evaluation.objective
    dealt = cached(run, "dealt", lambda: _dealt(run))
    decided = np.zeros(len(dealt.fold), dtype=int)
    for fold in np.unique(dealt.fold):
        is_judged = dealt.fold == fold
        try:
            rule = fit_rule(objective, evaluation.rule.subject, dealt.scores.subset(~is_judged))
        except InputError:
            return None
        judged = dealt.scores.subset(is_judged)
        decided[is_judged] = rule.decide(judged.y_score, judged.columns)
    scores, reviewed = evaluation.rule.ranked(dealt.scores), decided == PASSED if objective.review else None
    return Outcomes(scores, decided == 1, objective.costs, None, reviewed, objective.reviewer)


def beside(held: Outcomes, fixed: Outcomes, run: Run) -> Outcomes:
    """Decisions that were not tuned, on the same rows as those that `held_out` gave."""
    source = cached(run, "dealt", lambda: _dealt(run)).source
    return Outcomes(held.scores, fixed.flagged[source], fixed.costs)
