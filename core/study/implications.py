"""The steps of one revision: what the options that are named imply for the others."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from ..dataset.labels import find_class, read_labels
from ..messages import InputError, Note
from ..reading.spellings import label_text, match_label
from ..rules.class_rule import check_matrix
from ..scoring.limits import RATE_LIMITS
from ..scoring.multiclass import CostMatrix, distance_costs, equal_costs
from ..wording import exact, listed
from .column_options import column_named, label_and_column
from .options import ClassOptions, LabelOptions, ScoreOptions, ThresholdOptions, options_in
from .settings import DEFAULTS, PATHS, Values, with_values
from .study import Study

FOR_LABELS, FOR_SCORES, FOR_ONE_CLASS, FOR_MANY_CLASSES = (
    tuple(options_in(section)) for section in (LabelOptions, ScoreOptions, ThresholdOptions, ClassOptions)
)
FOR_MODELS = tuple(name for name, path in PATHS.items() if path.startswith("model_spec."))
CLASS_MAKERS = tuple(name for name in FOR_LABELS if name != "positive")
ABOUT_THE_LABEL = (
    *(name for name in FOR_LABELS if name != "target"),
    *("class_score", "lower_is_positive", "direction", *FOR_ONE_CLASS, *FOR_MANY_CLASSES),
    *("prevalence", "current", "current_value", "positive_name", "negative_name"),
)
COLUMN_ROLES = ("weight", "count", "split_column", "split_group", "split_time", "score", "by", "band_amount")
# Each of these does nothing until one of its partners is set.
PARTNERS = {
    "per_rows": ("max_flagged", "max_review"),
    "reviewer_accuracy": ("review",),
    "current_value": ("current",),
}
LIMITS = (*(name for name, path in PATHS.items() if ".limits." in path), "max_review")
CUTS = ("threshold", "review_threshold", "segment_threshold")
FOR_REVIEW = ("review_cost", "max_review", "review_threshold")
SPLITS = ("split_column", "split_group", "split_time", "split_random")
# Naming one of a set clears the others.
ALTERNATIVES = (SPLITS, ("score", "class_score"))


@dataclass
class Revision:
    study: Study
    named: Values
    old: Values
    new: Values
    notes: list[Note] = field(default_factory=list)

    def make(self) -> None:
        for step in (
            _change_label,
            _take_named,
            _change_scores,
            _change_model,
            _change_classes,
            _change_aim,
            _check_idle_options,
        ):
            step(self)

    def is_set(self, name: str) -> bool:
        return name in self.named and self.named[name] != DEFAULTS[name]

    def clear(self, *names: str) -> None:
        self.new |= {name: DEFAULTS[name] for name in names if name not in self.named}

    def has_changed(self, *names: str) -> bool:
        return any(self.new[name] != self.old[name] for name in names)

    def classes(self) -> tuple[str, ...]:
        if self.study.is_trained and not self.has_changed(*CLASS_MAKERS):
            return self.study.run.classes
        config = with_values(self.study.config, {name: self.new[name] for name in CLASS_MAKERS})
        return read_labels(config.table, config.spec).names


def _change_label(revision: Revision) -> None:
    """What was said of one label is set aside under its name, and comes back with it."""
    study, old = revision.study, revision.old
    if "target" not in revision.named:
        return
    target = revision.named["target"] = column_named(study, revision.named["target"])
    if target == old["target"]:
        return
    aside = {name: old[name] for name in ABOUT_THE_LABEL if old[name] != DEFAULTS[name]}
    revision.new |= {name: DEFAULTS[name] for name in aside}
    for name in COLUMN_ROLES:
        if target == old[name] or (isinstance(old[name], tuple) and target in old[name]):
            aside[name] = old[name]
            revision.new[name] = (
                tuple(c for c in old[name] if c != target) if isinstance(old[name], tuple) else None
            )
    returning = dict(study.set_aside.get(target, {}))
    tested = returning.pop("first_rule_tested", None)
    revision.new |= returning
    revision.old = revision.new | {"target": old["target"]}
    revision.study = replace(
        study,
        set_aside={**study.set_aside, old["target"]: aside | {"first_rule_tested": study.first_rule_tested}},
        first_rule_tested=tested,
    )
    if lost := [name.replace("_", " ") for name in aside if name not in revision.named]:
        text = f'These settings were for "{old["target"]}", and are set aside with it: {listed(lost)}.'
        revision.notes.append(Note("set-aside", text))


def _take_named(revision: Revision) -> None:
    named, old, new = revision.named, dict(revision.new), revision.new
    new |= named
    for names in ALTERNATIVES:
        if any(map(revision.is_set, names)):
            revision.clear(*names)
    if revision.has_changed("split_column"):
        revision.clear("test_value")
    if "lower_is_positive" in named:
        revision.clear("direction")
    for name in ("direction", "missing", "segment_threshold"):
        if named.get(name) and not (name == "direction" and "lower_is_positive" in named):
            columns = {column.casefold() for column, _ in named[name]}
            others = (pair for pair in old[name] if pair[0].casefold() not in columns)
            new[name] = (*others, *(pair for pair in named[name] if pair[1] != ""))
    if both := [c for c in named.get("keep", ()) if c.casefold() in map(str.casefold, named.get("drop", ()))]:
        raise InputError(f'"{both[0]}" cannot be both kept and left out.', "keep", "drop")
    for name, opposite in (("keep", "drop"), ("drop", "keep")):
        moved = {column.casefold() for column in named.get(opposite, ())}
        new[name] = (
            *(column for column in old[name] if column.casefold() not in moved),
            *named.get(name, ()),
        )
    if isinstance(column := named.get("current"), str) and not (new["score"] or new["class_score"]):
        new["drop"] = (*new["drop"], column)  # today's rule will be gone, so a model must not lean on it
    if named.get("class_score") and (table := revision.study.config.source):
        new["class_score"] = tuple(label_and_column(table, *pair) for pair in named["class_score"])


def _change_scores(revision: Revision) -> None:
    """The order of a score's words goes with the column that holds them."""
    new, table = revision.new, revision.study.config.source
    if not (table and new["score"] and new["score_order"] and revision.has_changed("score")):
        return
    columns = (table.frame[column_named(revision.study, name)] for name in new["score"])
    values = (label_text(value) for column in columns for value in column.dropna().head(1000).unique())
    if "score_order" not in revision.named and not any(match_label(new["score_order"], v) for v in values):
        text = f"No score holds these words now, so their order is cleared: {listed(new['score_order'])}."
        revision.notes.append(Note("order-cleared", text))
        revision.clear("score_order")


