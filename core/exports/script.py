"""A short scikit-learn script that repeats the run, and the tidied rows that it reads."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.reading import category_key
from ..evidence.rows import unused_name
from ..messages import InputError
from ..models.encoding import CategoryTerm, numbers_of
from ..study.run import Run
from ..study.study import Study
from .decisions import check_table
from .script_training import training_values
from .spreadsheets import to_csv
from .templates import render


def check_script(study: Study) -> None:
    model_spec = study.run.model_spec
    if model_spec is None:
        return
    check_table(study)
    was_skipped = any(
        note.code in ("nothing-to-do", "not-cleaned", "class-passed-over") for note in study.run.notes
    )
    steps = {
        "SMOTE-NC": model_spec.imbalance == "smotenc",
        f"{model_spec.calibrate} calibration": model_spec.calibrate in ("sigmoid", "isotonic"),
        "rebalancing that was skipped in some folds": was_skipped and model_spec.sampler.resamples,
    }
    for step, applies in steps.items():
        if applies:
            raise InputError(f"A short script cannot repeat {step} exactly. The saved study can.")


def script(study: Study, rows_name: str) -> tuple[str, bytes]:
    check_script(study)
    run = study.run
    ours = _bookkeeping(study)
    numbers, categories = _features(run, ours.index.to_numpy()) if run.model_spec else (_own_scores(run), {})
    inputs = pd.DataFrame({**numbers, **categories}, index=ours.index)
    names = {name: unused_name(name, inputs.columns) for name in ours}
    source = render(
        "script.py.jinja",
        rows_name=rows_name,
        names=names,
        numbers=list(numbers),
        categories=list(categories),
        classes=list(run.classes),
        rule=study.binary and study.rule,
        class_rule=study.rule,
        training=run.model_spec and training_values(run, run.model_spec),
    )
    return source, to_csv(ours.rename(columns=names).join(inputs))


def _bookkeeping(study: Study) -> pd.DataFrame:
    """What the script needs to know of each row in use, beside its features."""
    run, costs, splits = study.run, study.objective.costs, []
    for split, scores in run.splits.items():
        columns: dict[str, Any] = {"class": scores.y_true}
        if run.fold_of_row is not None:
            columns["fold"] = {"tuning": run.fold_of_row + 1, "test": -1, "training": 0}[split]
        elif len(run.splits) > 1:
            columns["fold"] = {"tuning": 1, "test": -1, "training": 0}[split]
        if scores.weights is not None:
            columns["weight"] = scores.weights
        if costs and study.objective.per_row:
            columns["miss"], columns["false_alarm"] = costs.regrets(scores.amounts)
        splits.append(pd.DataFrame(columns, index=scores.rows))
    rows = pd.concat(splits)
    # A tuning row is among the final model's training rows too, but its fold is what counts.
    return rows[~rows.index.duplicated()].sort_index()


def _features(run: Run, rows: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    """Dates become days, month and weekday, as the app encodes them."""
    frame, encoder = run.dataset.table.frame, run.model.encoder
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
    values = pd.concat(pd.DataFrame(each.own(each.y_score), each.rows) for each in run.splits.values())
    return {f"score {k}" if values.shape[1] > 1 else "score": values[k] for k in values}
