"""Every question that a study can answer."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Answers, Finding, Question
from ..rules.kinds import KINDS
from ..scoring.choosing.bootstrap import Bootstrap
from ..study.report_options import ReportSpec
from ..study.study import Study
from . import (
    benefit,
    firmness,
    generalisation,
    groups,
    probabilities,
    ranking,
    rivals,
    rule_in_use,
    score_bands,
    slices,
    what_if,
)


def is_chosen_again(evaluation: BinaryEvaluation) -> bool:
    """Whether the questions that choose one threshold again, within the limits, apply to this rule."""
    return evaluation.rule.has_one_cut and not evaluation.choice.clash


def answers(study: Study, evaluation: BinaryEvaluation, bootstrap: Bootstrap | None = None) -> Answers:
    """Each question that applies, in the order to show them, with the way to answer it."""
    report = study.config.report
    holding = partial(generalisation.generalisation, evaluation, study.shown_metrics, bootstrap)
    found: Answers = {generalisation.QUESTION: holding}
    if study.current:
        found[rule_in_use.QUESTION] = partial(rule_in_use.against_current, evaluation, study.current)
    for kind in KINDS:
        found |= kind.answers(evaluation)
    found[benefit.QUESTION] = partial(benefit.benefit, study, evaluation)
    if is_chosen_again(evaluation):
        found[firmness.QUESTION] = partial(firmness.firmness, evaluation, bootstrap)
        found[what_if.COSTS] = partial(what_if.cost_ratio, evaluation)
        found[what_if.PREVALENCE] = partial(what_if.prevalence, evaluation, report.prevalence)
    found[probabilities.QUESTION] = partial(probabilities.calibration, evaluation)
    found[score_bands.QUESTION] = partial(score_bands.bands, study, evaluation)
    found[ranking.QUESTION] = partial(ranking.ranking, study, evaluation)
    if report.by and study.run.has_columns(*report.by):
        found[groups.QUESTION] = partial(groups.groups, evaluation, report)
    if study.run.table:
        found[slices.QUESTION] = partial(slices.slices, study, evaluation)
    if study.rivals:
        found[rivals.QUESTION] = partial(rivals.comparison, evaluation, study.rivals)
    return {question: partial(_unsure_past_limits, evaluation, answer) for question, answer in found.items()}


def _unsure_past_limits(evaluation: BinaryEvaluation, answer: Callable[..., Finding], **rows: str) -> Finding:
    """The answer's finding, with a good verdict made unsure if the rule breaks a limit."""
    finding = answer(**rows)
    if finding.verdict != "good" or finding.question.is_about_scores or not evaluation.broken_limits():
        return finding
    return replace(finding, verdict="unsure", lead=f"{finding.lead}, but this rule breaks a limit")


def is_shown(study: Study, question: Question) -> bool:
    """Whether pages and the report show it. The JSON has every answer."""
    are_probabilities = study.run.splits["tuning"].scale in ("probability", "complement")
    return are_probabilities or not question.is_about_probabilities


def leading(study: Study, evaluation: BinaryEvaluation, found: Iterable[Finding]) -> list[Finding]:
    """The findings to read first: problems, and then what the user asked for."""
    report, objective = study.config.report, evaluation.objective
    asked = {question.key for kind in KINDS if kind.is_on(objective) for question in kind.answers(evaluation)}
    asked |= {"holding", "current", "groups", "comparison"}  # the last three exist only on request
    asked |= set(evaluation.words.leading)
    if report.risk_range:
        asked.add("benefit")
    if report.prevalence:
        asked.add("prevalence")
    if report.bands != ReportSpec().bands or report.band_amount:
        asked.add("bands")
    first = [finding for finding in found if finding.verdict == "bad" or finding.key in asked]
    return sorted(first, key=lambda finding: (finding.verdict != "bad", finding.key == "slices"))


def is_resampled(study: Study, evaluation: BinaryEvaluation) -> bool:
    may_resample = study.config.report.resample_rows or not firmness.is_slow(evaluation)
    return may_resample and is_chosen_again(evaluation)


def usual_bootstrap(study: Study, evaluation: BinaryEvaluation) -> Bootstrap | None:
    return firmness.bootstrap_of(evaluation) if is_resampled(study, evaluation) else None


def findings(study: Study, evaluation: BinaryEvaluation) -> list[Finding]:
    return [answer() for answer in answers(study, evaluation, usual_bootstrap(study, evaluation)).values()]
