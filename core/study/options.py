"""Every option, declared once. The command's flags, Python's keywords, links and saved studies all read this.

They are in the order in which a link applies them: each may rest on those before it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Annotated, Any, TypedDict, get_type_hints

from numpy.typing import ArrayLike

from ..messages import InputError
from ..models.calibrators import CALIBRATIONS
from ..models.families import MODELS
from ..models.samplers import SAMPLERS
from ..option_values import (
    bands,
    capacity,
    class_costs,
    costs,
    directions,
    names,
    number,
    number_or_name,
    number_pairs,
    one_of,
    pair_list,
    pairs,
    parameters,
    seed,
    some_of,
    switch,
    whole,
)
from ..scoring.choice import GOALS
from ..scoring.metrics import METRICS
from ..scoring.vocabulary import VOCABULARIES
from ..wording import listed
from .config import CURVE_NAMES

Names = str | Sequence[str]
Pairs = Mapping[Any, Any] | Sequence[str]
Matrix = str | Sequence[Sequence[float]]
Share = float | str
Column = str | ArrayLike  # an array only beside arrays of labels and scores


@dataclass(frozen=True)
class Option:
    path: str  # where its value is kept in a StudyConfig; empty where it says how to read the file
    usage: str  # its value in the help: empty for a switch, and with "..." where it may be repeated
    parse: Callable[[Any], Any]
    help: str

    @property
    def is_repeatable(self) -> bool:
        return self.usage.endswith("...")


def _either(choices: Any) -> str:
    return listed(list(choices), "or")


# fmt: off
class ReadingOptions(TypedDict, total=False):
    """Reading the file"""

    member: Annotated[str, Option("", "NAME", str, "The file to read inside a zip.")]
    sheet: Annotated[str, Option("", "NAME", str, "The sheet to read.")]
    header_row: Annotated[int, Option("", "N", whole,
        "The row that holds the names, counted from 1; 0 for none.")]
    separator: Annotated[str, Option("", "MARK", str, "The character between cells, such as a semicolon.")]
    decimal: Annotated[str, Option("", "MARK", str, "The decimal mark: a point or a comma.")]
    encoding: Annotated[str, Option("", "NAME", str, "The text encoding, of FILE and of a new file.")]
    date_order: Annotated[str, Option("", "ORDER", str, "dmy or mdy, for a new file too.")]
    kind: Annotated[Pairs, Option("", "COLUMN=KIND...", pairs,
        "Read a column as a number, category or date.")]


class LabelOptions(TypedDict, total=False):
    """The label"""

    target: Annotated[str, Option("spec.target", "COLUMN", str, "The label.")]
    merge: Annotated[Pairs, Option("spec.merge", "LABEL=LABEL...", pairs,
        "Count the first class as the second.")]
    skip_class: Annotated[Names, Option("spec.skip_classes", "LABEL...", names, "Leave a class out.")]
    class_order: Annotated[Names, Option("spec.class_order", "LABEL...", names, "The classes in order.")]
    cut_at: Annotated[float, Option("spec.cut_at", "VALUE", number,
        "Make two classes of a measurement: below this, and this or more.")]
    blank_is_no: Annotated[bool, Option("spec.blank_is_no", "", switch, "A blank label means no.")]
    positive: Annotated[str | float | bool, Option("objective.positive", "LABEL", lambda label: label,
        "The class to flag. Default: the one that reads as yes, else the rarer.")]


class ScoreOptions(TypedDict, total=False):
    """Your own scores"""

    score: Annotated[Names, Option("spec.scores", "COLUMN...", names,
        "Use these scores and train nothing. The first is judged; others are compared with it.")]
    class_score: Annotated[Pairs, Option("spec.class_scores", "LABEL=COLUMN...", pairs,
        "Your own scores for three or more classes, once for each.")]
    lower_is_positive: Annotated[bool, Option("spec.lower_is_positive", "", switch,
        "In every score column, low means positive.")]
    direction: Annotated[Pairs, Option("spec.directions", "COLUMN=END...", directions,
        "Which end of this score means positive: low or high.")]
    score_order: Annotated[Names, Option("spec.score_order", "LABEL...", names,
        "The values of a score in words, lowest first.")]


class RowOptions(TypedDict, total=False):
    """Rows and splits"""

    missing: Annotated[Pairs, Option("spec.missing", "COLUMN=VALUE...", pair_list,
        "This value is a code for missing.")]
    weight: Annotated[Column, Option("spec.weight", "COLUMN", str, "Sampling weights.")]
    count: Annotated[Column, Option("spec.count", "COLUMN", str,
        "How many cases each row of a grouped table stands for.")]
    test: Annotated[Any, Option("", "FILE", lambda source: source,
        "A second labelled file, whose rows are the test rows.")]
    split_column: Annotated[Column, Option("spec.split_column", "COLUMN", str,
        "Your own train and test marks.")]
    test_value: Annotated[Names, Option("spec.test_values", "VALUE...", names, "The marks that mean test.")]
    split_group: Annotated[Column, Option("spec.split_group", "COLUMN", str,
        "Keep each group on one side of every split.")]
    split_time: Annotated[Column, Option("spec.split_time", "COLUMN", str,
        "Test on the latest rows, with folds that run forward.")]
    split_random: Annotated[bool, Option("spec.split_random", "", switch,
        "Split at random, whatever identifiers or marks the table has.")]
    max_rows: Annotated[int, Option("spec.max_rows", "N", whole,
        "Use a random sample of this many rows, with the classes in proportion.")]
    seed: Annotated[int, Option("spec.seed", "N", seed,
        "The same input and seed give the same output. Default: 0.")]


class TrainingOptions(TypedDict, total=False):
    """Training"""

    keep: Annotated[Names, Option("spec.keep", "COLUMN...", names, "Keep a feature that would be left out.")]
    drop: Annotated[Names, Option("spec.drop", "COLUMN...", names, "Leave a feature out.")]
    model: Annotated[str, Option("model_spec.model", "NAME", str,
        f"{_either(MODELS)}. Default: logistic, which is softmax for three or more classes.")]
    imbalance: Annotated[str, Option("model_spec.imbalance", "NAME", str,
        f"{_either(SAMPLERS)}. Default: none.")]
    param: Annotated[Pairs, Option("model_spec.params", "NAME=VALUE...", parameters,
        "A parameter of the model or sampler, by its scikit-learn or imbalanced-learn name.")]
    calibrate: Annotated[str, Option("model_spec.calibrate", "NAME", str, f"{_either(CALIBRATIONS)}.")]
    search: Annotated[bool, Option("model_spec.search", "", switch,
        "Choose C, or the depth, by cross-validation inside each fold.")]


class ThresholdOptions(TypedDict, total=False):
    """A threshold"""

    cost: Annotated[str | Pairs, Option("objective.costs", "COSTS...", costs,
        "As in tp=-1,fn=100,fp=1. One not named costs 0. A value may be a column, or as in 0.6*amount+25.")]
    min_recall: Annotated[Share, Option("objective.limits.min_recall", "R", number,
        "The least recall allowed.")]
    min_precision: Annotated[Share, Option("objective.limits.min_precision", "P", number,
        "The least precision allowed.")]
    min_specificity: Annotated[Share, Option("objective.limits.min_specificity", "S", number,
        "The least specificity allowed.")]
    min_npv: Annotated[Share, Option("objective.limits.min_npv", "N", number,
        "The least share of cleared rows that are negative.")]
    max_fpr: Annotated[Share, Option("objective.limits.max_fpr", "F", number,
        "The highest false positive rate allowed.")]
    max_flagged: Annotated[Share, Option("objective.limits.max_flagged", "MOST", capacity,
        "The most rows flagged: a count, or a share such as 5%.")]
    per_rows: Annotated[float, Option("objective.limits.per_rows", "ROWS", number,
        "What that count is out of. Default: all the rows in use.")]
    confidence: Annotated[Share, Option("objective.limits.confidence", "C", number,
        "Hold the recall floor with this confidence, such as 0.95.")]
    beta: Annotated[float, Option("objective.beta", "B", number, "Beta, for the goal fbeta.")]
    goal: Annotated[str, Option("objective.goal", "NAME", one_of(GOALS, "goal"),
        f"{_either(GOALS)}. Default: cost where there are costs, else f1. The last two need a limit.")]
    per_row: Annotated[bool, Option("objective.per_row", "", switch,
        "Flag each row by its own expected cost. It needs a cost column, and probabilities.")]
    threshold_by: Annotated[Column, Option("objective.threshold_by", "COLUMN", str,
        "A threshold for each segment, for the same goal and limits.")]
    review_cost: Annotated[float, Option("objective.review_cost", "C", number,
        "What passing a row to a person costs. The zone is then chosen by cost.")]
    max_review: Annotated[Share, Option("objective.max_review", "MOST", capacity,
        "The most rows reviewed: a count, or a share such as 15%.")]
    reviewer_accuracy: Annotated[Share, Option("objective.reviewer_accuracy", "SHARE", number,
        "The share that a reviewer gets right, for the cost. Default: all.")]
    review: Annotated[bool, Option("objective.review", "", switch,
        "Add a review zone. With limits alone, it is the narrowest that meets them.")]
    threshold: Annotated[float, Option("objective.threshold", "T", number,
        "A fixed threshold, in the score's own units.")]
    review_threshold: Annotated[float, Option("objective.review_threshold", "T", number,
        "A fixed threshold between cleared and reviewed.")]
    segment_threshold: Annotated[Pairs, Option("objective.segment_threshold", "LABEL=T...", number_pairs,
        "A fixed threshold for one segment.")]


class ClassOptions(TypedDict, total=False):
    """Three or more classes"""

    class_cost: Annotated[Matrix, Option("objective.class_cost", "MATRIX", class_costs,
        "Answer by least expected cost: equal, distance, or rows by true class, as in 0,1,4;2,0,1;8,2,0.")]
    pass_cost: Annotated[float, Option("objective.pass_cost", "COST", number,
        "What passing a row to a person costs. Default: 0.3.")]
    confidence_of: Annotated[str, Option("objective.confidence_of", "WHOSE",
        one_of(("answer", "top"), "score"),
        "With costs, whose score must reach the least confidence: answer (the default) or top.")]
    min_confidence: Annotated[Share, Option("objective.min_confidence", "C", number,
        "Answer only when the answer scores this or more, and pass the rest to a person.")]


class ReportOptions(TypedDict, total=False):
    """What is reported"""

    current_value: Annotated[Names, Option("report.current_value", "VALUE...", names,
        "In the column of today's decisions, this means flagged. Labels, and yes and no, need none.")]
    current: Annotated[Share | ArrayLike, Option("report.current", "T|COLUMN", number_or_name,
        "The threshold in use, or a column of today's decisions, to compare with.")]
    by: Annotated[Names | ArrayLike, Option("report.by", "COLUMN...", names, "Also report each subgroup.")]
    prevalence: Annotated[Share, Option("report.prevalence", "SHARE", number,
        "The share of positives to expect in production.")]
    words: Annotated[str, Option("report.words", "NAME", one_of(tuple(VOCABULARIES), "choice of words"),
        f"The names of the figures, and which are shown: {_either(VOCABULARIES)}. Default: plain.")]
    positive_name: Annotated[str, Option("report.positive_name", "LABEL", str,
        "What to call the positive rows, such as defaulters.")]
    negative_name: Annotated[str, Option("report.negative_name", "LABEL", str, "What to call the others.")]
    figure: Annotated[Names, Option("report.figures", "KEY...", some_of(tuple(METRICS), "figure"),
        "A figure to show, by its JSON key. The goal's own and those under a limit are always shown.")]
    curve: Annotated[Names, Option("report.curves", "NAME...", some_of(CURVE_NAMES, "curve"),
        f"One of the explorer's three curves: {_either(CURVE_NAMES)}.")]
    bands: Annotated[int | str | Sequence[float], Option("report.bands", "N|EDGES", bands,
        "Score bands: so many of equal size, or cut at edges such as 0.1,0.3. Default: 10.")]
    band_amount: Annotated[Column, Option("report.band_amount", "COLUMN", str,
        "A column to add up in each band. Default: a cost column.")]
    resample_rows: Annotated[bool, Option("report.resample_rows", "", switch,
        "Run the slow bootstrap on a large table with groups, weights or per-row costs.")]


class Options(
    ReadingOptions, LabelOptions, ScoreOptions, RowOptions, TrainingOptions, ThresholdOptions, ClassOptions,
    ReportOptions, total=False,
):
    """The keywords of `evaluate`."""


SECTIONS = (
    ReadingOptions, LabelOptions, ScoreOptions, RowOptions, TrainingOptions, ThresholdOptions, ClassOptions,
    ReportOptions,
)
# fmt: on


def options_in(section: Any) -> dict[str, Option]:
    return {name: hint.__metadata__[0] for name, hint in get_type_hints(section, include_extras=True).items()}


OPTIONS = options_in(Options)


def parsed(name: str, typed: Any) -> Any:
    """None where it is cleared: by None, by empty text or, unless it could be a name, by "none"."""
    if name not in OPTIONS:
        near = get_close_matches(name, OPTIONS) or OPTIONS
        raise InputError(f'"{name}" is not an option. Choose from: {", ".join(near)}.')
    option = OPTIONS[name]
    alone = typed[0] if isinstance(typed, list | tuple) and len(typed) == 1 else typed
    could_be_a_name = option.usage.startswith(("COLUMN", "LABEL", "VALUE...")) or not option.path
    if typed is None or (isinstance(alone, str) and alone in ("", *["none"] * (not could_be_a_name))):
        return None
    try:
        return option.parse(typed)
    except InputError as error:
        raise InputError(error.text, name, code=error.code) from None
