"""Dates in the usual spellings. Times with an offset become UTC."""

import datetime as dt
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Readings, mask, matches

DAY_FIRST, MONTH_FIRST = "%d/%m/%Y", "%m/%d/%Y"
_MONTH_NAMES = (
    "jan january januar janv janvier ene enero",
    "feb february februar févr février febrero",
    "mar march mär märz mrz mars marzo",
    "apr april avr avril abr abril",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juil juillet julio",
    "aug august août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre dic diciembre",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_NAME = "|".join(_MONTHS)
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>\d{{1,4}}|{_NAME})(?:st|nd|rd|th)?(?P<gap>[-/. ]) ?"
    rf"(?P<b>\d{{1,2}}|{_NAME})(?:st|nd|rd|th)?[-/., ] ?(?P<c>\d{{1,4}})"
    r"(?:(?:t|:|,? +(?:at )?)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<part>\d+))?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
# Shorter spellings, rewritten as whole dates.
_SHORT = (
    (r"^((?:19|20)\d\d)[-/](\d\d)$", r"\1-\2-01"),
    (r"^(\d\d?)/((?:19|20)\d\d)$", r"\2-\1-01"),
    (rf"^({_NAME})[- ]((?:19|20)\d\d)$", r"1 \1 \2"),
    (rf"^(\d\d?)({_NAME})(\d\d)", r"\1 \2 \3"),
)
MONTH_ONLY = r"^\d+[-/]\d+$"
_BIRTH = re.compile(r"birth|born|(?<![a-z])d\.?o\.?b|geb(urt|\b)|naiss|nacim|nasc")
_AHEAD = re.compile(r"expir|matur|(?<![a-z])due")
_NEAR, _FAR = 5, 50  # years
_NOT_A_TIME = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Dates(Readings):
    WAYS = DAY_FIRST, MONTH_FIRST
    last_year: int | None = None  # the latest that two digits stand for, if any year has two


def parse_dates(texts: pa.Array, name: str = "", last_year: int | None = None) -> Dates:
    """Parse each text in both orders. `last_year` is the latest that two digits stand for, if known."""
    day_first = np.full(len(texts), _NOT_A_TIME)
    rest = np.ones(len(texts), bool)
    for ending, zone in (("", None), (r"(Z|[+-]\d\d:?\d\d)", "UTC")):
        iso = matches(texts, rf"^\d{{4}}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{{1,6}})?)?)?{ending}$")
        try:
            day_first[iso] = texts.filter(iso).cast(pa.timestamp("us", zone)).to_numpy()
        except pa.ArrowInvalid:  # one impossible day: the slow way finds which
            continue
        rest &= ~iso
    month_first, used = day_first.copy(), None
    if rest.any():
        texts = pc.utf8_lower(texts.filter(rest))
        for pattern, whole in _SHORT:
            texts = pc.replace_substring_regex(texts, pattern, whole)
        dated = matches(texts, _DATE)
        rest[rest] = dated
        if dated.any():
            found = _from_parts(pc.extract_regex(texts.filter(dated), _DATE), name, last_year)
            day_first[rest], month_first[rest], used = found.usual, found.other, found.last_year
    return Dates(day_first, month_first, used)


