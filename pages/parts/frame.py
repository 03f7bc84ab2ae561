"""What surrounds every page: its look, its messages, and the progress of slow work."""

import logging
import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.messages import InputError
from core.study.config import StudyConfig
from core.study.study import Study
from pages.parts import edits, study_bar, text, widgets
from pages.parts.presenting import is_presenting
from pages.parts.state import address, internals, label_state, runs, session, visitors

from . import web

POLL_SECONDS = 0.1
LONGEST_PAUSE = 2  # seconds between two updates of the progress bar


def begin() -> None:
    """Applies the user's actions, so that the navigation and the page are drawn from their result."""
    session.settle()
    session.take_hosts_file()
    address.follow()
    edits.apply()
    visitors.note_use(session.visitor(), session.workspace())
    st.set_page_config(page_title="Threshold Lab", page_icon=web.read("icon.svg"), layout="wide")


def applies(page: str) -> bool:
    """On a sample every page does, so that a newcomer finds them all."""
    study = session.workspace().study or session.workspace().wanted
    if page in ("check", "calculator"):  # links lead there, which keeps the navigation short
        return False
    if page == "labels":
        return label_state.has_several()
    if study is None or study.config.sample:
        return True
    if page in ("model", "imbalance"):
        return not study.config.spec.has_own_scores
    return page != "classes" or (study.is_trained and len(study.run.classes) > 2)


def show(page: st.Page) -> None:
    space, name = session.workspace(), page.url_path or "threshold"
    # These two have addresses of their own. On every other page the address holds the study.
    holds_study = name not in ("lessons", "calculator")
    address.take_views(name)
    _move_on(name)
    if holds_study:
        space.lasting.pop("edits-lesson", None)
        address.write(name)
    web.add_styles(web.read("look.css"), web.read("present.css") if is_presenting() else "")
    web.component("streamlit_fixes")(key="scene-fixes")
    edits.acknowledge()
    if holds_study and name != "threshold":
        widgets.offer_saving()
    progress = st.container(key="progress").empty()
    bar, notices = st.container(key="study-bar"), st.container(key="notices")
    space.lasting["is telling"] = False
    with st.container():
        try:
            page.run()
        except session.NotReady:
            if holds_study and space.wanted and not session.shown_study():
                text.answer(f"Working on {space.wanted.title}…")
        except InputError as error:
            text.error(error.text)
    _move_on(name)
    if holds_study:
        address.write(name)
        with bar:
            study_bar.show()
        with notices:
            _ask_before_replacing()
    if not space.lasting["is telling"] and name != "calculator":  # it has no study to tell of
        with notices:
            _messages(name)
    internals.release_old_widgets()
    _watch(progress)


def _move_on(name: str) -> None:
    space = session.workspace()
    page, space.next_page = space.next_page, None
    if page and page != name:
        st.switch_page(f"pages/{page}.py", query_params=address.current(page))


def _ask_before_replacing() -> None:
    lasting = session.workspace().lasting
    offered: StudyConfig | None = lasting.get("offered")
    if offered is None:
        return

    def reply(*, replace: bool) -> None:
        if lasting.pop("offered", None) and replace:
            session.want(Study(offered))

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f"Opening the **{offered.sample}** sample would replace your own file and its settings.")
        widgets.button("Keep my file", lambda: reply(replace=False), type="primary")
        widgets.button("Replace it", lambda: reply(replace=True))


def _messages(page: str) -> None:
    messages = session.workspace().messages
    if not messages:
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="beside-messages"):
        with st.container(gap="xsmall"):
            for note in list(messages.values()):
                (text.error if note.severity == "warning" else text.info)(note.text)
        if session.GONE.code in messages and page != "data":
            widgets.button("Open the file again", lambda: session.go("data"), type="primary")
        if "training" in messages and (smaller := session.workspace().lasting.get("smaller")):
            widgets.button("Use the sample", lambda: session.want(smaller), type="primary")
        widgets.button("Dismiss", session.dismiss)


def _watch(slot: DeltaGenerator) -> None:
    """Shows progress until a job ends, and then draws the page again. Any click interrupts it."""
    space = session.workspace()
    awaited = dict(space.awaited)
    if not awaited:
        return
    label, newest = list(awaited.values())[-1]
    long_wait = newest.long_wait
    with slot.container(gap="xsmall"):
        if long_wait:
            text.plain(long_wait.text)
            is_wanted_study = space.wanted and list(awaited)[-1] == runs.run_key(space.wanted.config)
            if is_wanted_study and (quicker := session.choice_in(long_wait.options)):
                widgets.button("Use that instead", lambda: session.attempt(**quicker))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            bar = st.empty()
            widgets.button("Stop", session.stop_waiting)
    shown, due, pause = None, 0.0, POLL_SECONDS
    while newest.long_wait is long_wait and not any(job.done.is_set() for _, job in awaited.values()):
        # Each update makes the browser start again on what it has not yet drawn, so a stream of them
        # would leave a slow one with grey placeholders.
        progress = min(100, round(100 * newest.share)), f"{label}. {newest.step}".strip()
        if progress != shown and time.monotonic() > due:
            bar.progress(*progress)
            shown, due, pause = progress, time.monotonic() + pause, min(2 * pause, LONGEST_PAUSE)
        st.session_state.get("tab")  # here Streamlit ends this run, if a click has asked for another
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
