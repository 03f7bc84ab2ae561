"""AUC from pairs, precision from prevalence, and a point on the ROC curve."""

import numpy as np
from sklearn.metrics import roc_auc_score

from ...scoring.figures import figures_at
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.numbers import live
from .cases import STOPS, case_table, one_of, scored_cases, with_handle


def count_pairs(random: np.random.Generator) -> Problem:
    cases = scored_cases(random, 7)
    auc = roc_auc_score(cases.y_true, cases.y_score)
    beaten = [int((score > cases.y_score[~cases.y_true]).sum()) for score in cases.y_score[cases.y_true]]
    return figure(
        "What is the AUC of these seven cases?",
        "AUC",
        auc,
        "Count the negatives below each positive, and divide by all the pairs:"
        f" ({' + '.join(map(str, beaten))}) / (3 × 4) = {live(auc)}",
        {
            "That counts the pairs that are ranked wrongly.": 1 - auc,
            "That divides by every pair of cases. Only a positive with a negative counts.": sum(beaten) / 21,
            "That is the accuracy at 0.5. AUC has no threshold: it compares pairs.": (
                (cases.y_score >= 0.5) == cases.y_true
            ).mean(),
        },
        shows=case_table(cases),
    )


def rare_disease(random: np.random.Generator) -> Problem:
    ill, recall, fpr = (
        one_of(random, each) for each in ((10, 20, 50, 100), (0.7, 0.8, 0.9), (0.05, 0.1, 0.2))
    )
    caught, alarms = ill * recall, (1000 - ill) * fpr
    value = caught / (caught + alarms)
    return figure(
        f"A test has a recall of *{recall:.0%}* and a false positive rate of *{fpr:.0%}*. Of 1,000"
        f" people, *{ill}* are ill. What is its precision?",
        "Precision",
        value,
        f"It catches {caught:g}, and flags {alarms:g} of the {1000 - ill} others: {caught:g} /"
        f" ({caught:g} + {alarms:g}) = {live(value)}",
        {
            "That would hold if half were ill. Count the people: the healthy are far more.": recall
            / (recall + fpr),
            "That is the share of flags that are wrong.": 1 - value,
            (
                "That is the recall, the share of the ill who are flagged. Precision is the share of the"
                " flagged who are ill."
            ): recall,
        },
    )


def alarm_budget(random: np.random.Generator) -> Problem:
    cases, limit = scored_cases(random, 12), one_of(random, (0.2, 0.4))
    at = {stop: figures_at(cases, stop, None) for stop in STOPS}
    allowed = [stop for stop in STOPS if at[stop]["fp"] / 6 <= limit]
    best = at[min(allowed)]

    def judge(threshold: float) -> str:
        if threshold not in allowed:
            return (
                f"The false positive rate is {at[threshold]['fp']} / 6 here, over the limit. It is a"
                " share of the negatives."
            )
        return (
            RIGHT
            if at[threshold]["tp"] == best["tp"]
            else "That is within the limit, but a lower threshold catches more."
        )

    return drag(
        f"Catch as many positives as you can, with a false positive rate of at most *{limit:.0%}*.",
        with_handle(cases),
        judge,
        f"The limit allows {best['fp']} of the 6 negatives, so you can go down to {min(allowed):g}."
        f" Recall there is {best['tp']} / 6 = {live(best['recall'])}",
    )


EXERCISES = {
    "Count the pairs": count_pairs,
    "A rare disease": rare_disease,
    "A limit on alarms": alarm_budget,
}
