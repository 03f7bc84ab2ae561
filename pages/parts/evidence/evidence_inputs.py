"""What the Evidence page asks of its reader. Answers go into the study, so the report has them."""

from dataclasses import replace

import streamlit as st

from core.cache import cached
from core.dataset.columns import as_categories
from core.evidence.groups import combinations_of, group_columns
from core.evidence.what_if import asked_prevalence
from core.messages import InputError
from core.rules.evaluation import BinaryEvaluation
from core.rules.finding import Question
from core.runs.run import named_runs
from core.study.current import rule_in_use
from core.study.options import OPTIONS
from core.study.settings import values_of
from core.wording import exact, share_text, shortened
from pages.parts import text, widgets
from pages.parts.state import session

WIDTH = 190
MOST_DECISIONS = 12  # distinct values in a column of today's decisions


def prevalence(evaluation: BinaryEvaluation) -> None:
    def change(typed: str) -> None:
        typed = typed.strip().removesuffix("%")
        try:
            session.change(prevalence=typed and f"{typed}%")
        except InputError:
            text = "The share of positives is a percentage above 0 and below 100, such as 2 or 0.5."
            session.tell(text, cause=("prevalence",))

    shown = share_text(asked_prevalence(evaluation, session.latest().config.report.prevalence))
    st.text_input(
        "Positives in production, %",
        width=WIDTH,
        **widgets.bound("prevalence", shown.removesuffix("%"), change),
    )


def group(evaluation: BinaryEvaluation) -> None:
    run, by = evaluation.run, session.latest().config.report.by
    if (table := run.table) is None:
        return

    def change(names: list[str]) -> None:
        try:
            if names:  # a refusal must not reach the report
                combinations_of(table, tuple(names), evaluation.tuning.rows)
            session.change(by=tuple(names))
        except InputError as error:
            session.tell(error.text, cause=("by",))

    choices = list(dict.fromkeys([*group_columns(table, run.spec.target), *by]))
    # A new key closes the list, which would hide the answer.
    st.multiselect(
        "Group rows by",
        choices,
        width=260,
        placeholder="a column",
        **widgets.bound(f"by-{by}", list(by), change),
    )
    for name in by:
        if table.rules[name].kind == "number":
            _edges(name)


def _edges(column: str) -> None:
    edges = dict(session.latest().config.report.group_edges)

    def change(typed: str) -> None:
        others = dict(session.latest().config.report.group_edges) | {column: typed.strip()}
        session.attempt(group_edges={name: text for name, text in others.items() if text})

    bound = widgets.bound(f"edges-{column}", edges.get(column, ""), change)
    with st.container(width=130, gap=None):
        text.aside(f"Cut “{shortened(column, 12)}” at")
        st.text_input(
            "Edges of the groups", placeholder="its quartiles", label_visibility="collapsed", **bound
        )


def risk_range(evaluation: BinaryEvaluation) -> None:
    if "net_benefit" not in evaluation.words.omitted:
        typed = " to ".join(map(share_text, session.latest().config.report.risk_range))
        bound = widgets.bound("risk-range", typed, lambda text: session.attempt(risk_range=text.strip()))
        st.text_input("Risks on the decision curve", width=WIDTH, placeholder="5% to 30%", **bound)


def current(evaluation: BinaryEvaluation) -> None:
    run, report, choices = evaluation.run, session.latest().config.report, session.workspace().choices

    def set_threshold(typed: str) -> None:
        choices.pop("current-column", None)
        session.attempt(current=typed.strip(), current_value=None)

    def set_column(name: str | None, values: tuple[str, ...] = ()) -> None:
        """A column whose values do not say what they mean waits here until the user says."""
        choices["current-column"] = name
        try:
            if name:
                with_column = run.with_columns(evaluation.objective.cost_columns, [name])
                rule_in_use(evaluation, replace(report, current=name, current_value=values), with_column)
            session.change(current=name, current_value=values or None)
        except InputError as error:
            session.attempt(current=None, current_value=None)
            if error.code == "current-value":
                return
            session.tell(error.text, cause=("current",))
        del choices["current-column"]

    typed = exact(report.current) if isinstance(report.current, float) else str(report.current or "")
    bound = widgets.bound("current", "" if isinstance(report.current, str) else typed, set_threshold)
    st.text_input("Current threshold", width=215, placeholder="0.4, or old_score<=630", **bound)
    if run.table is None:
        return
    frame = run.table.frame
    column = report.current if isinstance(report.current, str) else choices.get("current-column")
    few = cached(
        run.table, "few values", lambda: [name for name in frame if frame[name].nunique() <= MOST_DECISIONS]
    )
    names = list(dict.fromkeys([*(name for name in few if name != run.spec.target), *filter(None, [column])]))
    st.selectbox(
        "Or today's decisions",
        names,
        None,
        width=WIDTH,
        placeholder="a column",
        **widgets.bound("current-column", column, set_column),
    )
    if column and (report.current_value or column != report.current):
        values = list(dict.fromkeys([*as_categories(frame[column]).categories, *report.current_value]))
        bound = widgets.bound(
            f"current-value-{report.current_value}",
            list(report.current_value),
            lambda picked: set_column(column, tuple(picked)),
        )
        st.multiselect(
            f"Which mean {evaluation.words.flagged}?",
            values,
            width=WIDTH,
            placeholder="pick one or more",
            **bound,
        )


def bands(evaluation: BinaryEvaluation) -> None:
    edges = session.study().config.report.bands
    # A lone edge has a comma after it, to tell it from a number of bands.
    if isinstance(edges, int):
        typed = str(edges)
    else:
        typed = ", ".join(map(exact, edges)) + ("," if len(edges) == 1 else "")
    bound = widgets.bound("bands", typed, lambda text: session.attempt(bands=text.strip()))
    st.text_input("Bands, or their edges", width=150, placeholder="10, or 0.1, 0.3", **bound)


def column(evaluation: BinaryEvaluation, option: str, label: str) -> None:
    """A box for any option that names one column."""
    if (table := evaluation.run.table) is None:
        return
    chosen, is_numeric = values_of(session.study().config)[option], OPTIONS[option].holds == "numbers"
    names = [
        name
        for name, rule in table.rules.items()
        if rule.kind == "number" or not is_numeric or name == chosen
    ]
    bound = widgets.bound(option.replace("_", "-"), chosen, lambda name: session.attempt(**{option: name}))
    st.selectbox(label, names, None, width=WIDTH, placeholder="a column", **bound)


def score(evaluation: BinaryEvaluation) -> None:
    """Puts another of the scores or models in this one's place."""
    runs = named_runs(*session.study().runs)
    bound = widgets.bound("judged-run", evaluation.run.label, lambda name: session.switch_to(runs[name]))
    if len(runs) > 1:
        st.selectbox("The rule is on", list(runs), width=260, **bound)


def rows(evaluation: BinaryEvaluation, question: Question) -> str:
    """The split to show. A question with a verdict opens on the rows that judge it."""
    if question.key in ("rows", "bands") or evaluation.judged_split != "test":
        return widgets.rows_shown(evaluation.run)
    return widgets.switch("Rows", ["Test", "Tuning"], "judged-rows").lower()
