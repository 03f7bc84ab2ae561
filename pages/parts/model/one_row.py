"""The Model page's view of why one row got its score."""

import numpy as np
import pandas as pd
import streamlit as st

from core.arrays import Integers
from core.cache import cached
from core.inspection.contributions import contributions, in_words, unit_of
from core.inspection.word_weights import shaded_text
from core.reading import category_key
from core.reading.spellings import label_number
from core.runs.run import Run
from core.study.study import Study
from core.views.charts.explanations import MOST_BARS, bars
from core.views.model_text import row_sentence
from core.wording import quoted
from pages.parts import text, widgets
from pages.parts.model.model_views import class_to_explain
from pages.parts.row_list import ROW_NUMBER, row_keys

ROWS_LOOKED_AT = 5000


def show(study: Study) -> None:
    run, table = study.run, study.run.dataset.table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = class_to_explain(study)
        rows = _chosen_rows(run, index)
    if not len(rows):
        return
    start, parts = contributions(run, table.frame, rows[:1], index)
    by_column = parts.iloc[0].sort_values(key=abs, ascending=False)
    text.plain(row_sentence(run, int(rows[0]), index, start, by_column.sum()))
    if len(rows) > 1:
        others = ", ".join(f"{row + 1:,}" for row in rows[1:6]) + (" …" if len(rows) > 6 else "")
        text.aside(f"This is the first of {len(rows):,} rows that match. The others: {others}")
    for term in run.model.encoder.texts:
        text.shaded(shaded_text(run, term.column, int(rows[0]), index))
    if run.model.encoder.texts:
        text.aside(
            f"Orange words count for “{run.classes[index]}” and blue ones against; the deeper, the more."
        )
    cells = [name for name in by_column.index[:MOST_BARS] if run.facts.features[name] != "text"]
    named = by_column.rename({name: in_words(run, table, name, rows[:1], index)[0] for name in cells})
    if len(named) > 1 or cells:
        widgets.chart(bars("What each column adds", unit_of(run), named), "one-row")
    text.aside("On other pages a tuning row is scored by a model that never saw it, so it can differ.")


def _chosen_rows(run: Run, index: int) -> np.ndarray:
    """The row with the typed number, or those with the typed identifier. At first, one that scores high."""
    tuning, frame, (by_key, number_key) = run.splits["tuning"], run.dataset.table.frame, row_keys(run)
    columns = cached(run, "naming columns", lambda: naming_columns(run))
    by = widgets.pick("Find by", [ROW_NUMBER, *columns], by_key, width=220) if columns else ROW_NUMBER
    if by == ROW_NUMBER:
        rank = len(tuning.rows) // 50
        high = int(tuning.rows[np.argpartition(-tuning.y_score[:, index], rank)[rank]]) + 1
        number = widgets.kept(
            st.number_input, "Row", number_key, high, min_value=1, max_value=len(frame), width=160
        )
        return np.array([number - 1])
    typed = widgets.kept(st.text_input, "Identifier", f"{by_key}-{by}", "", width=220).strip()
    rows = rows_named(frame[by], typed)
    if typed and not len(rows):
        text.warning(f"No row has {quoted(typed)} in {quoted(by)}.")
    return rows


def naming_columns(run: Run) -> list[str]:
    """The columns that could name a case: the split's groups, and other non-features that seldom repeat."""
    frame, names = run.dataset.table.frame, []
    for name, rule in run.facts.columns.items():
        if name not in run.facts.features and rule.kind != "date":
            cells = frame[name][:ROWS_LOOKED_AT].dropna()
            is_whole = rule.kind != "number" or (cells == cells.round()).all()
            if name == run.spec.split_group or (is_whole and cells.nunique() > len(cells) / 2):
                names.append(name)
    return names


def rows_named(column: pd.Series, typed: str) -> Integers:
    """The positions of the rows that hold this value, whatever its case or padding."""
    if column.dtype != "category":
        return np.flatnonzero(column == label_number(typed))
    key, labels = category_key(typed), column.cat.categories
    return np.flatnonzero(column.isin([label for label in labels if category_key(label) == key]))
