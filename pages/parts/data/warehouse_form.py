"""The query for scores that are too many to load."""

from functools import partial

import streamlit as st

from core.exports.warehouse import WAREHOUSES, grouping_query
from pages.parts import text, widgets
from pages.parts.state import session

FIELDS = {"table": "Table", "label": "Label column", "positive": "Positive value", "score": "Score column"}
EXAMPLE = {"table": "scored_rows", "label": "label", "positive": "1", "score": "score"}


def show() -> None:
    space = session.workspace()
    is_too_large = "too-large" in space.messages
    typed = space.lasting.setdefault("warehouse", {})
    names = EXAMPLE | {field: name for field, name in typed.items() if name}
    with st.expander("Scores too big to load? Group them in your warehouse", is_too_large or bool(typed)):
        text.aside(
            "Run this query where the scores are, save its small result as CSV or Parquet, and upload that."
            " Counts stay exact at every threshold offered."
        )
        with st.container(horizontal=True):
            for field, label in FIELDS.items():
                store = partial(typed.__setitem__, field)
                st.text_input(label, width=190, **widgets.bound(f"warehouse-{field}", names[field], store))
        dialect = widgets.switch("Warehouse", list(WAREHOUSES), "warehouse-dialect")
        st.code(grouping_query(dialect, **names), language="sql")
