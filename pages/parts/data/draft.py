"""The table and options on the Data page, before they are confirmed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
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
from core.study.build_run import own_score_runs
from core.study.cautions import about_direction
from core.study.config import StudyConfig, sample_config
from core.study.evaluation import positive_of
from core.study.revise import revise, with_table
from core.study.study import Study
from pages.parts.state import cleanup, host, session
from pages.parts.state.workspace import Draft

# No correction of the reading can mend these, so such a file does not take the last one's place.
HOPELESS = ("empty", "format", "damaged", "password", "too-large")
LAST_DRAFT = "last-draft"


def current() -> Draft:
    space = session.workspace()
    if space.study is None and space.wanted is None and space.draft is None:
        host.welcome(space)
    if space.draft is None:
        study = space.wanted or space.study or Study(sample_config("bank"))
        _begin(Draft(study if study.config.source else None))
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
        _begin(Draft(Study(sample_config(name))))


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
        session.tell(f"{name} was not opened, and your work is as it was. {error.text}")


def upload_key() -> str:
    return f"upload-{st.session_state.get('uploads', 0)}"


def _open_study(data: bytes) -> None:
    study = read_study(data)
    session.stop_waiting()
    session.workspace().draft = None
    session.want(study)
    st.session_state["opened-study"] = True


def last_draft() -> Draft | None:
    """What was on the page before a file that has not yet been read."""
    return None if current().start else session.workspace().choices.get(LAST_DRAFT)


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
        draft.error = error.text
        draft.unsettled_column = error.column if isinstance(error, ColumnError) else None
        if isinstance(error, PartError):
            draft.corrections = replace(corrections, member=error.reading.member, sheet=error.reading.sheet)
            session.workspace().choices[_parts_key(draft)] = error.members, error.sheets
        return error
    session.workspace().choices.pop(LAST_DRAFT, None)
    before = drafted(draft)
    is_same = before and _identity(before.config.table) == _identity(table)
    draft.start = (
        with_table(before, table)[0] if before and is_same else Study(StudyConfig(table, guess_spec(table)))
    )
    draft.edits = []
    return None


def _identity(table: Table) -> tuple[object, ...]:
    return table.reading.member, table.reading.sheet, *table.frame.columns


def _parts_key(draft: Draft) -> str:
    return f"parts-{id(draft.reread)}"


def parts(draft: Draft) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The files in the zip and the sheets, which are known even while one of them cannot be read."""
    table = draft.start and draft.start.config.table
    known = (table.members, table.sheets) if table else ((), ())
    return session.workspace().choices.get(_parts_key(draft), known) if draft.error else known


def drafted(draft: Draft) -> Study | None:
    """Her unconfirmed options, on the study in hand where that is of the same table."""
    space, study = session.workspace(), draft.start
    for held in (space.study, space.wanted):
        study = held if held and draft.start and held.config.source is draft.start.config.source else study
    for options in draft.edits:
        with suppress(InputError):  # it stood when it was made, and a later change elsewhere overrules it
            study = study and revise(study, options)[0]
    return study


def config_of(draft: Draft) -> StudyConfig | None:
    study = drafted(draft)
    return study.config if study else None


def change(**options: Any) -> None:
    draft = current()
    study = drafted(draft)
    assert study
    try:
        session.workspace().messages += revise(study, options)[1]
        draft.edits.append(options)
    except InputError as error:
        session.tell(error.text)


def checked(config: StudyConfig) -> Dataset | InputError:
    """The dataset, with every note that can be had without training."""
    spec = config.full_spec
    draft, asked = (
        current(),
        (config.table.digest, spec, config.objective.positive if spec.has_own_scores else None),
    )
    if draft.checked[0] != asked:
        try:
            dataset = prepare(config.table, spec)
            notes = (*split(dataset).notes, *(_score_notes(dataset, config) if spec.has_own_scores else ()))
            draft.checked = (asked, replace(dataset, notes=(*dataset.notes, *notes)))
        except InputError as error:
            draft.checked = (asked, error.bare())
    return draft.checked[1]


def _score_notes(dataset: Dataset, config: StudyConfig) -> Iterator[Note]:
    for run in own_score_runs(dataset, config.full_spec):
        yield from run.notes
        if (positive := positive_of(run, config.objective)) and (note := about_direction(run, positive)):
            yield note


def confirm(positive: str | None) -> None:
    change(positive=positive)
    draft = current()
    study = drafted(draft)
    assert study
    draft.start, draft.edits = study, []
    session.want(study)
