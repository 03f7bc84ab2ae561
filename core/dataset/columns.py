"""Find the columns that a data spec names, and read them for the job that they are given."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Flags, Floats, Integers
from ..messages import InputError
from ..reading import MISSING_WORDS
from ..reading.names import name_key
from ..reading.size_limits import MAX_AMOUNT
from ..reading.spellings import label_text
from ..reading.table import FeatureKind, Table
from ..wording import counted, quoted
from .dataset import DataSpec

MOST_LABELS = 1000
DROPPED, EMPTY = "your choice", "empty"
_MOST_PARTS = 50


def name_words(name: str) -> list[str]:
    """A name's words in lower case: ["customer", "id"] for both "customerID" and "customer_id"."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=.[a-z])(?=[A-Z])", " ", name).casefold())


def find_column(table: Table, name: str) -> str:
    """The column with this name, or else with a name that differs only in case and padding."""
    if name in table.frame.columns:
        return name
    names = list(table.frame.columns)
    alike = [column for column in names if name_key(column) == name_key(name)]
    if len(alike) == 1:
        return alike[0]
    by_key = {name_key(column): column for column in names}
    near = alike or [by_key[key] for key in get_close_matches(name_key(name), by_key)]
    fix = f"The nearest: {quoted(near)}." if near else f"Its columns are {quoted(names, 20)}."
    raise InputError(f'{table.name} has no column "{name}". {fix}', code="unknown-column")


def with_real_names(table: Table, spec: DataSpec) -> DataSpec:
    """Spell the column names in a data spec as the table does."""

    def optional(name: str | None) -> str | None:
        return None if name is None else find_column(table, name)

    def each(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(find_column(table, name) for name in names))

    return replace(
        spec,
        target=find_column(table, spec.target),
        label_set=each(spec.label_set),
        drop=each(spec.drop),
        keep=each(spec.keep),
        scores=each(spec.scores),
        compare=each(spec.compare),
        class_scores=tuple((label, find_column(table, name)) for label, name in spec.class_scores),
        directions=tuple((find_column(table, name), end) for name, end in spec.directions),
        missing=tuple(dict.fromkeys((find_column(table, name), code) for name, code in spec.missing)),
        predicted=optional(spec.predicted),
        weight=optional(spec.weight),
        count=optional(spec.count),
        cost_columns=each(spec.cost_columns),
        split_column=optional(spec.split_column),
        split_group=optional(spec.split_group),
        split_time=optional(spec.split_time),
    )


def value_codes(column: pd.Series) -> tuple[Integers, pd.Index]:
    """A code for each row, -1 where it is blank, and the value of each code."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(), column.cat.categories
    return pd.factorize(column)


def owner_codes(column: pd.Series) -> Integers:
    """A code for each row's owner. It is -1 for a blank, "N/A", or a stand-in that fills most of the rows."""
    codes, values = value_codes(column)
    codes = codes.astype(np.int64)
    sizes = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
    is_nobody = sizes > len(codes) / 2
    if isinstance(column.dtype, pd.CategoricalDtype):
        repeated = np.flatnonzero(sizes > 1)
        is_nobody[repeated] |= values[repeated].str.lower().isin([*MISSING_WORDS, "unknown", "anonymous"])
    return np.where(np.append(is_nobody, True)[codes], -1, codes)


def identifier_part(column: pd.Series, count: int | None) -> pd.Series:
    """The first `count` runs of letters or digits in each value, or the last if it is negative.

    Of "301_2", 1 gives "301", -1 gives "2", and None gives all.
    """
    if not count:
        return column
    codes, values = value_codes(column)
    texts = pa.array(values if values.dtype == "str" else [label_text(value) for value in values])
    runs = rf"((?:[^\pL\d]*(?:\pL+|\d+)){{1,{min(abs(count), _MOST_PARTS)}}})"
    pattern = rf"^{runs}.*" if count > 0 else rf"^.*?{runs}[^\pL\d]*$"
    parts = pd.Categorical(pc.replace_substring_regex(texts, pattern, r"\1").to_pandas())
    return pd.Series(parts.take(codes, allow_fill=True))


