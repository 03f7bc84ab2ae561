"""How an exported model reads cells. It carries this source, so pandas has to do what pyarrow does here."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..reading import MISSING_WORDS, category_key
from ..reading.names import match_names, tidy_name, unique_names
from ..reading.parsing.date_text import dates_from_numbers, full_years, this_year
from ..reading.parsing.number_text import PRINTED, past_bounds
from ..reading.spellings import label_number, label_text
from ..reading.table import ColumnRule

# A currency or a unit, but nothing that changes a number's meaning, as in "~5" or "#DIV/0!".
AFFIX = r"[^\d.,+<>≤≥~#-]{0,6}"
DAY_AND_MONTH = r"^(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?"
SHORT_YEAR = r"^(\w+[-/. ] ?\w+[-/., ] ?)(\d\d)\b(?![-/.])(.*)$"


@dataclass(frozen=True)
class ColumnReader:
    name: str
    rule: ColumnRule
    codes: tuple[str, ...]  # that stand for a missing value
    stand_ins: tuple[tuple[str, str], ...]  # what pandas makes of a category, and that category
    words_like_blanks: tuple[str, ...]  # categories that pandas makes missing, and that have no stand-in

    def read(self, cells: pd.Series) -> pd.Series:
        if self.rule.kind == "category":
            return self._categories(cells)
        if self.rule.kind == "number":
            values = _numbers_in(cells, self.rule.decimal)
            codes: Sequence[object] = [label_number(code) for code in self.codes]
        else:
            values = _dates_in(cells, self.rule)
            codes = [pd.to_datetime(code, errors="coerce") for code in self.codes]
        unread = cells[values.isna()].dropna().astype("str").str.strip()
        if len(unread := unread[~unread.str.lower().isin(["", *MISSING_WORDS])]):
            text = f'Column "{self.name}" holds "{unread.iloc[0]}", which is not read as a {self.rule.kind}.'
            if values.isna().all():
                raise ValueError(f"{text} Write it plainly.")
            warnings.warn(f"{text} Such cells count as missing: {len(unread):,}.", stacklevel=2)
        return values.mask(values.isin(codes))

    def _categories(self, cells: pd.Series) -> pd.Series:
        positions, values = pd.factorize(cells)
        blanks, meant = {"", *map(self.rule.key, self.codes)}, dict(self.stand_ins)
        texts = [*map(cell_text, values), ""]
        keys = set(map(category_key, texts))
        if cells.hasnans and (lost := [w for w in self.words_like_blanks if category_key(w) not in keys]):
            text = f'In column "{self.name}", "{lost[0]}" is a category, which pandas may have made missing.'
            warnings.warn(f"{text} Read the file with keep_default_na=False.", stacklevel=2)
        texts = [meant.get(category_key(text), text) for text in texts]
        blanks |= {text for text in texts if text.isspace()}
        labels = pd.Categorical([None if self.rule.key(text) in blanks else text for text in texts])
        return pd.Series(labels[positions])


def cell_text(value: object) -> str:
    """Text keeps its padding, which counts in an exact column."""
    return value if isinstance(value, str) else label_text(value)


def read_columns(frame: pd.DataFrame, readers: Sequence[ColumnReader]) -> pd.DataFrame:
    """Parse the columns that the model needs, matching their names whatever the case or spacing."""
    wanted = [reader.name for reader in readers]
    # pandas has names of its own for a blank header and for a repeated one.
    ours = {f"Unnamed: {place}": "" for place in range(frame.shape[1])}
    for reader in readers:
        if reader.rule.source and (copy := re.search(r" \((\d+)\)$", reader.name)):
            ours[f"{reader.rule.source}.{int(copy[1]) - 1}"] = reader.name
    headers = [name if name in wanted else ours.get(name, name) for name in map(str, frame.columns)]
    names = unique_names([tidy_name(header) for header in headers])
    found = match_names(wanted, names, "which the model needs")
    cells = frame.reset_index(drop=True)
    return pd.DataFrame(
        {each.name: each.read(cells.iloc[:, names.index(found[each.name])]) for each in readers}
    )


def _numbers_in(cells: pd.Series, decimal: str) -> pd.Series:
    if pd.api.types.is_numeric_dtype(cells):
        # Through its shortest decimal, a single-precision 0.7 is 0.7.
        is_single = pd.api.types.is_float_dtype(cells) and cells.dtype.itemsize < 8
        return (cells.astype("str") if is_single else cells).astype(float)
    is_text = cells.map(lambda cell: isinstance(cell, str)).astype(bool)
    texts = cells.astype("str").str.strip().str.replace(PRINTED, r"\1", regex=True)
    sides = texts.str.match(">[^=]").astype(float) - texts.str.match("<[^=]")
    grouping = "," if decimal == "." else "."
    texts = texts.mask(is_text, texts.str.replace(f"[\\s\xa0\u202f{grouping}'’\"]", "", regex=True))
    for pattern, replacement in (
        (r"^(?:[<>]=?|[≤≥])|m[23²³]$", ""),
        (r"^\((.*)\)$|^(.+)-$|^−(.*)$", r"-\1\2\3"),
        (rf"^(-?){AFFIX}([+-]?[\d.,]+(?:[eE][+-]?\d+)?%?){AFFIX}$", r"\1\2"),
        (",", "."),
        ("%$", "e-2"),
    ):
        texts = texts.str.replace(pattern, replacement, regex=True)
    # to_numeric only picks them out: it can be a last digit off.
    values = texts.where(pd.to_numeric(texts, errors="coerce").notna()).astype(object).astype(float)
    return pd.Series(past_bounds(values.to_numpy(), sides.to_numpy()))


def _dates_in(cells: pd.Series, rule: ColumnRule) -> pd.Series:
    if pd.api.types.is_datetime64_any_dtype(cells):
        return pd.to_datetime(cells, utc=True).dt.tz_localize(None)
    texts = cells.astype("str").str.strip()
    counted = pd.to_numeric(texts, errors="coerce")
    parts = texts.str.extract(SHORT_YEAR).dropna()
    parts = parts[~parts[0].str.match(r"\d{4}")]
    years = full_years(parts[1].astype(int), max(rule.last_year or 0, this_year()))
    texts.loc[parts.index] = parts[0] + years.astype("str") + parts[2]
    # pandas' own `dayfirst` would also turn 2024-01-02 into February.
    order = r"\2/\1/" if (rule.date_format or "").startswith("%d") else r"\1/\2/"
    texts = texts.str.replace(DAY_AND_MONTH, order, regex=True).where(counted.isna())
    written = pd.to_datetime(texts, errors="coerce", format="mixed", utc=True).dt.tz_localize(None)
    return written.dt.as_unit("us").fillna(pd.Series(dates_from_numbers(counted.to_numpy(dtype=float))))
