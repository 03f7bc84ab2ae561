"""Trees in SQL: each is a nested CASE, and they are added in the app's order so that ties fall alike."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Flags, Floats
from ...messages import InputError
from ...models.encoder import CategoryTerm, Encoder, NumberTerm, Term
from ...models.families.trees import Trees
from .column_values import SqlColumns
from .dialects import real
from .steps import Steps
from .term_values import level_value, named_values, number_value

# SQLite refuses an expression more than 1,000 operators deep, and a subquery counts twice.
MOST_TREES_IN_A_SUM = 400
MOST_LEAVES = 20_000
LARGEST = 1e300


def check_trees(trees: Trees) -> None:
    # Among three or more classes, a tree of shares is written once for each.
    copies = trees.values.shape[1] if trees.values.shape[1] > 2 else 1
    leaves = copies * (len(trees.cuts) + len(trees.roots)) // 2
    in_a_sum = len(trees.roots) * trees.values.shape[1] // len(trees.start)
    if leaves > MOST_LEAVES or in_a_sum > MOST_TREES_IN_A_SUM:
        raise InputError(
            f"SQL carries up to {MOST_LEAVES:,} leaves and {MOST_TREES_IN_A_SUM} trees a class, and this"
            f" model needs {leaves:,} and {in_a_sum:,}. Train fewer or smaller trees, or export it.",
            "param max_leaf_nodes=N",
            "export_model",
        )


def tree_sums(
    encoder: Encoder, trees: Trees, columns: SqlColumns, steps: Steps, outputs: Sequence[int], sign: int
) -> list[str]:
    """Each of these outputs' sum over the trees, times `sign`: log-odds, or the total of a class's shares."""
    tests, children = _tests(encoder, trees, columns, steps), trees.children.tolist()
    sizes = [1] * len(children)
    for node in reversed(tests):
        sizes[node] += sum(sizes[child] for child in children[node])

    def case(node: int, values: Floats, indent: str) -> str:
        """Only the smaller branch of each split is nested, since databases limit how deep a CASE may go."""
        lines = []
        while node in tests:
            side = int(sizes[children[node][1]] < sizes[children[node][0]])
            branch = case(children[node][side], values, indent + "  ")
            lines.append(f"\n{indent}WHEN {tests[node][side]} THEN {branch}")
            node = children[node][1 - side]
        return f"CASE{''.join(lines)}\n{indent}ELSE {real(values[node])} END" if lines else real(values[node])

    turns, sums = len(trees.start) // trees.values.shape[1], []
    for output in outputs:
        values, start = sign * trees.values[:, output // turns], sign * trees.start[output]
        roots = trees.roots[output % turns :: turns].tolist()
        # Without the cast, some databases would add the leaves as decimals, and round otherwise.
        terms = [columns.write("double", case(root, values, " " * 6)) for root in roots]
        sums.append("\n    + ".join([real(start), *terms] if start else terms))
    if not columns.dialect.names_steps and sum(map(len, sums)) > columns.dialect.most_characters:
        text = f"These trees are too long to write for {columns.dialect.title}, which cannot name its steps."
        raise InputError(f"{text} Choose another dialect, or export the model.", "sql_dialect")
    return sums


def _tests(encoder: Encoder, trees: Trees, columns: SqlColumns, steps: Steps) -> dict[int, tuple[str, str]]:
    """For each node that splits, in order, the conditions for its first and its second child."""
    is_split = trees.children[:, 0] != np.arange(len(trees.cuts))
    used = []
    for term, block in encoder.blocks(Term):
        nodes = np.flatnonzero(is_split & (block.start <= trees.features) & (trees.features < block.stop))
        if len(nodes):
            used.append((term, nodes, trees.features[nodes] - block.start))
    names = named_values(steps, {term: _value(columns, term) for term, _, _ in used}).values()
    tests: dict[int, tuple[str, str]] = {}
    for name, (term, nodes, offsets) in zip(names, used, strict=True):
        if isinstance(term, NumberTerm):
            bounds = map(real, _bounds(term, trees.cuts[nodes]))
            pairs = [(f"{name} <= {bound}", f"{name} > {bound}") for bound in bounds]
        else:
            levels = zip(offsets, trees.cuts[nodes], strict=True)
            pairs = [_level_tests(name, offset, cut) for offset, cut in levels]
        tests.update(zip(nodes.tolist(), pairs, strict=True))
    return dict(sorted(tests.items()))


def _value(columns: SqlColumns, term: Term) -> str:
    """A number with its blanks filled, or the position of a category's level."""
    if isinstance(term, NumberTerm):
        return number_value(columns, term, blank=real(term.fill))
    assert isinstance(term, CategoryTerm)
    return level_value(columns, term, map(str, range(len(term.levels))), "-1")


def _level_tests(name: str, level: int, cut: float) -> tuple[str, str]:
    if 0 <= cut < 1:
        return f"{name} != {level}", f"{name} = {level}"
    return ("1 = 1", "1 = 0") if cut >= 1 else ("1 = 0", "1 = 1")


def _bounds(term: NumberTerm, cuts: Floats) -> Floats:
    """For each cut, the largest number that does not pass it once it is encoded in single precision."""
    with np.errstate(over="ignore"):
        passing = least_where(lambda values: term.encoded(values)[0].astype(np.float32) > cuts, len(cuts))
    return np.nextafter(passing, -np.inf)


def least_where(holds: Callable[[Floats], Flags], count: int, widest: float = LARGEST) -> Floats:
    """The least float within ±widest at which each of `count` rising conditions holds, by bisection."""

    def as_floats(places: np.ndarray) -> Floats:
        """Positive floats are in the order of their bits."""
        return np.sign(places) * np.abs(places).view(np.float64)

    high = np.full(count, widest, np.float64).view(np.int64)
    low = -high
    for _ in range(65):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        is_held = holds(as_floats(middle))
        low, high = np.where(is_held, low, middle), np.where(is_held, middle, high)
    return as_floats(high)
