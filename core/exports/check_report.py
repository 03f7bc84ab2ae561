"""A check as plain data, as a few lines, and as a page that needs no network."""

from importlib.resources import files
from typing import Any

import pandas as pd
from markupsafe import Markup

from ..evidence.check.answers import periods_answer
from ..evidence.check.checking import Check
from ..evidence.holding.batch import Batch, case_count
from ..evidence.holding.changes import Comparison
from ..evidence.holding.verdict import Judgement
from ..views import check_text as view
from .summary import CUT_KEYS, plain
from .templates import render

PRINTED_BY_PERIOD = 5


def check_dict(check: Check) -> dict[str, Any]:
    judgement, periods, study = check.judgement, check.periods, check.study
    flagged = judgement.comparisons.get("flagged_share")
    again = None if judgement.verdict != "fails" or check.is_own else check.again
    return plain(
        {
            "answer": check.answer,
            **_of_batch(check.batch, judgement),
            "rule": study.rule.describe(),
            "expected": check.expected.summary,
            "expected_from": check.split,
            "expected_flagged_share": flagged and flagged.expected.value,
            "causes": [cause.key for cause in check.causes],
            "columns": [
                {"column": each.column, "psi": each.shift.psi, "change": each.change}
                for each in check.columns
            ],
            "chosen_again": _of_again(again) if isinstance(again, Batch) else None,
            "period_column": periods and periods.column,
            "periods": [
                {"period": period.name, **_of_batch(period.batch, period.judgement)}
                for period in (periods.each if periods else ())
            ],
            "notes": [{"code": n.code, "text": str(n), "severity": n.severity} for n in check.notes],
        }
    )


def _of_batch(batch: Batch, judgement: Judgement) -> dict[str, Any]:
    flagged = judgement.comparisons.get("flagged_share")
    return {
        "verdict": judgement.verdict,
        "rows": case_count(batch.scores),
        "labelled_rows": case_count(batch.labelled),
        "figures": batch.summary,
        "flagged_share": flagged and flagged.found.value,
        "psi": judgement.shift.psi,
        "comparisons": {key: _of_comparison(each) for key, each in judgement.comparisons.items()},
        "limits": [
            {"limit": each.limit, "figure": each.figure.key, **_of_comparison(each)}
            for each in judgement.limits
        ],
    }


def _of_comparison(each: Comparison) -> dict[str, Any]:
    return {
        "value": each.found.value,
        "interval": each.found.interval,
        "expected": each.expected.value,
        "expected_interval": each.expected.interval,
        "tolerance": each.tolerance,
        "status": each.status,
        "fails": bool(each.fails),
    }


def _of_again(again: Batch) -> dict[str, Any]:
    cuts = {CUT_KEYS.get(name, name): value for name, value in again.rule.cuts.items()}
    return {"rule": again.rule.describe(), **cuts}


def check_text(check: Check) -> str:
    periods, columns, fails = check.periods, view.column_table(check), check.judgement.verdict == "fails"
    blocks: list[list[Any]] = [
        [check.answer],
        [check.study.rule.describe(), check.basis, view.counts_sentence(check)],
        _lines(view.figure_table(check)),
        [view.shift_sentence(check)],
        [] if columns is None else _lines(columns),
        _lines(view.period_table(check, periods, PRINTED_BY_PERIOD)) if periods else [],
        [view.again_sentence(check) if fails else None],
        [f"{'Warning' if note.severity == 'warning' else 'Note'}: {note}" for note in check.notes],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in blocks)))


def _lines(table: pd.DataFrame) -> list[Any]:
    rows = [list(table.columns), *table.to_numpy().tolist()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def check_html(check: Check) -> str:
    from ..views.charts.base import CONFIG  # Plotly is slow to import
    from ..views.charts.check_charts import period_charts, scores_chart
    from .fragments import html_table, mark, saving_script

    periods = check.periods
    return render(
        "check.html.jinja",
        check=check,
        view=view,
        html_table=html_table,
        mark=mark,
        scores_chart=plain(scores_chart(check).to_plotly_json()),
        periods_answer=periods and periods_answer(periods),
        period_charts=[plain(chart.to_plotly_json()) for chart in period_charts(check, periods)]
        if periods
        else [],
        plotly=Markup((files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")),
        chart_config=CONFIG,
        saving=Markup(saving_script()),
    )
