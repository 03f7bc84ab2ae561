"""The rule as a small JSON file, for a service in any language. docs/exports.md defines it."""

import json

from ..arrays import Json
from ..dataset.score_values import class_columns
from ..labels.label_set import Studies
from ..rules.decision import BestClass, CutOffs, costs_of
from ..runs.run import Run
from ..runs.written_columns import codes_for_missing, header
from ..study.study import Study
from .encoding import check_encoding
from .summary import CUT_KEYS

RULE_FORMAT = 1


def check_rule(study: Study) -> None:
    costs_of(study.rule.decision, "A rule file")
    check_encoding(study, with_model=False)


def rule_json(studies: Studies) -> str:
    if isinstance(studies, Study):
        fields = rule_fields(studies)
    else:
        fields = {"labels": studies.map(rule_fields)}
        if studies.own_notes:
            fields["warnings"] = [note.text for note in studies.own_notes]
    return json.dumps({"format": RULE_FORMAT, **fields}, indent=2, allow_nan=False) + "\n"


def rule_fields(study: Study) -> Json:
    check_rule(study)
    run, decision = study.run, study.rule.decision
    fields = {
        "rule": study.rule.describe(),
        "score": header(run, run.label) if run.spec.scores else run.label,
        "positive": None,
        "direction": "<=" if decision.is_low else ">=",
        "threshold": None,
    }
    applying = {
        **{CUT_KEYS.get(name, name): cut for name, cut in decision.cuts.items()},
        **(_cut_offs(run, decision) if isinstance(decision, CutOffs) else _best_class(decision)),
        "passed": decision.labels[-1] if decision.can_pass else None,
        **_inputs(run, decision.columns),
        "warnings": study.evaluation.faults or None,
    }
    return fields | {name: value for name, value in applying.items() if value is not None}


def _cut_offs(run: Run, decision: CutOffs) -> Json:
    negative, positive, _ = decision.labels
    fields: Json = {"positive": positive, "negative": negative, "direction": decision.direction}
    if decision.segment_column:
        fields["segment_column"] = header(run, decision.segment_column)
        fields["segment_is_exact"] = run.facts.columns[decision.segment_column].exact
    if costs := costs_of(decision, "A rule file"):
        prices = {
            outcome: {
                "factor": term.factor,
                "column": header(run, term.column) if term.column else None,
                "plus": term.plus,
            }
            for outcome, term in costs.terms.items()
        }
        fields["expected_saving"] = {"costs": prices, "score_is_of_negative": decision.is_low}
    return fields


def _best_class(decision: BestClass) -> Json:
    return {
        "classes": decision.labels[:-1],
        "class_costs": decision.class_costs,
        "confidence_of": ("top" if decision.by_top_score else "answer") if decision.can_pass else None,
    }


def _inputs(run: Run, beside: tuple[str, ...]) -> Json:
    """How the user's own columns become scores, where a cell is not simply the number."""
    scores = [run.label] if run.spec.scores else run.spec.score_columns
    summed = class_columns(run.spec, run.classes) if run.spec.class_scores else {}
    grades = run.spec.score_format(run.label)
    missing = {
        header(run, name): codes for name in (*scores, *beside) if (codes := codes_for_missing(run, name))
    }
    return {
        "score_columns": {label: [header(run, name) for name in names] for label, names in summed.items()}
        or None,
        "grades": grades.words if grades.kind == "grades" else None,
        "missing": missing or None,
    }
