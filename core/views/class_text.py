"""Sentences and tables about three or more classes."""

import numpy as np
import pandas as pd

from ..rules.evaluation import ClassEvaluation
from ..rules.finding import with_interval
from ..scoring.multiclass import confused_pairs
from ..wording import amount, cost_against, counted, decimal, percent

VOTES = (
    "One-vs-one gives votes, not probabilities. That rules out cross-entropy, calibration, "
    "answering only when sure, and deciding by expected cost."
)


def _rows(evaluation: ClassEvaluation, split: str) -> str:
    which = f"{split} " if len(evaluation.summaries) > 1 else ""
    return f"{amount(evaluation.summaries[split]['rows'])} {which}rows"


def accuracy_sentence(evaluation: ClassEvaluation, split: str) -> str:
    summary, classes = evaluation.summaries[split], evaluation.run.classes
    answered = (
        ""
        if evaluation.rule.min_confidence is None
        else f"{percent(summary['share_answered'])} are answered, and "
    )
    sentence = (
        f"On {_rows(evaluation, split)}, {answered}{with_interval(summary, 'accuracy')} of answers are right."
    )
    matrix = np.array(summary["matrix"])
    for first, second in confused_pairs(matrix)[:1]:
        times = counted(matrix[first, second] + matrix[second, first], "time")
        sentence += f" “{classes[first]}” and “{classes[second]}” are confused most, {times}."
    return sentence


def saving_sentence(evaluation: ClassEvaluation, split: str) -> str:
    saving = evaluation.rule.saving(evaluation.run.splits[split])
    return (
        f"On {_rows(evaluation, split)}, deciding by least expected cost"
        f" changes {counted(saving['answers_changed'], 'answer')} and costs {amount(saving['cost'])}:"
        f" {cost_against(saving['cost'], saving['most_likely_cost'])} taking the most likely class."
    )


def report_table(evaluation: ClassEvaluation, split: str, *, as_text: bool = False) -> pd.DataFrame:
    summary = evaluation.summaries[split]
    answered = sum(figures["support"] for figures in summary["per_class"].values())
    lines = [
        *summary["per_class"].items(),
        *(
            (f"{kind} average", {**figures, "support": answered})
            for kind, figures in summary["averages"].items()
        ),
    ]
    table = pd.DataFrame(
        [(label, f["precision"], f["recall"], f["f1"], f["support"]) for label, f in lines],
        columns=["Class", "Precision", "Recall", "F1", "Rows"],
    )
    if as_text:
        table = table.assign(
            **{name: table[name].map(amount if name == "Rows" else decimal) for name in table.columns[1:]}
        )
    return table


def overall_sentence(evaluation: ClassEvaluation, split: str) -> str:
    summary = evaluation.summaries[split]
    share = summary["share_answered"]
    answered = f" on the {percent(share)} of rows that are answered, as in the table" if share < 1 else ""
    top = [f"top-{k} accuracy {percent(share)}" for k, share in summary["top_k_accuracy"].items()]
    return (
        f"Macro F1 is {decimal(summary['macro_f1'])}{answered}; "
        + ", ".join([f"cross-entropy {decimal(summary['cross_entropy'])}", *top])
        + "."
    )


def matrix_table(evaluation: ClassEvaluation, split: str) -> pd.DataFrame:
    classes = evaluation.run.classes
    table = pd.DataFrame(evaluation.summaries[split]["matrix"], columns=list(classes)).map(amount)
    table.insert(0, "True class ↓ answer →", classes, allow_duplicates=True)
    return table


def pairs_table(evaluation: ClassEvaluation, split: str) -> pd.DataFrame:
    matrix, classes = np.array(evaluation.summaries[split]["matrix"]), evaluation.run.classes
    lines = [
        (classes[a], classes[b], matrix[a, b], matrix[b, a], matrix[a, b] + matrix[b, a])
        for a, b in confused_pairs(matrix)
    ]
    return pd.DataFrame(lines, columns=["A", "B", "A as B", "B as A", "Both"])
