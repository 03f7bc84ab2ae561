"""Does the rule hold on rows that it was not chosen on? With test rows, the verdict is the check's."""

from dataclasses import replace

import numpy as np

from ..arrays import Json
from ..rules.comparison import held_out
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question
from ..scoring.choosing.bootstrap import ROUNDS, Bootstrap
from ..scoring.figures import BinaryFigures
from ..scoring.intervals.sampling import FEWEST_GROUPS, has_too_few_groups
from ..scoring.intervals.total_cost import FEWEST_FOR_ROW_COSTS, row_costs_are_too_few
from ..scoring.metrics import METRICS, OF_SCORES
from ..scoring.sweep import Counts
from ..wording import about, bracketed, decimal, listed, percent, rough_percent
from .benefit import needs_no_model
from .holding.answers import LEADS, outcome_of, reasons
from .holding.verdict import VERDICT_OF, Expectation
from .tables import columns_table

QUESTION = Question("holding", "New rows", "Does it hold on new rows?")
FOR_TEST_ROWS = "For test rows, give their share or a column of marks, or add a second file."


def generalisation(
    evaluation: BinaryEvaluation, shown: tuple[str, ...], bootstrap: Bootstrap | None
) -> Finding:
    names = list(dict.fromkeys([*shown, *evaluation.words.figures, "recall", "precision", "roc_auc"]))
    names = [name for name in names if name != "net_benefit"]  # not every rule has one
    splits = {split: evaluation.figures(split) for split in evaluation.held_out_splits}
    numbers: Json = {split: figures.to_dict(names) for split, figures in splits.items()}
    finding = Finding(QUESTION, "tuning", "unsure", "No test rows", "", numbers, method=_method(evaluation))
    if "test" in splits:
        finding = _on_test_rows(finding, evaluation, shown)
    else:
        finding = _without_test_rows(finding, evaluation, names, bootstrap)
    trivial = needs_no_model(splits["tuning"])
    if trivial and finding.verdict != "bad":
        return replace(finding, verdict=None, lead="There is nothing to hold", detail=trivial)
    return finding


def _on_test_rows(finding: Finding, evaluation: BinaryEvaluation, shown: tuple[str, ...]) -> Finding:
    expectation = Expectation(evaluation, "tuning", shown)
    judgement = expectation.judge(expectation.batch_of("test"))
    headings = evaluation.rows_text("test"), f"Expected, from {evaluation.rows_text('tuning')}"
    return replace(
        finding,
        judged_on="both",
        verdict=VERDICT_OF[judgement.verdict],
        lead=LEADS[outcome_of(judgement)],
        detail=f"on {evaluation.rows_text()}, {reasons(judgement)}",
        table=judgement.table(*headings),
        method=f"It is the test that a check makes of later rows. {finding.method}",
    )


def _without_test_rows(
    finding: Finding, evaluation: BinaryEvaluation, names: list[str], bootstrap: Bootstrap | None
) -> Finding:
    figures, method = evaluation.figures(), f"{finding.method} {FOR_TEST_ROWS}"
    table = columns_table({figures.origin.rows: figures}, names)
    if not _may_be_tuned(evaluation, bootstrap):
        rates = [
            f"{figures.noun(name)} of {bracketed(figures[name], figures.interval(name), rough_percent)}"
            for name in evaluation.words.main_rates
        ]
        detail = f"the rule was not tuned to these ones, so expect {listed(rates)}"
        return replace(finding, detail=detail, table=table, method=method)
    corrected, how = _corrected(evaluation, figures, names, bootstrap)
    if not corrected:
        detail = "if it was chosen on these rows, its figures flatter it"
        return replace(finding, detail=detail, table=table, method=method)
    table["Less optimism"] = [METRICS[name].write(corrected[name]) for name in names]
    numbers = {"corrected": corrected, "optimism": {name: figures[name] - corrected[name] for name in names}}
    detail = _forecast(evaluation, figures, corrected)
    return replace(
        finding, detail=detail, numbers=finding.numbers | numbers, table=table, method=f"{how} {method}"
    )


