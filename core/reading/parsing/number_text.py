"""Numbers as people write them. Every value goes from its digits to a double in one rounding."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Floats
from ..cells import SAMPLE, Column, Readings, is_absent, mask, matches

LARGEST_EXACT = 2**53
_CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|[ACRS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)"
)
_UNIT = (
    r" ?(?:[kmμ]g|[kcm]m|[md]l|ms|lbs?|oz|ft|°[CF]?|km/h|mph|kWh?|mmHg|bpm"
    r"|[kKMG]B|m[23]|[mμ]?(?:g|mol)/[dm]?[lL])"
    r"| (?:[gmlLsht]|in|mi|sec|min|hrs|yrs|hours|days|weeks|months|years|pcs|units)"
)
_BOUND = r"^(?:[<>]=?|[≤≥]) ?([-+]?[.,]?\d)"  # past an instrument's range, as in "<0.02"
# A number as Python prints it: tensor(0.83, device='cuda:0'), np.float64(0.83) or Decimal('0.83').
PRINTED = (
    r"^(?:tensor|tf\.Tensor|[Aa]rray|Decimal|(?:np|numpy)\.\w+)\([\[']*([^,'\[\]()]+)[\]']*(?:, ?\w+=.*)?\)$"
)
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_GROUPED = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def _digits(mark: str, other: str) -> str:
    groups = rf"[1-9]\d{{0,2}}(?:(?:[{other}]\d{{3}})+|(?: \d{{3}})+|(?:['’]\d{{3}})+)"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if other == "," else ""
    return rf"^[+-]?(?:(?:\d+|{groups}{lakhs})(?:[{mark}]\d*)?|[{mark}]\d+){_EXPONENT}$"


NUMBER_PATTERNS = {".": _digits(".", ","), ",": _digits(",", ".")}


@dataclass(frozen=True)
class Numbers(Readings):
    WAYS = ".", ","  # the decimal marks
    percent: np.ndarray
    bounded: np.ndarray  # written as a limit, such as <0.02
    unit: str = ""
    currencies: tuple[str, ...] = ()


def plain_numbers(column: Column) -> tuple[np.ndarray, frozenset[str]] | None:
    """The fast path: a column of plain numbers with the decimal mark that it proves, or else None."""
    text, mark = column.cells, "," if matches(column.cells[:SAMPLE], ",").any() else "."
    if column.stored_numbers or _cast(text[:SAMPLE], mark) is None or (values := _cast(text, mark)) is None:
        return None
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    if np.isnan(values).any() and not least < most:
        return None  # 1 and NA may be two labels
    if (fractional := np.floor(values) < values).any():
        first = int(fractional.argmax())
        fractions = text[first : first + SAMPLE].filter(fractional[first : first + SAMPLE])
        return None if matches(fractions, _GROUPED).all() else (values, frozenset(mark))
    padded = mask(pc.starts_with(text, "0")) & (values > 0)
    if max(most, -least) >= LARGEST_EXACT or padded.any() or mask(pc.ends_with(text, f"{mark}000")).any():
        return None  # perhaps codes, or thousands
    return values, frozenset(mark) - {"."}


def _cast(texts: pa.ChunkedArray, mark: str) -> np.ndarray | None:
    if (absent := is_absent(texts)).any():
        texts = pc.if_else(absent, None, texts)
    if mark == ",":
        if pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        texts = pc.replace_substring(texts, ",", ".")
    try:
        return np.require(texts.cast(pa.float64()).to_numpy(), requirements="W")
    except pa.ArrowInvalid:
        return None


def are_whole(texts: pa.Array) -> bool:
    return bool(matches(texts, r"^[+-]?\d+(\.0)?$").all())


def are_codes(texts: pa.Array) -> bool:
    """Whether these are whole numbers that would lose a leading zero or a last digit as doubles."""
    if not are_whole(texts):
        return False
    long = texts.filter(matches(texts, r"\d{16}")).to_pylist()
    is_too_long = any(abs(int(text[:30].split(".")[0])) > LARGEST_EXACT for text in long)
    return is_too_long or bool(matches(texts, r"^0\d").any())


def parse_numbers(texts: pa.Array, stored: frozenset[str] = frozenset()) -> Numbers:
    digits, percent, unit = texts, np.zeros(len(texts), bool), ""
    currencies: tuple[str, ...] = ()
    decorated = ~matches(texts, r"^[+-]?[\d.,]*$") & ~is_absent(texts)
    sides, bounded = np.zeros(len(texts)), np.zeros(len(texts), bool)
    if decorated.any():
        bounded[decorated] = matches(texts.filter(decorated), _BOUND)
        cells, sides[decorated] = split_bounds(texts.filter(decorated))
        cells = pc.replace_substring_regex(cells, r"^\*", "")  # Weka stars the class that it predicts
        cells = pc.replace_substring_regex(cells, PRINTED, r"\1")
        bare, percent[decorated], unit, currencies = _strip_symbols(cells)
        digits = pc.replace_with_mask(texts, pa.array(decorated), bare)
    by_point, by_comma = (past_bounds(_read(digits, mark, percent), sides) for mark in ".,")
    typed = mask(pc.is_in(texts, pa.array(list(stored), texts.type)))
    by_comma[typed] = by_point[typed]
    infinite = decorated.copy()
    infinite[decorated] = matches(digits.filter(decorated), r"(?i)^[+-]?(inf|infinity|∞)$")
    signs = np.where(mask(pc.starts_with(digits.filter(infinite), "-")), -np.inf, np.inf)
    by_point[infinite] = by_comma[infinite] = signs
    bounded &= ~(np.isnan(by_point) & np.isnan(by_comma))
    return Numbers(by_point, by_comma, percent, bounded, unit, currencies)


def _strip_symbols(texts: pa.Array) -> tuple[pa.Array, np.ndarray, str, tuple[str, ...]]:
    """Remove currency, per cent and a shared unit, and move an accountant's minus to the front."""
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFKC"), "[−–]", "-")
    currencies = _distinct_matches(texts, rf"(?P<found>{_CURRENCY})")
    if currencies:
        before, after = rf"^([-+(]?) ?{_CURRENCY} ?", rf" ?{_CURRENCY}([-)]?)$"
        texts = pc.replace_substring_regex(texts, f"{before}|{after}", r"\1\2")
    texts = pc.replace_substring_regex(texts, r"^\(([\d.,].*)\)$|^([\d.,].*)-$|^- (.*)$", r"-\1\2\3")
    percent = mask(pc.ends_with(texts, "%"))
    texts = pc.replace_substring_regex(texts, r" ?%$", "") if percent.any() else texts
    units = _distinct_matches(texts, rf"^[+-]?[\d.,' ]*\d(?P<found>{_UNIT})$")
    if len({unit.strip() for unit in units}) != 1 or matches(texts, rf"\d(?:{_UNIT})$").sum() < 2:
        return texts, percent, "", currencies
    return pc.replace_substring_regex(texts, f"(?:{_UNIT})$", ""), percent, units[0].strip(), currencies


