"""The rule as one SQL expression that gives each row's decision. It runs on SQLite, DuckDB and PostgreSQL."""

import numpy as np
from scipy.special import expit, logit

from ..messages import InputError
from ..scoring.classes import ClassRule
from ..study.assessment import Assessment
from ..study.study import Study
from .decisions import PASSED_LABEL, own_columns
from .sql_terms import Columns, real, text

DIALECTS = ("standard", "sqlite")
PREAMBLE = (
    "-- Gives each row's decision: SELECT <this> AS decision FROM your_table.\n-- Numbers and dates must be"
    " stored as such.\n"
)
# SQLite refuses an expression more than 1,000 operators deep.
TERMS_IN_A_SUM = 50
PROBABILITY = "thresholdlab_probability"


def _sum(terms: list[str]) -> str:
    if len(terms) > TERMS_IN_A_SUM:
        return _sum(
            [_sum(terms[start : start + TERMS_IN_A_SUM]) for start in range(0, len(terms), TERMS_IN_A_SUM)]
        )
    return "(" + "\n    + ".join(terms) + ")"


def _log_odds(study: Study, columns: Columns, row: int) -> str:
    encoder, estimator = study.run.model.encoder, study.run.model.estimator
    weights = estimator.coef_[row]
    terms = [
        columns.number_term(term, weight)
        for term, weight in zip(encoder.numbers, weights, strict=False)
        if weight
    ]
    terms += [
        columns.category_term(term, weights[block])
        for term, block in zip(encoder.categories, encoder.blocks, strict=True)
    ]
    return _sum([real(estimator.intercept_[row]), *terms])


def _positive_score(study: Study, assessment: Assessment, log_odds: float) -> float:
    """A two-class model's score for the positive class, calibration included, at this log-odds."""
    values, calibrator = np.array([[1 - expit(log_odds), expit(log_odds)]]), study.run.model.calibrator
    return float(
        (values if calibrator is None else calibrator.predict_proba(values))[
            0, study.run.classes.index(assessment.positive)
        ]
    )


def _log_odds_condition(study: Study, assessment: Assessment, columns: Columns) -> str:
    """The threshold is carried back to the log-odds by bisection, so the query needs no EXP."""
    sign = 1 if study.run.classes.index(assessment.positive) else -1

    def is_flagged(value: float) -> bool:
        return _positive_score(study, assessment, sign * value) >= assessment.threshold

    low, high = -800.0, 800.0
    if is_flagged(low) == is_flagged(high):
        return "1 = 1" if is_flagged(high) else "1 = 0"
    rises = is_flagged(high)
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (low, middle) if is_flagged(middle) == rises else (middle, high)
    return f"{'' if sign > 0 else '-'}{_log_odds(study, columns, 0)} {'>=' if rises else '<'} {real(high)}"


def _two_class_probability(study: Study, assessment: Assessment, columns: Columns) -> str:
    # Undoing a shift and sigmoid calibration are both straight lines in the log-odds.
    at_zero, at_one = (logit(_positive_score(study, assessment, value)) for value in (0.0, 1.0))
    return f"1 / (1 + EXP(-({real(at_zero)} + {real(at_one - at_zero)} * {_log_odds(study, columns, 0)})))"


def _own_score(study: Study, columns: Columns, column: str) -> str:
    value = columns.number(column)
    if not study.run.task.lower_is_positive:
        return value
    if study.run.parts["tuning"].scale == "probability":
        return f"(ROUND((1 - {value}) * 1e15) / 1e15)"
    return f"(-{value})"


def _class_values(study: Study, columns: Columns) -> str:
    """A one-row subquery with a column p0, p1, ... for each class."""
    classes = range(len(study.run.classes))
    if study.run.recipe is None:
        scores = [_own_score(study, columns, column) for column in own_columns(study)]
        return (
            "(SELECT "
            + ", ".join(f"{score} AS p{k}" for k, score in zip(classes, scores, strict=True))
            + ") AS scores"
        )
    model = study.run.model
    shift = model.true_shares / model.trained_shares if model.calibrator else np.ones(len(classes))
    powers = ",\n  ".join(f"{real(shift[k])} * EXP{_log_odds(study, columns, k)} AS e{k}" for k in classes)
    total = " + ".join(f"e{k}" for k in classes)
    return (
        f"(SELECT {', '.join(f'e{k} / ({total}) AS p{k}' for k in classes)} FROM (SELECT\n  {powers}) AS"
        " powers) AS scores"
    )


