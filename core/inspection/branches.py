"""A fitted tree as branches that can be read: conditions in the table's own columns and units."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Floats
from ..models.encoding import EPOCH, Encoder
from ..models.estimators import members
from ..models.fitting import Fitted

LEAF = -1


@dataclass(frozen=True, eq=False)
class Branch:
    conditions: tuple[tuple[str, str], ...]  # column and test, from the root down
    rows: int
    shares: Floats
    children: tuple[int, ...]


def branches(model: Fitted) -> dict[int, Branch]:
    """By node, with the root at 0. Of a forest, its first tree."""
    nodes = members(model.estimator)[0].tree_
    found: dict[int, Branch] = {}
    conditions: dict[int, tuple[tuple[str, str], ...]] = {0: ()}
    # scikit-learn numbers every node after its parent.
    for node in range(nodes.node_count):
        children = (int(nodes.children_left[node]), int(nodes.children_right[node]))
        if children[0] != LEAF:
            column, *tests = _question(model.encoder, nodes.feature[node], nodes.threshold[node])
            for child, test in zip(children, tests, strict=True):
                conditions[child] = (*conditions[node], (column, test))
        rows, shares = int(nodes.n_node_samples[node]), nodes.value[node, 0]
        found[node] = Branch(conditions[node], rows, shares, () if children[0] == LEAF else children)
    return found


def _question(encoder: Encoder, feature: int, cut: float) -> tuple[str, str, str]:
    """The column, and the tests that lead left and right."""
    if feature >= len(encoder.numbers):
        levels = [(term.name, level) for term in encoder.categories for level in term.level_names]
        column, level = levels[feature - len(encoder.numbers)]
        return column, f"is not {level}", f"is {level}"
    number = encoder.numbers[feature]
    value = cut * number.spread + number.centre
    if number.part == "days":
        written = f"{EPOCH + pd.Timedelta(days=value):%Y-%m-%d}"
    else:
        # Trees hold their cuts in single precision, so a cut at 0 comes back as a speck.
        written = f"{float(f'{value:.5g}') if abs(value) > 1e-6 * number.spread else 0:,.10g}"
    return number.column, f"≤ {written}", f"> {written}"
