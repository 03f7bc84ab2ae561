"""The app's way from cells to a matrix, rebuilt from pandas and scikit-learn calls that pickle by name."""

import unicodedata
from functools import partial
from itertools import groupby
from operator import attrgetter, methodcaller
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from ..data.reading import category_key
from ..data.table import ColumnRule, Table
from ..messages import InputError
from ..models.encoding import DATE_PARTS, EPOCH, CategoryTerm, Encoder, NumberTerm
from .new_rows import word_for_missing

Steps = list[FunctionTransformer]
CELLS_CHECKED = 400_000
# A currency or a unit, but nothing that changes a number's meaning, as in "<5" or "#DIV/0!".
AFFIX = r"[^\d.,+<>≤≥~#-]{0,6}"


def portable_encoder(encoder: Encoder, table: Table) -> ColumnTransformer:
    def how_read(term: NumberTerm) -> tuple[ColumnRule, str]:
        """Neighbouring numbers with one decimal mark are read together, and each date alone."""
        return table.rules[term.column], term.column if term.part == "days" else ""

    steps = []
    for (rule, _), group in groupby(encoder.numbers, how_read):
        terms = list(group)
        steps.append((_numbers(terms, rule), [term.column for term in terms]))
    steps += [(_one_hot(term, table), [term.column]) for term in encoder.categories]
    blank_row = pd.DataFrame({column: [""] for _, columns in steps for column in columns}, dtype=object)
    portable = ColumnTransformer([(f"columns {k}", *step) for k, step in enumerate(steps)]).fit(blank_row)
    _check_agreement(portable, encoder, table)
    return portable


def _check_agreement(portable: ColumnTransformer, encoder: Encoder, table: Table) -> None:
    """pandas reads fewer spellings than we do, and would quietly take the others for blanks."""
    rows = np.arange(0, len(table.frame), 1 + table.frame.size // CELLS_CHECKED)
    theirs, ours = portable.transform(table.given().iloc[rows]), encoder.transform(table.frame, rows)
    for row, position in np.argwhere(~np.isclose(theirs, ours, rtol=1e-9, atol=1e-6))[:1]:
        raise InputError(
            "An exported model has only pandas to read with, which reads"
            f' "{encoder.source_columns[position]}" differently in data row {rows[row] + 1:,}. Write that'
            " column plainly, or decide new files here (--apply)."
        )


def _call(method: str, *arguments: Any, **keywords: Any) -> FunctionTransformer:
    return FunctionTransformer(methodcaller(method, *arguments, **keywords))


def _replace(pattern: str, replacement: str) -> FunctionTransformer:
    return _call("replace", pattern, replacement, regex=True)


def _read_dates(rule: ColumnRule) -> Steps:
    # pandas' own `dayfirst` would also turn 2024-01-02 into February.
    is_day_first = (rule.date_format or "").startswith("%d")
    return [
        _call("squeeze", axis=1),
        _call("astype", "str"),
        _replace(r"^\s*(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?", r"\2/\1/" if is_day_first else r"\1/\2/"),
        FunctionTransformer(partial(pd.to_datetime, errors="coerce", format="mixed", utc=True)),
    ]


def _read_days(rule: ColumnRule) -> Steps:
    epoch = EPOCH.tz_localize("UTC").to_pydatetime()
    return [*_read_dates(rule), _call("sub", epoch), _call("div", np.timedelta64(1, "D")), _call("to_frame")]


def _read_date_part(rule: ColumnRule, part: str) -> Steps:
    field, first = ("dt.month", 1) if part == "month" else ("dt.day_of_week", 0)
    names = dict(enumerate(DATE_PARTS[part], first))
    numbered = [*_read_dates(rule), FunctionTransformer(attrgetter(field))]
    return [*numbered, _call("map", names), _call("astype", "str"), _call("fillna", ""), _call("to_frame")]


def _read_numbers(rule: ColumnRule) -> Steps:
    """Only text cells are touched, so a frame that is already numeric passes through."""
    grouping = "," if rule.decimal == "." else "."
    return [
        _replace(f"[\\s\xa0\u202f{grouping}'’\"]", ""),
        _replace(r"^\((.*)\)$|^(.+)-$|^−(.*)$", r"-\1\2\3"),
        _replace(rf"^(-?){AFFIX}([+-]?[\d.,]+(?:[eE][+-]?\d+)?%?){AFFIX}$", r"\1\2"),
        _replace(",", "."),
        _replace("%$", "e-2"),
        _call("apply", pd.to_numeric, errors="coerce"),
        _call("astype", float),
        _call("replace", [np.inf, -np.inf], np.nan),
    ]


def _read_categories(missing: str) -> Steps:
    """The steps of `category_key`."""
    return [
        _call("astype", "str"),
        _call("fillna", missing),
        _call("map", partial(unicodedata.normalize, "NFKC")),
        _call("map", str.strip),
        _replace(r"""^=?"([^"]*)"$|^'([^']*)'$""", r"\1\2"),
        _call("map", str.strip),
        _call("map", str.casefold),
        _call("map", methodcaller("translate", str.maketrans("‘’“”", "''\"\""))),  # noqa: RUF001
        _replace(r"^([+-]?\d+)(?:\.0+|,0)$", r"\1"),
    ]


def _numbers(terms: list[NumberTerm], rule: ColumnRule) -> Pipeline:
    # Fitted on one row that holds the fills, the imputer learns just those.
    fills = np.array([[term.fill for term in terms]])
    imputer, scaler = SimpleImputer().fit(fills), StandardScaler().fit(fills)
    scaler.mean_ = np.array([term.centre for term in terms])
    scaler.scale_ = np.array([term.spread for term in terms])
    reading = _read_days(rule) if rule.kind == "date" else _read_numbers(rule)
    return make_pipeline(*reading, _call("to_numpy"), FrozenEstimator(imputer), FrozenEstimator(scaler))


def _one_hot(term: CategoryTerm, table: Table) -> Pipeline:
    if term.part == "value":
        reading = _read_categories(word_for_missing(table.frame[term.column]))
        levels = [category_key(level) for level in term.levels]
    else:
        reading, levels = _read_date_part(table.rules[term.column], term.part), list(term.levels)
    one_hot = OneHotEncoder(categories=[levels], handle_unknown="ignore", sparse_output=False)
    return make_pipeline(*reading, _call("to_numpy", dtype=object), one_hot)
