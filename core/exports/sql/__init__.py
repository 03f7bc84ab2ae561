"""The rule as one SQL expression that gives each row's decision."""

import re

from ...messages import InputError
from ...rules.decision import CutOffs, costs_of
from ...runs.run import Run
from ...study.study import Study
from ..encoding import check_encoding
from ..files import as_comments
from .cases import best_class, cut_off_score, cut_offs
from .column_values import SqlColumns
from .dialects import DIALECTS
from .given_scores import score_columns
from .model_scores import check_predictor
from .steps import Steps

__all__ = ["DIALECTS", "check_sql", "sql"]

PREAMBLE = """\
-- Gives each row's {0}. Use it as: SELECT ... AS {0} FROM your_table
-- Numbers must be stored as numbers (12.5% as 0.125), and dates as dates or as 2024-01-31.
"""
NOT_RUN = (
    "-- This dialect is not tested on a real database. Compare its answers with the exported decisions.\n"
)
SINGLE = "-- A long number after = or <> is a threshold as a single-precision column stores it.\n"
GUARD = "-- The check on the columns changes no result: it stops the query at a bad cell or name.{}\n"
UPPER_CASE = "-- Plain names are in upper case, as Snowflake stores those that were given without quotes.\n"
LARGEST = "-- The test against 1e300 tells a number from NaN, infinity or text.\n"
WORDS_FOR_BLANK = "'', ' ', 'NA', 'N/A', 'NaN', 'nan', 'NULL', 'null'"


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
    # A plain cut-off is carried back through any calibration. Other rules need the score itself.
    if (is_many or costs) and not _has_formula(run):
        raise InputError(
            f"SQL cannot carry {model_spec.calibrate} calibration with this kind of rule. The model can."
        )


def sql(study: Study, dialect: str = "standard", *, score: bool = False) -> str:
    """An expression for each row's decision, or for the score that the rule's cut-offs apply to."""
    if dialect not in DIALECTS:
        raise InputError(f'"{dialect}" is not a known SQL dialect. Choose from: {", ".join(DIALECTS)}.')
    check_sql(study)
    if score and not _has_formula(study.run):
        raise InputError("SQL can decide under this calibration, but only the model gives its score.")
    decision, target = study.rule.decision, DIALECTS[dialect]
    columns, steps = SqlColumns(study.run, target), Steps(target)
    if isinstance(decision, CutOffs):
        expression = steps.around((cut_off_score if score else cut_offs)(decision, columns, steps))
    else:
        expression = steps.around(best_class(decision, columns, steps, as_score=score))
    if check := _guard(columns):
        line_end = "\n" if "\n" in expression else ""
        expression = target.write("guarded", expression + line_end, f"LENGTH({check})" if score else check)
    remarks = {
        LARGEST: " 1e300" in expression,
        SINGLE: re.search(r"(OR \S+ =|<>) (-?\d|CASE)", expression),
        GUARD.format(" Only SQLite needs it." if dialect == "standard" else ""): check,
        UPPER_CASE: target.folds_to_upper,
        NOT_RUN: not target.was_run,
    }
    notes = "".join(remark for remark, applies in remarks.items() if applies)
    preamble = PREAMBLE.format("score" if score else "decision")
    text = f"{preamble}{as_comments(study.evaluation.faults, '--')}{notes}{expression}\n"
    if len(text) > target.most_characters:
        raise InputError(
            f"This SQL has {len(text):,} characters, and {target.title} is given at most"
            f" {target.most_characters:,}. Use a smaller model, or export the model itself.",
            "sql_dialect",
        )
    return text


def _has_formula(run: Run) -> bool:
    """Whether SQL can work out the score under the run's calibration."""
    calibration = run.model_spec and run.model_spec.calibrate
    return calibration in (None, "prior") or (calibration == "sigmoid" and len(run.classes) == 2)


def _guard(columns: SqlColumns) -> str:
    """NULL on a sound row, and an error at a cell or name that the database would misread in silence."""
    dialect, checks = columns.dialect, []
    if "is_stray_text" not in dialect.own:
        return ""
    for column, header in columns.used.items():
        name = dialect.name(header)
        if column in columns.plain_numbers:
            fault = dialect.write("is_stray_text", name, WORDS_FOR_BLANK)
        elif "is_unknown" in dialect.own and name != header and column not in columns.hold_own_name:
            fault = dialect.write("is_unknown", name, dialect.text(header))
        else:
            continue
        checks.append(f"WHEN {fault} THEN {dialect.write('blame', dialect.text(header))}")
    return dialect.write("stop_for", f"CASE {' '.join(checks)} END") if checks else ""
