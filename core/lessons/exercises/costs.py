"""A total cost, and the cheapest threshold by formula and by hand."""

import numpy as np

from ...scoring.costs import Costs, textbook_threshold
from ...scoring.figures import figures_at
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.numbers import live
from ..stage.panels import Listing
from .cases import STOPS, one_of, scored_cases, with_handle


def total(random: np.random.Generator) -> Problem:
    tp, fn, fp, tn = map(int, 5 * random.integers((4, 1, 2, 30), (12, 6, 12, 60)))
    miss, alarm, gain = (int(one_of(random, each)) for each in ((10, 20, 50), (2, 3, 5), (1, 2, 4)))
    value = fn * miss + fp * alarm - tp * gain
    rows = [["Positive", str(tp), str(fn)], ["Negative", str(fp), str(tn)]]
    return figure(
        f"A miss costs *{miss}*, a false alarm costs *{alarm}*, and a catch earns *{gain}*. What is"
        " the total cost?",
        "Total cost",
        value,
        f"Multiply each count by its price: {fn} × {miss} + {fp} × {alarm} − {tp} × {gain} ="
        f" {live(value, 0)}",
        {
            "Misses and false alarms are swapped. A miss is a positive that is not flagged.": fp * miss
            + fn * alarm
            - tp * gain,
            "What a catch earns is taken off the cost, not added.": value + 2 * tp * gain,
            "That leaves out what the catches earn.": value + tp * gain,
        },
        decimals=0,
        shows=Listing("", ("Truth", "Flagged", "Not flagged"), rows),
    )


def by_formula(random: np.random.Generator) -> Problem:
    miss, alarm = one_of(random, (10, 15, 20, 30, 40, 60)), one_of(random, (5, 8, 12, 25))
    value = textbook_threshold(Costs(fn=miss, fp=alarm))
    return figure(
        f"A miss costs *{miss}* and a false alarm *{alarm}*. The scores are true probabilities. Which"
        " threshold is cheapest?",
        "Threshold",
        value,
        f"Flagging and not flagging risk the same at {alarm} / ({alarm} + {miss}) = {live(value)}",
        {
            "The costs are swapped. The dearer a miss, the lower the threshold.": 1 - value,
            "That is the ratio of the costs, which is the threshold's odds. Divide by their sum.": alarm
            / miss,
            "0.5 is right only when both mistakes cost the same.": 0.5,
        },
    )


def by_hand(random: np.random.Generator) -> Problem:
    cases, miss = scored_cases(random, 12), int(one_of(random, (3, 4, 5)))
    at = {stop: figures_at(cases, stop, Costs(fn=miss, fp=1)) for stop in STOPS}
    best = min(STOPS[::-1], key=lambda stop: at[stop]["cost"])
    fewest = min(each["fn"] + each["fp"] for each in at.values())

    def judge(threshold: float) -> str:
        here = at[threshold]
        if here["cost"] == at[best]["cost"]:
            return RIGHT
        if here["fn"] + here["fp"] == fewest:
            return (
                f"That makes the fewest mistakes, but they cost {here['cost']:g}. One miss is worth"
                f" {miss} false alarms."
            )
        return f"This costs {here['fn']} × {miss} + {here['fp']} = {here['cost']:g}, and you can do better."

    return drag(
        f"A miss costs *{miss}* and a false alarm *1*. Drag to a threshold with the lowest total for"
        " these cases.",
        with_handle(cases),
        judge,
        f"At {best:g} the total is {at[best]['fn']} × {miss} + {at[best]['fp']} ="
        f" {live(at[best]['cost'], 0)}",
    )


EXERCISES = {"Add it up": total, "From the formula": by_formula, "Find the cheapest": by_hand}