def _distinct_matches(texts: pa.Array, pattern: str) -> tuple[str, ...]:
    found = pc.extract_regex(texts.filter(matches(texts, pattern)), pattern)
    return tuple(sorted(found.field("found").unique().to_pylist()))


def _read(texts: pa.Array, mark: str, percent: np.ndarray) -> np.ndarray:
    valid = matches(texts, NUMBER_PATTERNS[mark])
    digits, percent = texts.filter(valid), percent[valid]
    for grouping in (" ", "'", "’", "," if mark == "." else "."):
        digits = pc.replace_substring(digits, grouping, "")
    digits = pc.replace_substring(digits, ",", ".")
    if percent.any():
        # Dividing by 100 would round twice.
        digits = pc.replace_with_mask(digits, pa.array(percent), _hundredths(digits.filter(percent)))
    values = np.full(len(texts), np.nan)
    values[valid] = digits.cast(pa.float64()).to_numpy()
    return values


def _hundredths(digits: pa.Array) -> pa.Array:
    parts = (text.lower().partition("e") for text in digits.to_pylist())
    return pa.array([f"{figures}e{int(power[:9] or 0) - 2}" for figures, _, power in parts], digits.type)


def split_bounds(texts: pa.Array) -> tuple[pa.Array, Floats]:
    """The texts without their signs; and for each -1 if it lies below its number, 1 if above, or else 0."""
    below, above = (np.asarray(pc.match_substring_regex(texts, f"^{sign}[^=]"), dtype=float) for sign in "<>")
    return pc.replace_substring_regex(texts, _BOUND, r"\1"), above - below


def past_bounds(values: Floats, sides: Floats) -> Floats:
    """Move each bound by 1 in its sixth digit: past the limit, and short of any other reading."""
    moved = values.copy()
    for place in np.flatnonzero((sides != 0) & np.isfinite(values)):
        power = int(f"{values[place] or 1e-9:e}".partition("e")[2])
        moved[place] = round(float(values[place] + sides[place] * 10.0 ** (power - 5)), 14 - power)
    return moved
