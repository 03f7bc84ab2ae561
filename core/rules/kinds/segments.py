"""A threshold for each value of a column."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Json, sample_rows
from ...cache import cached
from ...messages import InputError, Note
from ...option_values import OF_A_KIND, Column, Option, OptionChange, Pairs, number_pairs
from ...reading.spellings import match_label
from ...runs.run import Run
from ...scoring.choosing.choice import Choice, choose
from ...scoring.choosing.limits import promising
from ...scoring.choosing.more_labels import more_of_the_rarer
from ...scoring.choosing.smoothing import smoothed
from ...scoring.figures import BinaryFigures
from ...scoring.intervals.sampling import class_sizes
from ...scoring.scores import ClassScores, Scores
from ...wording import UNDEFINED, about, count_text, exact, listed, percent, quoted
from ..comparison import compare_rules, held_out
from ..evaluation import BinaryEvaluation
from ..finding import VERDICT_OF_SIDE, Answers, Finding, Question
from ..form_fields import Field, select_field
from ..objective import Objective
from ..rule import Subject
from ..threshold_rule import BY_HAND
from .kind import Kind

QUESTION = Question("segments", "Segments", "Is a threshold for each segment better?", is_printed=True)
LEADS = {1: "Yes", 0: "No better than one threshold", -1: "No, worse than one threshold"}
GAPS = ("recall", "fpr", "flagged_share")  # the rates that are compared between segments
FEWEST_OF_A_CLASS = 20
MOST_SEGMENTS = 50
MOST_DESCRIBED = 8


# fmt: off
class SegmentOptions(TypedDict, total=False):
    threshold_by: Annotated[Column, Option(OF_A_KIND, "COLUMN", str,
        "A threshold for each segment, for the same goal and limits.", holds="categories")]
    segment_threshold: Annotated[Pairs, Option(OF_A_KIND, "LABEL=T...", number_pairs,
        "A fixed threshold for one segment.")]
# fmt: on


class SegmentRule(Kind):
    """A rule with a threshold for each segment, and a shared one for segments that have none."""

    title = "a threshold for each segment"
    options, switch, fixed_options = SegmentOptions, "threshold_by", ("segment_threshold",)
    overfits = True

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None
        column = objective.setting("threshold_by")
        is_exact = column in subject.exact_columns
        rule = cls.at(objective.positive, subject, segment_column=column, exact_segments=is_exact)
        rule = rule.tuned(objective, tuning)
        segments = rule._segments(tuning)
        given = objective.setting("segment_threshold", ())
        fixed = {rule._named(name, segments): value for name, value in given}
        free = {name: scores for name, scores in segments.items() if name not in fixed}
        found = rule._choices(free, rule.ranked(tuning), objective)
        unsure = [name for name, choice in found.items() if choice.lacks_confidence]
        choices = {name: choice for name, choice in found.items() if name not in unsure}
        thresholds = {name: rule.own(choice.cut) for name, choice in choices.items()} | fixed

        notes = list(rule.notes)
        if clashing := next((name for name, choice in choices.items() if choice.clash), None):
            notes.append(Note("limits-clash", f'In "{clashing}": {choices[clashing].clash}', "warning"))
        if unsure:
            text = (
                f"The confidence does not cover {quoted(unsure, MOST_SEGMENTS)}, where the shared threshold"
                f' applies. In "{unsure[0]}": {found[unsure[0]].clash}'
            )
            notes.append(Note("unsure-segments", text, "warning"))
        sharing = []
        if small := [name for name in segments if name not in thresholds and name not in unsure]:
            more = f'"{small[0]}" needs {more_of_the_rarer(segments[small[0]], FEWEST_OF_A_CLASS)}'
            names = quoted(small, MOST_SEGMENTS)
            sharing.append(f"{names}, with too few rows of a class to choose on ({more})")
        if (tuning.columns[column].codes < 0).any():
            sharing.append(f'rows with a blank "{column}"')
        if sharing:
            text = f"The shared threshold applies to {', and to '.join(sharing)}."
            notes.append(Note("small-segments", text))

        in_order = tuple((name, thresholds[name]) for name in segments if name in thresholds)
        rule = replace(rule.with_cuts(segment_thresholds=in_order), notes=tuple(notes))
        if rule.is_fixed and not choices:
            return replace(rule, why=f"The thresholds were {BY_HAND}.")
        reason = rule.tuned(cls.unfixed(objective), tuning).reason
        by_hand = f" By hand: {quoted(fixed)}." if fixed else ""
        why = f"Each segment's threshold was chosen for {reason}.{by_hand}"
        return replace(rule, is_fixed=False, reason=reason, why=why)

    @property
    def column(self) -> str:
        assert self.decision.segment_column
        return self.decision.segment_column

    def _segments(self, scores: ClassScores) -> dict[str, Scores]:
        """The rows of each segment that has any."""
        ranked, column = self.ranked(scores), scores.columns[self.column]

        def split() -> dict[str, Scores]:
            present = np.flatnonzero(np.bincount(column.codes[column.codes >= 0]))
            if len(present) > MOST_SEGMENTS:
                text = (
                    f'"{self.column}" has {len(present):,} values, and the limit is {MOST_SEGMENTS} segments.'
                )
                raise InputError(f"{text} Choose a column of categories or bands.", "threshold_by")
            return {column.categories[k]: ranked.subset(np.flatnonzero(column.codes == k)) for k in present}

        return cached(ranked, ("segments", self.column), split)

    def _choices(self, segments: dict[str, Scores], whole: Scores, objective: Objective) -> dict[str, Choice]:
        """The best cut of each segment that has enough rows of both classes."""
        large = {name: rows for name, rows in segments.items() if min(class_sizes(rows)) >= FEWEST_OF_A_CLASS}
        promise, choices = self.promise(objective, parts=len(large)), {}
        for name, scores in large.items():
            bounds = promising(self.stated_bounds(objective), promise, scores)
            expected = smoothed(scores, whole) if objective.smooth else None
            choices[name] = choose(scores, objective.aim, bounds, objective.costs, expected)
        return choices

    def _named(self, name: str, segments: dict[str, Scores]) -> str:
        if (found := match_label(list(segments), name)) is None:
            text = f'"{self.column}" has no segment "{name}". It has {quoted(segments, 12)}.'
            raise InputError(text, "segment_threshold")
        return found

    def describe(self) -> str:
        thresholds = self.decision.segment_thresholds
        each = [f"{exact(value)} for “{name}”" for name, value in thresholds[:MOST_DESCRIBED]]
        if len(thresholds) > MOST_DESCRIBED:
            each.append(f"its own for {len(thresholds) - MOST_DESCRIBED} more")
        each.append(f"{exact(self.threshold)} for any other")
        reaches = "is at or below" if self.sign < 0 else "reaches"
        return (
            f"{self.command} when {self.score_name} {reaches} the threshold for its {self.column}:"
            f" {listed(each)}."
        )

    @property
    def cuts_text(self) -> str:
        return "by segment"

    def sentence(self, usual: str) -> str:
        return f"By segment, {usual}"

    @classmethod
    def check(cls, objective: Objective) -> None:
        if objective.setting("segment_threshold") and not cls.is_on(objective):
            raise InputError("A segment's threshold needs the column of segments.", "threshold_by")

    @classmethod
    def adjust(cls, change: OptionChange) -> None:
        """Fixing one segment's threshold leaves the others as they are, unless the column changes."""
        named = change.named.get("segment_threshold", ())
        if change.has_changed("threshold_by"):
            change.clear_cuts(["segment_threshold"], "the segments have changed")
        elif named:
            # Where letter case does not count, the later of two spellings wins when the rule is fitted.
            others = (pair for pair in change.old["segment_threshold"] if pair[0] not in dict(named))
            change.new["segment_threshold"] = (*others, *named)

    @classmethod
    def fields(cls, evaluation: BinaryEvaluation) -> list[Field]:
        run, column = evaluation.run, evaluation.objective.setting("threshold_by", "")
        names = [*cached(run, "segment columns", lambda: _columns_with_few_values(run)), column]
        options = {"": "No column"} | {name: name for name in names if name}
        field = select_field("threshold_by", "A threshold for each", column, options)
        field["meaning"] = "Each value of this column, such as each product, gets a threshold of its own."
        return [field] if len(options) > 1 else []

    @classmethod
    def hint(cls, evaluation: BinaryEvaluation) -> Note | None:
        text = (
            "These rows chose the thresholds, and so flatter them. Evidence says if they beat one threshold."
        )
        is_flattered = cls.is_on(evaluation.objective) and evaluation.rule.is_tuned
        return Note("segments", text) if is_flattered else None

    @classmethod
    def answers(cls, evaluation: BinaryEvaluation) -> Answers:
        rule = evaluation.rule
        return {QUESTION: partial(segments, evaluation, rule)} if isinstance(rule, SegmentRule) else {}


