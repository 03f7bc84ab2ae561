"""A fitted tree as branches that can be read: conditions in the table's own columns and units."""

from dataclasses import dataclass

from ..arrays import Floats
from ..models.families.trees import Trees
from ..models.pipeline import Model


@dataclass(frozen=True, eq=False)
class Branch:
    conditions: tuple[tuple[str, str], ...]  # column and test, from the root down
    rows: int
    values: Floats  # each class's share or, from boosting, what is added to one class's log-odds
    children: tuple[int, ...]


def branches(model: Model, index: int = 1) -> dict[int, Branch]:
    """One tree's branches by node, root first. Of many trees, it is the first that scores class `index`."""
    trees = model.predictor
    assert isinstance(trees, Trees)
    is_one_sum = len(trees.start) == 1
    root = int(trees.roots[0 if is_one_sum or trees.link == "mean" else index])
    sign = -1 if is_one_sum and index == 0 else 1
    encoded_columns = [(term, offset) for term in model.encoder.terms for offset in range(len(term.names))]
    found: dict[int, Branch] = {}
    waiting: list[tuple[int, tuple[tuple[str, str], ...]]] = [(root, ())]
    for node, conditions in waiting:
        children = tuple(child for child in trees.children[node].tolist() if child != node)
        if children:
            term, offset = encoded_columns[trees.features[node]]
            column, *tests = term.split_text(offset, trees.cuts[node])
            waiting += [
                (child, (*conditions, (column, test))) for child, test in zip(children, tests, strict=True)
            ]
        found[node] = Branch(conditions, int(trees.sizes[node]), sign * trees.values[node], children)
    return found
