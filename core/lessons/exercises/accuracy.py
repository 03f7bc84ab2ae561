"""Always saying no, what accuracy hides, and leaks."""

import numpy as np

from ..stage.exercise import RIGHT, Problem, figure, matrix, pick
from ..stage.numbers import live
from .cases import one_of

# What is predicted and when, the column that leaks, and columns that do not.
LEAKS = (
    (
        "at admission, who will need intensive care",
        "Days spent on a ventilator",
        "Age",
        "Pulse on arrival",
        "Earlier admissions",
    ),
    (
        "on application, who will not repay a loan",
        "Reminders sent about this loan",
        "Income",
        "Earlier defaults",
        "Amount asked for",
    ),
    (
        "in March, who will cancel in April",
        "Reason given for leaving",
        "Calls to support in February",
        "Monthly price",
        "Years as a customer",
    ),
    (
        "at checkout, which payments are fraud",
        "Whether the bank reversed it",
        "Amount",
        "Country of the card",
        "Time of day",
    ),
    (
        "at take-off, which flights will land late",
        "Minutes circling before landing",
        "Delay at take-off",
        "Forecast wind",
        "Airline",
    ),
    (
        "at enrolment, who will fail a course",
        "Whether she sat the resit",
        "School grades",
        "Hours of paid work",
        "Distance from campus",
    ),
)


def always_no(random: np.random.Generator) -> Problem:
    rows, percent = int(one_of(random, (200, 400, 500, 800))), int(one_of(random, (2, 3, 4, 5, 8)))
    ill = rows * percent // 100
    return matrix(
        f"Of *{rows}* patients, *{percent}%* are ill. A model says “healthy” to every one. Fill in"
        " its matrix.",
        (0, ill, 0, rows - ill),
        f"Nobody is flagged, so all {ill} who are ill are missed. Yet its accuracy is {rows - ill} /"
        f" {rows} = {live(1 - ill / rows)}",
        {
            "A false alarm is a healthy patient who is flagged. An ill one who is not flagged is a miss.": (
                0,
                0,
                ill,
                rows - ill,
            ),
            "That is a model that says “ill” to everyone.": (ill, 0, rows - ill, 0),
            "That is a perfect model. This one flags nobody, so it catches nobody.": (ill, 0, 0, rows - ill),
            "Those are percentages. The matrix counts patients.": (0, percent, 0, 100 - percent),
        },
    )


def hidden_misses(random: np.random.Generator) -> Problem:
    share, recall, specificity = (
        one_of(random, each) for each in ((0.05, 0.1, 0.2), (0.2, 0.3, 0.4, 0.5), (0.9, 0.95))
    )
    value = np.average([recall, specificity], weights=[share, 1 - share])
    return figure(
        f"*{share:.0%}* of the cases are positive. A model catches *{recall:.0%}* of those, and"
        f" clears *{specificity:.0%}* of the others. What is its accuracy?",
        "Accuracy",
        value,
        f"Weigh each class by its share: {share} × {recall} + {1 - share:g} × {specificity} ="
        f" {live(value, 3)}",
        {
            "That is the plain mean, or balanced accuracy. Accuracy weighs each class by its size.": (
                recall + specificity
            )
            / 2,
            "The weights are swapped: recall belongs to the positives.": recall + specificity - value,
            "That counts only the cleared cases. The caught ones are right too.": (1 - share) * specificity,
        },
        decimals=3,
    )


def spot_the_leak(random: np.random.Generator) -> Problem:
    aim, leak, *fair = LEAKS[random.integers(len(LEAKS))]
    known = "That is known at the moment of deciding. A column may be a strong clue and still be fair."
    return pick(
        f"You are to predict, *{aim}*. Which column is a leak?",
        {name: RIGHT if name == leak else known for name in random.permutation([leak, *fair]).tolist()},
        f"“{leak}” is known only afterwards, so the model will not have it when it is needed.",
    )


EXERCISES = {"Always no": always_no, "What accuracy hides": hidden_misses, "Spot the leak": spot_the_leak}
