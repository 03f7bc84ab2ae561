"""A table of rows in which each row opens the Model page's "One row"."""

from typing import Any

import pandas as pd
import streamlit as st

from core.runs.run import Run
from pages.parts import widgets
from pages.parts.state import session

ROW_NUMBER = "Row number"


def row_keys(run: Run) -> tuple[str, str]:
    """Where the workspace keeps how "One row" finds its row, and that row's number."""
    return f"row-by-{run.facts.digest}", f"row-{run.facts.digest}"


def open_row(run: Run, number: int, label: str | None = None) -> None:
    """Go to "One row" for this row, counted from 1. Among many classes, `label` is the one to explain."""
    by_key, number_key = row_keys(run)
    choices = {"model-view": "One row", "explained-class": label, by_key: ROW_NUMBER, number_key: number}
    session.workspace().choices.update(choices)
    session.go("model")


def rows_with_links(run: Run, rows: pd.DataFrame, key: str, label: str | None = None, **more: Any) -> None:
    """`rows` begins with the row numbers, as `rows_table` gives them."""
    if run.fitted is None or run.table is None:
        widgets.table(rows, key, **more)
        return
    click_key = f"why-{key}"

    def follow() -> None:
        open_row(run, int(rows.iloc[st.session_state[click_key]["row"], 0]), label)

    link = st.column_config.ButtonColumn("", type="tertiary", width=60, on_click=follow, key=click_key)
    widgets.table(rows, key, button=("Why?", link), **more)
