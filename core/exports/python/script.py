"""A short scikit-learn script that repeats the run, and the tidied rows that it reads."""

from typing import Any

import numpy as np
import pandas as pd

from ...evidence.listing import unused_name
from ...messages import InputError
from ...models.encoder import CategoryTerm, numbers_of
from ...models.encoder.number_term import NumberTerm
from ...progress import Progress, unwatched
from ...rules.decision import CutOffs, Decision, costs_of
from ...runs.run import Run
from ...scoring.scores import ClassScores
from ...study.study import Study
from ..decisions import check_table
from ..files import as_comments, with_checksum
from ..spreadsheets import to_csv
from ..templates import render
from .script_training import search_folds, training_values

FOLD_OF_SPLIT = {"tuning": 1, "test": -1, "training": 0}


def check_script(study: Study) -> None:
    costs_of(study.rule.decision, "A short script")
    model_spec = study.run.model_spec
    if model_spec is None:
        return
    check_table(study)
    was_skipped = any(
        note.code in ("nothing-to-do", "not-cleaned", "class-passed-over") for note in study.run.notes
    )
    steps = {
        "SMOTE-NC": model_spec.imbalance == "smotenc",
        f"{model_spec.calibrate} calibration": model_spec.calibrate not in (None, "prior"),
        # Words part the classes completely, so such a fit has no optimum and ends where rounding leaves it.
        "a fit of text with no penalty": model_spec.penalty == "none"
        and bool(study.run.dataset.text_features),
        "rebalancing that was skipped in some folds": was_skipped and model_spec.sampler.resamples,
    }
    for step, applies in steps.items():
        if applies:
            raise InputError(f"A short script cannot repeat {step} exactly. The saved study can.")
    _ = study.run.model


def script_export(study: Study, name: str, progress: Progress = unwatched) -> dict[str, bytes | str]:
    check_script(study)
    run, decision = study.run, study.rule.decision
    ours = _bookkeeping(run, decision)
    numbers, categories = _features(run, ours.index.to_numpy()) if run.model_spec else (_own_scores(run), {})
    terms = run.model.encoder.texts if run.model_spec else ()
    texts = {term.column: run.dataset.table.frame[term.column].iloc[ours.index] for term in terms}
    inputs = pd.DataFrame({**numbers, **categories, **texts}, index=ours.index)
    inner = search_folds(run, ours["fold"]) if run.model_spec and run.model_spec.search else ours[[]]
    names = {each: unused_name(each, inputs.columns) for each in (*ours, *inner)}
    source = render(
        "script.py.jinja",
        rows_name=f"{name}.csv",
        header=[*names.values()],
        names={each: names[each] for each in ours},
        inner_names=[names[each] for each in inner],
        numbers=list(numbers),
        categories=list(categories),
        texts=list(texts),
        classes=list(run.classes),
        rule=decision,
        has_test="test" in run.splits,
        by_expected_saving=bool(costs_of(decision, "A short script")),
        has_cut_offs=isinstance(decision, CutOffs),
        training=run.model_spec and training_values(run, inputs, ours["fold"], inner),
    )
    rows = to_csv(ours.join(inner).rename(columns=names).join(inputs), progress=progress)
    return {
        name: with_checksum(as_comments(study.evaluation.faults, "#") + source, of=rows),
        f"{name}.csv": rows,
    }


def _bookkeeping(run: Run, decision: Decision) -> pd.DataFrame:
    """What the script needs to know of each row in use, beside its features."""
    splits = []
    for split, scores in run.splits.items():
        columns: dict[str, Any] = {"class": scores.y_true}
        if len(run.splits) > 1:
            folds = run.fold_of_row if split == "tuning" else None
            columns["fold"] = FOLD_OF_SPLIT[split] if folds is None else folds + 1
        if scores.weights is not None:
            columns["weight"] = scores.weights
        columns |= _rule_columns(decision, scores) if isinstance(decision, CutOffs) else {}
        splits.append(pd.DataFrame(columns, index=scores.rows))
    rows = pd.concat(splits)
    # A tuning row is among the final model's training rows too, but its fold is what counts.
    return rows[~rows.index.duplicated()].sort_index()


def _rule_columns(decision: CutOffs, scores: ClassScores) -> dict[str, Any]:
    if costs := costs_of(decision, "A short script"):
        return dict(zip(("miss", "false_alarm"), costs.regrets(scores.amounts), strict=True))
    return {"segment": decision.segment_of_rows(scores.columns)} if decision.segment_column else {}


def _features(run: Run, rows: np.ndarray) -> tuple[dict[str, Any], dict[str, Any]]:
    """Dates become days, month and weekday, as the app encodes them."""
    frame, encoder = run.dataset.table.frame, run.model.encoder
    numbers = {term.name: numbers_of(frame[term.column], term.part, rows) for term in encoder.numbers}
    numbers = {name: np.where(np.isfinite(values), values, np.nan) for name, values in numbers.items()}
    numbers |= {term.name: term.clipped(numbers[term.name]) for term, _ in encoder.blocks(NumberTerm)}
    return (
        numbers,
        {term.name: _levels(frame[term.column].iloc[rows], term) for term in encoder.categories},
    )


def _levels(column: pd.Series, term: CategoryTerm) -> pd.Series:
    """Spelt so that they sort in the app's order, on which a tree's random choices depend."""
    if term.part == "value":
        return column.map(term.key, na_action="ignore")
    return column.dt.strftime("%m %b" if term.part == "month" else "%u %a").fillna("unknown")


def _own_scores(run: Run) -> dict[str, Any]:
    values = pd.concat(pd.DataFrame(each.own(each.y_score), each.rows) for each in run.splits.values())
    return {f"score {k}" if values.shape[1] > 1 else "score": values[k] for k in values}
