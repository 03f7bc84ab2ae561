"""The rule as one SQL expression that gives each row's decision."""

from ..messages import InputError
from ..scoring.classes import ClassRule
from ..scoring.costs import Costs
from ..study.evaluation import Evaluation
from ..study.run import Run
from ..study.study import Study
from .decisions import PASSED_LABEL, check_table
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
    evaluation, columns = study.evaluation, Columns(study.run.table, dialect)
    if isinstance(evaluation, Evaluation):
        return f"{PREAMBLE}{_threshold_rule(evaluation, columns)}\n"
    return f"{PREAMBLE}{_class_rule(study.run, evaluation.class_rule, columns)}\n"


def _threshold_rule(evaluation: Evaluation, columns: Columns) -> str:
    run, objective = evaluation.run, evaluation.objective
    positive = run.classes.index(evaluation.positive)
    if run.model_spec and len(run.classes) == 2 and not objective.per_row:
        condition = two_class_condition(run, columns, positive, evaluation.threshold)
    else:
        score = positive_score(run, columns, positive)
        if objective.per_row and objective.costs:
            score = _expected_saving(score, objective.costs, columns)
        condition = f"{score} >= {real(evaluation.threshold)}"
    # With no ELSE, a row that has no score gets no decision.
    flagged, cleared = text(evaluation.positive), text(evaluation.negative)
    return f"CASE {condition}\nWHEN TRUE THEN {flagged} WHEN FALSE THEN {cleared} END"


def _expected_saving(probability: str, costs: Costs, columns: Columns) -> str:
    price = {k: columns.number(v) if isinstance(v, str) else real(v) for k, v in costs.as_dict().items()}
    saving = f"tl_s0 * ({price['fn']} - {price['tp']}) - (1 - tl_s0) * ({price['fp']} - {price['tn']})"
    return f"(SELECT {saving} FROM {select('s', [probability])})"


def _class_rule(run: Run, rule: ClassRule, columns: Columns) -> str:
    scores = [f"tl_p{k}" for k in range(len(run.classes))]
    cases = [(f"{' + '.join(scores)} IS NULL", "NULL")]
    if rule.min_confidence is not None:
        unsure = " AND ".join(f"{score} < {real(rule.min_confidence)}" for score in scores)
        cases.append((unsure, text(PASSED_LABEL)))
    source, merits, beats = class_scores(run, columns), scores, ">="
    if rule.costs:
        expected = [
            " + ".join(f"{real(cost)} * {score}" for cost, score in zip(answer, scores, strict=True))
            for answer in zip(*rule.costs, strict=True)
        ]
        source = select("c", expected, source, keeping=scores)
        merits, beats = [f"tl_c{k}" for k in range(len(scores))], "<="
    # A tie goes to the class that comes first.
    for k, label in enumerate(run.classes[:-1]):
        cases.append((" AND ".join(f"{merits[k]} {beats} {later}" for later in merits[k + 1 :]), text(label)))
    lines = "".join(f"\n  WHEN {condition} THEN {label}" for condition, label in cases)
    return f"(SELECT CASE{lines}\n  ELSE {text(run.classes[-1])} END\nFROM {source})"