def _threshold_rule(study: Study, assessment: Assessment, columns: Columns) -> str:
    run, costs = study.run, study.decision.costs
    positive, negative = text(assessment.positive), text(assessment.negative)
    is_two_class_model = run.recipe is not None and len(run.classes) == 2
    if is_two_class_model and not study.decision.per_row:
        return (
            f"CASE WHEN {_log_odds_condition(study, assessment, columns)}\nTHEN {positive} ELSE"
            f" {negative} END"
        )
    if is_two_class_model:
        score = _two_class_probability(study, assessment, columns)
    elif run.task.scores:
        score = _own_score(study, columns, run.label)
    else:
        score = f"(SELECT p{run.classes.index(assessment.positive)} FROM {_class_values(study, columns)})"
    if study.decision.per_row and costs:
        price = {
            cell: columns.number(cost) if isinstance(cost, str) else real(cost)
            for cell, cost in costs.as_dict().items()
        }
        saving = (
            f"{PROBABILITY} * ({price['fn']} - {price['tp']}) - (1 - {PROBABILITY}) * ({price['fp']} -"
            f" {price['tn']})"
        )
        score = f"(SELECT {saving} FROM (SELECT {score} AS {PROBABILITY}) AS scored)"
    # A row with no score gets no decision.
    return (
        f"CASE {score} >= {real(assessment.threshold)} WHEN TRUE THEN {positive} WHEN FALSE THEN"
        f" {negative} END"
    )


def _class_rule(study: Study, rule: ClassRule, columns: Columns) -> str:
    labels = study.run.classes
    classes = range(len(labels))
    losses = [
        " + ".join(f"{real(rule.costs[true][k])} * p{true}" for true in classes) if rule.costs else f"-p{k}"
        for k in classes
    ]
    cases = [f"WHEN {' + '.join(f'p{k}' for k in classes)} IS NULL THEN NULL"]
    if rule.min_confidence is not None:
        cases.append(
            f"WHEN {' AND '.join(f'p{k} < {real(rule.min_confidence)}' for k in classes)} THEN"
            f" {text(PASSED_LABEL)}"
        )
    for k in classes[:-1]:
        cases.append(
            f"WHEN {' AND '.join(f'l{k} <= l{other}' for other in classes[k + 1 :])} THEN {text(labels[k])}"
        )
    priced = (
        f"(SELECT scores.*, {', '.join(f'{loss} AS l{k}' for k, loss in enumerate(losses))} FROM"
        f" {_class_values(study, columns)}) AS priced"
    )
    return "(SELECT CASE\n  " + "\n  ".join(cases) + f"\n  ELSE {text(labels[-1])} END\nFROM {priced})"


def check_sql(study: Study) -> None:
    recipe, is_many = study.run.recipe, len(study.run.classes) > 2
    if recipe is None:
        return
    _ = study.run.problem
    if not recipe.is_linear or (is_many and recipe.model != "logistic"):
        raise InputError(
            f"SQL carries a logistic or softmax model, or your own scores, but not {recipe.description}."
            " Export the model instead."
        )
    if (is_many and recipe.calibrate in ("sigmoid", "isotonic")) or (
        study.decision.per_row and recipe.calibrate == "isotonic"
    ):
        raise InputError(
            f"SQL cannot carry {recipe.calibrate} calibration with this kind of rule. The decisions export"
            " can."
        )


def sql(study: Study, dialect: str = "standard") -> str:
    if dialect not in DIALECTS:
        raise InputError(f'"{dialect}" is not a known SQL dialect. Choose from: {", ".join(DIALECTS)}.')
    check_sql(study)
    assessment, columns = study.assessment, Columns(study.run.table, dialect)
    if isinstance(assessment, Assessment):
        return f"{PREAMBLE}{_threshold_rule(study, assessment, columns)}\n"
    return f"{PREAMBLE}{_class_rule(study, assessment.class_rule, columns)}\n"
