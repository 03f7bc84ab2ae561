"""Picks and fits the rule for a Run and an Objective. To add a kind, list it in KINDS and KindOptions."""

from dataclasses import replace

from ...dataset.labels import find_class
from ...messages import InputError, Note
from ...runs.run import Run
from ...scoring.vocabulary import PLAIN, Vocabulary
from ..class_rule import ClassRule
from ..evaluation import BinaryEvaluation, ClassEvaluation, Evaluation, subject_of
from ..objective import Objective
from ..threshold_rule import ThresholdRule
from .kind import Kind
from .per_row import PerRowOptions, PerRowRule
from .review import ReviewOptions, ReviewRule
from .segments import SegmentOptions, SegmentRule

KINDS: tuple[type[Kind], ...] = (PerRowRule, ReviewRule, SegmentRule)


class KindOptions(PerRowOptions, ReviewOptions, SegmentOptions, total=False):
    """Other kinds of rule"""


CUTS = ("threshold", *(name for kind in KINDS for name in kind.fixed_options))
REPAIR = "calibrate prior"  # the option that makes rebalanced scores probabilities again


def kind_of(objective: Objective) -> type[ThresholdRule]:
    """The kind that the objective asks for. It refuses an objective that no rule can meet."""
    chosen = [kind for kind in KINDS if kind.is_on(objective)]
    if len(chosen) > 1:
        text = f"A rule cannot have both {chosen[0].title} and {chosen[1].title}. Turn one of them off."
        raise InputError(text, *(kind.switch for kind in chosen))
    for kind in KINDS:
        kind.check(objective)
    return chosen[0] if chosen else ThresholdRule


def positive_of(run: Run, objective: Objective) -> str | None:
    return find_class(run.classes, objective.positive) if objective.positive else run.facts.default_positive


def evaluate_run(run: Run, objective: Objective, words: Vocabulary = PLAIN) -> Evaluation:
    positive = positive_of(run, objective)
    if positive is None:
        return evaluate_classes(run, objective)
    return evaluate_binary(run, objective, positive, words)


def evaluate_binary(
    run: Run, objective: Objective, positive: str, words: Vocabulary = PLAIN
) -> BinaryEvaluation:
    """Fits a rule for one class. A kind that needs probabilities falls back to one threshold without them."""
    objective, kind, set_aside = replace(objective, positive=positive), kind_of(objective), list[Note]()
    if issubclass(kind, Kind) and kind.needs_probabilities and not run.gives_probabilities:
        set_aside.append(_set_aside(f"A rule with {kind.title}", run))
        objective, kind = kind.for_one_threshold(objective), ThresholdRule
    rule = kind.fit(objective, subject_of(run, words), run.splits["tuning"])
    evaluation = BinaryEvaluation(run, objective, rule, tuple(set_aside))
    if rule.is_fixed and evaluation.is_rare_label:  # it may have the shared threshold, which nobody typed
        reason = "fixed, since this label has too few cases to choose on"
        return replace(evaluation, rule=replace(rule, reason=reason, why=f"The threshold was {reason}."))
    return evaluation


def evaluate_classes(run: Run, objective: Objective) -> ClassEvaluation:
    """Fits a multiclass rule. Costs need probabilities, and a least confidence needs scores from 0 to 1."""
    asked = objective = replace(objective, positive=None)
    if not run.gives_probabilities:
        objective = replace(objective, class_cost=None)
    if run.splits["tuning"].scale != "probability":
        objective = replace(objective, min_confidence=None, by_class=False)
    ways = {"class_cost": "expected cost", "min_confidence": "confidence", "by_class": "confidence"}
    unused = [words for name, words in ways.items() if getattr(objective, name) != getattr(asked, name)]
    set_aside = (_set_aside(f"Deciding by {' or '.join(unused)}", run),) if unused else ()
    rule = ClassRule.fit(objective, subject_of(run, PLAIN), run.splits["tuning"])
    return ClassEvaluation(run, objective, rule, set_aside)


def at_own_best(run: Run, objective: Objective, positive: str) -> BinaryEvaluation:
    """The run's best single threshold for the goal, whatever is fixed by hand on another run's scores."""
    return evaluate_binary(run, kind_of(objective).for_one_threshold(objective), positive)


def _set_aside(what: str, run: Run) -> Note:
    repair = (REPAIR,) if run.is_inflated else ()
    return Note("needs-probabilities", f"{what} is set aside: {run.why_not_probabilities}", "warning", repair)
