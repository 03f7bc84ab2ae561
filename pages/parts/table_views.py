"""The Data page's look at the table."""

import pandas as pd
import streamlit as st

from core.data.profile import feature_profile
from core.data.samples import SAMPLES
from core.data.task import Problem
from core.study.study import Setup
from core.wording import counted

from . import text, widgets

PREVIEW_ROWS = 100
PREVIEW_COLUMNS = 60


def show(setup: Setup, problem: Problem | None) -> None:
    views = {"Preview": _preview, "Columns": _columns}
    if problem and problem.features:
        views["Features by class"] = _profile
    views[widgets.switch("View", list(views), "data-view")](setup, problem)


def _preview(setup: Setup, problem: Problem | None) -> None:
    frame = setup.table.frame
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    text.aside(
        f"{setup.table.name}: {counted(len(frame), 'row')} by {counted(frame.shape[1], 'column')}. "
        f"Here are the first {len(shown):,} by {shown.shape[1]}, as they were read."
    )
    # A categorical would bring all of its levels along, which for an identifier is the whole column.
    st.dataframe(
        shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str")),
        hide_index=True,
        height=280,
        placeholder="",
    )


def _columns(setup: Setup, problem: Problem | None) -> None:
    roles = {setup.task.target: "the label", **dict.fromkeys(setup.task.scores, "a score")}
    if problem:
        reasons = SAMPLES[setup.sample].reasons if setup.sample else {}
        roles |= dict.fromkeys(problem.features, "a feature")
        roles |= {name: f"left out: {reasons.get(name, why)}" for name, why in problem.left_out.items()}
    rows = [(name, rule.kind, roles.get(name, "")) for name, rule in setup.table.rules.items()]
    widgets.table(pd.DataFrame(rows, columns=["Column", "Read as", "Role"]), "columns")


def _profile(setup: Setup, problem: Problem | None) -> None:
    assert problem
    profile = feature_profile(problem)
    widgets.table(
        profile,
        "features-by-class",
        formats={profile.columns[-1]: st.column_config.BarChartColumn(y_min=0, color="orange")},
    )
