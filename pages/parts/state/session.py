"""The visitor's study, and the only ways to change it."""

import secrets
from dataclasses import replace
from typing import Any

import streamlit as st

from core.messages import InputError, Note
from core.models.spec import ModelSpec
from core.study.config import sample_config
from core.study.revise import revise, use_run
from core.study.run import Run
from core.study.settings import difference
from core.study.study import Study, with_runs
from pages.parts.state import host, runs, visitors
from pages.parts.state.workspace import Workspace, workspace_of

# Work that ends this soon is waited for, so that the page is not drawn twice.
MOMENT = 0.15


class NotReady(Exception):
    """The page has no more to show until a job ends or the user chooses."""


def workspace() -> Workspace:
    visitor = st.context.cookies.get(visitors.COOKIE)
    if not (isinstance(visitor, str) and visitors.is_visitor(visitor)):
        visitor = st.session_state.setdefault("visitor", secrets.token_urlsafe(32))
    return workspace_of(visitor)


def study() -> Study:
    space = workspace()
    with space.lock:
        if space.study is None and space.wanted is None:
            host.welcome(space)
        settle()
        if space.study is None and space.wanted is None:
            want(Study(sample_config("bank")))
    # While another table is being trained on, the last one's results would pass for its own.
    if space.study is None or (space.wanted and space.wanted.config.source is not space.study.config.source):
        raise NotReady
    return space.study


def change(**options: Any) -> None:
    """A refusal raises, and changes nothing."""
    space, present = workspace(), study()
    revised, notes = revise(present, options)
    if space.wanted:
        # The study in training takes the change too, but for a threshold on the present one's scores.
        wanted, _ = revise(space.wanted, {k: v for k, v in options.items() if k != "threshold"})
        space.study = revised if revised.is_trained else present
        revised = wanted
    want(revised, *notes)


def attempt(**options: Any) -> None:
    """For a widget's callback, which has nowhere to raise to."""
    try:
        change(**options)
    except InputError as error:
        tell(error.text)


def try_model(model_spec: ModelSpec) -> None:
    config = (workspace().wanted or study()).config
    attempt(**difference(config, replace(config, model_spec=model_spec)))


def switch_to(run: Run) -> None:
    revised, notes = use_run(study(), run)
    want(revised, *notes)


def want(new: Study, *notes: Note) -> None:
    """The present study stays until this one is trained, and for good if that fails."""
    space = workspace()
    if space.wanted and (new.is_trained or runs.run_key(space.wanted.config) != runs.run_key(new.config)):
        runs.abandon(space, runs.run_key(space.wanted.config))
    space.wanted = new
    space.messages += notes
    if not new.is_trained:
        runs.start_run(space, new.config).done.wait(MOMENT)
    settle()


def settle() -> None:
    space = workspace()
    with space.lock:
        if (new := space.wanted) is None:
            return
        if not new.is_trained and not (job := runs.start_run(space, new.config)).done.is_set():
            return
        space.wanted = None
        try:
            new, notes = (new, ()) if new.is_trained else with_runs(new, job.result())
        except InputError as error:
            tell(error.text)
            return
        space.messages += notes
        _adopt(space, new)


def _adopt(space: Workspace, new: Study) -> None:
    old, space.study, draft = space.study, new, space.draft
    if old and old.run.facts.digest != new.run.facts.digest:
        for key in list(space.awaited):
            runs.abandon(space, key)
        for stale in [key for key in space.jobs if new.run.facts.digest not in str(key)]:
            del space.jobs[stale]
        space.choices.clear()
        table = draft and draft.start and draft.start.config.source
        if draft and table is not new.config.source and (draft.reread is None or table is old.config.source):
            space.draft = None


def is_training() -> bool:
    return workspace().wanted is not None


def saw_test_rows() -> None:
    if (present := study()).with_test_seen() is not present:
        workspace().study = present.with_test_seen()


def stop_waiting() -> None:
    space = workspace()
    space.wanted = None
    for key in list(space.awaited):
        space.stopped.add(key)
        runs.abandon(space, key)


def take_messages() -> list[Note]:
    space = workspace()
    messages, space.messages = space.messages, []
    return messages


def tell(*messages: str) -> None:
    workspace().messages.extend(Note("refused", text, "warning") for text in messages)
