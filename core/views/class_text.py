"""Sentences and tables about three or more classes."""

import numpy as np
import pandas as pd

from ..rules.evaluation import ClassEvaluation
from ..scoring.multiclass import ClassFigures, confused_pairs
from ..wording import amount, bracketed, cost_against, counted, decimal, listed, percent

VOTES = (
    "One-vs-one gives votes, not probabilities. That rules out cross-entropy, calibration, "
    "answering only when sure, and deciding by expected cost."
)


def accuracy_sentence(figures: ClassFigures) -> str:
    if figures.accuracy is None:
        return f"On {figures.origin.rows}, none is answered."
    answered = f"{percent(figures.share_answered)} are answered, and " if figures.share_answered < 1 else ""
    accuracy = bracketed(figures.accuracy, figures.intervals["accuracy"], percent)
    sentence = f"On {figures.origin.rows}, {answered}{accuracy} of answers are right."
    matrix, classes = np.array(figures.matrix), list(figures.per_class)
    for first, second in confused_pairs(matrix)[:1]:
        times = counted(matrix[first, second] + matrix[second, first], "time")
        sentence += f" “{classes[first]}” and “{classes[second]}” are confused most, {times}."
    return sentence


def saving_sentence(evaluation: ClassEvaluation, split: str) -> str:
    saving = evaluation.rule.saving(evaluation.run.splits[split])
    return (
        f"On {evaluation.rows_text(split)}, deciding by least expected cost"
        f" changes {counted(saving['answers_changed'], 'answer')} and costs {amount(saving['cost'])}:"
        f" {cost_against(saving['cost'], saving['most_likely_cost'])} taking the most likely class."
    )


def report_table(figures: ClassFigures, *, as_text: bool = False) -> pd.DataFrame:
    """Each class's figures, and their averages."""
    answered = sum(map(sum, figures.matrix))
    averages = [(f"{kind} average", each | {"support": answered}) for kind, each in figures.averages.items()]
    lines = [*figures.per_class.items(), *averages]
    headings = {"precision": "Precision", "recall": "Recall", "f1": "F1", "support": "Rows"}
    if figures.share_answered < 1:
        headings |= {
            "recall": "Recall of those answered",
            "f1": "F1 of those answered",
            "support": "Rows answered",
        }
    table = pd.DataFrame([each for _, each in lines], dtype=float)[list(headings)]
    if as_text:
        table = table.map(decimal).assign(support=table["support"].map(amount))
    table.insert(0, "Class", [label for label, _ in lines])
    return table.rename(columns=headings)


def overall_sentence(figures: ClassFigures) -> str:
    share = figures.share_answered
    answered = f" on the {percent(share)} of rows that are answered, as in the table; answered or not"
    others = [f"cross-entropy {decimal(figures.cross_entropy)}"]
    others += [f"top-{k} accuracy {percent(accuracy)}" for k, accuracy in figures.top_k_accuracy.items()]
    return f"Macro F1 is {decimal(figures.macro_f1)}{answered if share < 1 else ''}, {listed(others)}."


def matrix_table(figures: ClassFigures) -> pd.DataFrame:
    table = pd.DataFrame(figures.matrix, columns=list(figures.per_class)).map(amount)
    table.insert(0, "True class ↓ answer →", list(figures.per_class), allow_duplicates=True)
    return table


def pairs_table(figures: ClassFigures) -> pd.DataFrame:
    matrix, classes = np.array(figures.matrix), list(figures.per_class)
    lines = [
        (classes[a], classes[b], matrix[a, b], matrix[b, a], matrix[a, b] + matrix[b, a])
        for a, b in confused_pairs(matrix)
    ]
    return pd.DataFrame(lines, columns=["A", "B", "A as B", "B as A", "Both"])
