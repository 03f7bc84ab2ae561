"""A last check that stops the query, in the databases that would read a bad cell or name in silence."""

from .column_values import SqlColumns

WORDS_FOR_BLANK = "'', ' ', 'NA', 'N/A', 'NaN', 'nan', 'NULL', 'null'"


def guard(columns: SqlColumns) -> str:
    """An expression that is NULL on a sound row, and an error on any other. Empty if none is needed."""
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
