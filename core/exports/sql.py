"""The rule as one SQL expression that gives each row's decision."""

from collections.abc import Callable

from ..messages import InputError
from ..rules.classes import ClassRule
from ..rules.per_row import PerRowRule
from ..rules.rule import PASSED_LABEL
from ..rules.threshold import ThresholdRule
from ..scoring.costs import Costs
from ..study.run import Run
from ..study.study import Study
from .decisions import check_table
from .sql_scores import class_scores, positive_score, select, two_class_condition
from .sql_terms import DATE_FIELDS, Columns, real, text

DIALECTS = tuple(DATE_FIELDS)
PREAMBLE = """\
-- Gives each row's decision. Use it as: SELECT ... AS decision FROM your_table
-- Numbers must be stored as numbers (12.5% as 0.125), and dates as dates or as 2024-01-31.
"""


def check_sql(study: Study) -> None:
    model_spec, is_many = study.run.model_spec, len(study.run.classes) > 2
    if model_spec is None:
        return
    check_table(study)
    if not model_spec.is_linear or (is_many and model_spec.model != "logistic"):
        raise InputError(
            f"SQL carries a logistic or softmax model, or your own scores, but not {model_spec.description}."
            " Export the model or the decisions instead."
        )
    beyond_sql = ("sigmoid", "isotonic") if is_many else ("isotonic",) if study.objective.per_row else ()
    if model_spec.calibrate in beyond_sql:
        raise InputError(
            f"SQL cannot carry {model_spec.calibrate} calibration with this kind of rule. The decisions can."
        )


def has_dates(study: Study) -> bool:
    """The dialects differ on nothing else."""
    return "date" in study.run.facts.features.values()


def sql(study: Study, dialect: str = "standard") -> str:
    if dialect not in DIALECTS:
        raise InputError(f'"{dialect}" is not a known SQL dialect. Choose from: {", ".join(DIALECTS)}.')
    check_sql(study)
    return f"{PREAMBLE}{WRITERS[study.rule.kind](study.run, study.rule, Columns(study.run.table, dialect))}\n"


def _flagging(rule: ThresholdRule, condition: str) -> str:
    # With no ELSE, a row that has no score gets no decision.
    return f"CASE {condition}\nWHEN TRUE THEN {text(rule.positive)} WHEN FALSE THEN {text(rule.negative)} END"


def _threshold_rule(run: Run, rule: ThresholdRule, columns: Columns) -> str:
    positive = run.classes.index(rule.positive)
    if run.model_spec and len(run.classes) == 2:
        return _flagging(rule, two_class_condition(run, columns, positive, rule.threshold))
    return _flagging(
        rule, f"{positive_score(run, columns, positive)} {rule.direction} {real(rule.threshold)}"
    )


def _per_row_rule(run: Run, rule: PerRowRule, columns: Columns) -> str:
    score = positive_score(run, columns, run.classes.index(rule.positive))
    saving = _expected_saving(score if rule.subject.sign > 0 else f"1 - {score}", rule.costs, columns)
    return _flagging(rule, f"{saving} >= {real(rule.threshold)}")


def _expected_saving(probability: str, costs: Costs, columns: Columns) -> str:
    price = {
        cell: f"({real(term.factor)} * {columns.number(term.column)} + {real(term.plus)})"
        if term.column
        else real(term.plus)
        for cell, term in costs.terms.items()
    }
    saving = f"tl_s0 * ({price['fn']} - {price['tp']}) - (1 - tl_s0) * ({price['fp']} - {price['tn']})"
    return f"(SELECT {saving} FROM {select('s', [probability])})"


def _class_rule(run: Run, rule: ClassRule, columns: Columns) -> str:
    scores = [f"tl_p{k}" for k in range(len(run.classes))]
    cases = [(f"{' + '.join(scores)} IS NULL", "NULL")]
    unsure = [f"{score} < {real(rule.min_confidence or 0)}" for score in scores]
    answers = [text(label) for label in run.classes]
    if rule.min_confidence is not None and rule.by_top_score:
        cases.append((" AND ".join(unsure), text(PASSED_LABEL)))
    elif rule.min_confidence is not None:
        answers = [
            f"CASE WHEN {low} THEN {text(PASSED_LABEL)} ELSE {answer} END"
            for low, answer in zip(unsure, answers, strict=True)
        ]
    source, merits, beats = class_scores(run, columns), scores, ">=" if rule.subject.sign > 0 else "<="
    if rule.costs:
        expected = [
            " + ".join(f"{real(cost)} * {score}" for cost, score in zip(answer, scores, strict=True))
            for answer in zip(*rule.costs, strict=True)
        ]
        source = select("c", expected, source, keeping=scores)
        merits, beats = [f"tl_c{k}" for k in range(len(scores))], "<="
    # A tie goes to the class that comes first.
    for k, label in enumerate(answers[:-1]):
        cases.append((" AND ".join(f"{merits[k]} {beats} {later}" for later in merits[k + 1 :]), label))
    lines = "".join(f"\n  WHEN {condition} THEN {label}" for condition, label in cases)
    return f"(SELECT CASE{lines}\n  ELSE {answers[-1]} END\nFROM {source})"


WRITERS: dict[str, Callable[..., str]] = {
    "threshold": _threshold_rule,
    "per_row": _per_row_rule,
    "classes": _class_rule,
}
