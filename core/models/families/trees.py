"""A decision tree and a random forest."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Integers
from ..parameters import CLASS_WEIGHT, TRUE_OR_FALSE, BySize, Parameter
from ..pipeline import FitSummary
from ..predictors import Trees
from .family import Family, Search, Workload

MOST_ROWS = 10_000_000
SHARE = (1e-9, 1)
DEPTH = Parameter("max_depth", "Depth", "no limit", whole=(1, 10_000))
TREE_VIEWS = ("Tree", "Importance", "One row", "Boundary", "Search")
DEPTHS = Search("max_depth", "the depth", (1, 2, 3, 4, 6, 8, 12, 20))


class Nodes(NamedTuple):
    """One tree, numbered from its own root."""

    is_leaf: Flags
    left: Integers
    right: Integers
    features: Integers
    cuts: Floats
    values: Floats
    sizes: Integers


def joined(link: str, start: Floats, trees: Sequence[Nodes]) -> Trees:
    lengths = [len(tree.cuts) for tree in trees]
    roots, nodes = np.cumsum([0, *lengths[:-1]]), Nodes(*map(np.concatenate, zip(*trees, strict=True)))
    children = np.column_stack([nodes.left, nodes.right]) + np.repeat(roots, lengths)[:, None]
    children[nodes.is_leaf] = np.flatnonzero(nodes.is_leaf)[:, None]
    features = np.where(nodes.is_leaf, 0, nodes.features)
    return Trees(link, start, roots, children, features, nodes.cuts, nodes.values, nodes.sizes)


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


def _to_arrays(estimator: Any) -> tuple[Trees, FitSummary]:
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
    predictor = joined("mean", np.zeros(estimator.n_classes_), trees)
    depth = max(int(tree.max_depth) for tree in grown)
    return predictor, FitSummary(depth=depth, smallest_leaf=int(predictor.sizes.min()))


def _amount(value: Any, whole: float) -> float:
    """A parameter that is a count, a share or the name of a function."""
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
    to_arrays=_to_arrays,
    views=TREE_VIEWS,
    is_linear=False,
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
    uses_many_cores=True,
    to_arrays=_to_arrays,
    views=TREE_VIEWS,
    is_linear=False,
)
