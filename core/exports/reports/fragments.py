"""Pieces of HTML that the report, the check and their pages share."""

import json
from base64 import b64encode
from importlib.resources import files
from typing import Any

import pandas as pd
from markupsafe import Markup

from ...arrays import Json, for_json
from ...rules.finding import MARKS, Verdict
from ...views.charts.base import CONFIG, WEB
from ...views.explorer.bundle import font_face, script
from ..spreadsheets import defused, to_csv
from ..templates import render

STYLES = render("findings.css")


def report_page(template: str, *, with_charts: bool = False, **values: Any) -> str:
    """A whole page, whose template may use `html_table` and `mark`. With charts, it carries Plotly."""
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    return render(
        template,
        html_table=html_table,
        mark=mark,
        saving=Markup(saving_script()),
        plotly=Markup(plotly.read_text(encoding="utf-8") if with_charts else ""),
        chart_config=CONFIG,
        **values,
    )


def chart_json(chart: Any) -> Json:
    return for_json(chart.to_plotly_json())


def saving_script() -> str:
    """Lets each chart on the page be saved, and each table be copied."""
    return f"{script(WEB / 'saving.js')}\nofferSaving({json.dumps(font_face('source-sans-3'))});"


def mark(verdict: Verdict) -> Markup:
    if verdict is None:
        return Markup()
    sign, meaning = MARKS[verdict]
    return Markup(
        '<span class="mark {0}" data-verdict="{0}" role="img" aria-label="{1}" title="{1}">{2}</span>'
    ).format(verdict, meaning, sign)


def answer(verdict: Verdict, sentence: str) -> Markup:
    return Markup('<p class="answer">{}{}</p>').format(mark(verdict), sentence)


def html_table(frame: pd.DataFrame, caption: str = "", name: str = "table") -> Markup:
    """A cell that a spreadsheet would run is copied as text."""
    shown = [[*map(str, row)] for row in (frame.columns, *frame.itertuples(index=False))]
    rows = [list(zip(row, defused(pd.Series(row, dtype="str")), strict=True)) for row in shown]
    address = f"data:text/csv;base64,{b64encode(to_csv(frame)).decode()}"
    return Markup(render("table.html.jinja", rows=rows, caption=caption, file_name=name, address=address))
