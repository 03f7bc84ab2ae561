"""A check as plain data, as a few lines, and as a page that needs no network."""

from ...arrays import Json, for_json
from ...evidence.holding.batch import Batch, case_count
from ...evidence.holding.changes import Change
from ...evidence.holding.verdict import VERDICT_OF, Judgement
from ...labels.later_rows import AnyCheck, LabelsCheck
from ...views import check_text as view
from ..summary import CUT_KEYS, note_dicts, note_lines, paragraphs, table_lines

PRINTED_BY_PERIOD = 5


def check_dict(check: AnyCheck) -> Json:
    if isinstance(check, LabelsCheck):
        return {
            "verdict": check.verdict,
            "answer": check.answer,
            "failing": check.with_verdict("fails"),
            "labels": {label: check_dict(each) for label, each in check.checks.items()},
            "notes": note_dicts(check.notes),
        }
    judgement, periods, study = check.judgement, check.periods, check.study
    flagged = judgement.changes.get("flagged_share")
    again = None if judgement.verdict != "fails" or check.is_own else check.again
    return for_json(
        {
            "answer": check.answer,
            **_of_batch(check.batch, judgement),
            "rule": study.rule.describe(),
            "expected": check.expected.figures and check.expected.figures.to_dict(),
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
            "notes": note_dicts(check.notes),
        }
    )


def _of_batch(batch: Batch, judgement: Judgement) -> Json:
    flagged = judgement.changes.get("flagged_share")
    return {
        "verdict": judgement.verdict,
        "rows": case_count(batch.scores),
        "labelled_rows": case_count(batch.labelled),
        "figures": batch.figures and batch.figures.to_dict(),
        "flagged_share": flagged and flagged.found.value,
        "psi": judgement.shift.psi,
        "comparisons": {key: _of_comparison(each) for key, each in judgement.changes.items()},
        "limits": [
            {"limit": each.limit, "figure": each.measure.key, **_of_comparison(each)}
            for each in judgement.limits
        ],
    }


def _of_comparison(each: Change) -> Json:
    return {
        "value": each.found.value,
        "interval": each.found.interval,
        "expected": each.expected.value,
        "expected_interval": each.expected.interval,
        "tolerance": each.tolerance,
        "status": each.status,
        "fails": bool(each.fails),
    }


def _of_again(again: Batch) -> Json:
    cuts = {CUT_KEYS.get(name, name): value for name, value in again.rule.cuts.items()}
    return {"rule": again.rule.describe(), **cuts}


def check_text(check: AnyCheck) -> str:
    if isinstance(check, LabelsCheck):
        table = check.table[["Label", "Verdict", "Why"]]
        by_period = [
            f"{name}: {c.periods.answer}" for name, c in check.checks.items() if c.period and c.periods
        ]
        return paragraphs([check.answer], table_lines(table), by_period, note_lines(check.notes))
    periods, fails = check.periods, check.verdict == "fails"
    return paragraphs(
        [check.answer],
        [check.study.rule.describe(), check.basis, view.counts_sentence(check)],
        table_lines(view.figure_table(check)),
        [view.shift_sentence(check)],
        table_lines(view.column_table(check)),
        table_lines(periods and view.period_table(check, periods, PRINTED_BY_PERIOD)),
        [view.again_sentence(check) if fails else None],
        note_lines(check.notes),
    )


def check_html(check: AnyCheck) -> str:
    from ...views.charts.check_charts import period_charts, scores_chart  # Plotly is slow to import
    from .fragments import chart_json, report_page
    from .label_report import labels_check_html

    if isinstance(check, LabelsCheck):
        return labels_check_html(check)
    by_period = period_charts(check, check.periods) if check.periods else []
    return report_page(
        "check.html.jinja",
        with_charts=True,
        title=f"Does the rule hold on {check.name}?",
        check=check,
        view=view,
        verdict=VERDICT_OF[check.verdict],
        scores_chart=chart_json(scores_chart(check)),
        period_charts=list(map(chart_json, by_period)),
    )
