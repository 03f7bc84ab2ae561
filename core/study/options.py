"""Every option, declared once. The command's flags, Python's keywords, links and saved studies all read this.

They are in the order in which a link applies them: each may rest on those before it.
"""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, TypedDict

from ..messages import InputError
from ..models.calibrators import CALIBRATIONS
from ..models.families import MODELS
from ..models.samplers import SAMPLERS
from ..option_values import (
    Column,
    Names,
    Option,
    Pairs,
    Share,
    capacity,
    class_costs,
    costs,
    directions,
    held_out_share,
    names,
    number,
    one_of,
    options_in,
    pair_list,
    pairs,
    parameters,
    seed,
    switch,
    whole,
)
from ..rules.kinds import KindOptions
from ..rules.objective import ABOVE_EVERY_SCORE
from ..scoring.choosing.choice import GOALS
from ..scoring.choosing.limits import RATE_LIMITS
from ..wording import listed
from .report_options import ReportOptions

Matrix = str | Sequence[Sequence[float]]


def _either(choices: Any) -> str:
    return listed(list(choices), "or")


def _confidences(typed: Any) -> tuple[tuple[str, float], ...]:
    """Parses LABEL=C pairs. "never", or None as in the JSON, means that the class is never answered."""
    if isinstance(typed, Mapping):
        typed = {label: "never" if least is None else least for label, least in typed.items()}
    return tuple(
        (label, ABOVE_EVERY_SCORE if least == "never" else number(least)) for label, least in pairs(typed)
    )


def _one_label(typed: Any) -> str:
    if len(labels := set(names(typed))) != 1:
        raise InputError("One study has one label.")
    return labels.pop()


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
        "Read a column as a number, category, date, text (used by its words) or exact (case counts).")]


class LabelOptions(TypedDict, total=False):
    """The label"""

    target: Annotated[Names, Option("spec.target", "COLUMN...", _one_label,
        "The label, or each of several yes-or-no labels. It can be left out for a file of predictions.")]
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
    compare: Annotated[Names, Option("spec.compare", "COLUMN...", names,
        "An existing score to set beside the trained model. It is no feature, unless it is kept.")]
    class_score: Annotated[Pairs, Option("spec.class_scores", "LABEL=COLUMN...", pairs,
        "Your own scores for three or more classes, once for each.")]
    lower_is_positive: Annotated[bool, Option("spec.lower_is_positive", "", switch,
        "In every score column, low means positive.")]
    direction: Annotated[Pairs, Option("spec.directions", "COLUMN=END...", directions,
        "Which end of this score means positive: low or high.")]
    score_order: Annotated[Names, Option("spec.score_order", "LABEL...", names,
        "The values of a score in words, lowest first.")]
    predicted: Annotated[str, Option("spec.predicted", "COLUMN", str,
        "The score is the confidence in whichever of two classes this column names.")]


class SeveralLabelOptions(TypedDict, total=False):
    """Several labels a row"""

    label_score: Annotated[Pairs, Option("", "LABEL=COLUMN...", pairs,
        "Your own scores for several labels: a label's column, and its score's.")]
    for_label: Annotated[Pairs, Option("", "LABEL:OPTION=VALUE...", lambda settings: settings,
        "An option for one label alone, as in threat:min_recall=0.9.")]
    label_set: Annotated[Names, Option("spec.label_set", "COLUMN...", names,
        "Study only the target, on these labels' shared test rows, with none of them as a feature.")]


