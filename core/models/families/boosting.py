"""Histogram gradient boosting."""

from typing import Any

import numpy as np

from ...messages import InputError
from ..components import outputs_for
from ..parameters import CLASS_WEIGHT, BySize, Parameter
from .family import Family, Search, Workload
from .trees import DEPTH, MOST_ROWS, SHARE, TREE_VIEWS, Nodes, Trees, join_trees


def _build(settings: dict[str, Any], width: int, classes: int) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    if "max_features" in settings:  # here it is always a share, and 1 must be written 1.0
        settings["max_features"] = float(settings["max_features"])
    # Early stopping would hold out rows of its own, with no regard for groups or time.
    return HistGradientBoostingClassifier(**settings, early_stopping=False)


def _nodes(nodes: np.ndarray) -> Nodes:
    is_leaf, left, right = nodes["is_leaf"] == 1, nodes["left"].astype(int), nodes["right"].astype(int)
    values, sizes = nodes["value"].copy(), nodes["count"].astype(int)
    # Only a leaf's value is kept to scale. To explain a row, a split takes the mean of the rows below it.
    for node in np.flatnonzero(~is_leaf)[::-1]:
        low, high = left[node], right[node]
        values[node] = (values[low] * sizes[low] + values[high] * sizes[high]) / sizes[node]
    return Nodes(is_leaf, left, right, nodes["feature_idx"], nodes["num_threshold"], values[:, None], sizes)


def _to_predictor(estimator: Any) -> Trees:
    # scikit-learn has no public way to these trees. The families' contract test checks what is read here.
    if not (hasattr(estimator, "_predictors") and hasattr(estimator, "_baseline_prediction")):
        raise InputError("Boosted trees cannot be read from this version of scikit-learn.", "model")
    grown = [tree.nodes for stage in estimator._predictors for tree in stage]
    depth = max(int(nodes["depth"].max()) for nodes in grown)
    return join_trees("logit", estimator._baseline_prediction[0], [_nodes(nodes) for nodes in grown], depth)


def _workload(settings: dict[str, Any], rows: int, width: int, classes: int) -> Workload:
    trees = settings.get("max_iter", 100) * outputs_for(classes)
    leaves = min(settings["max_leaf_nodes"], 2 + rows / settings["min_samples_leaf"])
    each = 1.8e-9 * rows * width * np.log2(2 * leaves) + leaves * (1e-4 + 2e-6 * width)
    # scikit-learn copies the matrix in double precision, and then as bins.
    return Workload(trees * each, 11 * rows * width + 30 * rows * classes, 220 * trees * leaves)


BOOSTING = Family(
    name="boosting",
    label="gradient boosting",
    parameters=(
        Parameter("max_iter", "Rounds", "100", whole=(1, 2000)),
        Parameter("learning_rate", "Learning rate", "0.1", real=(1e-6, 1)),
        # With no early stopping, small trees and a penalty keep a small table from being memorised.
        Parameter("max_leaf_nodes", "Most leaves", whole=(2, 1024), default=BySize(16, least=3, most=31)),
        DEPTH,
        Parameter(
            "min_samples_leaf", "Smallest leaf", whole=(1, MOST_ROWS), default=BySize(2, least=2, most=20)
        ),
        Parameter("l2_regularization", "L2 penalty", "10", real=(0, 1e9), default=10.0),
        Parameter("max_features", real=SHARE),
        Parameter("max_bins", whole=(2, 255)),
        CLASS_WEIGHT,
    ),
    search=Search("max_leaf_nodes", "the number of leaves", (2, 4, 8, 16, 32, 64)),
    build=_build,
    predictor=Trees,
    to_predictor=_to_predictor,
    workload=_workload,
    views=TREE_VIEWS,
    needs_float32_input=True,
    uses_many_cores=True,
)
