"""The classic mistake, made on purpose: resampling before the split.

Only a few figures leave this module, never scores or a Run, so no other page can show them.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from ..messages import InputError
from ..models.fitting import as_searched, prepare_rows
from ..progress import Progress, unwatched
from ..runs.run import Run
from ..scoring.figures import figures_at
from ..scoring.formulas import average_precision, roc_auc
from ..scoring.scores import Scores, scores_of
from .stoppable import stoppable

WRONG, RIGHT = "Wrong: resampled, then split", "Right: split, then resampled"
AT_HALF = ("Precision", "Recall", "F1")


@stoppable(lambda run, positive: [run.required_model_spec] * 5)
def leak_table(run: Run, positive: str, progress: Progress = unwatched) -> pd.DataFrame:
    """The figures from resampling before the split, beside those of `run`, which split first."""
    wrong = _leaked_scores(run, run.classes.index(positive), progress)
    right = run.against_rest("tuning", positive)
    table = pd.DataFrame({WRONG: _figures(wrong, run), RIGHT: _figures(right, run)})
    return table.reset_index(names="Figure")


def _leaked_scores(run: Run, index: int, progress: Progress) -> Scores:
    model_spec, dataset = as_searched(run.required_model_spec, run.model.search), run.dataset
    progress(0, "Resampling")
    prepared = prepare_rows(dataset, run.split.tuning, model_spec)
    mixed = prepared.rebalanced
    folds = min(5, int(np.bincount(mixed.y_true).min()))
    if folds < 2:
        raise InputError("After resampling, a class has too few rows to split.")
    values = np.empty(len(mixed.y_true))
    splitter = StratifiedKFold(folds, shuffle=True, random_state=dataset.spec.seed)
    for fold, (train, held) in enumerate(splitter.split(mixed.matrix, mixed.y_true)):
        progress(fold / folds, f"Training fold {fold + 1} of {folds}")
        rows = mixed.taken(train)
        model = replace(prepared, real=rows, rebalanced=rows).fit(model_spec)
        # Any repair is the proper run's, so that the two differ in the order of the steps alone.
        values[held] = run.model.calibrated(model.score_matrix(mixed.matrix[held]))[:, index]
    return scores_of(mixed.y_true == index, values, mixed.weights)


def _figures(scores: Scores, run: Run) -> dict[str, float]:
    sweep, at_half = scores.sweep, figures_at(scores, 0.5, None)
    return {
        "AUC": roc_auc(sweep),
        "Average precision": average_precision(sweep),
        **({} if run.model.gives_votes else {f"{name} at 0.5": at_half[name.lower()] for name in AT_HALF}),
        "Share of judged rows that are positive": sweep.positives / sweep.rows,
    }