def _columns_with_few_values(run: Run) -> list[str]:
    if run.table is None:
        return list(run.splits["tuning"].categories)
    frame, taken = run.table.frame, (run.spec.target, *run.spec.score_columns, run.spec.split_column)
    some = sample_rows(np.arange(len(frame)), 5000)

    def has_few(name: str) -> bool:
        if frame[name].dtype == "category":
            return 2 <= len(frame[name].cat.categories) <= MOST_SEGMENTS
        return frame[name].dtype == float and 2 <= frame[name].take(some).nunique() <= 12

    return [name for name in frame if name not in taken and has_few(name)]


def segments(evaluation: BinaryEvaluation, rule: SegmentRule) -> Finding:
    """The rule against one threshold for all, on rows that chose neither."""
    split, single, words = evaluation.judged_split, evaluation.single, evaluation.words
    mine, theirs = held_out(evaluation), held_out(single)
    if mine is None or theirs is None:
        detail = "none can be spared to judge the thresholds"
        return Finding(QUESTION, split, "unsure", "Too few rows to tell", detail)
    column, own = mine.scores.columns[rule.column], dict(rule.decision.segment_thresholds)
    found: Json = {}
    for code in np.unique(column.codes):
        name, rows = column.categories[code] if code >= 0 else "(blank)", np.flatnonzero(column.codes == code)
        found[name] = {
            "threshold": own.get(name),
            "rows": float(mine.scores.row_weights[rows].sum()),
            "by_segment": BinaryFigures(mine.subset(rows)).to_dict(GAPS),
            "single": BinaryFigures(theirs.subset(rows)).to_dict(GAPS),
        }
    # A segment too small to choose on would set every gap by chance.
    large = [each for each in found.values() if each["threshold"] is not None]
    gaps = {
        kind: {name: _gap([each[kind][name] for each in large]) for name in GAPS}
        for kind in ("by_segment", "single")
    }
    difference = compare_rules(evaluation, single)
    detail = f"{difference.rows} it {difference.against('one threshold')}"
    if np.isfinite(gap := gaps["by_segment"]["recall"]):
        before = _points(gaps["single"]["recall"])
        detail += f"; the gap in {words.noun('recall')} between segments goes from {before} to {_points(gap)}"
    method = (
        f"By “{rule.column}”, {difference.rows}, with a paired 95% interval. In the table, each arrow runs"
        f" from the single threshold, {exact(single.rule.threshold)}, to the segment's own. A gap is the"
        " highest less the lowest, among segments with a threshold of their own. Thresholds by a protected"
        " attribute, such as sex, age or race, may be unlawful."
    )
    numbers = difference.to_dict() | {"column": rule.column, "single_threshold": single.rule.threshold}
    numbers |= {"segments": found, "gaps": gaps}
    verdict, lead = VERDICT_OF_SIDE[difference.side], LEADS[difference.side]
    if difference.side < 0 and evaluation.bounds:
        verdict, lead = None, f"{lead}, which is the price of holding your limits in each"
    return Finding(QUESTION, split, verdict, lead, detail, numbers, _table(evaluation, numbers), method)


def _gap(rates: list[float | None]) -> float:
    known = [rate for rate in rates if rate is not None]
    return max(known) - min(known) if len(known) > 1 else np.nan


def _points(gap: float) -> str:
    return f"{about(100 * gap, 2)} points" if np.isfinite(gap) else UNDEFINED


def _table(evaluation: BinaryEvaluation, numbers: Json) -> pd.DataFrame:
    def changes(rates: Json, write: Any) -> dict[str, str]:
        before, after, words = rates["single"], rates["by_segment"], evaluation.words
        return {words.label(name): f"{write(before[name])} → {write(after[name])}" for name in GAPS}

    shared = f"{exact(evaluation.rule.threshold)}, shared"
    rows = [
        {
            "Segment": name,
            "Threshold": shared if each["threshold"] is None else exact(each["threshold"]),
            "Rows": count_text(each["rows"]),
            **changes(each, percent),
        }
        for name, each in numbers["segments"].items()
    ]
    gaps = changes(numbers["gaps"], _points)
    return pd.DataFrame([*rows, {"Segment": "Gap between segments", "Threshold": "", "Rows": "", **gaps}])