def _may_be_tuned(evaluation: BinaryEvaluation, bootstrap: Bootstrap | None) -> bool:
    """A threshold fixed by hand may have been picked by eye, unless it is far from where tuning puts it."""
    if not (evaluation.rule.is_fixed and evaluation.rule.has_one_cut):
        return evaluation.rule.is_tuned
    if bootstrap is None:
        return True
    low, high = np.quantile(bootstrap.chosen, [0.025, 0.975])
    return bool(low <= evaluation.tuning.sweep.index(evaluation.cut) <= high)


def _corrected(
    evaluation: BinaryEvaluation, figures: BinaryFigures, names: list[str], bootstrap: Bootstrap | None
) -> tuple[dict[str, float], str]:
    """The figures less the optimism that comes of choosing on them, and how that is known."""
    if bootstrap and evaluation.rule.has_one_cut:
        corrected = {name: figures[name] - bootstrap.optimism.get(name, 0.0) for name in names}
        rates = [name for name in names if METRICS[name].write is percent]
        corrected |= {name: float(np.clip(corrected[name], 0, 1)) for name in rates}
        # A mean gap of ratios is unsteady, so these follow from the corrected rates.
        recall, specificity = (
            np.clip(figures[name] - bootstrap.optimism[name], 0, 1) for name in ("recall", "specificity")
        )
        shares = Counts(tp=recall, fp=1 - specificity, fn=1 - recall, tn=specificity)
        ratios = [name for name in ("lr_positive", "lr_negative") if name in names]
        corrected |= {name: float(METRICS[name](shares)) for name in ratios}
        return corrected, (
            f"Optimism is the mean gap, over {ROUNDS:,} resamples, between each one's figure and that of its"
            " choice on the real rows."
        )
    if not (evaluation.rule.is_tuned and (held := held_out(evaluation))):
        return {}, ""
    folded = BinaryFigures(held)
    return {name: figures[name] if name in OF_SCORES else folded[name] for name in names}, (
        "Optimism is taken off by five-fold cross-validation: each fifth of the rows is decided by the rule"
        " that the rest choose."
    )


def _forecast(evaluation: BinaryEvaluation, figures: BinaryFigures, corrected: dict[str, float]) -> str:
    goal = evaluation.rule.goal(evaluation.objective).name
    name = next(name for name in (goal, "cost", evaluation.words.main_rates[0]) if name in corrected)
    expected, seen = (_roughly(name, value) for value in (corrected[name], figures[name]))
    label = "a total cost" if name == "cost" else figures.noun(name)
    if expected == seen:
        return f"choosing it on these rows hardly flatters it, so expect {label} near {seen} again"
    forecast = f"on as many new rows expect {label} near {expected}, not {seen}"
    if evaluation.rule.is_tuned:
        return f"it was chosen on the rows that judge it, so {forecast}"
    return f"if it was fixed beforehand these figures stand; if it was tuned on these rows, {forecast}"


def _roughly(name: str, value: float) -> str:
    if name == "cost":
        return about(value)
    return rough_percent(value) if METRICS[name].write is percent else decimal(value, 2)


def _method(evaluation: BinaryEvaluation) -> str:
    spec, costs = evaluation.run.spec, evaluation.objective.costs
    judged = evaluation.splits[evaluation.judged_split]
    sentences = ["Brackets hold 95% intervals: Clopper-Pearson for rates, DeLong for AUC and gamma for cost."]
    if spec.count:
        sentences.append(f"“{spec.count}” holds counts: each row stands for that many cases.")
    if spec.weight:
        sentences.append(
            f"“{spec.weight}” holds sampling weights, not counts, so uneven weights widen the intervals."
        )
    if judged.groups is not None:
        alike = f"share a {spec.group_name}" if spec.split_group else "have the same features"
        sentences.append(f"Rows that {alike} count as one unit.")
    if has_too_few_groups(judged):
        sentences.append(f"With fewer than {FEWEST_GROUPS} groups there are no intervals.")
    if costs and row_costs_are_too_few(judged, costs):
        sentences.append(f"With amounts on fewer than {FEWEST_FOR_ROW_COSTS} rows, cost has no interval.")
    return " ".join(sentences)
