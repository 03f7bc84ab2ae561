"""The table and task on the Data page, before they are confirmed."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from core.data.problem import prepare
from core.data.reading import read_table
from core.data.roles import guess_task
from core.data.splits import split
from core.data.table import ColumnError, ReadOptions
from core.data.task import Problem
from core.exports.study_file import is_study, read_study
from core.messages import InputError
from core.models.recipe import Recipe
from core.study.assessment import positive_of
from core.study.decision import Decision
from core.study.options import sample_setup
from core.study.study import Setup

from . import server, session
from .workspace import Draft


def current() -> Draft:
    space = session.workspace()
    if space.study is None and space.wanted is None and space.draft is None:
        server.welcome(space)
    if space.draft is None:
        setup = space.wanted or (space.study.setup if space.study and space.study.run.table else None)
        _begin(Draft(setup or (None if space.study else sample_setup("bank"))))
    assert space.draft
    return space.draft


def _begin(draft: Draft) -> None:
    draft.edition = st.session_state["edition"] = st.session_state.get("edition", 0) + 1000
    session.workspace().draft = draft


def use_sample(name: str) -> None:
    _begin(Draft(sample_setup(name)))


def use_upload(key: str) -> None:
    upload = st.session_state[key]
    if upload is None:
        return
    data, name = upload.getvalue(), PurePath(upload.name).name
    if is_study(data, name):
        try:
            study = read_study(data)
        except InputError as error:
            session.tell(str(error))
            return
        session.stop_waiting()
        session.workspace().draft = None
        session.adopt(study)
        st.session_state["opened-study"] = True
        return
    _begin(Draft(reread=partial(read_table, data, name), file_bytes=len(data)))
    reread(ReadOptions())


def reread(corrections: ReadOptions) -> None:
    """A failed reading keeps the last good one, and the task stays if its columns do."""
    draft = current()
    assert draft.reread
    draft.corrections, draft.error, draft.unsettled_column = corrections, None, None
    try:
        table = draft.reread(corrections)
        before = draft.setup
        if (
            before
            and list(before.table.frame) == list(table.frame)
            and before.table.reading.sheet == table.reading.sheet
        ):
            draft.setup = replace(before, table=table)
        else:
            draft.setup = Setup(table, guess_task(table), Recipe(), Decision())
    except InputError as error:
        draft.error = str(error)
        draft.unsettled_column = error.column if isinstance(error, ColumnError) else None
    draft.edition += 1


def revise(setup: Setup, *, afresh: bool = False) -> None:
    """`afresh` gives the page new widgets, for a change that did not come from them."""
    draft = current()
    draft.setup = setup
    draft.edition += afresh


def checked(setup: Setup) -> Problem | InputError:
    draft, asked = current(), (setup.table.digest, setup.full_task)
    if draft.checked[0] != asked:
        try:
            problem = prepare(setup.table, setup.full_task)
            notes = () if setup.task.has_own_scores else split(problem).notes
            draft.checked = (asked, replace(problem, notes=(*problem.notes, *notes)))
        except InputError as error:
            draft.checked = (asked, InputError(str(error), code=error.code))
    return draft.checked[1]


def confirm(setup: Setup, positive: str | None) -> None:
    """On the table and label already in hand, the model and costs set since then carry on."""
    study = session.workspace().study
    setup = replace(setup, decision=replace(setup.decision, positive=positive))
    if study and study.run.table is setup.table and study.run.task.target == setup.task.target:
        is_same = study.run.task == replace(setup.task, cost_columns=study.run.task.cost_columns)
        decision = replace(study.decision, positive=setup.decision.positive)
        if not (is_same and positive_of(study.run, study.decision) == positive):
            decision = replace(decision, threshold=None, class_rule=Decision().class_rule)
        setup = replace(setup, recipe=study.setup.recipe, decision=decision)
    session.want(setup)