class RowOptions(TypedDict, total=False):
    """Rows and splits"""

    missing: Annotated[Pairs, Option("spec.missing", "COLUMN=VALUE...", pair_list,
        "This value is a code for missing.")]
    weight: Annotated[Column, Option("spec.weight", "COLUMN", str, "Sampling weights.")]
    count: Annotated[Column, Option("spec.count", "COLUMN", str,
        "How many cases each row of a grouped table stands for.")]
    labels: Annotated[Any, Option("", "FILE", lambda source: source, "The labels are in this second file.")]
    join_on: Annotated[str, Option("", "COLUMN", str,
        "The column that matches each row with its label. Default: the one that both files have.")]
    test: Annotated[Any, Option("", "FILE", lambda source: source,
        "A second labelled file, whose rows are the test rows.")]
    test_sheet: Annotated[str, Option("", "NAME", str,
        "The sheet that holds the test rows: in the same workbook, or else in the test file.")]
    split_column: Annotated[Column, Option("spec.split_column", "COLUMN", str,
        "Your own train and test marks.")]
    test_value: Annotated[Names, Option("spec.test_values", "VALUE...", names, "The marks that mean test.")]
    tune_on: Annotated[str, Option("spec.tune_on", "ROWS", one_of(("train", "test"), "side"),
        "With own scores, choose on the rows marked train, or on half of those marked test.")]
    split_group: Annotated[Column, Option("spec.split_group", "COLUMN", str,
        "Keep each group on one side of every split.")]
    group_parts: Annotated[int, Option("spec.group_parts", "N", whole,
        "Group by that column's first N parts: in 301_2, 1 gives 301, -1 gives 2 and 0 gives all.")]
    split_time: Annotated[Column, Option("spec.split_time", "COLUMN", str,
        "Test on the latest rows, with folds that run forward.")]
    split_random: Annotated[bool, Option("spec.split_random", "", switch,
        "Split at random, whatever identifiers, marks or dates the table has.")]
    test_share: Annotated[Share, Option("spec.test_share", "SHARE", held_out_share,
        "The share held out as test rows. Default: a fifth. With 0 there are none.")]
    max_rows: Annotated[int, Option("spec.max_rows", "N", whole,
        "Use a random sample of this many rows, with the classes in proportion.")]
    seed: Annotated[int, Option("spec.seed", "N", seed,
        "The same input and seed give the same output. Default: 0.")]


class TrainingOptions(TypedDict, total=False):
    """Training"""

    keep: Annotated[Names, Option("spec.keep", "COLUMN...", names,
        "Use a column as it stands, overruling any guess about it.")]
    drop: Annotated[Names, Option("spec.drop", "COLUMN...", names, "Leave a feature out.")]
    model: Annotated[str, Option("model_spec.model", "NAME", str,
        f"{_either(MODELS)}. Default: logistic, which is softmax for three or more classes.")]
    imbalance: Annotated[str, Option("model_spec.imbalance", "NAME", str,
        f"{_either(SAMPLERS)}. Default: none.")]
    param: Annotated[Pairs, Option("model_spec.params", "NAME=VALUE...", parameters,
        "A parameter of the model or sampler, by its scikit-learn or imbalanced-learn name.")]
    calibrate: Annotated[str, Option("model_spec.calibrate", "NAME", str, f"{_either(CALIBRATIONS)}.")]
    search: Annotated[bool, Option("model_spec.search", "", switch,
        "Choose C, the depth or the leaves by nested cross-validation.")]


