"""Kinds of problem, and a probability from neighbours."""

import numpy as np

from ..stage.exercise import RIGHT, Problem, figure, pick
from ..stage.numbers import live
from ..stage.panels import Listing

MEANINGS = {
    "Binary": "one answer, of two",
    "Multiclass": "one answer, of several that have no order",
    "Multi-label": "any number of tags, each a yes or no",
    "Multi-output": "several questions, each with its own classes",
    "Ordinal": "one answer, of several that have an order",
}
TASKS = {
    "Give a hotel one to five stars, from its reviews.": "Ordinal",
    "Mark every instrument that plays in a song.": "Multi-label",
    "Say whether a loan will be repaid.": "Binary",
    "From a photo, name both a car's make and its colour.": "Multi-output",
    "Say which of twelve languages a sentence is in.": "Multiclass",
    "List the allergens in a recipe, if it has any.": "Multi-label",
    "Grade a burn as mild, moderate or severe.": "Ordinal",
    "Read one handwritten digit of a postcode.": "Multiclass",
    "Give a support ticket a team, and also a language.": "Multi-output",
    "Say whether a weld is sound or cracked.": "Binary",
}


def which_kind(random: np.random.Generator) -> Problem:
    task, kind = list(TASKS.items())[random.integers(len(TASKS))]
    options = {
        name: RIGHT if name == kind else f"{name} means {meaning}. Is that what one row gets here?"
        for name, meaning in MEANINGS.items()
    }
    return pick(f"*{task}* Which kind of problem is that?", options, f"{kind}: {MEANINGS[kind]}.")


def vote(random: np.random.Generator) -> Problem:
    distances, is_orange = random.choice(np.arange(2, 30), 7, replace=False) / 10, random.random(7) < 0.5
    k = int(random.choice([3, 5]))
    nearest = is_orange[distances.argsort()[:k]]
    rows = [
        [f"{far:.1f}", "orange" if orange else "blue"]
        for far, orange in zip(distances, is_orange, strict=True)
    ]
    return figure(
        f"A new point has these seven neighbours. What probability of orange do the *{k}* nearest give it?",
        "Probability of orange",
        nearest.mean(),
        f"The {k} nearest are those up to {np.sort(distances)[k - 1]:.1f}. The share of them that is orange"
        f" is {nearest.sum()} / {k} = {live(nearest.mean())}",
        {
            "That is the probability of blue.": 1 - nearest.mean(),
            f"That lets all seven vote. Only the {k} nearest do.": is_orange.mean(),
            f"That takes the first {k} rows, but the table is not sorted by distance.": is_orange[:k].mean(),
            "That is the label that wins the vote. The probability is its share of the votes.": round(
                nearest.mean()
            ),
        },
        shows=Listing("", ("Distance", "Class"), rows),
    )


EXERCISES = {"Name the problem": which_kind, "Take a vote": vote}
