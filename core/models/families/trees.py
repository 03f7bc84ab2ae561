"""A decision tree and a random forest, and the predictor that they share with boosting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Integers
from ...wording import counted
from ..components import Predictor, ensure, outputs_for
from ..parameters import CLASS_WEIGHT, TRUE_OR_FALSE, BySize, Parameter
from .family import Family, Search, Workload
from .linear import from_log_odds

MOST_TREES = 200_000
# Rows times trees walked together: enough to hide Python's overhead, and few enough to stay in the cache.
WALKS_AT_A_TIME = 32_768
MOST_ROWS = 10_000_000
SHARE = (1e-9, 1)
DEPTH = Parameter("max_depth", "Depth", "no limit", whole=(1, 10_000))
TREE_VIEWS = ("Tree", "Importance", "One row", "Boundary", "Search")
DEPTHS = Search("max_depth", "the depth", (1, 2, 3, 4, 6, 8, 12, 20))


@dataclass(frozen=True, eq=False)
class Trees(Predictor):
    """All trees' nodes end to end. A node comes after its parent, and a leaf is both its own children."""

    kind = "trees"
    is_single_precision = True
    link: Literal["mean", "logit"]  # the trees' class shares are averaged, or their log-odds are added
    start: Floats  # the sums before any tree
    roots: Integers
    children: Integers  # a pair for each node: at or below its cut, and above it
    features: Integers
    cuts: Floats
    values: Floats  # a row for each node. With one column, the trees take the sums in turn.
    sizes: Integers  # the training rows in each node
    depth: int

    def scores(self, matrix: Floats) -> Floats:
        sums = np.tile(self.start, (len(matrix), 1))
        for first in range(0, len(matrix), WALKS_AT_A_TIME // 4):
            rows = slice(first, first + WALKS_AT_A_TIME // 4)
            for tree, leaves in enumerate(self._leaves(_float32(matrix[rows]))):
                sums[rows, self._columns_of(tree)] += self.values.take(leaves, axis=0)
        return from_log_odds(sums) if self.sums_log_odds else sums / self._divisor

    def check(self, width: int, classes: int) -> None:
        count, nodes = self.cuts.size, np.arange(self.cuts.size)
        ensure(self.cuts.shape == self.features.shape == self.sizes.shape == (count,))
        ensure(self.children.shape == (count, 2), self.roots.ndim == 1, self.roots.size <= MOST_TREES)
        if self.sums_log_odds:
            ensure(self.start.shape == (outputs_for(classes),), self.values.shape == (count, 1))
            ensure(len(self.start) <= len(self.roots))
        else:
            ensure(self.start.shape == (classes,), self.values.shape == (count, classes))
            ensure(not self.start.any(), 0 <= self.values.min() <= self.values.max() <= 1 + 1e-9)
        is_split = (self.children != nodes[:, None]).any(axis=1)
        ensure(
            0 <= self.features.min() <= self.features.max() < width,
            # Children lie further on, so no walk loops; and each node is reached once, so these are trees.
            (self.children > nodes[:, None])[is_split].all(),
            np.array_equal(np.sort(np.append(self.roots, self.children[is_split])), nodes),
        )

    def describe(self) -> str:
        trees, leaf = counted(len(self.roots), "tree"), counted(int(self.sizes.min()), "row")
        return f"{trees}, up to {self.depth} deep, with at least {leaf} a leaf"

    def contributions(
        self, matrix: Floats, average: Floats, index: int, groups: Integers
    ) -> tuple[float, Floats]:
        """Saabas's method: each split on a row's path is credited with the change in the node's value."""
        column, sign = index, 1
        if len(self.start) == 1:  # the only sum is the second class's log-odds
            column, sign = 0, 1 if index else -1
        turns = len(self.start) // self.values.shape[1]
        roots, values = self.roots[column % turns :: turns], self.values[:, column // turns]
        cells, parts = _float32(matrix), np.zeros((len(matrix), groups.max() + 1))
        for some in np.array_split(roots, min(len(roots), 1 + len(roots) * len(matrix) // WALKS_AT_A_TIME)):
            nodes: Integers = np.repeat(some, len(matrix))
            rows: Integers = np.tile(np.arange(len(matrix)), len(some))
            while len(nodes):
                deeper = self._step(nodes, cells, rows * matrix.shape[1])
                places = rows * parts.shape[1] + groups[self.features[nodes]]
                np.add.at(parts.ravel(), places, values[deeper] - values[nodes])
                nodes, rows = deeper[deeper != nodes], rows[deeper != nodes]
        start = self.start[column] + values[roots].sum() / self._divisor
        return sign * float(start), sign * parts / self._divisor

    @property
    def sums_log_odds(self) -> bool:
        return self.link == "logit"

    @property
    def _divisor(self) -> int:
        return len(self.roots) if self.link == "mean" else 1

    def _columns_of(self, tree: int) -> slice:
        """The sums that a tree adds to."""
        first = tree * self.values.shape[1] % len(self.start)
        return slice(first, first + self.values.shape[1])

    def _step(self, nodes: Integers, cells: Floats, row_starts: Integers) -> Integers:
        is_above = cells.take(row_starts + self.features.take(nodes)) > self.cuts.take(nodes)
        return self.children.take(2 * nodes + is_above)

    def _leaves(self, matrix: Floats) -> Iterator[Integers]:
        """For each tree, the leaf that each row reaches."""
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


def _float32(matrix: Floats) -> Floats:
    """Trees are grown in single precision, so a value must be rounded as it was then."""
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(matrix, dtype=np.float32)


class Nodes(NamedTuple):
    """One tree, numbered from its own root."""

    is_leaf: Flags
    left: Integers
    right: Integers
    features: Integers
    cuts: Floats
    values: Floats
    sizes: Integers


def join_trees(link: Any, start: Floats, trees: Sequence[Nodes], depth: int) -> Trees:
    lengths = [len(tree.cuts) for tree in trees]
    roots, nodes = np.cumsum([0, *lengths[:-1]]), Nodes(*map(np.concatenate, zip(*trees, strict=True)))
    children = np.column_stack([nodes.left, nodes.right]) + np.repeat(roots, lengths)[:, None]
    children[nodes.is_leaf] = np.flatnonzero(nodes.is_leaf)[:, None]
    features = np.where(nodes.is_leaf, 0, nodes.features)
    return Trees(link, start, roots, children, features, nodes.cuts, nodes.values, nodes.sizes, depth)


def _parameters(leaf: BySize) -> tuple[Parameter, ...]:
    return (
        DEPTH,
        # A leaf of one row scores only 0 or 1, which leaves no threshold to choose.
        Parameter(
            "min_samples_leaf", "Smallest leaf", whole=(1, MOST_ROWS), real=(1e-9, 0.999), default=leaf
        ),
        Parameter("min_samples_split", "Smallest split", "2", whole=(2, MOST_ROWS), real=SHARE),
        Parameter("max_leaf_nodes", "Most leaves", "no limit", whole=(2, 1_000_000)),
        Parameter(
            "max_features",
            "Features per split",
            "Usual",
            whole=(1, 100_000),
            real=SHARE,
            choices=("sqrt", "log2"),
            offered=(("Square root", "sqrt"), ("Log 2", "log2"), ("Half", 0.5), ("All", 1.0)),
        ),
        Parameter("criterion", choices=("gini", "entropy", "log_loss")),
        Parameter("ccp_alpha", real=(0, 10)),
        Parameter("min_impurity_decrease", real=(0, 10)),
        CLASS_WEIGHT,
    )


def _tree(settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(**settings)


def _forest(settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(**settings, n_jobs=-1)


def _to_predictor(estimator: Any) -> Trees:
    grown = [each.tree_ for each in getattr(estimator, "estimators_", [estimator])]
    trees = [
        Nodes(
            is_leaf=tree.children_left < 0,
            left=tree.children_left,
            right=tree.children_right,
            features=tree.feature,
            cuts=tree.threshold,
            values=tree.value[:, 0],
            sizes=tree.n_node_samples,
        )
        for tree in grown
    ]
    depth = max(int(tree.max_depth) for tree in grown)
    return join_trees("mean", np.zeros(estimator.n_classes_), trees, depth)


def _amount(value: Any, whole: float) -> float:
    """The count that a parameter stands for. It may be a count, a share of `whole`, "sqrt" or "log2"."""
    named = {"sqrt": whole**0.5, "log2": np.log2(whole + 1)}
    return named.get(value) or (value * whole if isinstance(value, float) else value)


def _tree_workload(settings: dict[str, Any], rows: float, width: int, classes: int) -> Workload:
    depth = min(settings.get("max_depth", np.inf), np.log2(rows + 1))
    features = min(width, _amount(settings.get("max_features", width), width))
    leaves = 1 + 0.7 * rows / max(1, _amount(settings["min_samples_leaf"], rows))
    leaves = min(leaves, 2**depth, settings.get("max_leaf_nodes", np.inf))
    model = 2 * leaves * (50 + 8 * classes)
    return Workload(1e-3 + 2.5e-8 * rows * depth * (features + 1), 2 * model + 4 * rows * width, model)


def _forest_workload(settings: dict[str, Any], rows: int, width: int, classes: int) -> Workload:
    trees, draws = settings.get("n_estimators", 100), _amount(settings.get("max_samples", rows), rows)
    distinct = rows * (1 - np.exp(-draws / rows)) if settings.get("bootstrap", True) else rows
    tree = _tree_workload({"max_features": "sqrt", **settings}, distinct, width, classes)
    model = trees * tree.kept_bytes
    return Workload(trees * (tree.seconds + 1e-8 * draws), 2 * model + tree.bytes + 16 * draws, model)


TREE = Family(
    name="tree",
    label="decision tree",
    parameters=_parameters(BySize(2, least=5)),
    search=DEPTHS,
    build=_tree,
    workload=_tree_workload,
    predictor=Trees,
    to_predictor=_to_predictor,
    views=TREE_VIEWS,
    is_single_tree=True,
)
FOREST = Family(
    name="forest",
    label="random forest",
    parameters=(
        *_parameters(BySize(20, least=2)),
        Parameter("n_estimators", "Trees", "100", whole=(1, 2000)),
        Parameter("max_samples", whole=(1, 1_000_000), real=(1e-9, 10)),
        Parameter("bootstrap", choices=TRUE_OR_FALSE),
    ),
    search=DEPTHS,
    build=_forest,
    workload=_forest_workload,
    quicker_models=("boosting", "logistic"),
    uses_many_cores=True,
    predictor=Trees,
    to_predictor=_to_predictor,
    views=TREE_VIEWS,
)
