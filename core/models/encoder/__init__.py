"""Turns a table's columns into a matrix. An encoder is a list of terms, each of which reads one column."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import scipy

from ...arrays import Floats, Integers
from ...dataset.tokens import count_tokens
from ...guesses.held_out_rows import time_signs
from ...messages import InputError
from ...reading.size_limits import MAX_ENCODED_CELLS, MAX_ENCODED_WIDTH
from ...reading.table import FeatureKind, Table
from ..components import Term
from .category_term import BLANK, DATE_PARTS, MOST_LEVELS, CategoryTerm, fewest_for_a_level, fit_category_term
from .number_term import EPOCH, CurveTerm, NumberTerm, NumericTerm, fit_number_term, numbers_of
from .text_term import TextTerm, fit_text_term

__all__ = [
    "BLANK", "DATE_PARTS", "EPOCH", "MOST_LEVELS", "TERMS", "CategoryTerm", "CurveTerm", "Encoder",
    "NumberTerm", "NumericTerm", "Term", "TextTerm", "check_cells", "check_size", "fewest_for_a_level",
    "fit_encoder", "greatest_width", "numbers_of",
]  # fmt: skip

TERMS = (NumberTerm, CurveTerm, CategoryTerm, TextTerm)
CELLS_AT_A_TIME = 2_000_000
USUAL_TOKENS = 50  # in one text
SomeTerm = TypeVar("SomeTerm", bound=Term)


@dataclass(frozen=True)
class Encoder:
    """The terms, in the order of their columns in the matrix."""

    terms: tuple[Term, ...]

    def blocks(self, kind: type[SomeTerm]) -> list[tuple[SomeTerm, slice]]:
        """Each term of this kind, with the columns of the matrix that it fills."""
        edges = np.cumsum([0, *(term.width for term in self.terms)]).tolist()
        spans = zip(self.terms, pairwise(edges), strict=True)
        return [(term, slice(*span)) for term, span in spans if isinstance(term, kind)]

    @property
    def numbers(self) -> tuple[NumericTerm, ...]:
        return tuple(term for term in self.terms if isinstance(term, NumericTerm))

    @property
    def categories(self) -> tuple[CategoryTerm, ...]:
        return tuple(term for term in self.terms if isinstance(term, CategoryTerm))

    @property
    def texts(self) -> tuple[TextTerm, ...]:
        return tuple(term for term in self.terms if isinstance(term, TextTerm))

    @property
    def without_text(self) -> "Encoder":
        """The terms that fill the matrix's first columns. Text always comes last."""
        return Encoder(self.terms[: len(self.terms) - len(self.texts)])

    @property
    def names(self) -> list[str]:
        return [name for term in self.terms for name in term.names]

    @property
    def source_columns(self) -> list[str]:
        """The table column behind each encoded column."""
        return [term.column for term in self.terms for _ in range(term.width)]

    @cached_property
    def width(self) -> int:
        return sum(term.width for term in self.terms)

    def transform(self, frame: pd.DataFrame, rows: Integers, dtype: Any = np.float64) -> Floats:
        """The matrix of these rows. With text it is sparse, and always in double precision."""
        if self.texts:
            others = scipy.sparse.csr_array(self.without_text.transform(frame, rows))
            return scipy.sparse.hstack([others, *(term.sparse(frame, rows) for term in self.texts)], "csr")
        matrix, start = np.zeros((len(rows), self.width), dtype=dtype), 0
        for _, adjacent in groupby(self.terms, type):
            terms = tuple(adjacent)
            stop = start + Encoder(terms).width
            terms[0].encode(terms, frame, rows, matrix[:, start:stop])
            start = stop
        return matrix

    def in_pieces(self, frame: pd.DataFrame, rows: Integers) -> Iterator[Floats]:
        """The matrix of these rows, a few megabytes at a time."""
        cells = len(rows) * (self.without_text.width + USUAL_TOKENS * len(self.texts))
        for piece in np.array_split(rows, 1 + cells // CELLS_AT_A_TIME):
            yield self.transform(frame, piece)


def fit_encoder(
    table: Table,
    features: dict[str, FeatureKind],
    rows: Integers,
    *,
    scale_below: float,
    months_for_a_season: int,
) -> Encoder:
    """Learn an encoder from these rows alone, with the numbers first, then the categories, and then text.

    A number is standardised if its standard deviation is under `scale_below`.
    """
    numbers, categories, texts = [], [], []
    for name, kind in features.items():
        column = table.frame[name]
        if kind == "category":
            categories.append(fit_category_term(column, "value", rows, exact=table.rules[name].exact))
        elif kind == "text":
            texts.append(fit_text_term(column, rows))
        elif kind == "date":
            numbers.append(fit_number_term(column, "days", rows, scale_below))
            # All rows count, so that the folds agree.
            if (12 * column.dt.year + column.dt.month).nunique() >= months_for_a_season:
                categories.append(fit_category_term(column, "month", rows))
            categories.append(fit_category_term(column, "weekday", rows))
        else:
            numbers.append(fit_number_term(column, "value", rows, scale_below))
    return Encoder((*numbers, *(term for term in (*categories, *texts) if term.width)))


def with_times_held(encoder: Encoder, frame: pd.DataFrame, rows: Integers) -> Encoder:
    """The encoder with each time held within those of these rows, as trees and curves hold it anyway.

    New rows are always later, so a slope that is only chance would soon move every score. A number such
    as 202403 may be a time if it is named like one, or if the file is in its order.
    """

    def held(term: Term) -> Term:
        if not isinstance(term, NumberTerm):
            return term
        if not (term.part == "days" or any(time_signs(term.column, frame[term.column]))):
            return term
        times = np.append(numbers_of(frame[term.column], term.part, rows), term.fill)
        times = times[np.isfinite(times)]
        return replace(term, span=(float(times.min()), float(times.max())))

    return Encoder(tuple(map(held, encoder.terms)))


def greatest_width(frame: pd.DataFrame, features: dict[str, FeatureKind]) -> int:
    """An estimate of the encoded width, from no more than a few cells."""

    def width(column: pd.Series, kind: FeatureKind) -> int:
        if kind == "text":  # the number of dense columns that would take as long to fit
            texts = column.cat.categories[:: len(column.cat.categories) // 200 + 1]
            return 1 + 4 * count_tokens(texts).counts.nnz // max(1, len(texts))
        if kind == "category":
            return min(MOST_LEVELS, len(column.cat.categories))
        return 1 + sum(map(len, DATE_PARTS.values())) if kind == "date" else 1

    return sum(width(frame[name], kind) for name, kind in features.items())


def check_size(encoder: Encoder, rows: int) -> None:
    if encoder.width == 0:
        raise InputError("No feature has a value that occurs twice in the training rows. Keep other columns.")
    if (width := encoder.without_text.width) > MAX_ENCODED_WIDTH:
        raise InputError(
            f"The features come to {width:,} columns once categories are encoded, and the limit on "
            f"encoded width is {MAX_ENCODED_WIDTH:,}. Leave out columns with many categories."
        )
    check_cells(rows, width)


def check_cells(rows: int, width: int) -> None:
    if rows * width > MAX_ENCODED_CELLS:
        raise InputError(
            f"Training on {rows:,} rows by {width:,} encoded columns is past the limit of "
            f"{MAX_ENCODED_CELLS:,} cells. Leave out columns, or bring your own scores."
        )
