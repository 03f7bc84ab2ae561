"""Tables of rules and their figures, written in the study's words."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import bracketed, tally
from ..scoring.figures import figures
from ..scoring.formulas import Ratio, weighted_sum
from ..scoring.metrics import METRICS
from ..scoring.outcomes import Outcomes, outcomes_at
from ..scoring.vocabulary import PLAIN, Vocabulary
from ..study.config import ReportSpec
from ..study.current import current_outcomes
from ..study.study import Study
from ..wording import exact, percent

CELLS = ("tp", "fn", "fp", "tn")


def rows_named(evaluation: BinaryEvaluation, split: str | None = None) -> str:
    """Such as "200 test rows"."""
    split, weight = split or evaluation.judged_split, evaluation.run.spec.weight
    kind = f"{split} " * (len(evaluation.run.splits) > 1)
    return f"{tally(evaluation.splits[split].sweep.rows)} {'weighted ' * bool(weight)}{kind}rows"


def reviewed_share(outcomes: Outcomes) -> float:
    return sum(outcomes.review_counts.values()) / outcomes.scores.sweep.rows


def written_cells(found: Mapping[str, Any], words: Vocabulary, has_zone: bool) -> dict[str, str]:
    reviewed = found.get("review_positives", 0) + found.get("review_negatives", 0)
    cells = {words.heading(cell): tally(found[cell]) for cell in CELLS}
    return cells | ({"Reviewed": tally(reviewed)} if has_zone else {})


def main_rates(words: Vocabulary) -> tuple[str, ...]:
    """The two that this field judges a rule by."""
    return ("recall", "precision") if "f1" in words.figures else words.figures[:2]


def rules_table(rules: Mapping[str, Outcomes], words: Vocabulary) -> pd.DataFrame:
    """A row for each named set of decisions."""
    has_zone = any(outcomes.reviewed is not None for outcomes in rules.values())

    def row(rule: str, outcomes: Outcomes) -> dict[str, str]:
        names = [*main_rates(words), "cost" if outcomes.costs else words.figures[2]]
        found = figures(outcomes, names)
        rates = {words.label(name): METRICS[name].write(found[name]) for name in names}
        return {"Rule": rule, **written_cells(found, words, has_zone), **rates}

    return pd.DataFrame(row(*entry) for entry in rules.items())


def current_name(report: ReportSpec) -> str:
    return (
        f"In use, {f'“{report.current}”' if isinstance(report.current, str) else exact(report.current or 0)}"
    )


def baselines(evaluation: BinaryEvaluation, report: ReportSpec) -> pd.DataFrame:
    """The rule beside the one in use, or else 0.5, and beside one decision for every row."""
    split, words = evaluation.judged_split, evaluation.words
    rules = {"This rule": evaluation.outcomes(split)}
    scores, costs = evaluation.run.against_rest(split, evaluation.positive), evaluation.objective.costs
    if current := current_outcomes(evaluation, report, split):
        rules[current_name(report)] = current
    elif scores.half is not None:
        rules["At 0.5"] = outcomes_at(scores, scores.half, costs)
    if not evaluation.rule.has_one_cut:
        rules[f"One threshold, {exact(evaluation.single.rule.threshold)}"] = evaluation.single.outcomes(split)
    names = ("Flag everyone", "Flag nobody")
    if words is not PLAIN:
        names = (f"All {words.flagged}", f"All {words.not_flagged}")
    rules |= {
        name: outcomes_at(scores, cut, costs) for name, cut in zip(names, (-np.inf, np.inf), strict=True)
    }
    return rules_table(rules, words)


def table_figures(study: Study) -> list[str]:
    return list(dict.fromkeys([*study.figures, "flagged_share", "roc_auc"]))


def written_figure(outcomes: Outcomes, name: str) -> str:
    metric = METRICS[name]
    value = metric.of(outcomes)
    if value is None or metric.interval is None:
        return metric.write(value)
    return bracketed(value, metric.interval_of(outcomes), metric.write)


def _fraction(outcomes: Outcomes, name: str) -> str:
    metric = METRICS[name]
    if not (isinstance(metric.formula, Ratio) and metric.write is percent and metric.reviewed):
        return ""
    counts = outcomes.counting(metric.reviewed).counts
    sides = (metric.ratio.numerator, metric.ratio.denominator)
    return " of ".join(tally(weighted_sum(side, counts)) for side in sides)


def figures_table(study: Study, evaluation: BinaryEvaluation) -> tuple[pd.DataFrame, str]:
    """The rule's figures with their intervals, and a caption with which the table stands alone."""
    split, names = evaluation.judged_split, table_figures(study)
    outcomes, report = evaluation.outcomes(split), study.config.report
    table = pd.DataFrame(
        {
            "Figure": [evaluation.words.label(name) for name in names],
            "This rule (95% interval)": [written_figure(outcomes, name) for name in names],
            "Rows": [_fraction(outcomes, name) for name in names],
        }
    )
    if current := current_outcomes(evaluation, report, split):
        del table["Rows"]
        table[current_name(report)] = [METRICS[name].write(METRICS[name].of(current)) for name in names]
    caption = f"On {rows_named(evaluation)}, with {tally(outcomes.scores.sweep.positives)} {study.cases}."
    if evaluation.rule.has_one_cut and not evaluation.objective.per_row:
        caption += f" Cut-off: {evaluation.rule.condition(evaluation.rule.threshold)}."
    if split != "test" and not is_untuned(evaluation):
        caption += " The rule was chosen on these same rows."
    if outcomes.reviewed is not None:
        caption += (
            f" {percent(reviewed_share(outcomes))} are passed to a person, and count as neither"
            f" {evaluation.words.plural('fn')} nor {evaluation.words.plural('fp')}."
        )
    return table, caption


def is_untuned(evaluation: BinaryEvaluation) -> bool:
    """Whether no cut of the rule was chosen on the tuning rows."""
    return evaluation.rule.reason == "fixed by hand" or evaluation.objective.per_row
