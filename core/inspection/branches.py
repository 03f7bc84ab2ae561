"""A fitted tree as branches that can be read: conditions in the table's own columns and units."""

from dataclasses import dataclass

import pandas as pd

from ..arrays import Floats
from ..models.encoder import EPOCH, Encoder
from ..models.pipeline import Model
from ..models.predictors import Trees


@dataclass(frozen=True, eq=False)
class Branch:
    conditions: tuple[tuple[str, str], ...]  # column and test, from the root down
    rows: int
    values: Floats  # each class's share or, from boosting, what is added to one class's log-odds
    children: tuple[int, ...]


def branches(model: Model, index: int = 1) -> dict[int, Branch]:
    """By node, from the root. Of many trees, the first that speaks of the class at `index`."""
    trees = model.predictor
    assert isinstance(trees, Trees)
    is_one_sum = len(trees.start) == 1
    root = int(trees.roots[0 if is_one_sum or trees.link == "mean" else index])
    sign = -1 if is_one_sum and index == 0 else 1
    found: dict[int, Branch] = {}
    waiting: list[tuple[int, tuple[tuple[str, str], ...]]] = [(root, ())]
    for node, conditions in waiting:
        children = tuple(child for child in trees.children[node].tolist() if child != node)
        if children:
            column, *tests = _question(model.encoder, trees.features[node], trees.cuts[node])
            waiting += [
                (child, (*conditions, (column, test))) for child, test in zip(children, tests, strict=True)
            ]
        found[node] = Branch(conditions, int(trees.sizes[node]), sign * trees.values[node], children)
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
