"""Softmax, cross-entropy, and the two averages."""

import numpy as np
from scipy.special import expit, softmax
from scipy.stats import entropy
from sklearn.metrics import log_loss, recall_score

from ..stage.exercise import Problem, figure, fill_in
from ..stage.numbers import live
from ..stage.panels import Listing

NAMES = "ABC"


def to_probability(random: np.random.Generator) -> Problem:
    z, asked = random.choice(5, 3, replace=False), int(random.integers(3))
    value = softmax(z)[asked]
    return figure(
        f"Classes A, B and C have the scores *{z[0]}*, *{z[1]}* and *{z[2]}*. What probability does"
        f" softmax give to *{NAMES[asked]}*?",
        "Probability",
        value,
        f"Take exp of each, and divide by their sum: exp({z[asked]}) /"
        f" ({' + '.join(f'exp({each})' for each in z)}) = {live(value)}",
        {
            "That divides the scores themselves. Take exp of each first.": z[asked] / z.sum(),
            "That is the sigmoid of one score. Softmax sets it against the other two.": expit(z[asked]),
            "The sum underneath includes this class too.": value / (1 - value),
        },
    )


def its_loss(random: np.random.Generator) -> Problem:
    p, true = (random.multinomial(7, [0.5, 0.3, 0.2]) + 1) / 10, int(random.integers(3))
    value = log_loss([true], [p], labels=[0, 1, 2])
    return figure(
        f"A model gives A, B and C the probabilities *{p[0]}*, *{p[1]}* and *{p[2]}*. The truth is"
        f" *{NAMES[true]}*. What is the cross-entropy?",
        "Cross-entropy",
        value,
        f"Only the true class counts: −log({p[true]}) = {live(value)}",
        {
            "That adds a term for every class. The others are multiplied by 0.": -np.log(p).sum(),
            "That uses the log to base 10. Use the natural log, which is ln on a calculator.": value
            / np.log(10),
            (
                "That weighs each log by its probability, which is the entropy. Weigh them by the truth."
            ): entropy(p),
            "A loss is never negative: it is minus the log.": -value,
        },
    )


def averages(random: np.random.Generator) -> Problem:
    sizes = np.array([100, 50, 10])
    right = random.integers((16, 7, 1), (20, 10, 6)) * (5, 5, 1)
    counts = np.diag(right) + np.roll(np.diag(sizes - right), 1, axis=1)
    true, said = np.indices((3, 3)).reshape(2, -1)
    micro, macro = (
        recall_score(true, said, sample_weight=counts.ravel(), average=how) for how in ("micro", "macro")
    )
    rows = [[name, *map(str, row)] for name, row in zip(NAMES, counts, strict=True)]
    shares = " + ".join(f"{caught} / {size}" for caught, size in zip(right, sizes, strict=True))
    return fill_in(
        "What are the two averages of recall?",
        {"Micro": micro, "Macro": macro},
        f"Micro pools the cases: {right.sum()} / {sizes.sum()} = {live(micro)}. Macro gives each"
        f" class one vote: ({shares}) / 3 = {live(macro)}",
        {
            "They are swapped. Macro is the plain mean of the three classes' recalls.": (macro, micro),
            "That macro divides by the columns, which gives precision. Recall divides by each row's total.": (
                micro,
                (right / counts.sum(axis=0)).mean(),
            ),
        },
        shows=Listing("", ("Truth", *(f"said {name}" for name in NAMES)), rows),
    )


EXERCISES = {"Softmax": to_probability, "Cross-entropy": its_loss, "Micro and macro": averages}
