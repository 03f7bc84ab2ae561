"""Runs on the same folds, side by side."""

import streamlit as st

from core.inspection.runs_table import runs_table
from core.runs.run import Run, named_runs
from core.study.study import MOST_KEPT_RUNS, Study
from core.views.charts import curve_charts
from pages.parts import text, widgets
from pages.parts.state import session


def show(study: Study) -> None:
    runs = named_runs(*study.runs)
    table = runs_table(runs, study.config.objective)
    # The cost is what most choose by, so it must not be the column that scrolls out of view.
    widgets.table(table[sorted(table, key=lambda name: not name.startswith(("Run", "Cost")))], "runs")
    if len(runs) > 1:
        _actions(study, runs)
        if len(study.runs) == MOST_KEPT_RUNS:
            text.warning(
                f"Only {MOST_KEPT_RUNS} runs are kept. Forget one, or the oldest gives way to the next."
            )
    else:
        text.aside(f"Train with other settings, and up to {MOST_KEPT_RUNS} runs are compared here.")
    if study.binary:
        named = {name: run.against_rest("tuning", study.binary.positive) for name, run in runs.items()}
        curves, height = (curve_charts.precision_recall, curve_charts.roc), 260 + 20 * len(runs)
        widgets.chart_grid({f"runs-{draw.__name__}": draw(named, height) for draw in curves}, 2)


def _actions(study: Study, runs: dict[str, Run]) -> None:
    choices, page = session.workspace().choices, "threshold" if study.binary else "classes"
    # A press that was made on another list of runs finds that list's choice, and so cannot take a second run.
    key = f"kept-run-{hash(tuple(run.key for run in runs.values()))}"

    def send() -> None:
        session.switch_to(runs[choices[key]])
        session.go(page)

    def forget() -> None:
        latest, gone = session.latest(), runs[choices[key]]
        for rival in (run for run in latest.rivals if run.key == gone.key):
            without, notes = latest.without(rival)
            session.want(without, *session.workspace().held_notes, *notes)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = runs[widgets.pick("Run", list(runs), key, default=1, label_visibility="collapsed")]
        widgets.button(f"Send to the {page.title()} page", send, type="primary")
        if run.model_spec:
            widgets.button("Forget it", forget, key=f"forget-{key}", disabled=run is study.run)
