"""What the Evidence page asks of its reader. Answers go into the study, so the report has them."""

import streamlit as st

from core.evidence.finding import CELLS, Finding
from core.evidence.groups import combinations_of, group_columns
from core.evidence.prevalence import asked_prevalence
from core.evidence.rows import NEAREST, which_rows
from core.messages import InputError
from core.study.evaluation import BinaryEvaluation
from core.wording import share_text
from pages.parts import widgets
from pages.parts.state import session

WIDTH = 260


def prevalence(evaluation: BinaryEvaluation) -> None:
    shown = share_text(asked_prevalence(evaluation, session.study().config.report.prevalence))
    key = f"prevalence-{shown}"

    def change() -> None:
        typed = st.session_state[key].strip().removesuffix("%")
        try:
            session.change(prevalence=typed and f"{typed}%")
        except InputError:
            session.tell("The share of positives is a percentage above 0 and below 100, such as 2 or 0.5.")

    st.text_input(
        "Positives in production, %", shown.removesuffix("%"), key=key, on_change=change, width=WIDTH
    )


def group(evaluation: BinaryEvaluation) -> None:
    run, by = evaluation.run, session.study().config.report.by
    if (table := run.table) is None:
        return
    columns, key = group_columns(table, run.spec.target), f"by-{run.facts.digest}-{by}"

    def change() -> None:
        try:
            if names := tuple(st.session_state[key]):
                combinations_of(table, names, evaluation.tuning.rows)  # a refusal must not reach the report
            session.change(by=names)
        except InputError as error:
            session.tell(error.text)

    choices = list(dict.fromkeys([*columns, *by]))
    st.multiselect(
        "Group rows by", choices, by, key=key, on_change=change, width=WIDTH, placeholder="a column"
    )


def rows(evaluation: BinaryEvaluation) -> Finding:
    cells = {"Nearest": NEAREST} | {title: cell for cell, title in CELLS.items()}
    with st.container(horizontal=True, width="content"):
        which = cells[widgets.switch("Which rows", list(cells), "which-rows")]
        return which_rows(evaluation, widgets.rows_shown(evaluation.run), which)
