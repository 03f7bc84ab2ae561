"""The Export page's rows, and downloads that are made only when clicked."""

import logging
import re
import threading
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st
from cachetools import cached
from streamlit.delta_generator import DeltaGenerator

from core.exports.encoding import UNCONFIRMED
from core.labels.label_set import Studies, by_label, each_study
from core.messages import InputError
from core.progress import Progress, unwatched
from core.study.saved import SUFFIX, study_bytes
from core.study.saved.archive import zipped
from core.study.study import Study
from core.study.without_table import vocabulary_notes
from core.wording import counted
from pages.parts import text, widgets
from pages.parts.state import label_state, session, side_work

# About two seconds' work.
MOST_CELLS_AT_A_CLICK = 1_000_000
RUN_BEGINS_WITHIN = 5
USUAL_REASONS = 4  # as many as a lender's notice usually lists


def _is_a_fault(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not (error and isinstance(error.__cause__, InputError))


# Streamlit would print a traceback for each refused download.
logging.getLogger("streamlit.runtime.backend_operation_handler").addFilter(_is_a_fault)


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", PurePath(name).stem).strip("-")[:60] or "data"


def rules_key(studies: Studies) -> Hashable:
    """All that a decision or a check depends on, beside the rows."""
    return tuple((study.run.key, study.objective, study.config.report) for study in each_study(studies))


def as_zip(export: Callable[..., dict[str, bytes | str]], *arguments: Any) -> bytes:
    return zipped(export(*arguments).items())


class Offers:
    """A row for each export that a study has, or that every one of several labels has."""

    def __init__(self, studies: Studies) -> None:
        self.studies, self.reasons = studies, list[str]()
        self.is_for_one, self.study = isinstance(studies, Study), each_study(studies)[0]
        self.stem = file_stem(self.study.run.facts.table_name)
        self.cells = self.study.run.table.frame.size if self.study.run.table else 0

    def row(
        self, title: str, purpose: str, check: Callable[[Study], object] | None = None
    ) -> DeltaGenerator | None:
        """The place for its buttons."""
        try:
            if check:
                by_label(self.studies, check)
        except InputError as error:
            # Nobody looks for a model among own scores, and the encoding has a question of its own.
            self.reasons += [] if error.code in ("own-scores", UNCONFIRMED) else [error.text]
            return None
        with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"export-{title}"):
            st.markdown(f"**{title}**", width=90)
            with st.container():
                text.plain(purpose)
            return st.container(horizontal=True, vertical_alignment="center", width="content")

    def study_file(self) -> None:
        studies = each_study(self.studies)
        if row := self.row("Study", "All of this work in one file, to open again on the Data page."):
            has_table = self.study.run.table is not None
            with_table = has_table and widgets.kept(row.checkbox, "With table", "study-with-table", True)
            make = partial(study_bytes, *studies, with_table=bool(with_table))
            download(row, "Study", make, f"{self.stem}{SUFFIX}")
            text.notes(() if with_table else vocabulary_notes(*studies))

    def explain_absences(self) -> None:
        for reason in dict.fromkeys(self.reasons):
            text.aside(reason)


def reasons_tick(study: Study) -> None:
    """It stays in view while it is ticked, even beside own scores, so that it can be cleared."""
    count = study.config.report.reasons
    if count or study.run.fitted:
        st.checkbox(
            counted(count or USUAL_REASONS, "reason"),
            help="Adds the columns that pushed each flagged or reviewed row furthest, with its values.",
            **widgets.bound(
                "reasons", bool(count), lambda is_on: session.attempt(reasons=USUAL_REASONS * is_on)
            ),
        )


def long_download(
    place: DeltaGenerator,
    label: str,
    make: Callable[[Progress], bytes],
    file_name: str,
    cells: int,
    source: Hashable,
    **more: Any,
) -> None:
    """A large file is first made in the background, where it shows its progress and can be stopped."""
    if cells <= MOST_CELLS_AT_A_CLICK:
        return download(place, label, partial(make, unwatched), file_name, **more)
    name, title = (file_name, source), f"Writing the {label} file"
    try:
        made = side_work.on_request(name, title, make, begin=False)
    except InputError as error:
        with place:
            return text.error(error.text)
    if made is not None:
        return download(place, label, lambda: made, file_name, **{**more, "type": "primary"})
    place.button(
        f"Prepare {label}",
        key=f"prepare-{file_name}",
        disabled=side_work.is_working(name),
        on_click=side_work.request,
        args=(name, title, make),
    )
    return None


def download(
    place: DeltaGenerator,
    label: str,
    make: Callable[[], bytes | str],
    file_name: str,
    *,
    shows_test_of: Studies | None = None,
    **look: Any,
) -> None:
    """Streamlit makes the file on a thread that cannot write to the page, so the click waits for it too."""
    run_began = threading.Event()

    @cached({}, condition=threading.Condition())
    def outcome() -> bytes | str | InputError:
        try:
            return make()
        except InputError as error:
            return error

    def contents() -> bytes | str:
        # The click also starts a run, which drops all that is not yet sent: a quick file would never arrive.
        run_began.wait(RUN_BEGINS_WITHIN)
        if isinstance(made := outcome(), InputError):
            raise made
        return made

    def clicked() -> None:
        run_began.set()
        if isinstance(made := outcome(), InputError):
            session.tell(made.text)
        elif shows_test_of:
            label_state.saw_test_rows_of(shows_test_of)

    with place:
        widgets.download(label, contents, file_name, on_click=clicked, icon=":material/download:", **look)
