"""What must be said beside a threshold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..messages import Note
from ..scoring.metrics import roc_auc
from ..wording import decimal, listed, percent

if TYPE_CHECKING:
    from .evaluation import Evaluation


def threshold_notes(evaluation: "Evaluation") -> Iterator[Note]:
    run, positive = evaluation.run, evaluation.positive
    auc = run.remember(("auc", positive), lambda: roc_auc(evaluation.as_scored("tuning").sweep))
    if run.model_spec is None and auc < 0.5:
        text = (
            f'These scores rank backwards (AUC {decimal(auc)}): lower ones are more often "{positive}". If'
            " that is what they mean, flip them (--lower-is-positive), or choose the other class."
        )
        yield Note("ranks-backwards", text, "warning")
    if note := _about_limits(evaluation):
        yield note
    if len(run.classes) > 2:
        text = (
            f'Here a row is "{positive}" once that score reaches the threshold, even if another class scores'
            " higher, so these counts differ from the most-likely-class matrix."
        )
        yield Note("against-the-rest", text)


def _about_limits(evaluation: "Evaluation") -> Note | None:
    choice, limits, sweep = evaluation.choice, evaluation.objective.limits, evaluation.tuning.sweep
    if choice.clash:
        return Note("limits-clash", choice.clash, "warning")
    counts = sweep.counts(sweep.index(evaluation.threshold))
    if unmet := [bound.text for bound in evaluation.bounds if not bound.holds(counts)]:
        return Note("outside-limits", f"This threshold does not give {listed(unmet)}.", "warning")
    if not limits.min_recall:
        return None
    if limits.confidence is None:
        text = (
            "A recall floor that is only just met here is missed on new rows half the time or more. "
            "To be surer, hold it with 95% confidence (--confidence 0.95)."
        )
        return Note("recall-floor", text)
    text = (
        f"To hold recall of {limits.min_recall * 100:g}% on new rows with {limits.confidence * 100:g}%"
        f" confidence, it must reach {percent(evaluation.bounds[0].value)} on these."
    )
    return Note("confident-floor", text)
