"""What a feature's values show beside the label: that it leaks, or that merged spellings differ."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.columns import tally
from ..dataset.dataset import Dataset
from ..dataset.leaks import find_leaks
from ..reading import category_key
from ..wording import quoted
from .guess import Answer, Guess

LEAKING_COST = "a cost that gives the label away"
_FEWEST_ROWS = 10  # of a spelling or a class, for a chi-squared test


def leaks(dataset: Dataset) -> Iterator[Guess]:
    """A leaking feature stays, since only the user knows whether it is known before the outcome."""
    found = find_leaks(dataset, [name for name, kind in dataset.features.items() if kind != "text"])
    for how in dict.fromkeys(found.values()):
        names = [name for name in found if found[name] == how]
        subject = quoted(names) if len(names) == 1 else f"Each of {quoted(names)}"
        text = (
            f"{subject} {how}. If it is known only after the outcome, leave it out, "
            "or the results will not hold on new cases."
        )
        label = "Leave it out" if len(names) == 1 else "Leave the first out"
        yield Guess("warning", "leak", text, (Answer(label, {"drop": names[0]}),))


def leaking_costs(dataset: Dataset) -> Iterator[Guess]:
    """An amount is known beforehand, and stays a feature. A loss is known only afterwards."""
    spec = dataset.spec
    costs = [name for name in spec.cost_columns if name in dataset.features and name not in spec.keep]
    for name, how in find_leaks(dataset, costs).items():
        text = f'The cost column "{name}" is not a feature: it {how}. Keep it if it is known beforehand.'
        sets = {"non_features": ((name, LEAKING_COST),)}
        yield Guess("confirmed", "cost-leak", text, (Answer("Keep", {"keep": name}),), sets)


def merged_spellings(dataset: Dataset) -> Iterator[Guess]:
    """Spellings that were read as one category, such as AA and Aa, but whose rows differ in their labels."""
    spec = dataset.spec
    for name, spellings in dataset.table.spellings.items():
        if spec.has_own_scores or name in (spec.target, *spec.drop, *spec.texts):
            continue
        rows = dataset.rows[dataset.rows < len(spellings)]  # a test file's rows come after these
        rows = rows[spellings.codes[rows] >= 0]
        shape = len(spellings.categories), len(dataset.classes)
        cells = tally(spellings.codes[rows], dataset.y_true[rows], shape)
        common = np.flatnonzero(cells.sum(axis=1) >= _FEWEST_ROWS)
        for places in pd.Series(common).groupby(spellings.categories[common].map(category_key)).agg(list):
            if len(places) > 1 and _differ_by_class(cells[places]):
                text = (
                    f'In "{name}", {quoted(spellings.categories[places])} were read as one value, but their '
                    "rows have different labels. Does letter case count?"
                )
                apart = Answer("Keep them apart", {"kind": (name, "exact")})
                as_one = Answer("They are one value", {"kind": (name, "category")})
                yield Guess("question", "which-spellings", text, (apart, as_one))
                break


def _differ_by_class(cells: Floats) -> bool:
    """Pearson's chi-squared test of a table of counts."""
    from scipy.stats import chi2_contingency  # slow to import

    cells = cells[:, cells.sum(axis=0) >= _FEWEST_ROWS]
    return bool(cells.sum(axis=1).all() and chi2_contingency(cells, correction=False).pvalue < 0.001)
