"""The report: a memo in one HTML file that needs no network, with the app's own explorer in it."""

import platform
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from markupsafe import Markup

from ..evidence.dossier import findings
from ..evidence.finding import span, with_interval
from ..evidence.holding import baselines
from ..scoring.costs import total_cost
from ..study.assessment import Assessment, ClassAssessment
from ..study.study import Study
from ..version import __version__
from ..views.charts.base import CONFIG
from ..views.charts.evidence import charts_of
from ..views.classes import accuracy_sentence, matrix_table, report_table, saving_sentence
from ..views.explorer import assets
from ..views.explorer.confidence import confidence_scene, confidence_state, confidence_stops
from ..views.explorer.form import COST_LABELS
from ..views.explorer.scene import with_every_cut
from ..views.explorer.threshold import threshold_scene, threshold_state
from ..wording import amount, cost_against, counted, exact, listed, without_flags
from .summary import plain
from .templates import render

LIBRARIES = ("scikit-learn", "imbalanced-learn", "pandas", "numpy")
MOST_NAMES = 40


def explorer_page(study: Study) -> str:
    """The explorer alone, as a notebook shows it."""
    return render("explorer.html.jinja", title=study.title, **_explorer(study))


def report(study: Study, *, resample_rows: bool = False) -> str:
    assessment = study.assessment
    body = (
        _threshold_memo(study, assessment, resample_rows)
        if isinstance(assessment, Assessment)
        else _classes_memo(study, assessment)
    )
    has_charts = any(section["charts"] for section in body["sections"])
    plotly = (
        (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8") if has_charts else ""
    )
    return render(
        "report.html.jinja",
        title=study.title,
        warnings=[
            without_flags(n.text)
            for n in study.notes
            if n.severity == "warning" or n.code == "changed-after-test"
        ],
        notes=[
            without_flags(n.text)
            for n in study.notes
            if n.severity != "warning" and n.code != "changed-after-test"
        ],
        provenance=_provenance(study),
        plotly=Markup(plotly),
        chart_config=CONFIG,
        **body,
        **_explorer(study),
    )


def _explorer(study: Study) -> dict[str, Any]:
    assessment = study.assessment
    scene = state = None
    if isinstance(assessment, Assessment):
        costs = study.decision.costs.as_dict() if study.decision.costs else {}
        facts = [
            {
                "name": cell,
                "label": label,
                "kind": "fact",
                "value": cost if isinstance(cost, str) else exact(cost),
            }
            for cell, label in COST_LABELS.items()
            if (cost := costs.get(cell))
        ]
        scene = with_every_cut(threshold_scene(study, assessment), assessment.parts)
        state = threshold_state(study, assessment, form={"main": facts, "more": []})
    elif study.run.parts["tuning"].scale == "probability":
        scene, state = confidence_scene(study, confidence_stops(study)), confidence_state(study)
        state["form"]["main"][0]["kind"] = "fact"
    return {
        "scene": scene,
        "state": plain(state),
        "script": Markup(assets.script()),
        "styles": Markup(assets.styles()),
    }


def _threshold_memo(study: Study, assessment: Assessment, resample_rows: bool) -> dict[str, Any]:
    part = "test" if "test" in assessment.parts else "tuning"
    summary, costs = assessment.summaries[part], study.decision.costs
    rows = f"{amount(summary['rows'])} " + (
        "test rows, which played no part in choosing it"
        if part == "test"
        else "rows, the same that it was chosen on"
    )
    paragraphs = [
        f"On {rows}, it catches {amount(summary['tp'])} of {amount(summary['tp'] + summary['fn'])}"
        f" “{assessment.positive}” rows, at the price of {counted(summary['fp'], 'false alarm')}. Recall is"
        f" {with_interval(summary, 'recall')} and precision {with_interval(summary, 'precision')}; brackets"
        " hold 95% intervals."
    ]
    if costs:
        everyone, nobody = total_cost(assessment.parts[part], costs, [0, -1])
        paragraphs.append(
            f"On those rows it costs {amount(summary['cost'])}"
            f" ({span(summary['intervals']['cost'], amount)}): {cost_against(summary['cost'], nobody)}"
            f" flagging nobody, and {cost_against(summary['cost'], everyone)} flagging everyone."
        )
    sections = [
        {
            "question": finding.question,
            "answer": without_flags(finding.answer),
            "table": finding.table,
            "method": without_flags(finding.method),
            "charts": [plain(chart.to_plotly_json()) for chart in charts_of(finding, assessment.threshold)],
        }
        for finding in findings(study, assessment, resample_rows=resample_rows)
    ]
    rule = f"{assessment.rule} It is {assessment.reason}."
    return {"rule": rule, "paragraphs": paragraphs, "table": baselines(assessment), "sections": sections}


def _classes_memo(study: Study, assessment: ClassAssessment) -> dict[str, Any]:
    part = "test" if "test" in assessment.summaries else "tuning"
    paragraphs = [accuracy_sentence(assessment, part)]
    if assessment.class_rule.costs:
        paragraphs.append(saving_sentence(study.run, assessment.class_rule))
    matrix = {
        "question": "Which classes are mistaken for which?",
        "answer": "Each row is a true class, and each column an answer.",
        "table": matrix_table(assessment, part),
        "method": "",
        "charts": [],
    }
    return {
        "rule": assessment.rule,
        "paragraphs": paragraphs,
        "table": report_table(assessment, part, as_text=True),
        "sections": [matrix],
    }


def _some(names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMES:,} more"] if len(names) > MOST_NAMES else []
    return listed([*names[:MOST_NAMES], *more])


def _provenance(study: Study) -> dict[str, str]:
    run, facts, costs = study.run, study.run.facts, study.decision.costs
    prices = (
        [
            f"{COST_LABELS[cell].lower()} {cost if isinstance(cost, str) else exact(cost)}"
            for cell, cost in costs.as_dict().items()
        ]
        if costs
        else []
    )
    entries = {
        "Data": f"{study.title}: {counted(facts.rows, 'row')} used, {amount(facts.rows_dropped)} left out",
        "Credit": study.about.credit if study.about else "",
        "Label": (
            f"{run.task.target}: {_some([f'{name} ({size:,})' for name, size in facts.classes.items()])}"
        ),
        "Features": _some(list(facts.features)),
        "Left out": (
            _some([f"{name} ({reason})" for name, reason in study.left_out.items()]) if run.recipe else ""
        ),
        "Scores": run.label,
        "Test rows": facts.split or "none: the scores were given",
        "Tuning rows": run.method,
        "Costs": listed(prices),
        "Seed": str(run.task.seed),
        "Versions": ", ".join(
            [
                f"Threshold Lab {__version__}",
                f"Python {platform.python_version()}",
                *(f"{name} {version(name)}" for name in LIBRARIES),
            ]
        ),
    }
    return {name: text for name, text in entries.items() if text}
