"""How an exported model reads cells. It carries this source, and has only pandas to run it.

It is no second copy of the app's parser. It takes only the spellings that have one meaning under the
column's rule, and raises an error for any other.
"""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from numbers import Number

import numpy as np
import pandas as pd

from ...reading import MISSING_WORDS, category_key
from ...reading.names import match_names, tidy_name, unique_names
from ...reading.parsing.date_text import dates_from_numbers, full_years, this_year
from ...reading.parsing.number_text import NUMBER_PATTERNS, PRINTED, past_bounds
from ...reading.spellings import label_number, label_text
from ...reading.table import ColumnRule

PLAIN_MARKS = str.maketrans({"\xa0": " ", "\u202f": " ", "−": "-", "≤": "<=", "≥": ">="})
ISO_DATE = r"\d{4}[-/]\d\d([-/]\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z| UTC|[+-]\d\d:?\d\d)?)?)?"
NAMED_MONTHS = ("%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%b %Y")
TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
SHORT_YEAR = r"^(\d\d?[-/]\d\d?[-/]|\d\d\.\d\d\.|\d\d?[- ][A-Za-z]+[- ])(\d\d)( .*|)$"


@dataclass(frozen=True)
class ColumnReader:
    name: str
    rule: ColumnRule
    codes: tuple[str, ...]  # that stand for a missing value
    stand_ins: tuple[tuple[str, str], ...]  # what pandas makes of a category, and that category
    words_like_blanks: tuple[str, ...]  # categories that pandas makes missing, and that have no stand-in
    symbols: tuple[str, ...] = ()  # the currencies or the unit that its numbers were written with
    gaps: tuple[str, ...] = ()  # other text that the app read as missing, in lower case

    def read(self, cells: pd.Series) -> pd.Series:
        if self.rule.kind == "category":
            return self._categories(cells)
        if self.rule.kind == "number":
            values = self._numbers(cells)
            codes: Sequence[object] = [label_number(code) for code in self.codes]
        else:
            values = self._dates(cells)
            codes = [pd.to_datetime(code, errors="coerce") for code in self.codes]
        for cell in cells[values.isna() & cells.notna()].unique():
            if str(cell).strip().lower() not in {"", *MISSING_WORDS, *self.gaps}:
                plain = (
                    "1234.5".replace(".", self.rule.decimal) if self.rule.kind == "number" else "2024-01-31"
                )
                raise ValueError(
                    f'Column "{self.name}" holds "{cell}", which could be misread. Give it as a'
                    f" {self.rule.kind}, or write it like {plain}."
                )
        return values.mask(values.isin(codes)) if codes else values

    def _numbers(self, cells: pd.Series) -> pd.Series:
        if cells.dtype.kind in "iuf":
            # Through its shortest decimal, a single-precision 0.7 is 0.7.
            return (cells.astype("str") if "float32" in str(cells.dtype).lower() else cells).astype(float)
        positions, distinct = pd.factorize(cells)
        return pd.Series(np.array([*map(self._number, distinct), np.nan])[positions])

    def _number(self, cell: object) -> float:
        """NaN unless it is a number, or digits that are valid with the column's decimal mark."""
        text = re.sub(PRINTED, r"\1", str(cell).strip()).translate(PLAIN_MARKS)
        if (isinstance(cell, Number) and not isinstance(cell, bool)) or text in ("inf", "-inf"):
            return float(text)
        bound, text = re.findall(r"(?s)^([<>]=? ?(?=\d)|)(.*)", text)[0]
        if symbol := "" if bound else "|".join(map(re.escape, self.symbols)):
            text = re.sub(rf"^([-(]?)(?:{symbol}) ?|(?<=\d) ?(?:{symbol})$", r"\1", text, count=1)
        text = re.sub(r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2", text)
        digits = re.sub(" ?%$", "", text)
        if re.fullmatch(NUMBER_PATTERNS[self.rule.decimal], digits, re.ASCII):
            bare = re.sub(rf"[^\d{self.rule.decimal}eE+-]", "", digits).replace(",", ".")
            with suppress(ValueError):  # an exponent before a per cent sign
                value = float(bare if digits == text else f"{bare}e-2")
                side = {"<": -1, ">": 1}.get(bound.strip())
                return past_bounds(np.array([value]), np.array([side]))[0] if side else value
        return np.nan

    def _dates(self, cells: pd.Series) -> pd.Series:
        if cells.dtype.kind == "M":
            return pd.to_datetime(cells, utc=True).dt.tz_localize(None)
        texts = cells.astype("str").str.strip()
        counted = texts.where(texts.str.fullmatch(r"[0-9]{4,}(\.[0-9]{1,2}|\.[0-9]{4,})?")).astype(float)
        dates = pd.Series(dates_from_numbers(counted.to_numpy()))
        short = texts.str.extract(SHORT_YEAR).dropna()
        years = full_years(short[1].astype(int), max(self.rule.last_year or 0, this_year()))
        texts.loc[short.index] = short[0] + years.astype("str") + short[2]
        order = self.rule.date_format  # with none, 01/02/2024 could be either
        days = [*(order.replace("/", mark) for mark in "/.-" if order), *NAMED_MONTHS]
        for form in ("ISO8601", *map("".join, product(days, TIMES))):
            left = texts[dates.isna() & texts.str.contains("[0-9]{4}")]
            left = left[left.str.fullmatch(ISO_DATE)].str.replace(" UTC", "Z") if form == "ISO8601" else left
            if len(left):
                read = pd.to_datetime(left, format=form, errors="coerce", utc=True)
                dates[left.index] = read.dt.tz_localize(None).dt.as_unit("us")
        return dates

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
    wanted = {reader.name: reader for reader in readers}
    # pandas has names of its own for a blank header and for a repeated one.
    ours = {f"Unnamed: {place}": "" for place in range(frame.shape[1])}
    for reader in readers:
        if reader.rule.source and (copy := re.search(r" \((\d+)\)$", reader.name)):
            ours[f"{reader.rule.source}.{int(copy[1]) - 1}"] = reader.name
    headers = [name if name in wanted else ours.get(name, name) for name in map(str, frame.columns)]
    names = unique_names([tidy_name(header) for header in headers])
    found = match_names(wanted, names, "which the model needs")
    cells = dict(zip(names, (column for _, column in frame.reset_index(drop=True).items()), strict=True))
    return pd.DataFrame({each.name: each.read(cells[found[each.name]]) for each in readers})
