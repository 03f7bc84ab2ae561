"""How each column is read in SQL, so that it comes to the value that the app read."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from ...dataset.missing import as_read
from ...dataset.score_text import text_numbers
from ...models.encoder import BLANK, EPOCH
from ...reading import MISSING_WORDS, category_key
from ...reading.spellings import answer, label_number
from ...runs.run import Run
from ...runs.written_columns import WrittenCells, codes_for_missing, header, stand_ins
from ...wording import quoted
from .dialects import SqlDialect, real

# A database may load yes and no as booleans, which then read back as these.
STORED_ANSWERS = {True: ("true", "1"), False: ("false", "0")}
# What can be taken off a number, or replaced, with no change in its meaning.
DRESSING = {"$": "", "€": "", "£": "", "*": "", "%": "e-2", ",": ""}
MOST_LISTED = 20
YEARS_AHEAD = 20


class SqlColumns:
    def __init__(self, run: Run, dialect: SqlDialect) -> None:
        self.run, self.dialect, self.write = run, dialect, dialect.write
        # What the guards need to know.
        self.used: dict[str, str] = {}  # each column's header
        self.plain_numbers: set[str] = set()
        self.hold_own_name: set[str] = set()
        self._written = WrittenCells(run)
        # Each reads a whole column, and softmax asks once for each class.
        self._cells, self._spellings = cache(self._find_cells), cache(self._find_spellings)
        self._gap_words = cache(self._find_gap_words)

    def name(self, column: str) -> str:
        if column not in self.used:
            self.used[column] = header(self.run, column)
        return self.dialect.name(self.used[column])

    def words(self, column: str) -> str:
        text = f"COALESCE({self.write('text', self.name(column))}, '')"
        return f"LOWER({self.write('trimmed', text)})"

    def error(self, column: str, lack: str) -> str:
        """Stops the query, and names the column and the cell."""
        message = self.dialect.text(f"Column {quoted(column)} {lack}: ".replace('"', ""))
        return self.write("error", message, self.words(column))

    def is_plain(self, column: str) -> bool:
        """Whether any database would load it as numbers."""
        rule = self.run.facts.columns[column]
        return rule.kind == "number" and not rule.formatted and self._gap_words(column) <= {""}

    def number(self, column: str, blank: str = "", cast: str = "double") -> str:
        """NULL, or else `blank`, where it is missing."""
        name, numbers = self.name(column), map(label_number, codes_for_missing(self.run, column))
        codes = [real(number) for number in numbers if number is not None]
        value = self.write(cast, name)
        if self.is_plain(column):
            self.plain_numbers.add(column)
            is_code = f" AND {name} NOT IN ({', '.join(codes)})" if codes else ""
            otherwise = f" ELSE {blank}" if blank else ""
            return f"CASE WHEN {self.write('is_number', name)}{is_code} THEN {value}{otherwise} END"
        value = self._from_text(column, value)
        for code in codes:
            value = f"NULLIF({value}, {code})"
        return f"COALESCE({value}, {blank})" if blank else value

    def date_part(self, column: str, part: str) -> str:
        """The "days", "month" or "weekday", in UTC where it has a time zone; NULL where it is missing."""
        rule, words = self.run.facts.columns[column], self.words(column)
        time = self.write("utc" if rule.time_zone else "time", self.name(column))
        cases = [f"WHEN {words} IN ({self._listed(['', *self._gap_words(column)])}) THEN NULL"]
        # The database would take 01/02/2024 in an order of its own.
        cases.append(f"WHEN {self.write('is_not_iso', words)} THEN {self.error(column, 'must be a date')}")
        if rule.last_year:  # a database may have loaded 01/31/55 as 2055
            too_late = real((rule.last_year + YEARS_AHEAD - EPOCH.year) * 365)
            error = self.error(column, "has a year in the wrong century")
            cases.append(f"WHEN {self.write('days', time)} > {too_late} THEN {error}")
        for code in pd.to_datetime(list(codes_for_missing(self.run, column)), errors="coerce").dropna():
            days = real((code.tz_localize(None) - EPOCH) / pd.Timedelta(days=1))
            cases.append(f"WHEN {self.write('days', time)} = {days} THEN NULL")
        return f"CASE {' '.join(cases)} ELSE {self.write(part, time)} END"

    def by_level(self, column: str, values: dict[str, str], otherwise: str) -> str:
        """A value for each level of a category. The level "" is that of blanks."""
        rule = self.run.facts.columns[column]
        if rule.kind == "number":
            numbers = {real(float(level)): value for level, value in values.items() if level}
            return lookup(self.number(column), numbers.items(), otherwise)
        key, blanks = rule.key, [BLANK, *codes_for_missing(self.run, column)]
        seen: dict[str, list[str]] = {}
        for spelling in (*values, *blanks, *self._spellings(column)):
            is_blank = key(spelling) in map(key, blanks) or spelling.isspace()
            seen.setdefault(BLANK if is_blank else key(spelling), []).append(spelling)
        if word := stand_ins(self.run, column).get(BLANK):
            seen.setdefault(key(word), []).append(BLANK)
            seen[BLANK] = [spelling for spelling in seen[BLANK] if spelling]
        cases, written = [], self._as_they_are if rule.exact else self._lowered
        is_flag = all(answer(each) is not None or each in ("", *MISSING_WORDS) for each in seen)
        for level, value in values.items():
            own = key(level)
            forms = [
                form for each in (blanks if own == BLANK else [own]) for form in _stored_forms(each, is_flag)
            ]
            stored = [form for form in forms if key(form) == own or key(form) not in seen]
            matches = written([*seen.get(own, []), *stored])
            if "bit" in self.dialect.own and (is_flag or "true" in stored or "false" in stored):
                bits = [self.write("bit", bit) for bit in "01" if bit in stored]
                matches += [self.write("with_padding", bit) if rule.exact else bit for bit in bits]
            cases += [(match, value) for match in matches]
        if key(column) in seen:
            self.hold_own_name.add(column)
        subject = self._exact_text(column) if rule.exact else self.words(column)
        has_long_codes = not rule.exact and any(re.fullmatch("[0-9]{7,15}", each) for each in values)
        return lookup(self._with_codes_in_full(column) if has_long_codes else subject, cases, otherwise)

    def _with_codes_in_full(self, column: str) -> str:
        """As text, a long code in a column of floats may come out as 1.23457e+007."""
        words, in_full = self.words(column), self.write("whole_text", self.name(column))
        has_exponent = f"{words} LIKE '_.%e%' AND {self.write('is_numeral', words)}"
        return f"CASE WHEN {has_exponent} THEN {in_full} ELSE {words} END"

    def _exact_text(self, column: str) -> str:
        text = self.write("text", self.name(column))
        return self.write("with_padding", f"CASE WHEN TRIM({text}) <> '' THEN {text} ELSE '' END")

    def _as_they_are(self, spellings: Iterable[str]) -> list[str]:
        return sorted({self.write("with_padding", self.dialect.text(each)) for each in spellings})

    def missing_levels(self, column: str, levels: Iterable[str]) -> list[str]:
        """Blanks and words such as N/A, in a column of scores that are words."""
        known = set(map(category_key, levels))
        words = {category_key(spelling) for spelling in self._spellings(column)}
        return [BLANK, *sorted(words & MISSING_WORDS - known)]

    def _from_text(self, column: str, value: str) -> str:
        """It may be stored as numbers or as text. Text that cannot be read for certain is an error."""
        rule, words = self.run.facts.columns[column], self.words(column)
        cases = [f"WHEN {words} IN ({self._listed(['', 'nan', *self._gap_words(column)])}) THEN NULL"]
        cells = self._cells(column)
        for spelling, number in cells[cells.index.str.match("[<>≤≥]")][:MOST_LISTED].items():
            cases.append(f"WHEN {words} = {self._listed([spelling])} THEN {real(number)}")
        error = self.error(column, "must be stored as numbers")
        # 1.234 passes for a plain number, but means 1234. It is let through only where it is likely to be
        # a stored number: the column had three decimals, and no points.
        had_three_decimals = cells.index.str.contains(r",\d{3}").any()
        had_points = cells.index.str.contains(".", regex=False).any()
        if rule.decimal == "," and (had_points or not had_three_decimals):
            cases.append(f"WHEN {words} LIKE '%.___' AND {words} NOT LIKE '0.%' THEN {error}")
        cases.append(f"WHEN {self.write('is_numeral', words)} THEN {value}")
        bare = words
        for mark, meaning in DRESSING.items() if rule.decimal == "." else ():
            if self.run.table is None or cells.index.str.contains(mark, regex=False).any():
                if mark == ",":  # in 1,5 it is a decimal mark, which must not be dropped
                    is_grouped = self.write("has_thousands", f"REPLACE({bare}, '-', '')")
                    cases.append(f"WHEN {words} LIKE '%,%' AND NOT ({is_grouped}) THEN {error}")
                bare = f"REPLACE({bare}, {self.dialect.text(mark)}, '{meaning}')"
        if bare != words:
            cases.append(f"WHEN {self.write('is_numeral', bare)} THEN {self.write('double', bare)}")
        return f"CASE {' '.join(cases)} ELSE {error} END"

    def _find_cells(self, column: str) -> pd.Series:
        """Each spelling in the table that gives a number, with that number; none if all are plain."""
        rule = self.run.facts.columns[column]
        if self.run.table is None or (rule.kind == "number" and not rule.formatted):
            return pd.Series(index=pd.Index([], dtype="str"), dtype=float)
        texts = self._written.frame[column].astype("str").str.strip(" ").drop_duplicates().dropna()
        if rule.kind == "number":
            values = as_read(self.run.table).frame[column][texts.index].to_numpy()
        else:
            values = text_numbers(pd.Index(texts))
        return pd.Series(values, pd.Index(texts))[np.isfinite(values)]

    def _find_gap_words(self, column: str) -> set[str]:
        """How its missing cells were written."""
        if self.run.table is None:
            return set()
        values = as_read(self.run.table).frame[column]
        if values.dtype == "category":
            return set(self.missing_levels(column, ()))
        words = self._written.gap_words(column)
        has_infinity = words and values.dtype.kind == "f" and np.isinf(values).any()
        return words | ({"inf", "-inf", "infinity", "-infinity"} if has_infinity else set())

    def _find_spellings(self, column: str) -> list[str]:
        return self._written.frame[column].dropna().astype("str").unique().tolist() if self.run.table else []

    def _lowered(self, spellings: Iterable[str]) -> list[str]:
        """Databases differ on the lower case of letters beyond ASCII, so those are left to each."""
        text, trimmed = self.dialect.text, {spelling.strip(" ") for spelling in spellings}
        if not self.dialect.lowers_every_letter:
            cased = {case(each) for each in trimmed for case in (str.lower, str.upper, str.title)}
            keys = set(map(category_key, trimmed))
            trimmed |= {each for each in cased if not each.isascii() and category_key(each) in keys}
        lower = {each: f"LOWER({self.write('text', text(each))})" for each in trimmed if not each.isascii()}
        return sorted({lower.get(each) or text(each.lower()) for each in trimmed})

    def _listed(self, spellings: Iterable[str]) -> str:
        return ", ".join(self._lowered(spellings))


def lookup(subject: str, cases: Iterable[tuple[str, str]], otherwise: str) -> str:
    lines = "".join(f"\n      WHEN {match} THEN {value}" for match, value in cases)
    return f"CASE {subject}{lines}\n      ELSE {otherwise} END" if lines else otherwise


def _stored_forms(level: str, is_flag: bool) -> Sequence[str]:
    """How a value reads back once a database has taken its column for numbers, times or booleans."""
    if re.fullmatch("[0-9]{1,2}:[0-9]{2}", level):
        return (f"{level:0>5}:00",)
    as_number = (str(int(level)), f"{int(level)}.0") if re.fullmatch(r"-?[0-9]{1,15}", level) else ()
    said = answer(level)
    # Among counts such as 0, 1 and 2, a 1 never becomes true.
    return as_number if said is None or (as_number and not is_flag) else (*as_number, *STORED_ANSWERS[said])
