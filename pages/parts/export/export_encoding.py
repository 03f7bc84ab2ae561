"""Asks whether a file that is not Unicode was read right, before its words leave in a rule."""

from functools import partial

import streamlit as st

from core.cache import cached
from core.exports.encoding import check_encoding, is_guessed, with_encoding_confirmed
from core.messages import InputError
from core.study.study import Study
from pages.parts import text, widgets
from pages.parts.state import session


def _key(study: Study) -> str:
    return f"encoding confirmed {study.run.facts.digest}"


def confirmed(study: Study) -> Study:
    """The study to export. An answer lasts as long as the table, through any retraining."""
    if is_guessed(study.run) and session.workspace().choices.get(_key(study)):
        return cached(study, "encoding confirmed", partial(with_encoding_confirmed, study))
    return study


def ask(study: Study) -> None:
    try:
        check_encoding(study)
    except InputError as error:
        text.warning(f"{error.text} The SQL and the model wait for your answer.")
        with st.container(horizontal=True, vertical_alignment="center"):
            widgets.button(
                "It is spelt right", partial(session.workspace().choices.update, {_key(study): True})
            )
            st.page_link("pages/data.py", label="Correct the reading →")
