"""What the Evidence page asks of its reader. Answers go into the Decision, so the report has them."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.evidence.finding import CELLS, Finding
from core.evidence.groups import group_columns, group_of_rows
from core.evidence.prevalence import asked_prevalence
from core.evidence.rows import NEAREST, which_rows
from core.messages import InputError
from core.study import typed_values
from core.study.evaluation import Evaluation
from core.views.explorer.form import share_text
from pages.parts import widgets
from pages.parts.state import session

WIDTH = 260


def _ask(**questions: Any) -> None:
    objective = session.study().objective
    session.decide(replace(objective, questions=replace(objective.questions, **questions)))


def prevalence(evaluation: Evaluation) -> None:
    shown = share_text(asked_prevalence(evaluation))
    key = f"prevalence-{shown}"

    def change() -> None:
        typed = st.session_state[key].strip().removesuffix("%")
        try:
            _ask(prevalence=typed_values.optional_number(typed and f"{typed}%", "The share of positives"))
        except InputError:
            session.tell("The share of positives is a percentage above 0 and below 100, such as 2 or 0.5.")

    st.text_input(
        "Positives in production, %", shown.removesuffix("%"), key=key, on_change=change, width=WIDTH
    )


def group(evaluation: Evaluation) -> None:
    run, by = evaluation.run, evaluation.objective.questions.by
    if (table := run.table) is None:
        return
    columns, key = group_columns(table, run.spec.target), f"by-{run.facts.digest}-{by}"

    def change() -> None:
        try:
            if name := st.session_state[key]:
                group_of_rows(table, name, evaluation.tuning.rows)  # a refusal must not reach the report
            _ask(by=name)
        except InputError as error:
            session.tell(str(error))

    index = columns.index(by) if by in columns else None
    st.selectbox(
        "Group rows by", columns, index, key=key, on_change=change, width=WIDTH, placeholder="a column"
    )


def rows(evaluation: Evaluation) -> Finding:
    cells = {"Nearest": NEAREST} | {title: cell for cell, title in CELLS.items()}
    with st.container(horizontal=True, width="content"):
        which = cells[widgets.switch("Which rows", list(cells), "which-rows")]
        return which_rows(evaluation, widgets.rows_shown(evaluation.run), which)
