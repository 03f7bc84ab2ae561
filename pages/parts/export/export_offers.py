"""The Export page's rows, and downloads that are made only when clicked."""

import logging
import re
import threading
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import streamlit as st
from cachetools import cached
from streamlit.delta_generator import DeltaGenerator

from core.messages import InputError
from core.study.study import Study
from pages.parts import text, widgets
from pages.parts.state import session


def _is_a_fault(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not (error and isinstance(error.__cause__, InputError))


# Streamlit would print a traceback for each refused download.
logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(_is_a_fault)


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", PurePath(name).stem).strip("-")[:60] or "data"


def offer(title: str, purpose: str, check: Callable[[Study], object] | None = None) -> DeltaGenerator | None:
    """The place for an export's buttons, or None once the row says why it cannot be had."""
    refusal = None
    try:
        if check:
            check(session.study())
    except InputError as error:
        refusal = error.text
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"export-{title}"):
        st.markdown(f"**{title}**", width=90)
        if refusal:
            text.aside(refusal)
            return None
        with st.container():
            text.plain(purpose)
        return st.container(horizontal=True, vertical_alignment="center", width="content")


def download(
    place: DeltaGenerator,
    label: str,
    make: Callable[[], bytes | str],
    file_name: str,
    *,
    shows_test: bool = False,
    **look: Any,
) -> None:
    """Streamlit makes the file on a thread that cannot write to the page, so the click waits for it too."""

    @cached({}, condition=threading.Condition())
    def outcome() -> bytes | str | InputError:
        try:
            return make()
        except InputError as error:
            return error

    def contents() -> bytes | str:
        if isinstance(made := outcome(), InputError):
            raise made
        return made

    def clicked() -> None:
        if isinstance(made := outcome(), InputError):
            session.tell(made.text)
        elif shows_test:
            session.saw_test_rows()

    with place:
        widgets.download(label, contents, file_name, on_click=clicked, icon=":material/download:", **look)
