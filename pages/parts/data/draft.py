"""The table and task on the Data page, before they are confirmed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from core.data.dataset import Dataset
from core.data.preparation import prepare
from core.data.reading import read_table
from core.data.roles import guess_spec
from core.data.splits import split
from core.data.table import ColumnError, PartError, ReadOptions, Table
from core.exports.study_file import is_study, read_study
from core.messages import InputError, Note
from core.models.spec import ModelSpec
from core.study.build_run import own_score_runs
from core.study.evaluation import assess, positive_of
from core.study.objective import Objective
from core.study.options import sample_config
from core.study.study import StudyConfig
from pages.parts.hosting import server
from pages.parts.state import cleanup, session
from pages.parts.state.workspace import Draft

# No correction of the reading can mend these, so such a file does not take the last one's place.
HOPELESS = ("empty", "format", "damaged", "password", "too-large")
LAST_DRAFT = "last-draft"


def current() -> Draft:
    space = session.workspace()
    if space.study is None and space.wanted is None and space.draft is None:
        server.welcome(space)
    if space.draft is None:
        config = space.wanted or (space.study.config if space.study and space.study.run.table else None)
        _begin(Draft(config or (None if space.study else sample_config("bank"))))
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
        _begin(Draft(sample_config(name)))


def use_upload() -> None:
    upload = st.session_state.get(upload_key())
    if upload is None:
        return
    data, name = upload.getvalue(), PurePath(upload.name).name
    st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
    cleanup.release_uploads()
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
    return None if current().config else session.workspace().choices.get(LAST_DRAFT)


def give_up_file() -> None:
    _begin(session.workspace().choices.pop(LAST_DRAFT, None) or Draft())


def reread(corrections: ReadOptions) -> None:
    _read(current(), corrections)


def _read(draft: Draft, corrections: ReadOptions) -> InputError | None:
    """A failed reading keeps the last good one, and the data spec stays if its table and columns do."""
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
    if draft.config and _identity(draft.config.table) == _identity(table):
        carried = _with_later_settings(draft.config)
        draft.config = replace(carried, table=table, objective=replace(carried.objective, threshold=None))
    else:
        draft.config = StudyConfig(table, guess_spec(table), ModelSpec(), Objective())
    return None


def _identity(table: Table) -> tuple[object, ...]:
    return table.reading.member, table.reading.sheet, *table.frame.columns


def _parts_key(draft: Draft) -> str:
    return f"parts-{id(draft.reread)}"


def parts(draft: Draft) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The files in the zip and the sheets, which are known even while one of them cannot be read."""
    known = (draft.config.table.members, draft.config.table.sheets) if draft.config else ((), ())
    return session.workspace().choices.get(_parts_key(draft), known) if draft.error else known


def revise(**changes: Any) -> None:
    draft = current()
    assert draft.config
    draft.config = replace(draft.config, **changes)


def change_spec(**changes: Any) -> None:
    config = current().config
    assert config
    revise(spec=replace(config.spec, **changes))


def checked(config: StudyConfig) -> Dataset | InputError:
    """The problem, with every note that can be had without training."""
    positive = config.objective.positive if config.spec.has_own_scores else None
    draft, asked = current(), (config.table.digest, config.full_spec, positive)
    if draft.checked[0] != asked:
        try:
            dataset = prepare(config.table, config.full_spec)
            notes = _score_notes(dataset, positive) if config.spec.has_own_scores else split(dataset).notes
            draft.checked = (asked, replace(dataset, notes=(*dataset.notes, *notes)))
        except InputError as error:
            draft.checked = (asked, InputError(str(error), code=error.code))
    return draft.checked[1]


def _score_notes(dataset: Dataset, positive: str | None) -> tuple[Note, ...]:
    run = own_score_runs(dataset)[0]
    objective = Objective(positive if positive in dataset.classes else None)
    return run.notes + (assess(run, objective).notes if positive_of(run, objective) else ())


def _with_later_settings(config: StudyConfig) -> StudyConfig:
    """On the table and label already in hand, the model and costs set since then carry on."""
    study = session.workspace().study
    if not (study and study.run.table is config.table and study.run.spec.target == config.spec.target):
        return config
    objective = replace(study.objective, positive=config.objective.positive)
    is_same = study.run.spec == replace(config.spec, cost_columns=study.run.spec.cost_columns)
    if not (is_same and positive_of(study.run, study.objective) == positive_of(study.run, objective)):
        objective = replace(objective, threshold=None, class_rule=Objective().class_rule)
    return replace(config, model_spec=study.config.model_spec, objective=objective)


def confirm(config: StudyConfig, positive: str | None) -> None:
    session.want(
        _with_later_settings(replace(config, objective=replace(config.objective, positive=positive)))
    )
