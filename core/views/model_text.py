"""Sentences and tables about a model."""

import pandas as pd

from ..inspection.boundary import Plane
from ..inspection.contributions import Contributions
from ..inspection.covariance import method_of, why_no_intervals
from ..runs.run import Run
from ..scoring.formulas import roc_auc
from ..scoring.multiclass import top_k_accuracy
from ..study.study import Study
from ..wording import amount, capitalised, counted, decimal, exact, percent, rough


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


def strongest_sentence(coefficients: pd.DataFrame, label: str) -> str:
    top = coefficients.iloc[0]
    if top.effect == 0:
        return "Every weight is 0, so all rows get the same score. A larger C weakens the penalty."
    change = top.change if pd.isna(top.level) else f"{top.level}, not {top.against},"
    interval = "" if pd.isna(top.p_value) else f" (95% interval {top.low:.4g} to {top.high:.4g})"
    return (
        f"“{top.column}” being {change} multiplies the odds of “{label}” by {top.odds_ratio:.4g}{interval},"
        " with the other columns held still."
    )


def intervals_sentence(run: Run, coefficients: pd.DataFrame) -> str:
    if reason := why_no_intervals(run):
        return f"There are no intervals or p-values, because {reason}."
    sentence = f"Intervals and p-values are from the final model's training rows, {method_of(run)}."
    if coefficients["p_value"].isna().any():
        sentence += " A column that repeats others, or parts the classes completely, has none."
    return sentence


def cell_label(column: str, cell: object) -> str:
    if pd.isna(cell):
        return f"{column} is blank"
    written = exact(cell) if isinstance(cell, float) else str(cell)
    return f"{column} = {written.removesuffix(' 00:00:00') if isinstance(cell, pd.Timestamp) else written}"


def plane_sentence(run: Run, plane: Plane, threshold: float | None) -> str:
    sentences = [
        "The ground shows the most likely class."
        if threshold is None
        else f"Orange ground is flagged at {exact(threshold)}."
    ]
    if len(run.facts.features) > 2:
        sentences.append(
            f"It is a slice, with the other features as in row {plane.anchor + 1:,}, a borderline case; the"
            " dots keep their own."
        )
    if len(plane.y_true) < (rows := len(run.splits["tuning"].rows)):
        sentences.append(f"To keep it readable, {len(plane.y_true):,} of {rows:,} tuning rows are drawn.")
    return " ".join(sentences)


def row_sentence(found: Contributions, row: int, label: str) -> str:
    unit, total = found.unit, found.start + found.by_column.sum()
    return (
        f"The final model scores row {row + 1:,} at {rough(found.score)} for “{label}”. Its columns take the "
        f"{unit} from an average row's {decimal(found.start, 2)} to {decimal(total, 2)}."
    )
