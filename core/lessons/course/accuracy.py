"""Why accuracy misleads when one class is rare, and why a score can be too good."""

import numpy as np

from ...data.samples import load_sample
from ...runs.run import Run
from ...scoring.figures import figures_at
from ...scoring.formulas import roc_auc
from ...scoring.metrics import RATIOS
from ...scoring.sweep import Counts
from ...views.palette import CLEARED, MISSED, MUTED, POSITIVE
from ...wording import amount, decimal, percent
from ..derivations.judging import ACCURACY
from ..lesson import WORKED_EXAMPLE, Lesson, credit
from ..stage.exercise import RIGHT, Problem, figure, matrix, one_of, pick
from ..stage.explorer import HUNDREDTHS, YES_OR_NO, Explorer, counts_for_code, held_out
from ..stage.marks import BOX, boxes
from ..stage.numbers import live, rounded
from ..stage.panels import Axes, Plot, Scale, scale, slots
from ..stage.play import Frame, Play, choice, handle, play, slider

BANK, LEAKY = "sample=bank", "sample=bank&keep=duration"
CAUGHT = "At {threshold} you catch {tp} of {positives} subscribers, with {fp:false alarm}."


def crowd(positives: int, across: int, down: int) -> Plot:
    """Everyone is drawn as cleared, and then the positives over them."""
    x, y = np.divmod(np.arange(across * down), down)
    squares = x + 0.1, y + 0.1, x + 0.9, y + 0.9
    return Axes("The model says no to everyone", Scale("", 0, across), Scale("", 0, down)).plot(
        boxes(*squares, CLEARED, name="negative: cleared"),
        boxes(*squares, MISSED, name="positive: missed").first(BOX * positives),
    )


lesson = Lesson(
    6,
    "Why accuracy lies",
    "Always saying no, and a feature too good to be true.",
    lambda: crowd(9, 11, 6),
    f"/?{BANK}&threshold=0.5",
)


@lesson.step("How accurate is a model that always says no?", WORKED_EXAMPLE, maths=ACCURACY)
def always_no() -> Play:
    def figure(name: str, positives: int) -> str:
        return percent(RATIOS[name](Counts(tp=0, fp=0, fn=positives, tn=200 - positives)))

    def draw(positives: int) -> Frame:
        return Frame(
            [crowd(positives, 25, 8)],
            f"accuracy = *{200 - positives}* / 200 = *{figure('accuracy', positives)}*       "
            f"recall = 0 / *{positives}* = *{figure('recall', positives)}*",
            numbers=rounded(0, negatives=200 - positives)
            | rounded(3, share=positives / 200, accuracy=1 - positives / 200),
        )

    return play(
        draw,
        slider("Positives among 200", range(1, 101), start=60),
        at=[2],
        answer=(
            f"As accurate as the positives are rare. With 2 in 200 it scores *{figure('accuracy', 2)}*, and"
            " finds nobody. An accuracy means nothing until you know what always saying no would get."
        ),
    )


@lesson.step(
    "A bank wants to find subscribers. Can its model beat always saying no?", credit("bank"), runs=(BANK,)
)
def bank(run: Run) -> Play:
    scores = held_out(run)
    explorer = Explorer(scores, ("matrix", "rates"), ("accuracy", "recall"), words=YES_OR_NO)
    half, nobody, low = (figures_at(scores, threshold, None) for threshold in (0.5, 1, 0.15))
    shown = explorer.at(0.5, CAUGHT, {"At 0.5": 0.5, "Always say no": 1})
    return play(
        lambda threshold: Frame(explorer=shown, numbers=counts_for_code(scores, threshold)),
        handle(HUNDREDTHS, start=0.5),
        at=[0.15],
        answer=(
            f"On accuracy, barely: *{percent(half['accuracy'])}* against *{percent(nobody['accuracy'])}*. At"
            f" 0.15 accuracy falls to *{percent(low['accuracy'])}*, yet it finds *{amount(low['tp'])}*"
            f" subscribers, not *{amount(half['tp'])}*. The useful model looks like the worse one."
        ),
    )


@lesson.step(
    "One more column, the length of the call. Should we keep it?", credit("bank"), runs=(BANK, LEAKY)
)
def leak(honest: Run, leaky: Run) -> Play:
    scores = {"Without duration": held_out(honest), "With duration": held_out(leaky)}
    without, leaked = (decimal(roc_auc(each.sweep)) for each in scores.values())
    return play(
        lambda name: Frame(
            explorer=Explorer(scores[name], ("matrix", "pr", "roc"), words=YES_OR_NO).at(0.2, CAUGHT)
        ),
        choice("Features", scores),
        at=["With duration"],
        answer=(
            f"No, though AUC leaps from *{without}* to *{leaked}*. The model is to choose whom to call, and a"
            " call's length is known only once it is over. That is a leak, and holding rows out does not"
            " catch it."
        ),
    )


