"""Several labels' results as plain data, and as a few readable lines."""

from collections.abc import Sequence

from ..arrays import Json, for_json
from ..labels.averages import QUESTION, averages, each_or_one, figures_table
from ..labels.label_set import LabelSet
from ..messages import Note
from ..study.study import Study
from ..wording import counted
from .summary import as_dict, note_dicts, note_lines, paragraphs, table_lines


def labels_dict(labels: LabelSet, notes: Sequence[Note]) -> Json:
    borrowed = [note for note in labels.own_notes if note.code == "rare-labels"]

    def usual(study: Study) -> Json:
        is_borrower = study.run.spec.target in labels.borrowers
        return as_dict(study, (*(borrowed if is_borrower else ()), *study.notes))

    return {
        "labels": labels.map(usual),
        "averages": averages_dict(labels),
        "one_threshold": for_json(each_or_one(labels)),
        "notes": note_dicts(notes),
    }


def averages_dict(labels: LabelSet) -> Json:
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
