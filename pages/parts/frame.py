"""What surrounds every page: its look, its messages, and the progress of slow work."""

import logging
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.messages import InputError
from pages.parts import text
from pages.parts.state import address, cleanup, session

HERE = Path(__file__).parent
POLL_SECONDS = 0.1


def configure() -> None:
    st.set_page_config(page_title="Threshold Lab", page_icon=(HERE / "icon.svg").read_text(), layout="wide")


def is_presenting() -> bool:
    return st.query_params.get("present") == "1"


def set_presenting(is_on: bool) -> None:
    if is_on:
        st.query_params["present"] = "1"
    else:
        st.query_params.pop("present", None)


def show(page: st.Page) -> None:
    sheets = ["look.css", *(["present.css"] if is_presenting() else [])]
    st.html(f"<style>{''.join((HERE / sheet).read_text() for sheet in sheets)}</style>")
    progress = st.container(key="progress").empty()
    notices = st.container(key="notices")
    session.settle()
    # A lesson has an address of its own; on every other page the address holds the study.
    holds_study = page.url_path != "lessons"
    if holds_study:
        address.follow()
        with notices:
            address.ask_before_replacing()
    with st.container():
        try:
            page.run()
        except session.NotReady:
            if holds_study and (wanted := session.workspace().wanted):
                text.answer(f"Working on {wanted.title}…")
        except InputError as error:
            text.error(error.text)
    if holds_study:
        address.write()
    with notices:
        for note in session.take_messages():
            (text.error if note.severity == "warning" else text.info)(note.text)
    cleanup.release_old_widgets()
    _watch(progress)


def _watch(slot: DeltaGenerator) -> None:
    """Shows progress until a job ends, and then draws the page again. Any click interrupts it."""
    space = session.workspace()
    awaited = dict(space.awaited)
    if not awaited:
        return
    label, newest = list(awaited.values())[-1]
    with slot.container(horizontal=True, vertical_alignment="center"):
        bar = st.empty()
        if space.study:
            st.button("Stop", on_click=session.stop_waiting)
    while not any(job.done.is_set() for _, job in awaited.values()):
        bar.progress(min(1.0, newest.share), f"{label}. {newest.step}".strip())
        newest.done.wait(POLL_SECONDS)
    for key, (_, job) in awaited.items():
        if job.done.is_set():
            space.awaited.pop(key, None)
    st.rerun()


def apologise(error: Exception) -> bool:
    if isinstance(error, InputError):
        text.error(error.text)
        return True
    logging.getLogger("thresholdlab").error("A page failed", exc_info=error)
    text.error(
        "This page failed, through a fault of ours. Your work is safe, and the other pages still have it."
    )
    return True
