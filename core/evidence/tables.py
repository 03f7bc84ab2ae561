"""The tables of a rule's figures, and of the rules that it is set beside."""

from collections.abc import Mapping

import pandas as pd

from ..rules.comparison import held_out
from ..rules.evaluation import BinaryEvaluation
from ..scoring.figures import BinaryFigures
from ..scoring.formulas import Ratio
from ..scoring.metrics import METRICS
from ..study.study import Study
from ..wording import count_text, percent, percent_beside

IN_USE = "the rule in use"
Captioned = tuple[pd.DataFrame, str]


def alternatives(study: Study, evaluation: BinaryEvaluation) -> dict[str, BinaryEvaluation]:
    """The rules to set this one beside, each under its name in a sentence."""
    others, words, rule = {}, evaluation.words, evaluation.rule
    if study.current:
        others[IN_USE] = study.current
    elif evaluation.scores().scale in ("probability", "complement"):
        others["the usual threshold of 0.5"] = evaluation.at_threshold(0.5, "At 0.5")
    if not rule.has_one_cut and (evaluation.judged_split == "test" or not rule.overfits):
        others["the best single threshold"] = evaluation.single
    return others | {
        words.everyone: evaluation.same_for_all(True),
        words.nobody: evaluation.same_for_all(False),
    }


def table_metrics(study: Study) -> list[str]:
    return list(dict.fromkeys([*study.shown_metrics, "flagged_share", "roc_auc"]))


def each_cut_off(evaluation: BinaryEvaluation) -> dict[str, BinaryFigures]:
    """The figures of each cut-off alone, keyed by its text. Only a review zone has two."""
    rule, figures = evaluation.rule, evaluation.figures()
    if (lower := rule.decision.review_threshold) is None:
        return {rule.cuts_text: figures}
    return {
        f"review {rule.cut_text(lower)}": figures.at_review_threshold,
        rule.cut_text(rule.threshold): figures.at_threshold,
    }


def columns_table(columns: Mapping[str, BinaryFigures], names: list[str]) -> pd.DataFrame:
    """A row for each metric, and a column of values and intervals for each set of figures."""
    labels = [next(iter(columns.values())).label(name) for name in names]
    cells = [[figures.text(name, with_interval=True) for figures in columns.values()] for name in names]
    rows = [[label, *row] for label, row in zip(labels, cells, strict=True)]
    return pd.DataFrame(rows, columns=["Figure", *columns])


def figures_tables(
    study: Study, evaluation: BinaryEvaluation, corrected: Mapping[str, float] | None = None
) -> list[Captioned]:
    """The tables of the rule's figures, each with its caption.

    `corrected` has the figures less their optimism, where there are no test rows.
    """
    rule, figures, names = evaluation.rule, evaluation.figures(), table_metrics(study)
    corrected = corrected if rule.is_tuned else None
    if figures.has_zone:
        names = list(dict.fromkeys([*names[:-1], "reviewed_share", names[-1]]))
    table = columns_table({"This rule (95% interval)": figures}, names)
    if corrected:
        table["Corrected"] = [
            METRICS[name].write(corrected[name]) if name in corrected else "" for name in names
        ]
    if study.current:
        current = study.current.figures()
        table[current.origin.rule] = [current.text(name) for name in names]
    else:
        table["Rows"] = [_fraction(figures, name) for name in names]

    positives = count_text(figures.outcomes.scores.sweep.positives)
    rows = f"On {figures.origin.rows}, with {positives} {study.cases}."
    sentences = [rows]
    if rule.has_one_cut and not rule.decision.derived:
        sentences.append(f"Cut-off: {rule.condition(rule.threshold)}.")
    if evaluation.judged_split != "test" and rule.is_tuned:
        sentences.append("The rule was chosen on these same rows.")
    if corrected:
        sentences.append("The corrected figures allow for that.")
    for limit in evaluation.limits():
        if not limit.is_met(figures.outcomes):
            rate = percent_beside(limit.rate(figures.outcomes), limit.value)
            sentences.append(f"Here it does not give {limit.text}, but {rate}.")
    if not figures.has_zone:
        return [(table, " ".join(sentences))]
    sentences.insert(1, f"The whole rule, where {rule.assumptions()[-1]}.")
    alone = {
        f"{each.origin.rule}, {cut.removeprefix('review ')}": each
        for cut, each in each_cut_off(evaluation).items()
    }
    names = [name for name in names if METRICS[name].formula]
    cut_offs = columns_table(alone, names)
    if corrected and (held := held_out(evaluation)):
        upper, lower = BinaryFigures(held.at_threshold), BinaryFigures(held.at_review_threshold)
        cut_offs.insert(3, "Corrected, upper", [upper.text(name) for name in names])
        cut_offs.insert(2, "Corrected, lower", [lower.text(name) for name in names])
    return [
        (cut_offs, f"{rows} Each cut-off as a rule by itself, with 95% intervals."),
        (table, " ".join(sentences)),
    ]


def _fraction(figures: BinaryFigures, name: str) -> str:
    """The counts behind a share, as in "30 of 41"."""
    metric = METRICS[name]
    if not (isinstance(metric.formula, Ratio) and metric.write is percent):
        return ""
    counts = metric.outcomes_for(figures.outcomes).counts
    return " of ".join(map(count_text, metric.formula.sides(counts)))
