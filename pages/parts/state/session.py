"""This tab's study, and the only ways to change it.

Streamlit can abandon a run at any `st` call. Nothing here makes one while it changes the workspace.
"""

import secrets
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit import runtime

from core.messages import InputError, Note
from core.models.spec import ModelSpec
from core.option_values import Values
from core.rules.kinds import CUTS
from core.runs.run import Run
from core.study.config import sample_config
from core.study.implications import FOR_MODELS
from core.study.revise import revise, use_run, without_cuts
from core.study.settings import difference
from core.study.study import Study, with_runs
from core.wording import capitalised
from pages.parts.state import host, internals, runs, visitors
from pages.parts.state.workspace import Workspace, digest_of, table_of

# Work that ends this soon is waited for, so that the page is not drawn twice.
MOMENT = 0.15
TOLD = "told"
SAMPLER_FORM = "sampler form"
GONE = Note(
    "work-gone",
    "The file and settings that this address was for are not here: the app has restarted, they have"
    " expired, or they are in another browser. Open the file, or a saved study, again.",
    "warning",
)


class NotReady(Exception):
    """The page has no more to show until a job ends or the user chooses."""


def visitor() -> str:
    token = st.context.cookies.get(visitors.COOKIE)
    if isinstance(token, str) and visitors.is_visitor(token):
        return token
    return str(st.session_state.setdefault("visitor", secrets.token_urlsafe(32)))


def workspace() -> Workspace:
    session, known = internals.session_id(), visitors.visitor_named(visitor())
    return known.tab_of(session) or known.open_tab(session, st.query_params.get("tab"), is_open)


def is_open(session: str) -> bool:
    return runtime.exists() and bool(runtime.get_instance().is_active_session(session))


def latest() -> Study:
    """The study with every change so far. It may be in training."""
    space = workspace()
    with space.lock:
        if space.latest is None:
            host.welcome(space)
        settle()
        if space.latest is None and space.next_page != "data":  # where the host's file has a question
            want(Study(sample_config("bank")))
    if space.latest is None:
        raise NotReady
    return space.latest


def take_hosts_file() -> None:
    """Opens the file that the app was started on, in a new tab whose visitor may see it."""
    space = workspace()
    with space.lock:
        if space.latest is None and space.draft is None and host.has_file_for(space):
            host.welcome(space)
            settle()


def study() -> Study:
    latest()
    if present := shown_study():
        return present
    raise NotReady


def shown_study() -> Study | None:
    """The study to show. None while another table or label trains, or old results would pass for new."""
    space = workspace()
    subjects = {subject_of(held) for held in (space.study, space.wanted) if held}
    return space.study if len(subjects) == 1 else None


def subject_of(study: Study) -> Hashable:
    """The table and the label that a study is about."""
    return table_of(study), study.config.spec.target


def change(**options: Any) -> None:
    """Revises the study with these options. A refusal raises, and changes nothing."""
    before = latest()
    if workspace().wanted and (present := shown_study()):
        _change_both(present, before, options)
        return
    revised, notes = revise(before, options)
    mended(*options)
    if revised.config != before.config:
        want(revised, *workspace().held_notes, *notes)


def _change_both(present: Study, training: Study, options: Values) -> None:
    """A model's options are for the study in training, and fixed cut-offs for the one on show."""
    shown, notes_now = revise(present, {k: v for k, v in options.items() if k not in FOR_MODELS})
    revised, notes = revise(training, {k: v for k, v in options.items() if k not in CUTS})
    if not shown.is_trained:
        shown, notes_now = present, ()
    mended(*options)
    if revised.is_trained and revised.run.key == shown.run.key:  # back to the present run: nothing is lost
        want(shown, *notes_now)
    elif (revised.config, shown.config) != (training.config, present.config):
        held = [each for each in (*workspace().held_notes, *notes) if each.code != "threshold-cleared"]
        want(revised, *held, *without_cuts(shown)[1], meanwhile=shown)
        note(*notes_now)


def attempt(**options: Any) -> None:
    """`change`, with any refusal shown as a message: a widget's callback has nowhere to raise to."""
    try:
        change(**options)
    except InputError as error:
        refuse(error, *options)


def refuse(error: InputError, *options: str) -> None:
    """Says which option was not applied, and why, until one of these options is changed."""
    named = [option.partition(" ")[0] for option in error.options]
    name = next((name for name in options if name in named), options[0])
    label = "The model" if name in FOR_MODELS else f"“{capitalised(name.replace('_', ' '))}”"
    tell(f"{label} is not changed. {error.text}", cause=options)


def try_model(model_spec: ModelSpec) -> None:
    config = latest().config
    attempt(**difference(config, replace(config, model_spec=model_spec)))


def switch_to(run: Run) -> None:
    revised, notes = use_run(study(), run)
    want(revised, *notes)


