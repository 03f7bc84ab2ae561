"""A study's results as plain data, and as a few readable lines."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from ..evidence.dossier import findings
from ..evidence.groups import groups
from ..evidence.rows import NEAREST, ranked_rows
from ..scoring.sweep import OUTCOMES
from ..study.assessment import Assessment, ClassAssessment
from ..study.class_costs import least_cost_saving
from ..study.study import Study
from ..wording import amount, counted, decimal, percent

ROWS_LISTED = 10


def as_dict(study: Study, *, resample_rows: bool = False) -> dict[str, Any]:
    run, assessment = study.run, study.assessment
    result = {
        "rows": run.facts.rows,
        "rows_dropped": run.facts.rows_dropped,
        "target": run.task.target,
        "classes": run.facts.classes,
        "positive": None,
        "features": run.facts.features,
        "left_out": study.left_out,
        "model": run.label,
        "scores_are_probabilities": run.gives_probabilities,
        "seed": run.task.seed,
        "threshold": None,
        "rule": assessment.rule,
        "tuning": assessment.summaries["tuning"],
        "test": assessment.summaries.get("test"),
    }
    if isinstance(assessment, Assessment):
        result |= _threshold_parts(study, assessment, resample_rows)
    elif assessment.class_rule.costs:
        result["least_cost"] = least_cost_saving(run, assessment.class_rule)
    return plain({**result, "notes": [asdict(note) for note in study.notes]})


def _threshold_parts(study: Study, assessment: Assessment, resample_rows: bool) -> dict[str, Any]:
    found = findings(study, assessment, resample_rows=resample_rows)
    evidence: dict[str, Any] = {
        f.key: {"question": f.question, "answer": f.answer, "method": f.method, "numbers": f.numbers}
        for f in found
    }
    evidence["rows"] = {
        which: ranked_rows(assessment, "tuning", which, ROWS_LISTED)[0] + 1 for which in (NEAREST, *OUTCOMES)
    }
    costs = study.decision.costs
    return {
        "positive": assessment.positive,
        "threshold": assessment.threshold,
        "chosen_by": assessment.reason,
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
    run, assessment = study.run, study.assessment
    facts = run.facts
    dropped = f" ({amount(facts.rows_dropped)} left out)" if facts.rows_dropped else ""
    source = (
        f"{run.label} on {counted(len(facts.features), 'column')}"
        if run.recipe
        else f"scores from {run.label}"
    )
    lines = [f"{study.title}: {counted(facts.rows, 'row')}{dropped}; {source}.", assessment.rule]
    if isinstance(assessment, Assessment):
        lines[-1] += f" It is {assessment.reason}."
    lines += ["", *_figure_lines(assessment), ""]
    if isinstance(assessment, Assessment) and (by := study.decision.questions.by) and run.table:
        finding = groups(assessment, by)
        lines += [
            finding.answer,
            finding.table.to_string(index=False) if finding.table is not None else "",
            "",
        ]
    left_out = [f"{name} ({reason})" for name, reason in study.left_out.items()]
    if left_out and run.recipe:
        lines.append(
            "Left out:"
            f" {', '.join(left_out[:10])}{f' and {len(left_out) - 10} more' if len(left_out) > 10 else ''}."
        )
    lines += [f"{'Warning' if note.severity == 'warning' else 'Note'}: {note.text}" for note in study.notes]
    # Control characters in a name or a label would be commands to a terminal.
    return "".join(char if char.isprintable() or char == "\n" else "?" for char in "\n".join(lines).rstrip())


def _figure_lines(assessment: Assessment | ClassAssessment) -> list[str]:
    writers: dict[str, Any] = {
        "rows": amount,
        "accuracy": percent,
        "macro_f1": decimal,
        "share_answered": percent,
        "cost": amount,
    }
    if isinstance(assessment, Assessment):
        writers = dict.fromkeys(("rows", *OUTCOMES), amount) | dict.fromkeys(
            ("precision", "recall", "specificity", "accuracy"), percent
        )
        writers |= {"f1": decimal, "roc_auc": decimal} | (
            {"cost": amount} if assessment.decision.costs else {}
        )
    names = {
        "tp": "caught (TP)",
        "fp": "false alarms (FP)",
        "fn": "missed (FN)",
        "tn": "cleared (TN)",
        "f1": "F1",
        "macro_f1": "macro F1",
        "roc_auc": "AUC",
    }
    summaries = assessment.summaries
    lines = [" " * 18 + "".join(f"{part if len(summaries) > 1 else 'all rows':>14}" for part in summaries)]
    for key, write in writers.items():
        lines.append(
            f"{names.get(key, key.replace('_', ' ')):<18}"
            + "".join(f"{write(summary[key]):>14}" for summary in summaries.values())
        )
    return lines
