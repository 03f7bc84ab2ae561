"""Likelihood and log loss, by hand."""

import numpy as np
from sklearn.metrics import log_loss

from ...views.palette import NEGATIVE, POSITIVE
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.marks import dots, line
from ..stage.numbers import fixed, live
from ..stage.panels import Axes, Listing, Scale, shares
from ..stage.play import Frame, play, slider
from .cases import STOPS

TEN_DAYS = Axes(
    "Ten days, and one probability for all", Scale("", -0.6, 9.6), shares("probability"), steers=True
)


def three_days(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray, Listing]:
    """What happened, the chance of biking, the chance given to what happened, and the table."""
    biked, p = (
        random.permutation([1, 0, int(random.integers(2))]),
        random.choice(np.arange(2, 10), 3, replace=False) / 10,
    )
    rows = [[f"{chance:g}", "biked" if did else "did not"] for chance, did in zip(p, biked, strict=True)]
    return biked, p, np.where(biked, p, 1 - p), Listing("", ("Chance of biking", "What happened"), rows)


def likelihood(random: np.random.Generator) -> Problem:
    biked, p, given, table = three_days(random)
    value = np.exp(-log_loss(biked, p, normalize=False))
    return figure(
        "What is the likelihood of these three days?",
        "Likelihood",
        value,
        f"Multiply the chances given to what happened: {' × '.join(f'{each:.1f}' for each in given)}"
        f" = {live(value, 3)}",
        {
            "That uses the chance of biking on every day. Where you did not bike, take 1 − p.": p.prod(),
            "That adds the chances. Those of independent days multiply.": given.sum(),
            "That is their mean. The chances of independent days multiply.": given.mean(),
        },
        decimals=3,
        shows=table,
    )


def mean_loss(random: np.random.Generator) -> Problem:
    biked, p, given, table = three_days(random)
    value = log_loss(biked, p)
    return figure(
        "What is the mean log loss of these three days?",
        "Log loss",
        value,
        "Take the chance given to what happened:"
        f" −({' + '.join(f'log({each:.1f})' for each in given)}) / 3 = {live(value)}",
        {
            "That uses the chance of biking on every day. Where you did not bike, take 1 − p.": -np.log(
                p
            ).mean(),
            "That is the total. Divide by the three days.": 3 * value,
            "That uses the log to base 10. Use the natural log, which is ln on a calculator.": value
            / np.log(10),
            "A loss is never negative: it is minus the log.": -value,
        },
        shows=table,
    )


def one_number(random: np.random.Generator) -> Problem:
    rides = int(random.choice([1, 2, 3, 4, 6, 7, 8, 9]))
    biked = np.arange(10) < rides
    days = (
        dots(np.flatnonzero(biked), 1, POSITIVE, size=1.5),
        dots(np.flatnonzero(~biked), 0, NEGATIVE, size=1.5),
    )

    def draw(p: float) -> Frame:
        loss = -np.log(np.where(biked, p, 1 - p)).mean()
        return Frame([TEN_DAYS.plot(*days, line([-0.6, 9.6], p))], f"log loss = {live(loss, 4)}")

    def judge(p: float) -> str:
        if p == rides / 10:
            return RIGHT
        if abs(p - 0.5) >= 0.45 and (p > 0.5) == (rides > 5):
            return "That bets on the majority, as accuracy would. Log loss charges dearly for the other days."
        return f"The loss still falls if you go {'lower' if p > rides / 10 else 'higher'}."

    return drag(
        f"You biked on *{rides}* of ten days. A model with no features gives every day one"
        " probability. Which has the least log loss?",
        play(draw, slider("Probability", STOPS[1:-1], start=0.5, text=fixed, along="y"), answer=""),
        judge,
        f"Log loss rewards the true share, so it is least at {rides} / 10 = {live(rides / 10)}",
    )


EXERCISES = {"A likelihood": likelihood, "A log loss": mean_loss, "The best guess": one_number}
