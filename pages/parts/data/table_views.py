"""The Data page's look at the table."""

from typing import Any

import pandas as pd
import streamlit as st

from core.arrays import Integers
from core.cache import cached
from core.dataset.dataset import Dataset
from core.dataset.splits import split
from core.messages import InputError
from core.study.config import StudyConfig
from core.views.write_up.baseline import baseline_table
from core.views.write_up.flow import cohort_name
from core.wording import counted
from pages.parts import text, widgets
from pages.parts.data.feature_form import reasons

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 60


def show(config: StudyConfig, dataset: Dataset | None) -> None:
    views = {"Preview": _preview, "Columns": _columns}
    if dataset:
        views["Columns by class"] = _baseline
    views[widgets.switch("View", list(views), "data-view")](config, dataset)


def _preview(config: StudyConfig, dataset: Dataset | None) -> None:
    frame = config.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    # A categorical would bring all of its levels along, which for an identifier is the whole column.
    st.dataframe(
        shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str")),
        hide_index=True,
        height=280 if len(shown) > 7 else "auto",
        placeholder="",
        column_config={name: found for name, column in shown.items() if (found := _format(column))},
    )
    if shown.shape != frame.shape:
        columns = f" and {shown.shape[1]} columns" if shown.shape[1] < frame.shape[1] else ""
        text.aside(f"The first {counted(len(shown), 'row')}{columns}, as they were read.")


def _format(column: pd.Series) -> Any:
    """Left to itself, the grid shows a score of 1e-9 as 0, and midnight on every date."""
    if column.dtype == "category":
        return None
    if column.dtype.kind != "M":
        return st.column_config.NumberColumn(format="%.15g")
    known = column.dropna()
    return st.column_config.DateColumn() if (known == known.dt.normalize()).all() else None


def _columns(config: StudyConfig, dataset: Dataset | None) -> None:
    spec = config.spec
    roles = {spec.target: "the label", spec.count: "the count", spec.weight: "the weight"}
    roles |= dict.fromkeys(spec.score_columns, "a score")
    if dataset:
        roles |= dict.fromkeys(dataset.features, "a feature")
        roles |= {name: f"left out: {why}" for name, why in reasons(config, dataset.left_out).items()}
    rows = [(name, rule.kind, roles.get(name, "not used")) for name, rule in config.table.rules.items()]
    widgets.table(pd.DataFrame(rows, columns=["Column", "Read as", "Role"]), "columns")


def _baseline(config: StudyConfig, dataset: Dataset | None) -> None:
    assert dataset
    table, caption = cached(dataset, "baseline", lambda: baseline_table(dataset, _cohorts(dataset)))
    widgets.table(table, "baseline")
    text.aside(caption)


def _cohorts(dataset: Dataset) -> dict[str, Integers]:
    try:
        return {cohort_name(dataset.spec, name): rows for name, rows in split(dataset).sides.items()}
    except InputError:  # a question about the split is still open
        return {}
