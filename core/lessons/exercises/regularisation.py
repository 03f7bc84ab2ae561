"""Penalties, choosing C from folds, and what a search costs."""

import numpy as np

from ..stage.exercise import RIGHT, Problem, figure, fill_in, pick
from ..stage.numbers import fixed, live, plain
from ..stage.panels import Listing

CS = ("0.01", "0.1", "1", "10", "100")


def penalties(random: np.random.Generator) -> Problem:
    weights, b = random.choice([0.5, 1, 2, 3, 4], 3, replace=False) * [1, -1, 1], int(random.integers(1, 5))
    l1, l2 = abs(weights).sum(), (weights**2).sum() / 2
    return fill_in(
        f"A model has the weights *{', '.join(map(plain, weights))}* and the intercept *{b}*. What"
        " are its penalties?",
        {"L1: Σ |w|": l1, "L2: ½ Σ w²": l2},
        f"L1 is {' + '.join(map(plain, abs(weights)))} = {live(l1)}, and L2 is"
        f" ({' + '.join(map(plain, weights**2))}) / 2 = {live(l2)}",
        {
            "The intercept is not penalised.": (l1 + b, l2 + b**2 / 2),
            "L1 adds the weights' sizes, without their signs.": (weights.sum(), l2),
            "L2 here is half of the sum of squares.": (l1, 2 * l2),
        },
    )


def choose_c(random: np.random.Generator) -> Problem:
    best = int(random.integers(1, 4))
    away = np.arange(5) - best
    folds = (0.45 + 0.04 * abs(away)[:, None] + random.uniform(-0.015, 0.015, (5, 3))).round(2)
    lucky = best + int(random.choice([-1, 1]))
    folds[lucky] += random.permutation([-0.12, 0.05, 0.08])
    training = 0.42 - 0.06 * away
    rows = [[c, fixed(own), *map(fixed, held)] for c, own, held in zip(CS, training, folds, strict=True)]
    options = dict.fromkeys(
        range(5), "Take the mean of the three folds for each C. For a loss, lower is better."
    )
    options |= {
        4: "That has the lowest training loss, as the largest C always will. Judge on the held-out folds.",
        lucky: "That has the best single fold, which is luck. Compare the means of the three.",
        best: RIGHT,
    }
    return pick(
        "These are log losses from a search. Which C do you choose?",
        {f"C = {CS[at]}": verdict for at, verdict in options.items()},
        f"C = {CS[best]} has the lowest held-out mean: ({' + '.join(map(fixed, folds[best]))}) / 3 ="
        f" {live(folds.mean(axis=1).min(), 3)}",
        Listing("", ("C", "Training", "Fold 1", "Fold 2", "Fold 3"), rows),
    )


def count_fits(random: np.random.Generator) -> Problem:
    cs, mixes, folds = int(random.integers(4, 9)), int(random.integers(2, 4)), int(random.choice([3, 5, 10]))
    return figure(
        f"GridSearchCV tries *{cs}* values of C and *{mixes}* of l1_ratio, with *{folds}* folds, and"
        " then refits the best on all the rows. How many models does it fit?",
        "Fits",
        cs * mixes * folds + 1,
        f"Every pair in every fold, and the refit: {cs} × {mixes} × {folds} + 1 ="
        f" {live(cs * mixes * folds + 1, 0)}",
        {
            "That leaves out the last fit, on all the rows.": cs * mixes * folds,
            "A grid tries every pair, so the counts multiply.": (cs + mixes) * folds + 1,
            "Each pair is fitted once in every fold.": cs * mixes + 1,
        },
        decimals=0,
    )


EXERCISES = {"Two penalties": penalties, "Choose C": choose_c, "Count the fits": count_fits}
