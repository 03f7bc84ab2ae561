"""A study's results as plain data, and as a few readable lines."""

import math
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np

from ..evidence.checks import findings
from ..evidence.finding import FIGURES
from ..evidence.groups import groups
from ..evidence.rows import NEAREST, ranked_rows
from ..scoring.sweep import OUTCOMES
from ..study.class_costs import least_cost_saving
from ..study.evaluation import ClassEvaluation, Evaluation
from ..study.study import Study
from ..wording import amount, counted, decimal, percent

ROWS_LISTED = 10
PRINTED: dict[str, tuple[str, Callable[[Any], str]]] = {
    "rows": ("Rows", amount),
    "tp": ("Caught (TP)", amount),
    "fn": ("Missed (FN)", amount),
    "fp": ("False alarms (FP)", amount),
    "tn": ("Cleared (TN)", amount),
    "share_answered": ("Answered", percent),
    "macro_f1": ("Macro F1", decimal),
    **FIGURES,
}


def as_dict(study: Study, *, resample_rows: bool = False) -> dict[str, Any]:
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
        "rule": evaluation.rule,
        "tuning": evaluation.summaries["tuning"],
        "test": evaluation.summaries.get("test"),
    }
    if isinstance(evaluation, Evaluation):
        result |= _threshold_parts(study, evaluation, resample_rows)
    elif evaluation.class_rule.costs:
        result["least_cost"] = least_cost_saving(run, evaluation.class_rule)
    return plain({**result, "notes": [asdict(note) for note in study.notes]})


def _threshold_parts(study: Study, evaluation: Evaluation, resample_rows: bool) -> dict[str, Any]:
    found = findings(study, evaluation, resample_rows=resample_rows)
    evidence: dict[str, Any] = {
        f.key: {"question": f.question, "answer": f.answer, "method": f.method, "numbers": f.numbers}
        for f in found
    }
    evidence["rows"] = {
        which: ranked_rows(evaluation, "tuning", which, ROWS_LISTED)[0] + 1 for which in (NEAREST, *OUTCOMES)
    }
    costs = study.objective.costs
    return {
        "positive": evaluation.positive,
        "threshold": evaluation.threshold,
        "chosen_by": evaluation.reason,
        "costs": costs and costs.as_dict(),
        **({"groups": evidence["groups"].pop("numbers")} if "groups" in evidence else {}),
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


def as_text(study: Study) -> str:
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
            f"{evaluation.rule} {evaluation.why}".strip(),
        ],
        _figure_lines(evaluation),
    ]
    if isinstance(evaluation, Evaluation) and (by := study.objective.questions.by) and run.table:
        finding = groups(evaluation, by)
        blocks += [[finding.answer], [] if finding.table is None else [finding.table.to_string(index=False)]]
    blocks.append([f"{'Warning' if n.severity == 'warning' else 'Note'}: {n.text}" for n in study.notes])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines)


def _figure_lines(evaluation: Evaluation | ClassEvaluation) -> list[str]:
    summaries = evaluation.summaries
    heads = list(summaries) if len(summaries) > 1 else ["all rows"]
    lines = [("", heads)]
    for key, (name, write) in PRINTED.items():
        if summaries["tuning"].get(key) is not None:
            lines.append((name, [write(summary[key]) for summary in summaries.values()]))
    return [f"{name:<18}{''.join(f'{cell:>14}' for cell in cells)}" for name, cells in lines]
