"""The options that name columns. Each is known by the word COLUMN in its usage."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

from ..dataset.columns import find_column
from ..messages import InputError
from ..option_values import ColumnCutOff, Values, expression
from ..reading.table import Table
from ..scoring.costs import Costs, Price, scaled
from .config import StudyConfig
from .options import OPTIONS
from .settings import PATHS, values_of, with_values

COLUMN_OPTIONS = tuple(name for name in PATHS if "COLUMN" in OPTIONS[name].usage)
# These give a whole column a job, such as the weights or the segments.
COLUMN_ROLES = tuple(
    name
    for name in COLUMN_OPTIONS
    if "=" not in OPTIONS[name].usage and name not in ("target", "label_set", "keep", "drop")
)
# The columns of these are read by the rule or the report, and have no bearing on the scores.
BESIDE_SCORES = tuple(name for name in COLUMN_ROLES if not PATHS[name].startswith("spec."))


def renamed(name: str, value: Any, rename: Callable[[str], str | None]) -> Any:
    """An option's value with each column renamed. A column whose new name is None is left out."""
    if isinstance(value, str):
        return rename(value)
    if isinstance(value, ColumnCutOff):
        return replace(value, column=column) if (column := rename(value.column)) else None
    if not isinstance(value, tuple):  # unset, or a number
        return value
    usage = OPTIONS[name].usage
    if usage.startswith("COLUMN="):
        entries: list[Any] = [(new, other) for column, other in value if (new := rename(column))]
    elif "=COLUMN" in usage:
        entries = [(other, new) for other, column in value if (new := rename(column))]
    else:
        entries = [new for column in value if (new := rename(column))]
    return tuple(dict.fromkeys(entries))


def columns_beside_scores(config: StudyConfig, holding: str | None = None) -> list[str]:
    """The columns that the rule and the report read, costs aside; or only those that hold categories, say."""
    values = values_of(config)
    named = [values[name] for name in BESIDE_SCORES if holding in (None, OPTIONS[name].holds)]
    each = [column for value in named for column in (value if isinstance(value, tuple) else [value])]
    if holding is None and isinstance(values["current"], ColumnCutOff):
        each.append(values["current"].column)
    return [column for column in each if isinstance(column, str)]


def column_named(name: str, table: Table | None, known: Collection[str]) -> str:
    """A column's name as the table spells it. With no table, `known` are the names that it had."""
    if table:
        return find_column(table, name)
    return next((column for column in known if column.casefold() == name.strip().casefold()), name)


def with_table_spellings(config: StudyConfig, known: Collection[str]) -> StudyConfig:
    """The config with its columns' names as the table spells them, so that equal configs compare equal."""
    spell, given = partial(column_named, table=config.source, known=known), values_of(config)
    values: Values = {name: renamed(name, given[name], spell) for name in COLUMN_OPTIONS}
    for name in BESIDE_SCORES:
        if (column := getattr(values[name], "column", values[name])) == values["target"]:
            raise InputError(f'"{column}" is the label, which is not known when a row is decided.', name)
    if costs := config.objective.costs:
        values["cost"] = Costs(**{cell: _price(price, spell, known) for cell, price in vars(costs).items()})
    return with_values(config, values)


def _price(price: Price, spell: Callable[[str], str], known: Collection[str]) -> Price:
    """Resolves one cost: text is a column if one has that name, or else a formula like 0.6*amount+25."""
    if isinstance(price, str) and price.casefold() not in map(str.casefold, known):
        price = expression(price) or price
    if not (term := scaled(price)).column:
        return price
    try:
        column = spell(term.column)
    except InputError as error:
        forms = "A cost is a number, a column, or as in 0.6*amount+25."
        raise InputError(f"{error.text} {forms}", "cost", code=error.code) from None
    return column if (term.factor, term.plus) == (1, 0) else replace(term, column=column)


def label_and_column(table: Table, label: str, column: str) -> tuple[str, str]:
    """Splits LABEL=COLUMN where the table's names say, since either side may hold "=", as in ">=50K"."""
    entry = f"{label}={column}"
    column = max((name for name in table.rules if entry.endswith(f"={name}")), key=len, default=column)
    return entry.removesuffix(f"={column}"), column
