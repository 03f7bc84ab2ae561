"""Notes on a binary rule: a score that ranks backwards, or one class set against many."""

import math
from collections.abc import Iterator

from ..cache import cached
from ..guesses.positive_class import score_class
from ..messages import Note
from ..rules.evaluation import BinaryEvaluation
from ..runs.run import Run
from ..scoring.formulas import roc_auc
from ..scoring.intervals.sampling import class_sizes
from ..wording import as_argument, decimal

# The command refuses at a note with one of these codes. A page shows the rule, and asks.
UNSETTLED = ("limits-clash", "which-direction", "needs-probabilities", "best-precision")
CLEARLY = 2.33  # the normal quantile for a one-sided test at 1%


def cautions(evaluation: BinaryEvaluation, rivals: tuple[Run, ...]) -> Iterator[Note]:
    positive = evaluation.positive
    for run in (evaluation.run, *rivals):
        is_relied_on = bool(rivals) or evaluation.objective.threshold is None
        if run.model_spec is None and (note := about_direction(run, positive, is_relied_on)):
            yield note
    if len(evaluation.run.classes) > 2:
        text = (
            f'Here a row is "{positive}" once that score reaches the threshold, even if another class scores'
            " higher, so these counts differ from the most-likely-class matrix."
        )
        yield Note("against-the-rest", text)


def about_direction(run: Run, positive: str, is_relied_on: bool = True) -> Note | None:
    scores = run.against_rest("tuning", positive)
    auc = cached(scores, "auc", lambda: roc_auc(scores.sweep))
    if not auc < 0.5:
        return None
    column = run.spec.score_columns[0] if run.spec.class_scores else run.label
    end, other = ("low", "high") if scores.sign > 0 else ("high", "low")
    text = f'"{column}" ranks backwards (AUC {decimal(auc)}): its {end} values are more often "{positive}".'
    fix = "lower_is_positive" if run.spec.class_scores else f"direction {as_argument(column, 'COLUMN')}={end}"
    positives, negatives = class_sizes(scores)
    is_clear = 0.5 - auc > CLEARLY * math.sqrt((positives + negatives + 1) / (12 * positives * negatives))
    is_unsaid = not (run.spec.lower_is_positive or column in dict(run.spec.directions))
    is_for_other = run.spec.scores and score_class(run.spec, run.classes, column) not in (None, positive)
    if is_clear and is_unsaid and (is_relied_on or is_for_other):
        ask = f"Say whether {end} or {other} values mean that class, or flag the other one."
        ask += "".join(f" {note.text}" for note in run.notes if note.code == "predicted-class-confidence")
        return Note("which-direction", f"{text} {ask}", "warning", (fix, "positive"))
    return Note("ranks-backwards", f"{text} If that is what they mean, turn them round.", "warning", (fix,))