@lesson.step("Why does the length of the call give the answer away?", credit("bank"))
def duration() -> Play:
    frame = load_sample("bank").frame
    minutes = np.minimum(frame["duration"].to_numpy() // 60, 14).astype(int)
    calls, subscribers = np.bincount(minutes), np.bincount(minutes, frame["subscribed"] == "yes")
    rates, names = subscribers / calls, [*map(str, range(14)), "14+"]
    axes = Axes(
        "Share who subscribed",
        slots(names, "whole minutes on the phone"),
        scale("", 0, 0.7, {share: percent(share, 0) for share in (0, 0.2, 0.4, 0.6)}),
        steers=True,
    )

    def draw(at: int) -> Frame:
        colours = [POSITIVE if bar == at else MUTED for bar in range(len(names))]
        texts = [percent(rate, 0) if bar == at else "" for bar, rate in enumerate(rates)]
        return Frame(
            [axes.plot(*axes.bars(rates, colours, texts))],
            f"*{amount(subscribers[at])}* of these *{amount(calls[at])}* calls ended in a"
            f" subscription: *{percent(rates[at])}*.",
        )

    return play(
        draw,
        slider("Minutes", range(len(names)), start=5, text=names.__getitem__, along="x"),
        at=[0],
        answer=(
            f"The answer causes it. People who refuse hang up: under a minute, *{percent(rates[0])}*"
            " subscribe. Signing up takes time. Ask of every column: would I have known this at the moment"
            " of deciding?"
        ),
    )


# For what is predicted and when: the column that leaks, and then three that do not.
LEAKS = {
    "at admission, who will need intensive care": (
        "Days spent on a ventilator", "Age", "Pulse on arrival", "Earlier admissions"),
    "on application, who will not repay a loan": (
        "Reminders sent about this loan", "Income", "Earlier defaults", "Amount asked for"),
    "in March, who will cancel in April": (
        "Reason given for leaving", "Calls to support in February", "Monthly price", "Years as a customer"),
    "at checkout, which payments are fraud": (
        "Whether the bank reversed it", "Amount", "Country of the card", "Time of day"),
    "at take-off, which flights will land late": (
        "Minutes circling before landing", "Delay at take-off", "Forecast wind", "Airline"),
    "at enrolment, who will fail a course": (
        "Whether she sat the resit", "School grades", "Hours of paid work", "Distance from campus"),
}  # fmt: skip


@lesson.exercise("Always no")
def matrix_of_no(random: np.random.Generator) -> Problem:
    rows, per_100 = one_of(random, (200, 400, 500, 800)), one_of(random, (2, 3, 4, 5, 8))
    ill = rows * per_100 // 100
    swapped = "A false alarm is a healthy patient who is flagged. An ill one who is not flagged is a miss."
    return matrix(
        f"Of *{rows}* patients, *{per_100}%* are ill. A model says “healthy” to every one. Fill in"
        " its matrix.",
        (0, ill, 0, rows - ill),
        f"Nobody is flagged, so all {ill} who are ill are missed. Yet its accuracy is {rows - ill} /"
        f" {rows} = {live(1 - ill / rows)}",
        {
            swapped: (0, 0, ill, rows - ill),
            "That is a model that says “ill” to everyone.": (ill, 0, rows - ill, 0),
            "That is a perfect model. This one flags nobody, so it catches nobody.": (ill, 0, 0, rows - ill),
            "Those are percentages. The matrix counts patients.": (0, per_100, 0, 100 - per_100),
        },
    )


@lesson.exercise("What accuracy hides")
def hidden_misses(random: np.random.Generator) -> Problem:
    share = one_of(random, (0.05, 0.1, 0.2))
    recall, specificity = one_of(random, (0.2, 0.3, 0.4, 0.5)), one_of(random, (0.9, 0.95))
    balanced = (recall + specificity) / 2
    value = np.average([recall, specificity], weights=[share, 1 - share])
    return figure(
        f"*{share:.0%}* of the cases are positive. A model catches *{recall:.0%}* of those, and"
        f" clears *{specificity:.0%}* of the others. What is its accuracy?",
        "Accuracy",
        value,
        f"Weigh each class by its share: {share} × {recall} + {1 - share:g} × {specificity} ="
        f" {live(value, 3)}",
        {
            "That is the plain mean, or balanced accuracy. Accuracy weighs each class by its size.": balanced,
            "The weights are swapped: recall belongs to the positives.": recall + specificity - value,
            "That counts only the cleared cases. The caught ones are right too.": (1 - share) * specificity,
        },
        decimals=3,
    )


@lesson.exercise("Spot the leak")
def spot_the_leak(random: np.random.Generator) -> Problem:
    aim, (leak, *fair) = one_of(random, list(LEAKS.items()))
    known = "That is known at the moment of deciding. A column may be a strong clue and still be fair."
    return pick(
        f"You are to predict, *{aim}*. Which column is a leak?",
        {name: RIGHT if name == leak else known for name in random.permutation([leak, *fair]).tolist()},
        f"“{leak}” is known only afterwards, so the model will not have it when it is needed.",
    )
