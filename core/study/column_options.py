"""Columns as the table spells them, so that equal wishes are equal values."""

from dataclasses import replace

from ..dataset.columns import find_column, with_real_names
from ..messages import InputError
from ..option_values import expression
from ..reading.table import Table
from ..scoring.costs import Costs, Price, scaled
from .config import StudyConfig
from .settings import Values, values_of, with_values
from .study import Study


def column_named(study: Study, name: str) -> str:
    if study.config.source:
        return find_column(study.config.source, name)
    return next(
        (known for known in study.run.facts.columns if known.casefold() == name.strip().casefold()), name
    )


def _price(study: Study, price: Price) -> Price:
    """A column's name comes first, even where it looks like a sum."""
    names = study.config.source.rules if study.config.source else study.run.facts.columns
    if isinstance(price, str) and price.casefold() not in map(str.casefold, names):
        price = expression(price) or price
    if not (term := scaled(price)).column:
        return price
    try:
        column = column_named(study, term.column)
    except InputError as error:
        forms = "A cost is a number, a column, or as in 0.6*amount+25."
        raise InputError(f"{error.text} {forms}", "cost", code=error.code) from None
    return column if (term.factor, term.plus) == (1, 0) else replace(term, column=column)


def with_table_spellings(config: StudyConfig, study: Study) -> StudyConfig:
    values: Values = {"by": tuple(dict.fromkeys(column_named(study, name) for name in config.report.by))}
    if costs := config.objective.costs:
        values["cost"] = Costs(**{cell: _price(study, price) for cell, price in vars(costs).items()})
    for name in ("threshold_by", "current", "band_amount"):
        column = values_of(config)[name]
        values[name] = column_named(study, column) if isinstance(column, str) else column
        if values[name] == config.spec.target:
            raise InputError(f'"{column}" is the label, which is not known when a row is decided.', name)
    spec = with_real_names(config.source, config.spec) if config.source else config.spec
    return with_values(replace(config, spec=spec), values)


def label_and_column(table: Table, label: str, column: str) -> tuple[str, str]:
    """Either side may hold "=", as in ">=50K" and "P(y=a)", so the table's names say where to part them."""
    entry = f"{label}={column}"
    column = max((name for name in table.rules if entry.endswith(f"={name}")), key=len, default=column)
    return entry.removesuffix(f"={column}"), column
