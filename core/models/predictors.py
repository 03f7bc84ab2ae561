"""From an encoded matrix to a score for each class. An exported model carries this file's source."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from math import isqrt

import numpy as np
import scipy

from ..arrays import Floats, Integers

# Rows times trees walked together: enough to hide Python's overhead, and few enough to stay in the cache.
WALKS_AT_A_TIME = 32_768


def _from_log_odds(sums: Floats) -> Floats:
    if sums.shape[1] > 1:
        return scipy.special.softmax(sums, axis=1)
    second = scipy.special.expit(sums)
    return np.hstack([1 - second, second])


def _against_the_rest(sums: Floats) -> Floats:
    """Each model's probability over their total, in logs so that an outlier cannot give 0 over 0."""
    return scipy.special.softmax(-np.logaddexp(0, -sums), axis=1)


def _votes(sums: Floats) -> Floats:
    """A model for each pair of classes. Their margins add under a third of a vote, which breaks ties."""
    classes = isqrt(2 * sums.shape[1]) + 1
    votes, margins = np.zeros((2, len(sums), classes))
    for margin, (first, second) in zip(sums.T, combinations(range(classes), 2), strict=True):
        votes[:, first] += margin <= 0
        votes[:, second] += margin > 0
        margins[:, first] -= margin
        margins[:, second] += margin
    return votes + margins / (3 * (np.abs(margins) + 1))


# How a predictor's sums become scores.
LINKS: dict[str, Callable[[Floats], Floats]] = {
    "logit": _from_log_odds,
    "ovr": _against_the_rest,
    "ovo": _votes,
    "mean": lambda shares: shares,
}


@dataclass(frozen=True, eq=False)
class Linear:
    link: str
    weights: Floats  # a row for each class or pair of classes; with two classes, one for the second
    intercepts: Floats

    def sums(self, matrix: Floats) -> Floats:
        return matrix @ self.weights.T + self.intercepts


@dataclass(frozen=True, eq=False)
class Trees:
    """All trees' nodes end to end. A node comes after its parent, and a leaf is both its own children."""

    link: str
    start: Floats  # the sums before any tree
    roots: Integers
    children: Integers  # a pair for each node: at or below its cut, and above it
    features: Integers
    cuts: Floats
    values: Floats  # a row for each node. With one column, the trees take the sums in turn.
    sizes: Integers  # training rows

    def sums(self, matrix: Floats) -> Floats:
        sums = np.tile(self.start, (len(matrix), 1))
        for first in range(0, len(matrix), WALKS_AT_A_TIME // 4):
            rows = slice(first, first + WALKS_AT_A_TIME // 4)
            for tree, leaves in enumerate(self._leaves(_single(matrix[rows]))):
                sums[rows, self.columns_of(tree)] += self.values.take(leaves, axis=0)
        return sums / self.divisor

    @property
    def divisor(self) -> int:
        return len(self.roots) if self.link == "mean" else 1

    def columns_of(self, tree: int) -> slice:
        """The sums that a tree adds to."""
        first = tree * self.values.shape[1] % len(self.start)
        return slice(first, first + self.values.shape[1])

    def paths(self, row: Floats) -> Integers:
        """The nodes that one row passes, by depth and tree. A finished path stays at its leaf."""
        path, cells = [self.roots], _single(row)
        while ((deeper := self._step(path[-1], cells, 0)) != path[-1]).any():
            path.append(deeper)
        return np.array(path)

    def _step(self, nodes: Integers, cells: Floats, row_starts: Integers | int) -> Integers:
        is_above = cells.take(row_starts + self.features.take(nodes)) > self.cuts.take(nodes)
        return self.children.take(2 * nodes + is_above)

    def _leaves(self, matrix: Floats) -> Iterator[Integers]:
        rows, together = len(matrix), WALKS_AT_A_TIME // len(matrix)
        for first in range(0, len(self.roots), together):
            roots = self.roots[first : first + together]
            nodes: Integers = np.repeat(roots, rows)
            starts: Integers = np.tile(np.arange(rows) * matrix.shape[1], len(roots))
            leaves = nodes.copy()
            walking: Integers = np.arange(len(nodes))
            while len(walking):
                for _ in range(4):
                    nodes = self._step(nodes, matrix, starts)
                leaves[walking] = nodes
                unfinished = np.flatnonzero(self.children.take(2 * nodes) != nodes)
                nodes, starts, walking = (each.take(unfinished) for each in (nodes, starts, walking))
            yield from leaves.reshape(len(roots), rows)


def _single(matrix: Floats) -> Floats:
    """Trees are grown in single precision, so a value must be rounded as it was then."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(matrix, dtype=np.float32)


Predictor = Linear | Trees
