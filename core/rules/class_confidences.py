"""A least confidence for each answer: the lowest at which that answer's precision meets the floor."""

from collections.abc import Iterator

import numpy as np

from ..messages import Note
from ..scoring.choosing.choice import has_a_cut
from ..scoring.choosing.limits import ONLY_JUST, Bound, Limits, as_stated, bounds_of, limits_text, promising
from ..scoring.choosing.more_labels import positives_to_promise
from ..scoring.choosing.promises import Promise
from ..scoring.choosing.smoothing import smoothed
from ..scoring.choosing.thresholds import threshold_at
from ..scoring.intervals.sampling import class_sizes
from ..scoring.outcomes import Outcomes, outcomes_at
from ..scoring.scores import Scores
from ..wording import more_text, quoted, share_text
from .objective import ABOVE_EVERY_SCORE, Objective
from .rule import only_just, outside_limits

HANDFUL = 10  # a class with fewer answers than this rests on luck


def floor_of(objective: Objective) -> Bound | None:
    """The limit that each answer is held to."""
    limits = Limits(min_precision=objective.limits.min_precision if objective.by_class else None)
    return next(iter(bounds_of(limits, 1)), None)


def choose_confidences(
    answers: dict[str, Scores], whole: Scores, objective: Objective
) -> tuple[tuple[float, ...], tuple[Note, ...]]:
    """Each class's least confidence, and notes. `answers` is as `ClassRule.by_answer` gives it."""
    fixed, floor = dict(objective.min_confidences), floor_of(objective)
    if floor is None:
        return tuple(fixed.get(label, 0.0) for label in answers), ()
    free = {label: rows for label, rows in answers.items() if label not in fixed and rows.sweep.rows}
    confidence = objective.limits.confidence
    promise = Promise(confidence, len(free)) if confidence else None
    floors = {label: promising([floor], promise, rows) for label, rows in free.items()}
    shared = whole if objective.smooth else None
    found = {label: _lowest(rows, floors[label][0], shared) for label, rows in free.items()} | fixed
    least = {label: found.get(label, ABOVE_EVERY_SCORE) for label in answers}

    never = [label for label in answers if least[label] > 1 and label not in fixed]
    given = {label: outcomes_at(rows, least[label]) for label, rows in answers.items()}
    given = {label: outcomes for label, outcomes in given.items() if outcomes.counts.tp + outcomes.counts.fp}
    notes = [*_answer_notes(given, floor, objective)]
    if never:
        wanted = limits_text(next(iter(floors.values()), [floor]))
        text = f"These are never answered, since no least confidence gives them {wanted}: {quoted(never)}."
        text += next(_labels_needed({label: free[label] for label in never if label in free}, floors), "")
        notes.insert(0, Note("never-answered" if given else "limits-clash", text, "warning"))
    return tuple(least.values()), tuple(notes)


def _lowest(rows: Scores, floor: Bound, shared: Scores | None) -> float:
    """The lowest cut that meets the floor. With `shared`, counts smoothed towards its curve must too."""
    allowed = floor.allows(rows)
    if shared:
        allowed = allowed & as_stated([floor])[0].allows(smoothed(rows, shared))
    if not allowed.any():
        return ABOVE_EVERY_SCORE
    lowest = int(np.argmax(allowed))
    if lowest == 0 and sum(class_sizes(rows)) < HANDFUL:  # so few rows say nothing of lower scores
        return float(rows.sweep.cuts[0])
    return threshold_at(rows, lowest)


def _labels_needed(never: dict[str, Scores], floors: dict[str, list[Bound]]) -> Iterator[str]:
    """A sentence for each class that more labelled rows would help, the largest class first."""
    for label, rows in sorted(never.items(), key=lambda pair: -pair[1].sweep.rows):
        is_short_of_rows = floors[label][0].promise and not has_a_cut(floors[label], rows)
        if is_short_of_rows and (more := positives_to_promise(floors[label], rows, has_a_cut)):
            yield f' For "{label}" it would take {more_text(more, "right answer")}.'


def _answer_notes(given: dict[str, Outcomes], floor: Bound, objective: Objective) -> Iterator[Note]:
    fixed, confidence = dict(objective.min_confidences), objective.limits.confidence
    broken = [
        label
        for label, outcomes in given.items()
        if not floor.is_met(outcomes) or (confidence and not floor.is_sure(outcomes, confidence))
    ]
    if broken:
        wanted = floor.text + (f" with {share_text(confidence)} confidence" if confidence else "")
        yield outside_limits(f"{wanted} for {quoted(broken)}")
    if confidence:
        return
    chosen = {label: outcomes for label, outcomes in given.items() if label not in fixed}
    sizes = {label: sum(class_sizes(each.scores.subset(each.flagged))) for label, each in chosen.items()}
    if few := [label for label, size in sizes.items() if size < HANDFUL]:
        text = (
            f"These are answered on under {HANDFUL} rows, so their precision is mostly luck: {quoted(few)}."
        )
        yield Note("few-answers", text, "warning")
    erring = {label: outcomes for label, outcomes in chosen.items() if outcomes.scores.sweep.negatives}
    if binding := [label for label, outcomes in erring.items() if not floor.is_sure(outcomes, ONLY_JUST)]:
        yield only_just([f"{floor.text} for {quoted(binding)}"])
