"""A study's results as plain data, and as a few readable lines."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from ..arrays import Json, for_json
from ..evidence.groups import groups
from ..evidence.questions import answers, findings, usual_bootstrap
from ..evidence.rows import NEAREST, cell_rows
from ..evidence.rule_in_use import current_dict
from ..evidence.score_bands import bands_of
from ..inspection.coefficients import coefficient_list
from ..inspection.column_effects import curve_list
from ..inspection.word_weights import word_list
from ..messages import Note
from ..models.encoder import CurveTerm
from ..rules.evaluation import BinaryEvaluation, ClassEvaluation
from ..rules.finding import CELLS
from ..scoring.figures import CUT_OFFS, BinaryFigures
from ..scoring.metrics import METRICS
from ..scoring.multiclass import ClassFigures
from ..scoring.sweep import OUTCOMES
from ..study.report_options import ReportSpec
from ..study.study import Study
from ..views.write_up.baseline import baseline
from ..views.write_up.equation import equation, intercept
from ..views.write_up.methods import methods
from ..wording import amount, count_text, counted, decimal, percent

ROWS_LISTED = 10
# Windows pipes text in a code page that has none of these.
PLAIN_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "◀": "<", "→": "->", "−": "-"})
CUT_KEYS = {"segment_threshold": "thresholds"}


def as_dict(study: Study, notes: Sequence[Note]) -> Json:
    run, evaluation = study.run, study.evaluation
    result = {
        "rows": run.facts.rows,
        "rows_dropped": run.facts.rows_dropped,
        "target": run.spec.target,
        "classes": run.facts.classes,
        "positive": None,
        "features": run.facts.features,
        "left_out": study.left_out,
        "model": run.label,
        "scores_are_probabilities": run.gives_probabilities,
        "seed": run.spec.seed,
        "threshold": None,
        **{CUT_KEYS.get(name, name): value for name, value in study.rule.cuts.items()},
        "rule": study.rule.describe(),
        "tuning": evaluation.figures("tuning").to_dict(),
        "test": evaluation.figures("test").to_dict() if "test" in run.splits else None,
    }
    if study.binary:
        result |= _threshold_parts(study, study.binary)
    elif isinstance(evaluation, ClassEvaluation) and evaluation.rule.costs:
        split = evaluation.judged_split
        result["least_cost"] = {"judged_on": split, **evaluation.rule.saving(run.splits[split])}
    if run.fitted and run.required_model_spec.is_linear:
        result["coefficients"] = coefficient_list(run, study.objective.positive)
        result["intercept"] = intercept(run, study.objective.positive)
        result["equation"] = equation(run, study.objective.positive)
    if run.fitted and run.model.encoder.blocks(CurveTerm):
        result["curves"] = curve_list(run, study.objective.positive)
    if run.fitted and run.model.encoder.texts:
        result["words"] = word_list(run)
    result |= {"methods": methods(study), "baseline": baseline(run.dataset) if run.table else None}
    return for_json(result | {"notes": note_dicts(notes)})


def note_dicts(notes: Sequence[Note]) -> list[dict[str, str]]:
    return [{"code": note.code, "text": str(note), "severity": note.severity} for note in notes]


def note_lines(notes: Sequence[Note]) -> list[str]:
    return [f"{'Warning' if note.severity == 'warning' else 'Note'}: {note}" for note in notes]


def table_lines(table: pd.DataFrame | None) -> list[str]:
    """A table as text, in columns."""
    if table is None:
        return []
    rows = [[cell.translate(PLAIN_SIGNS) for cell in row] for row in (table.columns, *table.to_numpy())]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def paragraphs(*blocks: Sequence[str | None]) -> str:
    """Each block's lines, with a blank line between blocks. What is empty is left out."""
    texts = ("\n".join(filter(None, lines)) for lines in blocks)
    return "\n\n".join(filter(None, texts)).translate(PLAIN_SIGNS)


def _threshold_parts(study: Study, evaluation: BinaryEvaluation) -> Json:
    found = findings(study, evaluation)
    evidence: Json = {
        f.key: {
            "question": f.question.text,
            "judged_on": f.judged_on,
            "verdict": f.verdict,
            "answer": f.answer,
            "method": f.method,
            "numbers": f.numbers,
        }
        for f in found
    }
    del evidence["bands"]["numbers"]  # they are the bands themselves
    evidence["rows"] = {
        which: cell_rows(evaluation, "tuning", which).first(ROWS_LISTED).rows + 1
        for which in (NEAREST, *OUTCOMES)
    }
    costs, report = study.objective.costs, study.config.report
    parts = {
        "positive": evaluation.positive,
        "direction": evaluation.rule.decision.direction,
        "chosen_by": evaluation.rule.reason,
        "costs": costs and costs.as_dict(),
        "bands": bands_of(evaluation, report).sort_values(["low", "high"]).to_dict("records"),
        "evidence": evidence,
    }
    if "groups" in evidence:
        if evidence["groups"]["judged_on"] == "tuning":
            tuning = evidence["groups"].pop("numbers")
        else:
            tuning = groups(evaluation, report, "tuning").numbers
        parts["groups"] = {label: each for label, each in tuning.items() if each["columns"] == report.by}
        if len(report.by) > 1:
            parts["groups_by_column"] = {
                name: {
                    label.removeprefix(f"{name}: "): each
                    for label, each in tuning.items()
                    if each["columns"] == (name,)
                }
                for name in report.by
            }
    return parts | {"current": current_dict(evaluation, study.current)} if study.current else parts


