"""A fitted tree, as boxes on the plane and as a diagram."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...views.palette import MUTED, SERIES
from .marks import Mark, boxes, dots, label, line, strokes
from .numbers import fixed
from .plane import ACROSS, UP

LEAF = -1  # scikit-learn's mark for no child


def leaves(
    nodes: Any, node: int = 0, box: Any = (ACROSS.low, UP.low, ACROSS.high, UP.high)
) -> Iterator[tuple[Any, int]]:
    """Each leaf's lower and upper corners, and its answer."""
    if nodes.children_left[node] == LEAF:
        yield box, int(nodes.value[node].argmax())
        return
    for child, edge in ((nodes.children_left[node], 2), (nodes.children_right[node], 0)):
        part = list(box)
        part[edge + nodes.feature[node]] = nodes.threshold[node]
        yield from leaves(nodes, child, part)


def patches(tree: Any) -> list[Mark]:
    corners, answers = (np.array(each) for each in zip(*leaves(tree.tree_), strict=True))
    x0, y0, x1, y1 = corners.T
    fills = [
        boxes(x0[rows], y0[rows], x1[rows], y1[rows], SERIES[side], opacity=0.25)
        for side, rows in enumerate((answers == 0, answers == 1))
    ]
    return [*fills, strokes([*x0, *x0], [*y0, *y0], [*x1, *x0], [*y0, *y1], MUTED, size=0.4)]


def diagram(nodes: Any) -> list[Mark]:
    """The tree drawn downwards. Nodes stand in left-to-right order, so that no two questions overlap."""
    branches, words = [], []

    def place(node: int, depth: int, left: int) -> tuple[float, int]:
        if nodes.children_left[node] == LEAF:
            words.append(dots(left, 0.3 - depth, SERIES[int(nodes.value[node].argmax())], size=2.2))
            return left, left + 1
        yes, middle = place(nodes.children_left[node], depth + 1, left)
        no, right = place(nodes.children_right[node], depth + 1, middle)
        branches.append(line([yes, yes, no, no], -depth - np.array([0.52, 0, 0, 0.52]), MUTED, size=0.6))
        question = f"x{'₁₂'[nodes.feature[node]]} ≤ {fixed(nodes.threshold[node])}"
        words.append(label((yes + no) / 2, 0.27 - depth, question))
        return (yes + no) / 2, right

    place(0, 0, 0)
    return [*branches, *words]
