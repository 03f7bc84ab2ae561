"""The report: a memo in one HTML file that needs no network, with the app's own explorer in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
from markupsafe import Markup

from ...arrays import Json, for_json
from ...evidence.questions import findings, is_shown, leading
from ...inspection.coefficients import coefficients
from ...inspection.column_effects import column_effects
from ...models.encoder import CurveTerm
from ...rules.evaluation import BinaryEvaluation, ClassEvaluation
from ...rules.finding import Finding, Verdict
from ...runs.run import NO_TABLE
from ...study.study import Study
from ...views.charts.effect_charts import effect_chart
from ...views.charts.finding_charts import charts_of
from ...views.class_text import matrix_table
from ...views.explorer import bundle
from ...views.explorer.confidence import confidence_scene, confidence_state, confidence_stops
from ...views.explorer.form import cost_field
from ...views.explorer.one_class import threshold_scene, threshold_state
from ...views.explorer.scene import with_every_cut
from ...views.model_text import CURVES_KEY, curves_sentence, intervals_sentence, strongest_sentence
from ...views.write_up.baseline import baseline_table
from ...views.write_up.equation import equation
from ...views.write_up.flow import cohorts, flow_table
from ...wording import amount, counted, decimal, exact, p_text, ratio_text, span
from ..reason_columns import commonest_reasons
from ..templates import render
from .fragments import chart_json, report_page
from .report_summary import classes_summary, provenance, remarks, threshold_summary

MOST_COEFFICIENTS = 40
MOST_CURVES = 6


@dataclass(frozen=True)
class Section:
    key: str
    question: str
    detail: str
    table: pd.DataFrame | None = None
    charts: list[Json] = field(default_factory=list)
    method: str = ""
    lead: str = ""
    verdict: Verdict = None
    is_folded: bool = False  # only its answer shows, until it is opened
    lines: Sequence[str] = ()  # of a formula


def explorer_page(study: Study) -> str:
    """The explorer alone, as a notebook shows it."""
    parts = _explorer(study)
    keyword = {"keyword": "threshold" if study.binary else "min_confidence"}
    return render("explorer.html.jinja", **parts | {"state": (parts["state"] or {}) | keyword})


def report(study: Study) -> str:
    if not study.config.report.report_runs:
        asked_for = [run for run in study.runs[1:] if run.model_spec is None or run is study.current_run]
        study = replace(study, runs=(study.run, *asked_for))
    evaluation = study.evaluation
    if isinstance(evaluation, BinaryEvaluation):
        found = [finding for finding in findings(study, evaluation) if is_shown(study, finding.question)]
        summary = threshold_summary(study, evaluation, found[0].numbers.get("corrected", {}))
        sections = [*_evidence(study, evaluation, found), *_reasons(study, evaluation)]
    elif isinstance(evaluation, ClassEvaluation):
        summary, sections = classes_summary(evaluation), _class_tables(study, evaluation)
    sections += [*_curves(study), *_coefficients(study), *_write_up(study)]
    cautions, notes = remarks(study)
    return report_page(
        "report.html.jinja",
        with_charts=isinstance(evaluation, BinaryEvaluation),
        rule=study.rule.describe(),
        summary=summary,
        has_test=evaluation.judged_split == "test",
        cautions=cautions,
        sections=sorted(sections, key=lambda section: section.is_folded),
        provenance=provenance(study),
        notes=notes,
        **_explorer(study),
    )


def _explorer(study: Study) -> dict[str, Any]:
    """A reader can try other costs. Limits and goals need a server, so they stay as they are."""
    evaluation = study.evaluation
    scene = state = None
    if isinstance(evaluation, BinaryEvaluation):
        costs = study.objective.costs.as_dict() if study.objective.costs else {}
        cells = [cell for cell in ("fn", "fp", "tp", "tn") if cell in ("fn", "fp") or costs.get(cell)]
        fields = [cost_field(study, evaluation, cell) | {"suggestions": []} for cell in cells]
        scene = with_every_cut(threshold_scene(study, evaluation), evaluation.splits)
        state = threshold_state(study, evaluation, alone=True, form={"main": fields, "more": []})
    elif isinstance(evaluation, ClassEvaluation) and study.run.splits["tuning"].scale == "probability":
        scene = confidence_scene(study, evaluation, confidence_stops(evaluation))
        state = confidence_state(evaluation)
        state["form"]["main"] = [{**entry, "kind": "fact"} for entry in state["form"]["main"]]
    return {
        "title": study.title,
        "scene": scene,
        "state": for_json(state),
        "script": Markup(bundle.script()),
        "styles": Markup(bundle.styles()),
    }


def _evidence(study: Study, evaluation: BinaryEvaluation, found: list[Finding]) -> list[Section]:
    first = leading(study, evaluation, found)
    first += [finding for finding in found if finding.key == "ranking" and finding not in first]
    return [
        Section(
            finding.key,
            finding.question.text,
            f"{finding.detail}.",
            None if finding.key == "benefit" else finding.table,  # the summary has that one
            [chart_json(chart) for chart in charts_of(finding, evaluation)],
            finding.method,
            finding.lead,
            finding.verdict,
            finding not in first,
        )
        for finding in dict.fromkeys([*first, *found])
        if finding in first or finding.key not in evaluation.words.omitted
    ]


def _reasons(study: Study, evaluation: BinaryEvaluation) -> list[Section]:
    is_asked = study.config.report.reasons and study.run.fitted and study.run.table
    if not (is_asked and evaluation.outcomes().at_review_threshold.flagged.any()):
        return []
    flagged = evaluation.words.flagged + (" or reviewed" if evaluation.rule.decision.can_pass else "")
    detail = f"The commonest reasons for those of the {evaluation.rows_text()} that are {flagged}."
    method = "A reason is a column that raises the final model's score above an average row's."
    table = commonest_reasons(study, evaluation)
    return [Section("reasons", f"Why are rows {flagged}?", detail, table, method=method)]


def _write_up(study: Study) -> Iterator[Section]:
    """What a paper reports. Only words that ask for it get the baseline table, which shows every column."""
    run, wanted = study.run, study.config.report.vocabulary.leading
    if lines := equation(run, study.objective.positive):
        question, detail = "How is a row scored?", "By the final model's equation, in the table's own units."
        is_folded = "equation" not in wanted
        yield Section("equation", question, detail, method=lines[-1], lines=lines[:-1], is_folded=is_folded)
    detail = f"{counted(run.facts.rows, 'row')} were analysed, and {amount(run.facts.rows_dropped)} left out."
    yield Section("flow", "Who was studied?", detail, flow_table(run), is_folded="flow" not in wanted)
    if "baseline" in wanted:
        table, caption = baseline_table(run.dataset, cohorts(run)) if run.table else (None, NO_TABLE)
        yield Section("baseline", "What were they like?", caption, table)


def _curves(study: Study) -> list[Section]:
    run = study.run
    if not (study.binary and run.fitted and run.model.encoder.blocks(CurveTerm)):
        return []
    label = study.binary.positive
    effects = column_effects(run, run.classes.index(label))[:MOST_CURVES]
    charts = [chart_json(effect_chart(effect)) for effect in effects]
    question = f"Which columns move the odds of {run.spec.target} = {label} most?"
    return [Section("curves", question, curves_sentence(label), charts=charts, method=CURVES_KEY)]


def _coefficients(study: Study) -> list[Section]:
    run = study.run
    if not (run.fitted and run.required_model_spec.is_linear) or run.model.gives_votes:
        return []
    sections = []
    for index, label in enumerate(run.classes):
        if study.objective.positive not in (None, label) or (found := coefficients(run, index)[0]).empty:
            continue
        top = found.head(MOST_COEFFICIENTS if study.binary else MOST_COEFFICIENTS // 4)
        table = pd.DataFrame(
            {"Column": top["column"], "Change": top["change"], "Odds ratio": top["odds_ratio"].map(_odds)}
        )
        if found["p_value"].notna().any():
            table["95% interval"] = [
                span(None if pd.isna(low) else (low, high), _odds)
                for low, high in zip(top["low"], top["high"], strict=True)
            ]
            table["p"] = top["p_value"].map(p_text)
        method = intervals_sentence(run, found)
        if len(top) < len(found):
            method += (
                f" These are the {len(top)} strongest of {len(found):,}; the JSON and the Model page have"
                " all."
            )
        question = f"What changes the odds of {run.spec.target} = {label}?"
        answer = strongest_sentence(run, found, label)
        is_folded = "coefficients" not in study.config.report.vocabulary.leading
        sections.append(
            Section(f"coefficients-{index}", question, answer, table, [], method, is_folded=is_folded)
        )
    return sections


def _odds(ratio: float) -> str:
    return decimal(ratio) if 0.9 < ratio < 1.1 else ratio_text(ratio) if ratio < 1e6 else f"{ratio:.2g}"


def _class_tables(study: Study, evaluation: ClassEvaluation) -> list[Section]:
    matrix = matrix_table(evaluation.figures())
    layout = "Each row is a true class, and each column an answer."
    sections = [Section("matrix", "Which classes are mistaken for which?", layout, matrix)]
    if costs := evaluation.rule.costs:
        rows = [[label, *map(exact, row)] for label, row in zip(study.run.classes, costs, strict=True)]
        table = pd.DataFrame(rows, columns=matrix.columns)
        sections.append(Section("costs", "What does each answer cost?", layout, table))
    return sections
