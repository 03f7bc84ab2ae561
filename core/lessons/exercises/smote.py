"""A made-up point, and how many are made."""

import numpy as np

from ..stage.exercise import Problem, fill_in
from ..stage.numbers import live
from .cases import one_of


def new_point(random: np.random.Generator) -> Problem:
    parent, partner = random.integers(1, 10, (2, 2))
    share = one_of(random, (0.2, 0.25, 0.3, 0.4, 0.75, 0.8))
    child = (1 - share) * parent + share * partner
    sums = (
        f"{name} is {start} + {share} × ({end} − {start}) = {live(value)}"
        for name, start, end, value in zip(("x₁", "x₂"), parent, partner, child, strict=True)
    )
    return fill_in(
        f"SMOTE starts at the rare case (*{parent[0]}*, *{parent[1]}*), picks its neighbour"
        f" (*{partner[0]}*, *{partner[1]}*), and draws the share *{share}*. Where is the new case?",
        {"x₁": child[0], "x₂": child[1]},
        ", and ".join(sums),
        {
            "That starts from the neighbour. Start from the case, and go towards the neighbour.": partner
            + share * (parent - partner),
            "That adds a share of the neighbour itself. Add a share of the gap between the two.": parent
            + share * partner,
            "That is the midpoint. SMOTE goes the share that it drew.": (parent + partner) / 2,
        },
    )


def how_many(random: np.random.Generator) -> Problem:
    common, rare = int(one_of(random, (400, 600, 900, 1500))), int(one_of(random, (20, 40, 50, 100)))
    made, tested = (common - rare) * 4 // 5, rare // 5
    return fill_in(
        f"You have *{common}* common and *{rare}* rare cases. You hold out a fifth of each class for"
        " testing, and use SMOTE, the right way, to make the classes even.",
        {"Cases made up": made, "Rare test cases": tested},
        f"Only the training rows are resampled: ({common} − {rare}) × 4 / 5 = {live(made, 0)}. The"
        f" test rows stay real: {rare} / 5 = {live(tested, 0)}",
        {
            "That resamples before the split, which puts made-up cases among the test rows.": (
                common - rare,
                common // 5,
            ),
            "That evens out the whole table. SMOTE may see the training rows alone.": (common - rare, tested),
            "That evens out the test rows too. They must stay as they came.": (made, common // 5),
            "That is the rare class's new size. Some of those cases are real.": (common * 4 // 5, tested),
        },
        decimals=0,
    )


EXERCISES = {"Make up a case": new_point, "Split first": how_many}
