"""The query for scores that are too many to load."""

import streamlit as st

from core.exports.warehouse import DIALECTS, grouping_query
from core.study.config import StudyConfig
from pages.parts import text, widgets

FIELDS = {"table": "Table", "label": "Label column", "positive": "Positive value", "score": "Score column"}
EXAMPLE = {"table": "scored_rows", "label": "label", "positive": "1", "score": "score"}


def show(config: StudyConfig | None, positive: str | None) -> None:
    """A table of own scores may be a sample of the warehouse's, so its names are offered."""
    names = dict(EXAMPLE)
    if config and config.spec.scores and positive:
        names |= {"label": config.spec.target, "positive": positive, "score": config.spec.scores[0]}
    with st.expander("Scores too big to load? Group them in your warehouse"):
        text.aside(
            "Run this query where the scores are, save its small result as CSV or Parquet, and upload that."
            " Counts stay exact at every threshold offered."
        )
        with st.container(horizontal=True):
            for field, label in FIELDS.items():
                key = f"warehouse-{field}-{hash(names[field])}"
                names[field] = (
                    widgets.kept(st.text_input, label, key, names[field], width=190) or names[field]
                )
        dialect = widgets.switch("Warehouse", list(DIALECTS), "warehouse-dialect")
        st.code(grouping_query(dialect, **names), language="sql")