class ThresholdOptions(TypedDict, total=False):
    """A threshold"""

    cost: Annotated[str | Pairs, Option("objective.costs", "COSTS...", costs,
        "As in tp=-1,fn=100,fp=1; the rest cost 0. A cost may be a column, or as in 0.6*amount+25.")]
    min_recall: Annotated[Share, Option("objective.limits.min_recall", "R", number,
        "The least recall allowed.")]
    min_precision: Annotated[Share, Option("objective.limits.min_precision", "P", number,
        "The least precision allowed.")]
    min_specificity: Annotated[Share, Option("objective.limits.min_specificity", "S", number,
        "The least specificity allowed.")]
    min_npv: Annotated[Share, Option("objective.limits.min_npv", "N", number,
        "The least share of cleared rows that are negative.")]
    max_bad_rate: Annotated[Share, Option("objective.limits.max_bad_rate", "B", number,
        "The highest share of cleared rows that are positive.")]
    max_fpr: Annotated[Share, Option("objective.limits.max_fpr", "F", number,
        "The highest false positive rate allowed.")]
    max_flagged: Annotated[Share, Option("objective.limits.max_flagged", "MOST", capacity,
        "The most rows flagged: a count, or a share such as 5%.")]
    per_rows: Annotated[float, Option("objective.limits.per_rows", "ROWS", number,
        "The rows that a count is out of. Default: all in use.", needs=("max_flagged", "max_review"))]
    confidence: Annotated[Share, Option("objective.limits.confidence", "C", number,
        "Hold all the limits on new rows with this confidence, such as 0.95.",
        needs=(*RATE_LIMITS, "max_flagged", "max_review"))]
    beta: Annotated[float, Option("objective.beta", "B", number, "Beta, for the goal fbeta.")]
    goal: Annotated[str, Option("objective.goal", "NAME", one_of(GOALS, "goal"),
        f"{_either(GOALS)}. Default: cost where there are costs, else f1. The last two need a limit.")]
    smooth: Annotated[bool, Option("objective.smooth", "", switch,
        "Choose on a smoothed curve, which tends to do better on new rows than the exact best.")]
    threshold: Annotated[float, Option("objective.threshold", "T", number,
        "A fixed threshold, in the score's own units.")]


class ClassOptions(TypedDict, total=False):
    """Three or more classes"""

    class_cost: Annotated[Matrix, Option("objective.class_cost", "MATRIX", class_costs,
        "Answer by least expected cost: equal, distance, or rows by true class, as in 0,1,4;2,0,1;8,2,0.")]
    pass_cost: Annotated[float, Option("objective.pass_cost", "COST", number,
        "What passing a row to a person costs. Default, with class costs: 0.3.")]
    confidence_of: Annotated[str, Option("objective.confidence_of", "WHOSE",
        one_of(("answer", "top"), "score"),
        "With costs, whose score must reach the least confidence: answer (the default) or top.")]
    min_confidence: Annotated[Share, Option("objective.min_confidence", "C", number,
        "Answer only when the answer scores this or more, and pass the rest to a person.")]
    threshold_by_class: Annotated[bool, Option("objective.by_class", "", switch,
        "A least confidence for each class: the lowest that meets the precision limit.")]
    min_confidences: Annotated[Pairs, Option("objective.min_confidences", "LABEL=C...", _confidences,
        "A fixed least confidence for one answer, or never.")]


class Options(
    ReadingOptions, LabelOptions, ScoreOptions, SeveralLabelOptions, RowOptions, TrainingOptions,
    ThresholdOptions, KindOptions, ClassOptions, ReportOptions, total=False,
):
    """The keywords of `evaluate`."""


SECTIONS = (
    ReadingOptions, LabelOptions, ScoreOptions, SeveralLabelOptions, RowOptions, TrainingOptions,
    ThresholdOptions, KindOptions, ClassOptions, ReportOptions,
)
# fmt: on


OPTIONS = options_in(Options)


def parsed(name: str, typed: Any) -> Any:
    """An option's parsed value. None or "" clears it, as does "none" unless that could be a name."""
    if name not in OPTIONS:
        near = get_close_matches(name, OPTIONS) or OPTIONS
        raise InputError(f'"{name}" is not an option. Choose from: {", ".join(near)}.')
    option = OPTIONS[name]
    alone = typed[0] if isinstance(typed, list | tuple) and len(typed) == 1 else typed
    could_be_a_name = option.usage.startswith(("COLUMN", "LABEL", "VALUE...")) or not option.path
    clearing = ("",) if could_be_a_name else ("", "none")
    if typed is None or (isinstance(alone, str) and alone in clearing):
        return None
    try:
        return option.parse(typed)
    except InputError as error:
        raise InputError(error.text, name, code=error.code) from None