def want(new: Study, *notes: Note, meanwhile: Study | None = None) -> None:
    """The present study stays until this one is trained, and for good if that fails. The notes wait too."""
    space = workspace()
    space.checkpoint()
    if space.latest is None or table_of(space.latest) != table_of(new):
        space.draft = space.hold(new)
        space.edition += 1
        space.messages = {cause: said for cause, said in space.messages.items() if said.severity == "warning"}
    space.study = meanwhile or space.study
    space.held_notes = notes
    aim_at(new)


def aim_at(new: Study | None) -> None:
    space = workspace()
    if (old := space.wanted) and not old.is_trained:
        key = runs.run_key(old.config)
        if new is None or new.is_trained or key != runs.run_key(new.config):
            runs.abandon(space, key)
    space.wanted = new
    if new and not new.is_trained:
        runs.start_run(space, new.config).done.wait(MOMENT)
    settle()


def settle() -> None:
    space = workspace()
    with space.lock:
        if (new := space.wanted) is None:
            return
        if not new.is_trained and not (job := runs.start_run(space, new.config)).done.is_set():
            return
        space.wanted, held_notes, space.held_notes = None, space.held_notes, ()
        try:
            trained, notes = (new, ()) if new.is_trained else with_runs(new, job.result())
        except InputError as error:
            tell(error.text, cause="training")
            _give_back_edits()
            space.lasting.pop("smaller", None)
            if error.code == "out-of-memory":
                job.waiters.discard(id(space))  # so that it is tried again, once memory is freed
                if sample := choice_in(error.options):
                    space.lasting["smaller"] = revise(new, sample)[0]
            return
        if not new.is_trained:
            space.messages.pop("training", None)
            space.lasting.pop("smaller", None)
        space.lasting.pop("confirmed", None)
        note(*held_notes, *notes)
        adopt(trained)


def adopt(new: Study) -> None:
    space = workspace()
    old, space.study = space.study, new
    space.hold(new)
    if old and digest_of(old) != (digest := new.run.facts.digest):
        for key in [key for key in space.awaited if digest not in str(key)]:
            runs.abandon(space, key)
        for stale in [key for key in space.jobs if digest not in str(key)]:
            del space.jobs[stale]
    elif old and _rebalancing(old) != _rebalancing(new):
        space.choices.pop(SAMPLER_FORM, None)


def _rebalancing(study: Study) -> Hashable:
    spec = study.config.model_spec
    return spec.rebalancing, frozenset(spec.params) - frozenset(spec.plain.params)


def _give_back_edits() -> None:
    """Puts the confirmed edits back on the Data page, since their training failed or was stopped."""
    space = workspace()
    edits, draft = space.lasting.pop("confirmed", ()), space.draft
    if edits and draft and space.study and draft.table is space.study.config.source:
        space.draft = replace(draft, start=space.study, edits=(*edits, *draft.edits))
        space.shelve(space.draft)


def saw_test_rows() -> None:
    space, present = workspace(), study()
    if (seen := present.with_test_seen()) is not present:
        adopt(seen)
        if space.wanted:
            space.wanted = replace(space.wanted, first_rule_tested=seen.first_rule_tested)


def stop_waiting() -> None:
    space = workspace()
    stopped, space.wanted, space.held_notes = space.wanted, None, ()
    for key in list(space.awaited):
        space.stopped.add(key)
        runs.abandon(space, key)
    _give_back_edits()
    if stopped and space.study is None:
        # The Model page needs a trained study, so a slow model could not otherwise be changed.
        sample = stopped.config.sample
        usual = sample_config(sample).model_spec if sample else ModelSpec()
        space.draft = space.hold(replace(stopped, config=replace(stopped.config, model_spec=usual)))
        note(Note("stopped", f"Training was stopped. Train now fits {usual.description}."))
        go("data")


def choice_in(options: tuple[str, ...]) -> Values:
    """The change that a message offers, where it has one with its value."""
    name, _, value = options[0].partition(" ") if options else ("", "", "")
    if name.startswith("no_"):
        return {name.removeprefix("no_"): False}
    return {name: value} if value not in ("", "N") else {}


def go(page: str) -> None:
    workspace().next_page = page


def note(*notes: Note) -> None:
    workspace().messages |= {each.code: each for each in notes}


def tell(*messages: str, cause: Hashable = TOLD) -> None:
    """Shows a warning until it is dismissed or mended. `cause` may be the options that would mend it."""
    if messages:
        workspace().messages[cause] = Note("refused", " ".join(messages), "warning")
        workspace().was_refused |= isinstance(cause, tuple)


def mended(*names: str) -> None:
    """Takes back what was said of these options or causes."""
    space = workspace()
    causes = {*names, TOLD}
    if causes.intersection(CUTS):
        causes.add("threshold-cleared")
    space.messages = {
        cause: said
        for cause, said in space.messages.items()
        if not causes.intersection(cause if isinstance(cause, tuple) else [cause])
    }


def dismiss() -> None:
    space = workspace()
    space.messages.clear()
    space.was_refused &= any(space.choices.get("refused", {}).values())
