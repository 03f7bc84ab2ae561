"""The options that say what is reported. None of them bears on the rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypedDict

from numpy.typing import ArrayLike

from ..messages import InputError
from ..option_values import (
    Column,
    ColumnCutOff,
    Names,
    Option,
    Pairs,
    Share,
    bands,
    edge_pairs,
    names,
    number,
    number_or_name,
    one_of,
    share_range,
    some_of,
    switch,
    whole,
)
from ..scoring.metrics import METRICS
from ..scoring.vocabulary import VOCABULARIES, Vocabulary
from ..wording import listed

CURVE_NAMES = ("pr", "roc", "cost", "gain", "lift", "ks", "net_benefit", "reliability")
MOST_REASONS = 20


@dataclass(frozen=True)
class ReportSpec:
    current: float | str | ColumnCutOff | None = None  # a threshold, a column of decisions, or a cut-off
    current_value: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    group_edges: tuple[tuple[str, str], ...] = ()  # (column, its edges as in "25,40")
    prevalence: float | None = None
    risk_range: tuple[float, ...] = ()
    resample_rows: bool = False
    report_runs: bool = False
    words: str = "plain"
    positive_name: str | None = None  # what to call the classes, where their labels are such as 1 and 0
    negative_name: str | None = None
    figures: tuple[str, ...] = ()
    curves: tuple[str, ...] = ()
    bands: int | tuple[float, ...] = 10
    band_amount: str | None = None
    reasons: int = 0

    def __post_init__(self) -> None:
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise InputError(
                "The prevalence is a share above 0 and below 1, such as 0.02 or 2%.", "prevalence"
            )
        if not 0 <= self.reasons <= MOST_REASONS:
            raise InputError(f"A row can be given up to {MOST_REASONS} reasons.", "reasons")
        if len(self.curves) > 3:
            raise InputError("The explorer has room for three curves.", "curve")

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARIES[self.words]


# fmt: off
class ReportOptions(TypedDict, total=False):
    """What is reported"""

    current_value: Annotated[Names, Option("report.current_value", "VALUE...", names,
        "The value that means flagged in today's decisions. Not needed for labels or yes/no.",
        needs=("current",))]
    current: Annotated[Share | ArrayLike, Option("report.current", "T|COLUMN", number_or_name,
        "The rule in use: a threshold, a column of today's decisions, or a cut-off such as old_score<=630.",
        holds="categories")]
    by: Annotated[Names | ArrayLike, Option("report.by", "COLUMN...", names, "Also report each subgroup.")]
    group_edges: Annotated[Pairs, Option("report.group_edges", "COLUMN=EDGES...", edge_pairs,
        "Cut a number into subgroups at these edges, as in age=25,60. Default: its quartiles.")]
    risk_range: Annotated[str | Sequence[float], Option("report.risk_range", "LOW,HIGH", share_range,
        "The risks that the decision curve runs over, as in 5%,30%. Credit words show no such curve.")]
    prevalence: Annotated[Share, Option("report.prevalence", "SHARE", number,
        "The share of positives to expect in production.")]
    words: Annotated[str, Option("report.words", "NAME", one_of(tuple(VOCABULARIES), "choice of words"),
        f"The names of the figures, and which are shown: {listed([*VOCABULARIES], 'or')}. Default: plain.")]
    positive_name: Annotated[str, Option("report.positive_name", "LABEL", str,
        "What to call the positive rows, such as defaulters.")]
    negative_name: Annotated[str, Option("report.negative_name", "LABEL", str, "What to call the others.")]
    figure: Annotated[Names, Option("report.figures", "KEY...", some_of(tuple(METRICS), "figure"),
        "A figure to show, by its JSON key. The goal's own and those under a limit are always shown.")]
    curve: Annotated[Names, Option("report.curves", "NAME...", some_of(CURVE_NAMES, "curve"),
        f"One of the explorer's three curves: {listed(CURVE_NAMES, 'or')}.")]
    bands: Annotated[int | str | Sequence[float], Option("report.bands", "N|EDGES", bands,
        "Score bands: so many of equal size, or cut at edges such as 0.1,0.3. Default: 10.")]
    band_amount: Annotated[Column, Option("report.band_amount", "COLUMN", str,
        "A column to add up in each band. Default: a cost column.", holds="numbers")]
    reasons: Annotated[int, Option("report.reasons", "N", whole,
        "Add to each flagged or reviewed row's decision the N columns that contributed most.")]
    report_runs: Annotated[bool, Option("report.report_runs", "", switch,
        "Let the report compare the study's other trained runs.")]
    resample_rows: Annotated[bool, Option("report.resample_rows", "", switch,
        "Run the slow bootstrap on a large table with groups, weights or per-row costs.")]
# fmt: on