def dates_from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Parse 20240131, a spreadsheet's 45322, or Unix seconds or milliseconds. Their ranges are apart."""
    dates = np.full(len(numbers), _NOT_A_TIME)
    for low, high, epoch, milliseconds in (
        (3000, 110_000, "1899-12-30", 86_400_000),
        (1e8, 1e10, "1970-01-01", 1000),
        (1e11, 1e13, "1970-01-01", 1),
    ):
        inside = (numbers >= low) & (numbers < high)
        elapsed = np.round(numbers[inside] * milliseconds).astype("timedelta64[ms]")
        dates[inside] = np.datetime64(epoch) + elapsed
    packed = (numbers >= 1e7) & (numbers < 1e8)
    digits = numbers[packed].astype(np.int64)
    dates[packed] = _days(digits // 10_000, digits // 100 % 100, digits % 100)
    years = (numbers >= 1000) & (numbers < 3000)
    dates[years] = (numbers[years].astype(np.int64) - 1970).astype("datetime64[Y]")
    return dates


def dates_under_name(name: str, numbers: np.ndarray) -> np.ndarray | None:
    """The numbers as dates, if the name says "date" and each is a likely day. Otherwise None."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)
    if not words or not {words[0].lower(), words[-1].lower()} & {"date", "datum", "fecha"}:
        return None
    if "to" in map(str.lower, words):  # spend to date
        return None
    dates, given = dates_from_numbers(numbers), ~np.isnan(numbers)
    likely = (numbers >= 10_000) & (dates >= np.datetime64("1900")) & (dates < np.datetime64("2100"))
    return dates if likely[given].all() else None


def _from_parts(parts: pa.StructArray, column: str, last_year: int | None) -> Dates:
    a, b, c = (_integers(parts.field(name)) for name in "abc")
    size_a, size_b, size_c = (pc.utf8_length(parts.field(name)).to_numpy() for name in "abc")
    named_a, named_b = (~mask(pc.ascii_is_decimal(parts.field(name))) for name in "ab")
    year_first = (size_a == 4) & ~named_a
    short = ~year_first & (size_c == 2)
    last_year = last_year or _find_last_year(c[short], column)
    year = np.where(year_first, a, np.where(short, full_years(c, last_year), c))
    is_valid = np.where(year_first, size_c <= 2, (size_c == 2) | (size_c == 4))
    # 1.2.10 is a version and 1 2 10 a list.
    is_numeric = ~(year_first | named_a | named_b)
    is_valid &= ~(is_numeric & mask(pc.equal(parts.field("gap"), " ")))
    is_valid &= ~(is_numeric & mask(pc.equal(parts.field("gap"), ".")) & (size_a + size_b + size_c < 6))
    time = np.where(is_valid & ~(named_a & named_b), _time_of_day(parts), np.timedelta64("NaT", "us"))
    day_first = _days(year, np.where(named_a, a, b), np.where(year_first, c, np.where(named_a, b, a)))
    month_first = np.where(is_numeric, _days(year, a, b), day_first)
    return Dates(day_first + time, month_first + time, last_year if short.any() else None)


def _integers(texts: pa.Array) -> np.ndarray:
    encoded = texts.dictionary_encode()
    values = [_MONTHS.get(text) or int(text or 0) for text in encoded.dictionary.to_pylist()]
    return np.array(values, np.int64)[encoded.indices.to_numpy()]


def _days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    real = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(real, days, _NOT_A_TIME)


def _time_of_day(parts: pa.StructArray) -> np.ndarray:
    hour, minute, second, zone, zone_minute = (
        _integers(parts.field(name)) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    real = (hour <= 24) & (minute < 60) & (second <= 60)
    morning, afternoon = (mask(pc.equal(parts.field("half"), half)) for half in ("am", "pm"))
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    offset = (zone * 60 + zone_minute) * np.where(mask(pc.equal(parts.field("sign"), "-")), -1, 1)
    micro = pc.utf8_slice_codeunits(pc.utf8_rpad(parts.field("part"), 6, "0"), 0, 6).cast(pa.int64())
    total = ((hour * 60 + minute - offset) * 60 + second) * 1_000_000 + micro.to_numpy()
    return np.where(real, total.astype("timedelta64[us]"), np.timedelta64("NaT", "us"))


def this_year() -> int:
    return dt.date.today().year


def full_years(short: np.ndarray, last_year: int) -> np.ndarray:
    return last_year - (last_year - short) % 100


def _find_last_year(short: np.ndarray, name: str) -> int:
    """The latest year that two digits stand for: this one, unless the name or the years look ahead."""
    now = last = this_year()
    if _BIRTH.search(name.lower()):
        return now
    if _AHEAD.search(name.lower()):
        return now + _FAR
    for year in np.unique(full_years(short, now + 100)).tolist():
        if year <= last + _NEAR:
            last = year
    return last + _NEAR if last <= now + _FAR else now
