"""Infer whether a column holds numbers, dates or categories."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import Note
from ...wording import as_argument, counted, quoted
from ..cells import Column, Readings, even_sample, is_absent, matches
from ..table import ColumnError, Kind, KindChoice
from .date_text import MONTH_ONLY, Dates, dates_from_numbers, dates_under_name, parse_dates, this_year
from .number_text import LARGEST_EXACT, Numbers, are_codes, are_whole, parse_numbers, plain_numbers

_FEW_WORDS = 3
_FEW_LEVELS = 12
_STRAY_SHARE = 0.1


@dataclass(frozen=True)
class ColumnDraft:
    """A column's kind, with its `values`, or `readings` that await a decimal mark or a date order."""

    kind: Kind
    values: np.ndarray | None = None
    readings: Readings | None = None
    marks: frozenset[str] = frozenset()
    notes: list[Note] = field(default_factory=list)
    exact: bool = False


def draft_column(column: Column, kind: KindChoice | None, last_year: int | None) -> ColumnDraft:
    if kind == "exact":
        return ColumnDraft("category", exact=True)
    if kind == "category" or kind == "text" or (kind is None and column.categorical):
        return ColumnDraft("category")
    draft = _plain_draft(column, kind)
    if draft is None:
        return _draft_as_kind(column, kind, last_year) if kind else _inferred_draft(column)
    if kind is None and draft.kind == "number" and draft.values is not None:
        dates = dates_under_name(column.name, draft.values)
        return draft if dates is None else ColumnDraft("date", dates)
    return draft


def _plain_draft(column: Column, kind: Kind | None) -> ColumnDraft | None:
    """The draft of a column of plain numbers, or one that its source has typed. None for any other."""
    cells = column.cells
    if pa.types.is_timestamp(cells.type):
        return None if kind == "number" else ColumnDraft("date", np.array(cells.to_numpy()))
    if kind == "date":
        return None
    if column.is_text:
        plain = plain_numbers(column)
        return None if plain is None else ColumnDraft("number", plain[0], marks=plain[1])
    if kind is None and pa.types.is_integer(cells.type):
        extremes = pc.min_max(cells).as_py().values()
        if any(abs(extreme or 0) > LARGEST_EXACT for extreme in extremes):
            return ColumnDraft("category")
    return ColumnDraft("number", np.array(cells.cast(pa.float64(), safe=False).to_numpy()))


def _inferred_draft(column: Column) -> ColumnDraft:
    distinct = column.distinct
    sample = even_sample(distinct.texts)
    sample = sample.filter(~is_absent(sample))
    if not matches(sample, r"(?i)\p{Nd}|inf").any() or (are_whole(sample) and are_codes(distinct.present)):
        return ColumnDraft("category")
    if parse_numbers(sample).found.mean() >= 0.25:
        numbers = parse_numbers(distinct.texts, column.stored_numbers)
        if _reads_as_numbers(column, numbers):
            return _draft_with_notes(column, "number", numbers)
    if parse_dates(sample).found.mean() >= 0.25:
        dates = parse_dates(distinct.texts, column.name)
        strays = ~dates.found & ~distinct.absent
        # Seasons such as 2012-13 only look like months.
        has_seasons = matches(distinct.texts.filter(strays), MONTH_ONLY).any()
        if not has_seasons and _is_mostly_parsed(column, dates.found):
            _refuse_strays(column, "date", strays)
            return _draft_with_notes(column, "date", dates)
    return ColumnDraft("category")


