"""The visitor's study, and the only ways to change it."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from core.messages import InputError
from core.models.recipe import Recipe
from core.progress import Progress
from core.study.decision import Decision
from core.study.options import sample_setup
from core.study.run import Run
from core.study.study import Setup, Study, build_study

from . import runs, server
from .workspace import Workspace, workspace_of

Result = TypeVar("Result")
# Work that ends this soon is waited for, so that the page is not drawn twice.
MOMENT = 0.15


class NotReady(Exception):
    """The page has no more to show until a job ends or the user chooses."""


def workspace() -> Workspace:
    visitor = st.context.cookies.get(server.COOKIE)
    if not (isinstance(visitor, str) and server.is_visitor(visitor)):
        visitor = st.session_state.setdefault("visitor", secrets.token_urlsafe(32))
    return workspace_of(visitor)


def study() -> Study:
    space = workspace()
    with space.lock:
        if space.study is None and space.wanted is None:
            server.welcome(space)
        settle()
        if space.study is None and space.wanted is None:
            want(sample_setup("bank"))
    if space.study is None:
        raise NotReady
    return space.study


def want(setup: Setup) -> None:
    """Asks for another study. The present one stays until that is ready, and for good if it fails."""
    space = workspace()
    if space.wanted and runs.run_key(space.wanted) != runs.run_key(setup):
        runs.abandon(space, runs.run_key(space.wanted))
    space.wanted = setup
    runs.start_run(space, setup).done.wait(MOMENT)
    settle()


def settle() -> None:
    space = workspace()
    with space.lock:
        if (setup := space.wanted) is None or not (job := runs.start_run(space, setup)).done.is_set():
            return
        space.wanted = None
        try:
            adopt(build_study(setup, lambda *_: job.result()))
        except InputError as error:
            space.messages.append(str(error))


def adopt(new: Study) -> None:
    """Kept runs follow while the rows and folds are the same; everything goes when the table does."""
    space = workspace()
    old, space.study = space.study, new
    if old and old.run.facts.digest == new.run.facts.digest:
        comparable = [run for run in old.kept if run.recipe and run.has_same_folds(new.run)]
        same_label = old.run.task.target == new.run.task.target
        tested = new.first_rule_tested or (old.first_rule_tested if same_label else None)
        space.study = replace(new.keeping(*comparable), first_rule_tested=tested)
    elif old:
        for key in list(space.awaited):
            runs.abandon(space, key)
        for stale in [key for key in space.jobs if new.run.facts.digest not in str(key)]:
            del space.jobs[stale]
        space.choices.clear()
    draft = space.draft
    if draft and draft.setup and draft.setup.table is new.run.table:
        draft.setup, draft.edition = new.setup, draft.edition + 1
    elif draft and (draft.reread is None or (old and draft.setup and draft.setup.table is old.run.table)):
        space.draft = None


def update(change: Callable[[Study], Study]) -> None:
    """For changes that need no training. One that cannot be assessed raises, and changes nothing."""
    space = workspace()
    changed = change(study())
    _ = changed.assessment
    space.study = changed


def decide(decision: Decision) -> None:
    space, present = workspace(), study()
    columns = decision.costs.columns if decision.costs else ()
    if set(columns) != set(present.run.task.cost_columns) and (columns or present.run.table):
        want(replace(present.setup, decision=decision))
        return
    update(lambda study: replace(study, decision=decision))
    if space.wanted and space.wanted.table is present.run.table:
        space.wanted = replace(space.wanted, decision=decision)


def retrain(**changes: Any) -> None:
    """A threshold fixed on one model's scores means nothing on another's, so the goal takes over again."""
    setup = study().setup
    want(replace(setup, **changes, decision=replace(setup.decision, threshold=None)))


def try_recipe(recipe: Recipe) -> None:
    """Trains with other settings, and keeps the present run to compare with."""
    update(lambda present: present.keeping(present.run))
    retrain(recipe=recipe)


def switch_to(run: Run) -> None:
    present = study()
    if run.key == present.run.key:
        return
    if run.recipe is None and run.table:
        retrain(task=replace(run.task, scores=tuple(dict.fromkeys([run.label, *run.task.scores]))))
        return
    decision = replace(
        present.decision, threshold=None, per_row=present.decision.per_row and run.gives_probabilities
    )
    update(lambda old: replace(old.keeping(old.run, run), run=run, decision=decision))
    workspace().draft = None


def saw_test_rows() -> None:
    if (present := study()).with_test_seen() is not present:
        workspace().study = present.with_test_seen()


def run_for(setup: Setup, *, begin: bool = True) -> Run | None:
    """A run beside the study's own, or None while it is not ready."""
    space, key = workspace(), runs.run_key(setup)
    for run in (space.study.run, *space.study.kept) if space.study else ():
        if (run.table, run.task, run.recipe) == (setup.table, setup.full_task, setup.recipe):
            return run
    job = runs.find(space, key, shared=setup.sample is not None)
    if begin and key not in space.stopped:
        job = runs.start_run(space, setup)
    return job.result()[0] if job and job.done.is_set() else None


def begin_runs(setups: list[Setup]) -> None:
    for setup in setups:
        runs.start_run(workspace(), setup)


def is_training(setup: Setup) -> bool:
    return runs.run_key(setup) in workspace().awaited


def drop_others(purpose: str, setups: list[Setup]) -> None:
    """Abandons the runs last wanted for this purpose, so that moving a slider does not pile them up."""
    space, keys = workspace(), set(map(runs.run_key, setups))
    for key in space.choices.get(f"runs for {purpose}", set()) - keys:
        runs.abandon(space, key)
    space.choices[f"runs for {purpose}"] = keys


def _request_key(name: Hashable) -> Hashable:
    return name, study().run.facts.digest, study().run.key


def is_working(name: Hashable) -> bool:
    return _request_key(name) in workspace().awaited


def was_stopped(name: Hashable) -> bool:
    return _request_key(name) in workspace().stopped


def request(name: Hashable, label: str, work: Callable[[Progress], Any]) -> None:
    runs.start(workspace(), _request_key(name), label, work, shared=False).done.wait(MOMENT)


def on_request(
    name: Hashable, label: str, work: Callable[[Progress], Result], *, begin: bool
) -> Result | None:
    """The result of slow work on the present run, or None until it has been asked for and has ended."""
    if begin:
        request(name, label, work)
    job = runs.find(workspace(), _request_key(name), shared=False)
    return job.result() if job and job.done.is_set() else None


def stop_waiting() -> None:
    space = workspace()
    space.wanted = None
    for key in list(space.awaited):
        space.stopped.add(key)
        runs.abandon(space, key)


def resume() -> None:
    workspace().stopped.clear()


def take_messages() -> list[str]:
    space = workspace()
    messages, space.messages = space.messages, []
    return messages


def tell(*messages: str) -> None:
    workspace().messages.extend(messages)