def as_text(study: Study, notes: Sequence[Note]) -> str:
    run, facts = study.run, study.run.facts
    dropped = f" ({amount(facts.rows_dropped)} left out)" if facts.rows_dropped else ""
    columns = counted(len(facts.features), "column")
    source = f"{run.label} on {columns}" if run.model_spec else f"scores from {run.label}"
    heading = [f"{study.title}: {counted(facts.rows, 'row')}{dropped}; {source}.", study.evaluation.sentence]
    return paragraphs(heading, _figure_lines(study), *_finding_blocks(study), note_lines(notes))


def _finding_blocks(study: Study) -> Iterator[list[str]]:
    """The answers to what was asked for, and whether the rule holds on the test rows."""
    if not (evaluation := study.binary):
        return
    report, is_corrected = study.config.report, study.run.spec.test_share == 0
    bootstrap = usual_bootstrap(study, evaluation) if is_corrected else None
    for question, answer in answers(study, evaluation, bootstrap).items():
        is_holding = question.key == "holding"
        if question.is_printed or (is_holding and ("test" in study.run.splits or is_corrected)):
            finding = answer()
            yield [f"{question.text} {finding.answer}"]
            if question.key in ("segments", "groups", "comparison") or (is_holding and is_corrected):
                yield [*table_lines(finding.table), finding.method]
        elif question.key == "bands" and (report.bands != ReportSpec().bands or report.band_amount):
            yield table_lines(answer().table)


def _figure_lines(study: Study) -> list[str]:
    evaluation = study.evaluation
    splits = evaluation.held_out_splits
    columns: dict[str, Any] = {
        split if len(splits) > 1 else "all rows": evaluation.figures(split) for split in splits
    }
    if study.current:
        columns["in use, test" if len(splits) > 1 else "in use"] = study.current.figures()
    rows_of = _binary_rows if study.binary else _class_rows
    lines = [("", list(columns)), *rows_of(study, list(columns.values()))]
    width = max(18, *(len(name) for name, _ in lines))
    return [f"{name:<{width}}{''.join(f'{cell:>14}' for cell in cells)}" for name, cells in lines]


def _binary_rows(study: Study, columns: list[BinaryFigures]) -> Iterator[tuple[str, list[str]]]:
    first, words = columns[0], study.evaluation.words
    labels = {"rows": "Rows"} | {cell: f"{words.heading(cell)} ({cell.upper()})" for cell in CELLS}
    if first.has_zone:
        labels |= {
            "review_positives": f"{words.zone.reviewed.capitalize()}, {words.positive}",
            "review_negatives": f"{words.zone.reviewed.capitalize()}, {words.negative}",
        }
    names = sorted(
        {*words.figures, "roc_auc", *study.shown_metrics},
        key=lambda name: (name == "cost", list(METRICS).index(name)),
    )
    for name, label in (labels | {name: first.label(name) for name in names}).items():
        yield label, [figures.text(name) for figures in columns]
    for cut_off in CUT_OFFS if first.has_zone else ():
        for name in dict.fromkeys([*words.main_rates, "specificity"]):
            cells = [getattr(figures, cut_off).text(name) if figures.has_zone else "–" for figures in columns]
            yield f"{words.label(name)} {cut_off.replace('_', ' ')}", cells


def _class_rows(study: Study, columns: list[ClassFigures]) -> Iterator[tuple[str, list[str]]]:
    of_answered = " of those answered" if study.rule.decision.can_pass else ""
    yield "Rows", [count_text(figures.rows) for figures in columns]
    yield "Answered", [percent(figures.share_answered) for figures in columns]
    yield f"Macro F1{of_answered}", [decimal(figures.macro_f1) for figures in columns]
    yield f"Accuracy{of_answered}", [percent(figures.accuracy) for figures in columns]
    for label in study.rule.cuts.get("min_confidences", ()):
        yield f"Precision of {label}", [percent(figures.per_class[label]["precision"]) for figures in columns]
    if columns[0].cost is not None:
        yield "Total cost", [amount(figures.cost) for figures in columns]
