"""The report on several labels, and their check, each as one HTML file that needs no network."""

import json
from typing import Any

from markupsafe import Markup

from ...arrays import for_json
from ...evidence import slices
from ...evidence.holding.verdict import VERDICT_OF
from ...evidence.questions import answers, is_shown, usual_bootstrap
from ...labels.averages import QUESTION, each_or_one, figures_table
from ...labels.label_set import LabelSet, evaluation_of, merged_notes
from ...labels.later_rows import LabelsCheck
from ...messages import Note
from ...study.study import Study
from ...views import check_text
from ...views.explorer import bundle
from ...views.explorer.label_strips import strips_scene, strips_state
from ...wording import counted
from ..label_summary import rows_name
from ..templates import render
from .fragments import report_page
from .report_summary import provenance, remarks, threshold_summary


def _strips(labels: LabelSet) -> dict[str, Any]:
    return {
        "title": labels.first.title,
        "scene": json.loads(strips_scene(labels, "tuning").json),
        "state": for_json(strips_state(labels, "tuning")),
        "script": Markup(bundle.script(bundle.WEB / "labels.js")),
        "styles": Markup(bundle.styles() + bundle.styles("labels")),
        "create": "createLabels",
    }


def strips_page(labels: LabelSet) -> str:
    """The strips alone, as a notebook shows them."""
    return render("explorer.html.jinja", **_strips(labels))


def labels_report(labels: LabelSet) -> str:
    split, said, sources = labels.splits[-1], labels.map(remarks), labels.map(provenance)
    cautions = _merged({label: cautions for label, (cautions, _) in said.items()})
    notes = _merged({label: notes for label, (_, notes) in said.items()})
    first = next(iter(sources.values()))
    common = {
        name: text for name, text in first.items() if all(each.get(name) == text for each in sources.values())
    }
    sections = labels.map(_section)
    for label, section in sections.items():
        section["facts"] = {name: text for name, text in sources[label].items() if name not in common}
    return report_page(
        "labels.html.jinja",
        heading=f"Decision rule for {labels.first.title}",
        headline=f"Each of {counted(len(labels.studies), 'label')} is decided by its own rule.",
        verdict=None,
        paragraphs=[f"{QUESTION} {each_or_one(labels)['answer']}"],
        cautions=[*(note.text for note in labels.own_notes), *cautions],
        table=figures_table(labels, split),
        caption=f"On {rows_name(labels, split)}",
        has_test=split == "test",
        sections=sections,
        facts=common,
        notes=notes,
        **_strips(labels),
    )


def _merged(by_label: dict[str, list[str]]) -> list[str]:
    notes = {label: [Note("", text) for text in texts] for label, texts in by_label.items()}
    return [note.text for note in merged_notes(notes)]


def _section(study: Study) -> dict[str, Any]:
    """One label's rule, its figures with their intervals, and the answers of its evidence."""
    evaluation = evaluation_of(study)
    asked = answers(study, evaluation, usual_bootstrap(study, evaluation))
    asked.pop(slices.QUESTION, None)  # it searches every other label's columns, which takes minutes over many
    found = [answer() for question, answer in asked.items() if is_shown(study, question)]
    summary = threshold_summary(study, evaluation, found[0].numbers.get("corrected", {}))
    return {
        "verdict": None,
        "answer": study.rule.describe(),
        "paragraphs": summary.paragraphs,
        "findings": found,
        "tables": summary.tables,
    }


def labels_check_html(check: LabelsCheck) -> str:
    sections: dict[str, Any] = {
        label: {
            "verdict": VERDICT_OF[each.verdict],
            "answer": each.answer,
            "paragraphs": [each.study.rule.describe(), each.basis, check_text.shift_sentence(each)],
            "findings": [],
            "tables": [(check_text.figure_table(each), "")]
            + ([(check_text.period_table(each, each.periods), "")] if each.periods else []),
            "facts": {},
        }
        for label, each in check.checks.items()
    }
    return report_page(
        "labels.html.jinja",
        title=f"Does the rule hold on {check.name}?",
        heading="Does the rule still hold?",
        headline=check.answer,
        verdict=VERDICT_OF[check.verdict],
        paragraphs=[],
        cautions=[note.text for note in check.notes if note.severity == "warning"],
        table=check.table,
        caption="",
        sections=sections,
        facts={},
        notes=[note.text for note in check.notes if note.severity != "warning"],
    )