def _change_model(revision: Revision) -> None:
    before, named = revision.study.config.model_spec, revision.named
    changes = {name: named[name] for name in ("model", "imbalance", "calibrate", "search") if name in named}
    after = before.changed(dict(named.get("param", ())), **changes)
    revision.new["param"] = after.params
    gone = dict(before.params).keys() - dict(after.params).keys() - dict(named.get("param", ())).keys()
    if gone:
        text = f"No longer set, since the new model settings leave no place for it: {listed(sorted(gone))}."
        revision.notes.append(Note("parameters-cleared", text))


def _change_classes(revision: Revision) -> None:
    named, new = revision.named, revision.new
    if named.get("positive") is not None:
        new["positive"] = find_class(revision.classes(), named["positive"])
    if isinstance(preset := named.get("class_cost"), str):
        new["class_cost"] = (equal_costs if preset == "equal" else distance_costs)(len(revision.classes()))
    elif named.get("class_cost"):
        check_matrix(named["class_cost"], len(revision.classes()))
    if not revision.has_changed(*CLASS_MAKERS) or not (new["positive"] or new["class_cost"]):
        return
    with suppress(InputError):  # a label that is half mended has no classes yet
        after, before = revision.classes(), replace(revision, new=revision.old).classes()
        if new["class_cost"] and "class_cost" not in named:
            new["class_cost"] = reordered(new["class_cost"], before, after)
            if new["class_cost"] is None:
                revision.notes.append(
                    Note("costs-cleared", "The classes have changed, so their costs are cleared.")
                )
        if new["positive"] not in (None, *after):
            revision.notes.append(Note("class-cleared", f'"{new["positive"]}" is no longer a class to flag.'))
            new["positive"] = None


def reordered(matrix: CostMatrix, before: tuple[str, ...], after: tuple[str, ...]) -> CostMatrix | None:
    if len(after) < 3 or not set(after) <= set(before):
        return None
    places = [before.index(label) for label in after]
    return tuple(map(tuple, np.array(matrix)[np.ix_(places, places)].tolist()))


