"""The century of a two-digit year."""

import datetime as dt
import re

import numpy as np

_BIRTH = re.compile(r"birth|born|(?<![a-z])d\.?o\.?b|geb(urt|\b)|naiss|nacim|nasc")
_AHEAD = re.compile(r"expir|matur|(?<![a-z])due")
_NEAR, _FAR = 5, 50  # years


def this_year() -> int:
    return dt.date.today().year


def full_years(short: np.ndarray, last_year: int) -> np.ndarray:
    return last_year - (last_year - short) % 100


def find_last_year(short: np.ndarray, name: str) -> int:
    """Years are in the past, unless the column's name looks ahead or they run on from today with no gap."""
    now = last = this_year()
    if _BIRTH.search(name.lower()):
        return now
    if _AHEAD.search(name.lower()):
        return now + _FAR
    for year in np.unique(full_years(short, now + 100)).tolist():
        if year <= last + _NEAR:
            last = year
    return last + _NEAR if last <= now + _FAR else now
