"""A short scikit-learn script that repeats the run, and the tidied rows that it reads."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.reading import category_key
from ..evidence.rows import unused_name
from ..messages import InputError
from ..models.encoding import CategoryTerm, numbers_of
from ..study.assessment import Assessment
from ..study.run import Run
from ..study.study import Study
from .decisions import check_table
from .script_training import SAMPLERS, training_values
from .spreadsheets import to_csv
from .templates import render


def check_script(study: Study) -> None:
    recipe = study.run.recipe
    if recipe is None:
        return
    check_table(study)
    was_skipped = any(note.code in ("nothing-to-do", "not-cleaned") for note in study.run.notes)
    steps = {
        "SMOTE-NC": recipe.imbalance == "smotenc",
        f"{recipe.calibrate} calibration": recipe.calibrate in ("sigmoid", "isotonic"),
        "a treatment that was skipped in some folds": was_skipped and recipe.imbalance in SAMPLERS,
    }
    for step, applies in steps.items():
        if applies:
            raise InputError(f"A short script cannot repeat {step} exactly. The saved study can.")


def script(study: Study, rows_name: str) -> tuple[str, bytes]:
    check_script(study)
    run, assessment = study.run, study.assessment
    ours = _bookkeeping(study)
    numbers, categories = _features(run, ours.index.to_numpy()) if run.recipe else (_own_scores(run), {})
    inputs = pd.DataFrame({**numbers, **categories}, index=ours.index)
    names = {name: unused_name(name, inputs.columns) for name in ours}
    source = render(
        "script.py.jinja",
        rows_name=rows_name,
        names=names,
        numbers=list(numbers),
        categories=list(categories),
        classes=list(run.classes),
        rule=assessment if isinstance(assessment, Assessment) else None,
        class_rule=study.decision.class_rule,
        training=run.recipe and training_values(run, run.recipe),
    )
    return source, to_csv(ours.rename(columns=names).join(inputs))


def _bookkeeping(study: Study) -> pd.DataFrame:
    """What the script needs to know of each row in use, beside its features."""
    run, costs, parts = study.run, study.decision.costs, []
    for part, scores in run.parts.items():
        columns: dict[str, Any] = {"class": scores.truth}
        if run.fold_of_row is not None:
            columns["fold"] = {"tuning": run.fold_of_row + 1, "test": -1, "training": 0}[part]
        if scores.weights is not None:
            columns["weight"] = scores.weights
        if costs and study.decision.per_row:
            columns["miss"], columns["false_alarm"] = costs.regrets(scores.amounts)
        parts.append(pd.DataFrame(columns, index=scores.rows))
    rows = pd.concat(parts)
    # A tuning row is among the final model's training rows too, but its fold is what counts.
    return rows[~rows.index.duplicated()].sort_index()


def _features(run: Run, rows: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    """Dates become days, month and weekday, as the app encodes them."""
    frame, encoder = run.problem.table.frame, run.model.encoder
    numbers = {term.name: numbers_of(frame[term.column], term.part, rows) for term in encoder.numbers}
    return (
        {name: np.where(np.isfinite(values), values, np.nan) for name, values in numbers.items()},
        {term.name: _levels(frame[term.column].iloc[rows], term) for term in encoder.categories},
    )


def _levels(column: pd.Series, term: CategoryTerm) -> pd.Series:
    """Spelt so that they sort in the app's order, on which a tree's random choices depend."""
    if term.part == "value":
        return column.map(category_key, na_action="ignore")
    return column.dt.strftime("%m %b" if term.part == "month" else "%u %a").fillna("unknown")


def _own_scores(run: Run) -> dict[str, Any]:
    values = run.parts["tuning"].values
    return {"score": values} if values.ndim == 1 else {f"score {k}": each for k, each in enumerate(values.T)}