def feature_roles(table: Table, spec: DataSpec) -> tuple[dict[str, FeatureKind], dict[str, str]]:
    """The features with their kinds, and the other columns with the reason for leaving each out."""
    if spec.has_own_scores:
        return {}, {}
    reasons = dict(spec.non_features) | dict.fromkeys(spec.drop, DROPPED) | spec.jobs
    features: dict[str, FeatureKind] = {}
    left_out: dict[str, str] = {}
    for name in table.frame.columns.drop(spec.target):
        if name not in reasons or (name in spec.keep and reasons[name] != EMPTY):
            features[name] = "text" if name in spec.texts else table.rules[name].kind
        else:
            left_out[name] = reasons[name]
    return features, left_out


def as_categories(column: pd.Series) -> pd.Categorical:
    """Any column with few values, as labels."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    codes, values = pd.factorize(column, sort=True)
    if len(values) > MOST_LABELS or pd.api.types.is_datetime64_any_dtype(column):
        raise InputError(
            f'"{column.name}" holds measurements or dates. Choose a column of categories or bands.'
        )
    return pd.Categorical.from_codes(codes, [label_text(value) for value in values])


def magnitudes(column: pd.Series) -> Floats:
    """A column of numbers or dates as floats, NaN where it is blank. Dates count in seconds."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return (column - pd.Timestamp(0, tz=column.dt.tz)).dt.total_seconds().to_numpy()
    return column.to_numpy(dtype=float)


def numbers(table: Table, column: str, job: str) -> Floats:
    """A column as floats. `job`, such as "weight", is for the refusal of one that holds text."""
    cells = table.frame[column]
    if table.rules[column].kind == "number" or cells.isna().all():
        return cells.to_numpy(dtype=float, na_value=np.nan)
    codes, values = value_codes(cells)
    is_text = pd.to_numeric(values.astype(str), errors="coerce").isna()
    odd = np.flatnonzero(np.append(is_text, False)[codes])
    where = f": data row {odd[0] + 1:,} holds {quoted(str(cells.iloc[odd[0]]))}" if len(odd) else ""
    raise InputError(
        f'The {job} column "{column}" is not read as numbers{where}. '
        "Choose a column of numbers, or correct this one.",
        code="not-numbers",
    )


def refuse_cells(faulty: Flags, values: Floats, column: str, rule: str) -> None:
    if faulty.any():
        first, others = int(faulty.argmax()), int(faulty.sum()) - 1
        more = f" (and {counted(others, 'more row')} like it)" if others else ""
        raise InputError(
            f'"{column}" holds {values[first]:.15g} in data row {first + 1:,}{more}, but {rule}. '
            "Correct the cell, or empty it to leave its row out.",
            code="bad-value",
        )


def read_weights(table: Table, spec: DataSpec) -> Floats | None:
    column, job = (spec.count, "count") if spec.count else (spec.weight, "weight")
    if column is None:
        return None
    values = numbers(table, column, job)
    rule = f"a {job} is a finite number, 0 or more and at most {MAX_AMOUNT:g}"
    refuse_cells((values < 0) | (values > MAX_AMOUNT), values, column, rule)
    if spec.count:
        refuse_cells(
            values > np.floor(values), values, column, "a count is a whole number (a weight need not be)"
        )
    return np.nan_to_num(values)


def tally(codes: Integers, y_true: Integers, shape: tuple[int, int], weights: Floats | None = None) -> Floats:
    """A contingency table: the rows, or their weight, for each code (down) and class (across)."""
    cells = codes.astype(np.int64) * shape[1] + y_true
    return np.bincount(cells, weights, shape[0] * shape[1]).reshape(shape).astype(float)


def balanced_sample(y_true: Integers, classes: int, each: int) -> Integers:
    """The positions of up to `each` rows of every class."""
    random = np.random.default_rng(0)
    members = (np.flatnonzero(y_true == index) for index in range(classes))
    return np.concatenate([random.choice(rows, min(each, len(rows)), replace=False) for rows in members])
