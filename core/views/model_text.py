"""Sentences and tables about a model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..inspection.boundary import Plane
from ..inspection.coefficients import repeating_columns
from ..inspection.contributions import unit_of
from ..inspection.covariance import method_of, why_no_intervals
from ..runs.run import Run
from ..scoring.formulas import roc_auc
from ..scoring.multiclass import top_k_accuracy
from ..study.study import Study
from ..wording import amount, capitalised, counted, decimal, exact, percent, quoted, rough


def model_sentence(study: Study) -> str:
    run, evaluation = study.run, study.binary
    if evaluation:
        tuning, training = (run.against_rest(split, evaluation.positive) for split in ("tuning", "training"))
        figures = (
            f"AUC {decimal(roc_auc(tuning.sweep))} on rows it never saw, {decimal(roc_auc(training.sweep))}"
            " on its own"
        )
    else:
        held_out, own = (percent(top_k_accuracy(run.splits[part], 1)) for part in ("tuning", "training"))
        figures = f"{held_out} right on rows it never saw, {own} on its own"
    return f"{capitalised(run.label)}: {figures}."


def fit_sentence(study: Study) -> str:
    rows, model = len(study.run.splits["training"].rows), study.run.model
    columns = counted(model.encoder.width, "encoded column")
    return f"Fitted on {amount(rows)} rows by {columns}: {model.predictor.describe()}."


def effects(coefficients: pd.DataFrame) -> pd.Series:
    names = coefficients["column"] + (" = " + coefficients["level"].astype("str")).fillna("")
    return coefficients["effect"].set_axis(names)


def coefficient_table(coefficients: pd.DataFrame) -> pd.DataFrame:
    titles = {"column": "Column", "change": "Change", "odds_ratio": "Odds ratio"}
    if coefficients["p_value"].notna().any():
        titles |= {"low": "95% from", "high": "95% to", "p_value": "p-value"}
    titles["log_odds"] = "Log-odds"
    return coefficients[list(titles)].rename(columns=titles)


def strongest_sentence(run: Run, coefficients: pd.DataFrame, label: str) -> str:
    top = coefficients.iloc[0]
    if top.effect == 0:
        return "Every weight is 0, so all rows get the same score. A larger C weakens the penalty."
    change = top.change if pd.isna(top.level) else f"“{top.level}” rather than “{top.against}”"
    interval = "" if pd.isna(top.p_value) else f" (95% interval {top.low:.4g} to {top.high:.4g})"
    claim = (
        f"“{top.column}” being {change} multiplies the odds of “{label}” by {top.odds_ratio:.4g}{interval}"
    )
    if repeats := repeating_columns(run, int(top.position)):
        return (
            f"{claim}. But it repeats {quoted(repeats, 3)}, so the data cannot say which of these"
            f" {len(repeats) + 1} columns the effect belongs to."
        )
    return f"{claim}, with the other columns held still."


def intervals_sentence(run: Run, coefficients: pd.DataFrame) -> str:
    if reason := why_no_intervals(run):
        return f"There are no intervals or p-values, because {reason}."
    sentence = f"Intervals and p-values are from the final model's training rows, {method_of(run)}."
    if coefficients["p_value"].isna().any():
        sentence += " A column that repeats others, or parts the classes completely, has none."
    return sentence


def curves_sentence(label: str) -> str:
    return f"Each chart shows how one column multiplies the odds of “{label}”, with the others held still."


CURVES_KEY = (
    "The strongest come first, and ×1 is an average row. The grey strip shows where the rows lie, and a dot"
    " is a value with an effect of its own. A category's bar is thicker where it is more common."
)


def bends_sentence(columns: list[str]) -> str:
    return f"A straight line misses a bend in the effect of {quoted(columns, 3)}."


def plane_sentence(run: Run, plane: Plane, threshold: float | None) -> str:
    sentences = [
        "The background shows the most likely class."
        if threshold is None
        else f"The orange area is flagged, at a threshold of {exact(threshold)}."
    ]
    if len(run.facts.features) > 2:
        sentences.append(
            f"The other features are held as in row {plane.anchor + 1:,}, a borderline case. Each dot has its"
            " own, so it may be decided otherwise than its background."
        )
    if len(plane.y_true) < (rows := len(run.splits["tuning"].rows)):
        sentences.append(f"To keep it readable, {len(plane.y_true):,} of {rows:,} tuning rows are drawn.")
    return " ".join(sentences)


def row_sentence(run: Run, row: int, index: int, start: float, added: float) -> str:
    """The row's score, and each step from its columns to that score."""
    model, calibration = run.model, run.required_model_spec.calibration
    uncalibrated = replace(model, calibrator=None).score(run.dataset.table.frame, np.array([row]))
    both = uncalibrated[0, index], model.calibrated(uncalibrated)[0, index]
    raw, score = ("over 0.999" if 0.9995 <= each < 1 else rough(each) for each in both)
    steps = f"Its columns take the {unit_of(run)} from an average row's {decimal(start, 2)}"
    steps += f" to {decimal(start + added, 2)}"
    if unit_of(run) != "score":
        beside = "with those of the other classes " if len(run.classes) > 2 else ""
        steps += f", which {beside}gives a score of {raw}"
    last = f" With {calibration.label}, that becomes {score}." if model.calibrator and calibration else ""
    return f"The final model scores row {row + 1:,} at {score} for “{run.classes[index]}”. {steps}.{last}"
