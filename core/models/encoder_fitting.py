"""Learns an Encoder from training rows alone."""

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..messages import InputError
from ..reading import category_key
from ..reading.size_limits import MAX_ENCODED_CELLS, MAX_ENCODED_WIDTH
from ..reading.table import Kind
from .encoding import DATE_PARTS, CategoryTerm, Encoder, NumberTerm, Part, codes_of, numbers_of

MOST_LEVELS = 60


def fit_encoder(
    frame: pd.DataFrame, features: dict[str, Kind], rows: Integers, *, scale_below: float
) -> Encoder:
    """A number is standardised where its standard deviation is under `scale_below`."""
    numbers, categories = [], []
    for column, kind in features.items():
        if kind != "category":
            numbers.append(
                _number_term(frame[column], "days" if kind == "date" else "value", rows, scale_below)
            )
        parts: dict[Kind, tuple[Part, ...]] = {"category": ("value",), "date": ("month", "weekday")}
        categories += [_category_term(frame[column], part, rows) for part in parts.get(kind, ())]
    encoder = Encoder(tuple(numbers), tuple(term for term in categories if term.levels))
    _check_size(encoder, len(rows))
    return encoder


def greatest_width(frame: pd.DataFrame, features: dict[str, Kind]) -> int:
    """About what any rows would be encoded to, found without reading them."""
    widths = {"number": 1, "date": 1 + sum(map(len, DATE_PARTS.values()))}
    return sum(
        widths.get(kind) or min(MOST_LEVELS, len(frame[name].cat.categories))
        for name, kind in features.items()
    )


def _number_term(column: pd.Series, part: Part, rows: Integers, scale_below: float) -> NumberTerm:
    values = numbers_of(column, part, rows)
    known = np.isfinite(values)
    fill = float(np.median(values[known], overwrite_input=True)) if known.any() else 0.0
    if not known.all() and (values[known] == fill).all():
        # The only value beside blanks, as in "1 or nothing": the median would make the column a constant.
        fill = 0.0 if fill else -1.0
    values[~known] = fill
    mean, deviation = float(values.mean()), float(values.std())
    spread = deviation if deviation > abs(mean) * 1e-12 else 1.0
    centre, spread = (mean, spread) if spread < scale_below else (0.0, 1.0)
    return NumberTerm(column.name, part, fill, centre, spread, deviation)


def fewest_for_a_level(rows: int) -> int:
    return min(10, max(2, rows // 200))


def _category_term(column: pd.Series, part: Part, rows: Integers) -> CategoryTerm:
    codes, labels = codes_of(column, part, rows)
    counts = np.bincount(codes, minlength=len(labels))
    common = np.flatnonzero(counts >= fewest_for_a_level(len(rows))).tolist()
    commonest = sorted(common, key=lambda code: (-counts[code], category_key(labels[code])))[:MOST_LEVELS]
    ordered = sorted(commonest, key=lambda code: category_key(labels[code]) if part == "value" else code)
    reference = int(counts[ordered].argmax()) if ordered else 0
    return CategoryTerm(column.name, part, tuple(labels[code] for code in ordered), reference)


def _check_size(encoder: Encoder, rows: int) -> None:
    if encoder.width == 0:
        raise InputError("No feature has a value that occurs twice in the training rows. Keep other columns.")
    if encoder.width > MAX_ENCODED_WIDTH:
        raise InputError(
            f"The features come to {encoder.width:,} columns once categories are encoded, and the limit on "
            f"encoded width is {MAX_ENCODED_WIDTH:,}. Leave out columns with many categories."
        )
    check_cells(rows, encoder.width)


def check_cells(rows: int, width: int) -> None:
    if rows * width > MAX_ENCODED_CELLS:
        raise InputError(
            f"Training on {rows:,} rows by {width:,} encoded columns is past the limit of "
            f"{MAX_ENCODED_CELLS:,} cells. Leave out columns, or bring your own scores."
        )