def _reads_as_numbers(column: Column, numbers: Numbers) -> bool:
    distinct, found = column.distinct, numbers.found & ~numbers.bounded
    strays = ~numbers.found & ~distinct.absent
    levels = np.unique(numbers.values(".")[found])
    whole = bool((levels == np.floor(levels)).all())
    if whole and len(levels) == 1 and (~found & ~distinct.blank).any():
        return False  # 1 and NA may be two labels
    repeated = len(levels) <= max(2, min(_FEW_LEVELS, distinct.counts[found].sum() // 2))
    if numbers.bounded.any() and whole and repeated:
        return False  # bands, such as <18 and >65, or 0, 1, 2, >2
    if strays.any():
        coded = matches(distinct.texts.filter(strays), r"^(\pL+[-_/]?\d[\w-]*|\d{3,}[-_/]?\pL{1,2})$").all()
        codes = coded or are_codes(distinct.texts.filter(found))
        if (whole and (repeated or codes)) or not _is_mostly_parsed(column, numbers.found):
            return False  # 0, 1, 2, 3+ or 536379, C536380
        _refuse_strays(column, "number", strays)
    unsigned = found & ~numbers.percent & (np.abs(numbers.values(".")) > 1)
    if numbers.percent.any() and unsigned.any():
        raise ColumnError(
            f"{column.first_cell(unsigned)}, among values with a per cent sign. Add the sign, or set the "
            "column's kind to number to read it as written.",
            _kind_option(column, "number"),
            code="mixed-percent",
            column=column.name,
        )
    return True


def _is_mostly_parsed(column: Column, found: np.ndarray) -> bool:
    counts, strays = column.distinct.counts, ~found & ~column.distinct.absent
    few_words = strays.sum() <= _FEW_WORDS and found.sum() > strays.sum()
    return bool(few_words or counts[strays].sum() <= _STRAY_SHARE * counts[found | strays].sum())


def _refuse_strays(column: Column, kind: Kind, strays: np.ndarray) -> None:
    if strays.any():
        cells = counted(int(column.distinct.counts[strays].sum()), "such cell")
        raise ColumnError(
            f"{column.first_cell(strays)}, but is mostly {kind}s. Correct the file, or set the column's "
            f"kind: {kind} treats {cells} as missing, and category keeps every value as text.",
            _kind_option(column, kind),
            _kind_option(column, "category"),
            code="stray-text",
            column=column.name,
        )


def _kind_option(column: Column, kind: Kind) -> str:
    return f"kind {as_argument(column.name, 'COLUMN')}={kind}"


def _draft_as_kind(column: Column, kind: Kind, last_year: int | None) -> ColumnDraft:
    distinct = column.distinct
    readings: Readings = parse_numbers(distinct.texts, column.stored_numbers)
    if kind == "date":
        written = parse_dates(distinct.texts, column.name, last_year and max(last_year, this_year()))
        counted_days = dates_from_numbers(readings.values("."))
        both = np.where(written.found, [written.usual, written.other], counted_days)
        readings = Dates(both[0], both[1], written.last_year)
    strays = ~readings.found & ~distinct.absent
    if not readings.found.any() and distinct.counts[strays].sum() > 1:
        raise ColumnError(
            f"{column.first_cell(strays)}. It should hold {kind}s, and no cell is one. "
            "Check the column, or its kind.",
            "kind",
            code="wrong-kind",
            column=column.name,
        )
    draft = _draft_with_notes(column, kind, readings)
    if strays.any():
        cells = counted(int(distinct.counts[strays].sum()), "such cell")
        text = f"{column.first_cell(strays)}, which is not a {kind}: {cells} read as missing."
        draft.notes.append(Note("stray-text", text, "warning"))
    return draft


def _draft_with_notes(column: Column, kind: Kind, readings: Readings) -> ColumnDraft:
    notes = []
    if isinstance(readings, Numbers) and readings.unit:
        notes.append(Note("unit", f"Column {quoted(column.name)} was read as numbers in {readings.unit}."))
    if isinstance(readings, Numbers) and len(readings.currencies) > 1:
        text = f"Column {quoted(column.name)} mixes {', '.join(readings.currencies)}. Nothing was converted."
        notes.append(Note("mixed-currencies", text, "warning"))
    if isinstance(readings, Numbers) and readings.bounded.any():
        cells = counted(int(column.distinct.counts[readings.bounded].sum()), "such cell")
        text = (
            f"{column.first_cell(readings.bounded)}, which is a limit: {cells} read as a number just past "
            "the limit, so the order of the values holds."
        )
        notes.append(Note("limits", text))
    if isinstance(readings, Dates) and readings.last_year and readings.found.any():
        years = readings.values(".")[readings.found].astype("datetime64[Y]")
        text = (
            f"Column {quoted(column.name)} has two-digit years, and was read as running from {years.min()} "
            f"to {years.max()}. If the century is wrong, save the years with four digits."
        )
        notes.append(Note("two-digit-years", text))
    return ColumnDraft(kind, readings=readings, marks=readings.marks, notes=notes)