def _change_aim(revision: Revision) -> None:
    named, old, new, is_set = revision.named, revision.old, revision.new, revision.is_set
    if is_set("threshold") and is_set("goal"):
        raise InputError(
            "Give either a fixed threshold or a goal that chooses one, not both.", "threshold", "goal"
        )
    if is_set("per_row") and named.get("goal") not in (None, "cost"):
        raise InputError(
            "Row by row, each is flagged by its own expected cost, so there is no goal.", "per_row", "goal"
        )
    if "beta" in named:
        if named.get("goal", "fbeta") != "fbeta":
            raise InputError("Beta belongs to the goal fbeta. Leave one of them out.", "beta", "goal")
        new["goal"] = "fbeta"
    if new["min_recall"] is None:
        revision.clear("confidence")
    if (new["cost"] is None and new["goal"] == "cost") or is_set("per_row"):
        revision.clear("goal")
    if "review" not in named and any(map(is_set, FOR_REVIEW)):
        new["review"] = True
    if is_set("goal") or "beta" in named:
        revision.clear("per_row", *CUTS)
    elif new["per_row"] and "per_row" not in named and not (new["cost"] and new["cost"].columns):
        revision.clear("per_row")
        revision.notes.append(
            Note("per-row-off", "No cost comes from a column now, so one threshold serves all rows.")
        )
    default = revision.study.run.facts.default_positive if revision.study.is_trained else new["positive"]
    is_other_class = (old["positive"] or default) != (new["positive"] or default)
    if is_other_class and not named.keys() & {"positive_name", "negative_name"}:
        new["positive_name"], new["negative_name"] = old["negative_name"], old["positive_name"]
    if revision.has_changed("words"):
        revision.clear("figure")
    if is_other_class or revision.has_changed("per_row", *LIMITS) or is_set("per_row"):
        if new["threshold"] is not None and not named.keys() & {"threshold", "per_row"}:
            revision.notes.append(threshold_note(new["threshold"], "the class or the limits have changed"))
        revision.clear(*CUTS)
    if not new["review"]:
        revision.clear("review_threshold")
    if revision.has_changed("threshold_by"):
        new["segment_threshold"] = named.get("segment_threshold", ())
    is_aimless = all(new[name] is None for name in (*FOR_REVIEW, *RATE_LIMITS, "max_flagged"))
    if new["review"] and is_aimless and not is_set("review"):
        new["review"] = False
        revision.notes.append(Note("review-off", "Nothing is left to choose a review zone by, so it is off."))


def _check_idle_options(revision: Revision) -> None:
    """An option that would be ignored is refused. One that a later change may need waits, with a note."""
    new = revision.new
    for name, partners in PARTNERS.items():
        if revision.is_set(name) and all(new[other] == DEFAULTS[other] for other in partners):
            text = f"The setting “{name}” has no effect until “{partners[0]}” is set."
            revision.notes.append(Note("waits", text.replace("_", " "), options=partners))
    capacities = [new[name] for name in PARTNERS["per_rows"] if new[name]]
    if revision.is_set("per_rows") and capacities and all(each.is_share for each in capacities):
        revision.notes.append(Note("waits", "“Per rows” has no effect on a limit that is a share."))
    if (
        new["review"]
        and revision.is_set("goal")
        and new["goal"] not in (revision.study.config.objective.aim.name, "cost")
    ):
        text = (
            "A review zone is chosen by cost or by limits, so this goal waits until there is one threshold."
        )
        revision.notes.append(Note("waits", text))

    def first_set(*names: str) -> str | None:
        return next(filter(revision.is_set, names), None)

    if new["score"] or new["class_score"]:
        if idle := first_set(*FOR_MODELS):
            raise InputError("With your own scores nothing is trained, so this does not apply.", idle)
        if revision.is_set("keep"):
            revision.notes.append(Note("waits", "Keeping a column has no effect until a model is trained."))
        scores = {name.casefold() for name in new["score"]}
        for column, _ in revision.named.get("direction", ()):
            if column.casefold() not in scores:
                text = f'"{column}" is not a score column. Scores for each class share one direction.'
                raise InputError(text, "score", "lower_is_positive")
    elif idle := first_set(*FOR_SCORES):
        raise InputError("This is about your own scores. Name their column too.", idle, "score")
    if idle := first_set(*FOR_MANY_CLASSES):
        if revision.is_set("positive") or len(revision.classes()) == 2:
            raise InputError("This is for three or more classes, with none of them flagged.", idle)
        if new["positive"]:
            text = f'"{new["positive"]}" is judged against the rest, so this waits until all classes are.'
            revision.notes.append(Note("for-all-classes", text, options=('positive ""',)))
    idle = first_set(*FOR_ONE_CLASS, "by", "prevalence", "current")
    if idle and not new["positive"] and len(classes := revision.classes()) > 2:
        text = f"This is about one class against the rest, and there are {len(classes)}"
        raise InputError(f"{text}: {', '.join(classes[:12])}. Name one.", idle, "positive")


def threshold_note(threshold: float | None, why: str) -> Note:
    value = "" if threshold is None else f" of {exact(threshold)}"
    return Note("threshold-cleared", f"The fixed threshold{value} gives way to the goal, since {why}.")
