"""Several labels as one JSON, one summary, one rule file, one table of decisions and one check."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import pandas as pd

from ..arrays import for_json
from ..labels.averages import QUESTION, averages, each_or_one, figures_table
from ..labels.label_set import LabelSet, evaluation_of, merged_notes
from ..labels.later_rows import ByLabel, LabelsCheck, check_labels
from ..messages import InputError, Note
from ..study.study import Study
from ..wording import counted
from .decisions import Decisions, decisions_for_rows, held_out_decisions
from .reports.check_report import check_dict
from .rule_file import RULE_FORMAT, check_rule, rule_fields
from .summary import as_dict, note_dicts, note_lines, paragraphs, table_lines


def labels_dict(labels: LabelSet, notes: Sequence[Note]) -> dict[str, Any]:
    borrowed = [note for note in labels.own_notes if note.code == "rare-labels"]

    def usual(study: Study) -> dict[str, Any]:
        is_borrower = study.run.spec.target in labels.borrowers
        return as_dict(study, (*(borrowed if is_borrower else ()), *study.notes))

    return {
        "labels": labels.map(usual),
        "averages": averages_dict(labels),
        "one_threshold": for_json(each_or_one(labels)),
        "notes": note_dicts(notes),
    }


def averages_dict(labels: LabelSet) -> dict[str, Any]:
    """`macro` and `micro` are those of the rows that judge. Each split has its own too."""
    by_split, judged = {split: averages(labels, split) for split in labels.splits}, labels.splits[-1]
    return for_json({"judged_on": judged, **by_split[judged], "tuning": None, "test": None} | by_split)


def rows_name(labels: LabelSet, split: str) -> str:
    return f"the {split} rows" if len(labels.splits) > 1 else "all rows, which also chose the thresholds"


def labels_text(labels: LabelSet, notes: Sequence[Note]) -> str:
    first, split = labels.first, labels.splits[-1]
    source = "a model for each" if first.run.model_spec else "your own scores"
    heading = f"{first.title}: {counted(len(labels.studies), 'label')}, with {source}."
    return paragraphs(
        [heading, f"The figures are of {rows_name(labels, split)}."],
        table_lines(figures_table(labels, split)),
        [f"{QUESTION} {each_or_one(labels)['answer']}"],
        note_lines(notes),
    )


def labels_rule(labels: LabelSet) -> str:
    labels.map(check_rule)
    fields = {"format": RULE_FORMAT, "labels": labels.map(rule_fields)}
    if warnings := [note.text for note in labels.own_notes]:
        fields["warnings"] = warnings
    return json.dumps(fields, indent=2, allow_nan=False) + "\n"


@dataclass(frozen=True, eq=False)
class LabelDecisions(Decisions):
    parts: dict[str, Decisions] = field(default_factory=dict)

    def with_typed_label(self, given: pd.DataFrame) -> pd.DataFrame:
        return reduce(lambda frame, part: part.with_typed_label(frame), self.parts.values(), given)

    def typed(self) -> pd.DataFrame:
        return _side_by_side(self.parts, [part.typed() for part in self.parts.values()])


def _side_by_side(parts: dict[str, Decisions], frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Each label's columns, named as in "toxic_decision", and the one split. An own score is not repeated."""
    named, splits = [], [frame["split"].dropna() for frame in frames if "split" in frame]
    for (label, part), frame in zip(parts.items(), frames, strict=True):
        is_given = part.study.run.model_spec is None and not evaluation_of(part.study).rule.decision.derived
        left_out = ["split", "score"] if is_given else ["split"]
        named.append(frame.drop(columns=left_out, errors="ignore").add_prefix(f"{label}_"))
    if splits:
        split = pd.concat(splits)
        named.append(split[~split.index.duplicated()].to_frame())
    return pd.concat(named, axis=1)


def label_decisions(labels: LabelSet, new: ByLabel | None = None) -> Decisions:
    """Of these rows, whose first note is then the check's answer; or else of the studies' own."""
    if new is None:
        parts, first_notes = labels.map(held_out_decisions), []
    else:
        note = _check_note(labels, new)
        parts = labels.map(lambda study: decisions_for_rows(study, new[study.run.spec.target], note))
        first_notes = [note]
    notes = merged_notes({label: part.notes for label, part in parts.items()})
    first, added = next(iter(parts.values())), _side_by_side(parts, [part.added for part in parts.values()])
    all_notes = tuple(dict.fromkeys([*first_notes, *labels.own_notes, *notes]))
    return LabelDecisions(first.study, first.table, added, all_notes, parts)


def _check_note(labels: LabelSet, new: ByLabel) -> Note:
    try:
        check = check_labels(labels, new)
    except InputError as error:
        return Note("not-checked", f"The rule was not checked on these rows. {error.text}", "warning")
    return Note("check", check.answer, "warning" if check.verdict == "fails" else "info")


def labels_check_dict(check: LabelsCheck) -> dict[str, Any]:
    return {
        "verdict": check.verdict,
        "answer": check.answer,
        "failing": check.with_verdict("fails"),
        "labels": {label: check_dict(each) for label, each in check.checks.items()},
        "notes": note_dicts(check.notes),
    }


def labels_check_text(check: LabelsCheck) -> str:
    return paragraphs(
        [check.answer], table_lines(check.table[["Label", "Verdict", "Why"]]), note_lines(check.notes)
    )
