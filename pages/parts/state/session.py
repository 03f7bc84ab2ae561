"""The visitor's study, and the only ways to change it."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.messages import InputError
from core.models.spec import ModelSpec
from core.study.objective import Objective
from core.study.options import sample_config
from core.study.run import Run
from core.study.study import Study, StudyConfig, build_study
from pages.parts.hosting import middleware, server
from pages.parts.state import runs
from pages.parts.state.workspace import Workspace, workspace_of

# Work that ends this soon is waited for, so that the page is not drawn twice.
MOMENT = 0.15


class NotReady(Exception):
    """The page has no more to show until a job ends or the user chooses."""


def workspace() -> Workspace:
    visitor = st.context.cookies.get(middleware.COOKIE)
    if not (isinstance(visitor, str) and middleware.is_visitor(visitor)):
        visitor = st.session_state.setdefault("visitor", secrets.token_urlsafe(32))
    return workspace_of(visitor)


def study() -> Study:
    space = workspace()
    with space.lock:
        if space.study is None and space.wanted is None:
            server.welcome(space)
        settle()
        if space.study is None and space.wanted is None:
            want(sample_config("bank"))
    # While another table is being trained on, the last one's results would pass for its own.
    if space.study is None or (space.wanted and space.wanted.table is not space.study.run.table):
        raise NotReady
    return space.study


def want(config: StudyConfig) -> None:
    """Asks for another study. The present one stays until that is ready, and for good if it fails."""
    space = workspace()
    if space.wanted and runs.run_key(space.wanted) != runs.run_key(config):
        runs.abandon(space, runs.run_key(space.wanted))
    space.wanted = config
    runs.start_run(space, config).done.wait(MOMENT)
    settle()


def settle() -> None:
    space = workspace()
    with space.lock:
        if (config := space.wanted) is None or not (job := runs.start_run(space, config)).done.is_set():
            return
        space.wanted = None
        try:
            adopt(build_study(config, lambda *_: job.result()))
        except InputError as error:
            space.messages.append(str(error))


def adopt(new: Study) -> None:
    """Kept runs follow while the rows and folds are the same; everything goes when the table does."""
    space = workspace()
    old, space.study = space.study, new
    if old and old.run.facts.digest == new.run.facts.digest:
        comparable = [run for run in old.kept if run.model_spec and run.has_same_folds(new.run)]
        if lost := [run.label for run in old.rivals if run.model_spec and run not in comparable]:
            tell(f"The rows or folds have changed, so these can no longer be compared: {'; '.join(lost)}.")
        same_label = old.run.spec.target == new.run.spec.target
        tested = new.first_rule_tested or (old.first_rule_tested if same_label else None)
        space.study = replace(new.keeping(*comparable), first_rule_tested=tested)
    elif old:
        for key in list(space.awaited):
            runs.abandon(space, key)
        for stale in [key for key in space.jobs if new.run.facts.digest not in str(key)]:
            del space.jobs[stale]
        space.choices.clear()
    draft = space.draft
    if draft and draft.config and draft.config.table is new.run.table:
        draft.config, draft.edition = new.config, draft.edition + 1
    elif draft and (draft.reread is None or (old and draft.config and draft.config.table is old.run.table)):
        space.draft = None


def update(change: Callable[[Study], Study]) -> None:
    """For changes that need no training. One that cannot be assessed raises, and changes nothing."""
    space = workspace()
    changed = change(study())
    _ = changed.evaluation
    space.study = changed


def decide(objective: Objective) -> None:
    space, present = workspace(), study()
    columns = objective.costs.columns if objective.costs else ()
    if set(columns) != set(present.run.spec.cost_columns) and (columns or present.run.table):
        want(replace(present.config, objective=objective))
        return
    update(lambda study: replace(study, objective=objective))
    if space.wanted and space.wanted.table is present.run.table:
        space.wanted = replace(space.wanted, objective=replace(objective, threshold=None))


def retrain(**changes: Any) -> None:
    """A threshold fixed on one model's scores means nothing on another's, so the goal takes over again."""
    config = study().config
    want(replace(config, **changes, objective=replace(config.objective, threshold=None)))


def try_model(model_spec: ModelSpec) -> None:
    """Trains with other settings, and keeps the present run to compare with."""
    update(lambda present: present.keeping(present.run))
    retrain(model_spec=model_spec)


def switch_to(run: Run) -> None:
    space, present = workspace(), study()
    if space.wanted:
        runs.abandon(space, runs.run_key(space.wanted))
        space.wanted = None
    if run.key == present.run.key:
        return
    if run.model_spec is None and run.table:
        retrain(spec=replace(run.spec, scores=tuple(dict.fromkeys([run.label, *run.spec.scores]))))
        return
    objective = replace(
        present.objective, threshold=None, per_row=present.objective.per_row and run.gives_probabilities
    )
    switched = replace(present.keeping(present.run, run), run=run, objective=objective)
    _ = switched.evaluation
    adopt(switched)


def saw_test_rows() -> None:
    if (present := study()).with_test_seen() is not present:
        workspace().study = present.with_test_seen()


def stop_waiting() -> None:
    space = workspace()
    space.wanted = None
    for key in list(space.awaited):
        space.stopped.add(key)
        runs.abandon(space, key)


def take_messages() -> list[str]:
    space = workspace()
    messages, space.messages = space.messages, []
    return messages


def tell(*messages: str) -> None:
    workspace().messages.extend(messages)
