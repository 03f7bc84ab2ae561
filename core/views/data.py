"""Sentences about a table and its task."""

import numpy as np

from ..data.task import Problem
from ..wording import amount, counted, listed, percent

MOST_CLASSES_LISTED = 12


def task_sentence(problem: Problem, positive: str | None) -> str:
    task = problem.task
    label = f"{task.target} = {positive}" if positive else f"{task.target} ({len(problem.classes)} classes)"
    if task.class_scores:
        return f"Judge a score for each class against {label}."
    if task.scores:
        return f"Judge {listed(task.scores)} against {label}."
    return f"Predict {label} from {counted(len(problem.features), 'column')}."


def class_counts(problem: Problem) -> str:
    weights = None if problem.weights is None else problem.weights[problem.rows]
    sizes = np.bincount(problem.truth[problem.rows], weights, len(problem.classes))
    each = [
        f"{name}: {amount(size)} ({percent(size / sizes.sum())})"
        for name, size in zip(problem.classes, sizes, strict=True)
    ]
    if len(each) > MOST_CLASSES_LISTED:
        each = [f"from {amount(sizes.min())} to {amount(sizes.max())} in a class"]
    return " · ".join([counted(len(problem.rows), "row") + ("" if weights is None else ", weighted"), *each])
