"""A study's results as plain data, and as a few readable lines."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..evidence.questions import checks, findings
from ..evidence.rows import NEAREST, ranked_rows
from ..evidence.score_bands import bands_of
from ..evidence.tables import CELLS
from ..inspection.coefficients import coefficient_list
from ..messages import Note
from ..rules.evaluation import BinaryEvaluation, ClassEvaluation
from ..rules.finding import tally
from ..scoring.figures import summarise
from ..scoring.metrics import HEADLINE, METRICS
from ..scoring.sweep import OUTCOMES
from ..scoring.vocabulary import PLAIN
from ..study.config import ReportSpec
from ..study.current import current_outcomes, swap
from ..study.study import Study
from ..wording import amount, counted, decimal, percent

ROWS_LISTED = 10
CUT_KEYS = {"segment_threshold": "thresholds"}
PRINTED_FINDINGS = ("current", "review", "segments", "groups")


def as_dict(study: Study, notes: Sequence[Note]) -> dict[str, Any]:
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
        "tuning": evaluation.summaries["tuning"],
        "test": evaluation.summaries.get("test"),
    }
    if study.binary:
        result |= _threshold_parts(study, study.binary)
    elif isinstance(evaluation, ClassEvaluation) and evaluation.rule.costs:
        split = evaluation.judged_split
        result["least_cost"] = {"judged_on": split, **evaluation.rule.saving(run.splits[split])}
    if run.fitted and run.required_model_spec.is_linear:
        result["coefficients"] = coefficient_list(run, study.objective.positive)
    return plain(
        {**result, "notes": [{"code": n.code, "text": str(n), "severity": n.severity} for n in notes]}
    )


def _threshold_parts(study: Study, evaluation: BinaryEvaluation) -> dict[str, Any]:
    found = findings(study, evaluation)
    evidence: dict[str, Any] = {
        f.key: {
            "question": f.question,
            "verdict": f.verdict,
            "answer": f.answer,
            "method": f.method,
            "numbers": f.numbers,
        }
        for f in found
    }
    del evidence["bands"]["numbers"]  # they are the bands themselves
    evidence["rows"] = {
        which: evaluation.tuning.rows[ranked_rows(evaluation, "tuning", which, ROWS_LISTED)[0]] + 1
        for which in (NEAREST, *OUTCOMES)
    }
    costs, split = study.objective.costs, evaluation.judged_split
    current = current_outcomes(evaluation, study.config.report, split)
    return {
        "positive": evaluation.positive,
        "direction": evaluation.rule.direction,
        "chosen_by": evaluation.rule.reason,
        "costs": costs and costs.as_dict(),
        **({"groups": evidence["groups"].pop("numbers")} if "groups" in evidence else {}),
        **({"current": swap(evaluation.outcomes(split), current)} if current else {}),
        "bands": bands_of(evaluation, study.config.report).sort_values(["low", "high"]).to_dict("records"),
        "evidence": evidence,
    }


def plain(value: Any) -> Any:
    """Only what JSON holds. What is undefined becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_text(study: Study, notes: Sequence[Note]) -> str:
    run, evaluation, facts = study.run, study.evaluation, study.run.facts
    dropped = f" ({amount(facts.rows_dropped)} left out)" if facts.rows_dropped else ""
    source = (
        f"{run.label} on {counted(len(facts.features), 'column')}"
        if run.model_spec
        else f"scores from {run.label}"
    )
    blocks = [
        [
            f"{study.title}: {counted(facts.rows, 'row')}{dropped}; {source}.",
            evaluation.sentence,
        ],
        _figure_lines(study),
    ]
    asked = checks(study, study.binary, None) if study.binary else {}
    for finding in (asked[key]() for key in PRINTED_FINDINGS if key in asked):
        blocks.append([f"{finding.question} {finding.answer}"])
        if finding.key in ("segments", "groups") and finding.table is not None:
            blocks.append(
                [finding.table.to_string(index=False), *[finding.method] * (finding.key == "segments")]
            )
    if study.binary and (study.config.report.bands != ReportSpec().bands or study.config.report.band_amount):
        table = asked["bands"]().table
        blocks.append([] if table is None else [table.to_string(index=False)])
    blocks.append([f"{'Warning' if n.severity == 'warning' else 'Note'}: {n}" for n in notes])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _figure_lines(study: Study) -> list[str]:
    evaluation, words = study.evaluation, study.evaluation.words
    columns = (
        dict(evaluation.summaries)
        if len(evaluation.summaries) > 1
        else {"all rows": evaluation.summaries["tuning"]}
    )
    if study.binary and (
        current := current_outcomes(study.binary, study.config.report, evaluation.judged_split)
    ):
        columns["in use" + ", test" * (evaluation.judged_split == "test")] = summarise(current)
    usual = HEADLINE[:-1] if words is PLAIN else (*words.figures, "roc_auc")
    names = sorted(
        dict.fromkeys([*usual, *(study.figures if study.binary else ()), "cost"]),
        key=lambda name: name == "cost",
    )
    printed: dict[str, tuple[str, Any]] = {
        "rows": ("Rows", tally),
        **{cell: (f"{words.heading(cell)} ({cell.upper()})", tally) for cell in CELLS},
        "review_positives": (f"Reviewed, {words.positive}", tally),
        "review_negatives": (f"Reviewed, {words.negative}", tally),
        "share_answered": ("Answered", percent),
        "macro_f1": ("Macro F1", decimal),
        **{name: (words.label(name), METRICS[name].write) for name in names},
    }
    lines = [("", list(columns))]
    for key, (name, write) in printed.items():
        if evaluation.summaries["tuning"].get(key) is not None:
            lines.append((name, [write(summary.get(key, 0)) for summary in columns.values()]))
    width = max(18, *(len(name) for name, _ in lines))
    return [f"{name:<{width}}{''.join(f'{cell:>14}' for cell in cells)}" for name, cells in lines]
