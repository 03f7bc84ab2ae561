"""The rule as one SQL expression that gives each row's decision."""

import re

from ...messages import InputError
from ...rules.decision import CutOffs, costs_of
from ...study.study import Study
from ..encoding import check_encoding
from ..files import as_comments
from .cases import best_class, cut_offs
from .column_values import SqlColumns
from .dialects import DIALECTS
from .given_scores import score_columns
from .model_scores import check_predictor
from .steps import Steps

__all__ = ["DIALECTS", "check_sql", "sql"]

PREAMBLE = """\
-- Gives each row's decision. Use it as: SELECT ... AS decision FROM your_table
-- Numbers must be stored as numbers (12.5% as 0.125), and dates as dates or as 2024-01-31.
"""
NOT_RUN = (
    "-- This dialect is not tested on a real database. Compare its answers with the exported decisions.\n"
)
SINGLE = "-- A long number after = or <> is a threshold as a single-precision column stores it.\n"
LARGEST = "-- The test against 1e300 tells a number from NaN, infinity or text.\n"


def check_sql(study: Study) -> None:
    run, model_spec, is_many = study.run, study.run.model_spec, len(study.run.classes) > 2
    costs = costs_of(study.rule.decision, "SQL")
    check_encoding(study)
    if model_spec is None:
        for name in (name for summed in score_columns(run) for name in summed):
            if run.spec.score_format(name).kind == "vector":
                raise InputError(
                    f'SQL cannot read the lists of scores in "{name}", which each database stores in its own'
                    " way. Give each score a column of its own."
                )
        return
    check_predictor(run.model, model_spec.description)
    if (is_many and model_spec.calibrate in ("sigmoid", "isotonic")) or (
        costs and model_spec.calibrate == "isotonic"
    ):
        raise InputError(
            f"SQL cannot carry {model_spec.calibrate} calibration with this kind of rule. The model can."
        )


def sql(study: Study, dialect: str = "standard") -> str:
    if dialect not in DIALECTS:
        raise InputError(f'"{dialect}" is not a known SQL dialect. Choose from: {", ".join(DIALECTS)}.')
    check_sql(study)
    decision, columns, steps = (
        study.rule.decision,
        SqlColumns(study.run, DIALECTS[dialect]),
        Steps(DIALECTS[dialect]),
    )
    case = (
        cut_offs(decision, columns, steps)
        if isinstance(decision, CutOffs)
        else best_class(decision, columns, steps)
    )
    expression = steps.around(case)
    if dialect == "standard":
        expression = _with_names_checked(expression, columns)
    remarks = {
        LARGEST: " 1e300" in expression,
        SINGLE: re.search(r"(OR \S+ =|<>) (-?\d|CASE)", expression),
        NOT_RUN: not columns.dialect.was_run,
    }
    notes = "".join(remark for remark, applies in remarks.items() if applies)
    return f"{PREAMBLE}{as_comments(study.evaluation.faults, '--')}{notes}{expression}\n"


def _with_names_checked(expression: str, columns: SqlColumns) -> str:
    dialect, checks = columns.dialect, []
    for header, is_also_a_value in columns.used.items():
        if (name := dialect.name(header)) != header and not is_also_a_value:
            cell = dialect.write("text", name)
            error = f"CAST('{{}}' AS JSON) ->> ('$ no such column: ' || {cell})"
            checks.append(f"  CASE WHEN {cell} = {dialect.text(header)} THEN {error} END,\n")
    why = "  -- SQLite would take an unknown name for text.\n"
    return f"COALESCE(\n{why}{''.join(checks)}{expression})" if checks else expression
