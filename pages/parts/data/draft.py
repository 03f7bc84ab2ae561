"""The table and task on the Data page, before they are confirmed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from core.data.problem import prepare
from core.data.reading import read_table
from core.data.roles import guess_task
from core.data.splits import split
from core.data.table import ColumnError, PartError, ReadOptions, Table
from core.data.task import Problem
from core.exports.study_file import is_study, read_study
from core.messages import InputError, Note
from core.models.recipe import Recipe
from core.study.assessment import assess, positive_of
from core.study.decision import Decision
from core.study.making import own_score_runs
from core.study.options import sample_setup
from core.study.study import Setup
from pages.parts.hosting import server
from pages.parts.state import leftovers, session
from pages.parts.state.workspace import Draft

# No correction of the reading can mend these, so such a file does not take the last one's place.
HOPELESS = ("empty", "format", "damaged", "password", "too-large")
LAST_DRAFT = "last-draft"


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


def bound(name: str, value: Any, react: Callable[[Any], None]) -> dict[str, Any]:
    """A widget's keywords, so that it shows the draft's `value` and hands each change to `react`."""
    key = f"draft-{name}-{current().edition}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: react(st.session_state[key])}


def use_sample(name: str | None) -> None:
    if name:
        _begin(Draft(sample_setup(name)))


def use_upload() -> None:
    upload = st.session_state.get(upload_key())
    if upload is None:
        return
    data, name = upload.getvalue(), PurePath(upload.name).name
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    leftovers.release_uploads()
    try:
        if is_study(data, name):
            _open_study(data)
            return
        draft = Draft(reread=partial(read_table, data, name), file_bytes=len(data))
        error = _read(draft, ReadOptions())
        if error and error.code in HOPELESS and not isinstance(error, PartError):
            raise error
        if error:
            session.workspace().choices[LAST_DRAFT] = last_draft() or current()
        _begin(draft)
    except InputError as error:
        session.tell(f"{name} was not opened, and your work is as it was. {error}")


def upload_key() -> str:
    return f"upload-{st.session_state.get('uploads', 0)}"


def _open_study(data: bytes) -> None:
    study = read_study(data)
    session.stop_waiting()
    session.workspace().draft = None
    session.adopt(study)
    st.session_state["opened-study"] = True


def last_draft() -> Draft | None:
    """What was on the page before a file that has not yet been read."""
    return None if current().setup else session.workspace().choices.get(LAST_DRAFT)


def give_up_file() -> None:
    _begin(session.workspace().choices.pop(LAST_DRAFT, None) or Draft())


def reread(corrections: ReadOptions) -> None:
    _read(current(), corrections)


def _read(draft: Draft, corrections: ReadOptions) -> InputError | None:
    """A failed reading keeps the last good one, and the task stays if its table and columns do."""
    assert draft.reread
    draft.corrections, draft.error, draft.unsettled_column = corrections, None, None
    try:
        table = draft.reread(corrections)
    except InputError as error:
        draft.error = str(error)
        draft.unsettled_column = error.column if isinstance(error, ColumnError) else None
        if isinstance(error, PartError):
            draft.corrections = replace(corrections, member=error.reading.member, sheet=error.reading.sheet)
            session.workspace().choices[_parts_key(draft)] = error.members, error.sheets
        return error
    session.workspace().choices.pop(LAST_DRAFT, None)
    if draft.setup and _identity(draft.setup.table) == _identity(table):
        carried = _with_later_settings(draft.setup)
        draft.setup = replace(carried, table=table, decision=replace(carried.decision, threshold=None))
    else:
        draft.setup = Setup(table, guess_task(table), Recipe(), Decision())
    return None


def _identity(table: Table) -> tuple[object, ...]:
    return table.reading.member, table.reading.sheet, *table.frame.columns


def _parts_key(draft: Draft) -> str:
    return f"parts-{id(draft.reread)}"


def parts(draft: Draft) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The files in the zip and the sheets, which are known even while one of them cannot be read."""
    known = (draft.setup.table.members, draft.setup.table.sheets) if draft.setup else ((), ())
    return session.workspace().choices.get(_parts_key(draft), known) if draft.error else known


def revise(**changes: Any) -> None:
    draft = current()
    assert draft.setup
    draft.setup = replace(draft.setup, **changes)


def change_task(**changes: Any) -> None:
    setup = current().setup
    assert setup
    revise(task=replace(setup.task, **changes))


def checked(setup: Setup) -> Problem | InputError:
    """The problem, with every note that can be had without training."""
    positive = setup.decision.positive if setup.task.has_own_scores else None
    draft, asked = current(), (setup.table.digest, setup.full_task, positive)
    if draft.checked[0] != asked:
        try:
            problem = prepare(setup.table, setup.full_task)
            notes = _score_notes(problem, positive) if setup.task.has_own_scores else split(problem).notes
            draft.checked = (asked, replace(problem, notes=(*problem.notes, *notes)))
        except InputError as error:
            draft.checked = (asked, InputError(str(error), code=error.code))
    return draft.checked[1]


def _score_notes(problem: Problem, positive: str | None) -> tuple[Note, ...]:
    run = own_score_runs(problem)[0]
    decision = Decision(positive if positive in problem.classes else None)
    return run.notes + (assess(run, decision).notes if positive_of(run, decision) else ())


def _with_later_settings(setup: Setup) -> Setup:
    """On the table and label already in hand, the model and costs set since then carry on."""
    study = session.workspace().study
    if not (study and study.run.table is setup.table and study.run.task.target == setup.task.target):
        return setup
    decision = replace(study.decision, positive=setup.decision.positive)
    is_same = study.run.task == replace(setup.task, cost_columns=study.run.task.cost_columns)
    if not (is_same and positive_of(study.run, study.decision) == positive_of(study.run, decision)):
        decision = replace(decision, threshold=None, class_rule=Decision().class_rule)
    return replace(setup, recipe=study.setup.recipe, decision=decision)


def confirm(setup: Setup, positive: str | None) -> None:
    session.want(_with_later_settings(replace(setup, decision=replace(setup.decision, positive=positive))))
