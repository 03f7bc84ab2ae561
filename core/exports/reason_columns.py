"""The decisions' `reason_1` to `reason_N`, and the report's count of them."""

import numpy as np
import pandas as pd

from ..arrays import sample_rows
from ..inspection.contributions import LEAST_REASON, contributions, reasons
from ..messages import InputError
from ..rules.evaluation import BinaryEvaluation
from ..study.more_files.new_rows import NewRows
from ..study.study import Study
from ..wording import percent

MOST_EXPLAINED = 10_000
MOST_COLUMNS = 40


def check_reasons(study: Study) -> None:
    if study.config.report.reasons and study.run.model_spec is None:
        raise InputError(
            "Reasons come from a model trained here, and these are your own scores. Leave the reasons out.",
            "reasons",
        )


def with_reasons(study: Study, added: pd.DataFrame, scored: NewRows) -> pd.DataFrame:
    """The decisions and, if they were asked for, the final model's reasons.

    A threshold's reasons are for the rows that it flags or reviews. Among many classes each row has reasons
    for its answer or, where it is passed to a person, for its most likely class.
    """
    count, run, labels = study.config.report.reasons, study.run, study.rule.labels
    if not count:
        return added
    decided = added.filter(["decision", "final_decision"]).loc[scored.rows]
    if study.binary:
        is_explained = decided.isin(labels[1:]).any(axis=1).to_numpy()
        classes = np.where(is_explained, run.classes.index(study.binary.positive), -1)
    else:
        answers = pd.Index(run.classes).get_indexer(decided.bfill(axis=1)["decision"])
        classes = np.where(answers < 0, scored.y_score.argmax(axis=1), answers)
    found = [
        reasons(run, scored.table, scored.rows[classes == index], index, count)
        for index in np.unique(classes[classes >= 0]).tolist()
    ]
    names = [f"reason_{rank + 1}" for rank in range(count)]
    if not found:
        return added.assign(**dict.fromkeys(names))
    return added.join(pd.concat(found).set_axis(names, axis=1))


def commonest_reasons(study: Study, evaluation: BinaryEvaluation) -> pd.DataFrame:
    """How often each column is a reason, among the flagged and reviewed rows of those that judge the rule."""
    run, count, outcomes = study.run, study.config.report.reasons, evaluation.outcomes()
    explained = np.flatnonzero(outcomes.at_review_threshold.flagged)
    scores = outcomes.scores.subset(sample_rows(explained, MOST_EXPLAINED))
    positive = run.classes.index(evaluation.positive)
    _, parts = contributions(run, run.dataset.table.frame, scores.rows, positive)
    ranks = parts.where(parts >= LEAST_REASON).rank(axis=1, ascending=False, method="first")
    weights = scores.row_weights / scores.row_weights.sum()
    shares = pd.DataFrame(
        {"First reason": weights @ (ranks == 1), f"Among the first {count}": weights @ (ranks <= count)}
    )
    shares = shares[shares.any(axis=1)].sort_values(list(shares), ascending=False).head(MOST_COLUMNS)
    return shares.map(percent).reset_index(names="Column")
