"""How a change of some options sets or clears others. Each kind of rule adds a step, its `adjust`."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..dataset.labels import find_class, read_labels
from ..dataset.split_marks import marks_of_test_file
from ..guesses.missing_codes import label_codes
from ..messages import InputError, Note
from ..option_values import OptionChange, as_cut_off, options_in
from ..reading.spellings import label_text, match_label
from ..rules.class_rule import check_matrix
from ..rules.kinds import CUTS, KINDS, KindOptions
from ..scoring.multiclass import CostMatrix, distance_costs, equal_costs
from ..wording import listed, quoted
from .column_options import COLUMN_ROLES, column_named, label_and_column, renamed
from .following_scores import follow_label_and_class
from .options import OPTIONS, ClassOptions, LabelOptions, ScoreOptions, ThresholdOptions
from .settings import DEFAULTS, PATHS, with_values
from .study import Study

FOR_LABELS, FOR_SCORES, FOR_MANY_CLASSES = (
    tuple(options_in(section)) for section in (LabelOptions, ScoreOptions, ClassOptions)
)
FOR_ONE_CLASS = (*options_in(ThresholdOptions), *options_in(KindOptions))
FOR_MODELS = tuple(name for name, path in PATHS.items() if path.startswith("model_spec."))
BY_CLASS = ("threshold_by_class", "min_confidences")
FOR_EACH_CLASS = ("min_precision", "confidence", "smooth")  # binary options that BY_CLASS also uses
DEFINE_CLASSES = tuple(name for name in FOR_LABELS if name != "positive")
ABOUT_THE_LABEL = (
    *(name for name in FOR_LABELS if name != "target"),
    *("class_score", "compare", "lower_is_positive", "direction", *FOR_ONE_CLASS, *FOR_MANY_CLASSES),
    *("prevalence", "risk_range", "current", "current_value", "positive_name", "negative_name"),
)
LIMITS = tuple(name for name, path in PATHS.items() if ".limits." in path)
SPLITS = ("split_column", "split_group", "split_time", "split_random")
# Naming one of a set clears the others.
ALTERNATIVES = (SPLITS, ("split_column", "test_share"), ("score", "class_score"))


@dataclass(kw_only=True)
class StudyChange(OptionChange):
    study: Study

    def work_out(self) -> None:
        """Fills in `new` and `notes`. Raises InputError for options that conflict."""
        _keep_test_file(self)
        steps = (
            _change_label,
            _take_named,
            _change_scores,
            _change_model,
            _change_classes,
            _follow_scores,
            _change_groups,
            _change_goal,
            _change_class_confidences,
        )
        for step in (*steps, *(kind.adjust for kind in KINDS), _check_unused_options):
            step(self)

    def column(self, name: str) -> str:
        return column_named(name, self.study.config.source, self.study.columns)

    def suspected_codes(self) -> int:
        """How many of `classes` may be codes for "not labelled", which `prepare` will settle."""
        if self.study.is_trained and not self.has_changed(*DEFINE_CLASSES):
            return 0
        config = with_values(self.study.config, {name: self.new[name] for name in (*DEFINE_CLASSES, "keep")})
        return len(list(label_codes(config.table, config.spec)))

    def classes(self) -> tuple[str, ...]:
        if self.study.is_trained and not self.has_changed(*DEFINE_CLASSES):
            return self.study.run.classes
        config = with_values(self.study.config, {name: self.new[name] for name in DEFINE_CLASSES})
        return read_labels(config.table, config.spec).names


def _keep_test_file(change: StudyChange) -> None:
    """A second file's rows stay the test rows. A group or a time then shapes only the folds."""
    table, named = change.study.config.source, change.named
    marks = marks_of_test_file(table) if table else None
    if marks is None or marks != change.old["split_column"]:
        return
    asked = named.get("split_column", None if change.is_set("split_random") else marks)
    is_label = "target" in named and change.column(named["target"]) == marks
    if is_label or not asked or change.column(asked) != marks:
        text = f'"{marks}" marks the rows of the test file, which are never trained on. To split another way,'
        text += " open the first file alone."
        raise InputError(text, code="test-file")
    if not named.keys().isdisjoint(SPLITS):
        named["split_column"] = marks


def _change_label(change: StudyChange) -> None:
    """Sets aside the options that were about the old label. They come back when it does."""
    study, old = change.study, change.old
    if "target" not in change.named:
        return
    target = change.named["target"] = change.column(change.named["target"])
    if target == old["target"]:
        return
    aside = {name: old[name] for name in ABOUT_THE_LABEL if old[name] != DEFAULTS[name]}
    change.new |= {name: DEFAULTS[name] for name in aside}
    returning = dict(study.set_aside.get(target, {}))
    tested = returning.pop("first_rule_tested", None)
    change.new |= returning
    displaced = {}
    for name in COLUMN_ROLES:
        if _without(target, name, old[name]) != old[name]:
            displaced[name] = old[name]
        change.new[name] = _without(target, name, change.new[name])
    aside |= displaced
    # The new label's column loses its role, such as the weight. Going back to any earlier label restores it.
    shared = {name: value for name, value in displaced.items() if name not in ABOUT_THE_LABEL}
    earlier = {label: shared | dict(options) for label, options in study.set_aside.items()}
    change.old = change.new | {"target": old["target"]}
    change.study = replace(
        study,
        set_aside={**earlier, old["target"]: aside | {"first_rule_tested": study.first_rule_tested}},
        first_rule_tested=tested,
    )
    if lost := [name.replace("_", " ") for name in aside if name not in change.named]:
        text = f'These settings were for "{old["target"]}", and are set aside with it: {listed(lost)}.'
        change.notes.append(Note("set-aside", text))


def _without(column: str, option: str, value: Any) -> Any:
    return renamed(option, value, lambda name: None if name == column else name)


def _take_named(change: StudyChange) -> None:
    named, old, new = change.named, dict(change.new), change.new
    if "current" in named:
        named["current"] = as_cut_off(named["current"], change.study.columns)
    new |= named
    for names in ALTERNATIVES:
        if any(map(change.is_set, names)):
            change.clear(*names)
    if change.has_changed("split_column"):
        change.clear("test_value", "tune_on")
    if change.has_changed("split_group"):
        change.clear("group_parts")
    if change.has_changed("score", "class_score", "target"):
        change.clear("predicted")
    if not (new["score"] or new["class_score"]):
        change.clear("tune_on")
    if "lower_is_positive" in named:
        change.clear("direction")
    for name in ("direction", "missing"):
        if named.get(name) and not (name == "direction" and "lower_is_positive" in named):
            columns = {column.casefold() for column, _ in named[name]}
            others = (pair for pair in old[name] if pair[0].casefold() not in columns)
            new[name] = (*others, *(pair for pair in named[name] if pair[1] != ""))
    if both := [c for c in named.get("keep", ()) if c.casefold() in map(str.casefold, named.get("drop", ()))]:
        raise InputError(f'"{both[0]}" cannot be both kept and left out.', "keep", "drop")
    for name, opposite in (("keep", "drop"), ("drop", "keep")):
        moved = {column.casefold() for column in named.get(opposite, ())}
        staying = [column for column in old[name] if column.casefold() not in moved]
        new[name] = (*staying, *named.get(name, ()))
    if isinstance(column := named.get("current"), str) and not (new["score"] or new["class_score"]):
        new["drop"] = (*new["drop"], column)  # today's rule will be gone, so a model must not lean on it
    if named.get("class_score") and (table := change.study.config.source):
        new["class_score"] = tuple(label_and_column(table, *pair) for pair in named["class_score"])


def _change_scores(change: StudyChange) -> None:
    """Clears the order of a score in words once no score column holds those words."""
    new, table = change.new, change.study.config.source
    has_scores = new["score"] or new["compare"] or change.has_changed("compare")
    if not (table and has_scores and new["score_order"] and change.has_changed("score", "compare")):
        return
    columns = (table.frame[change.column(name)] for name in (*new["score"], *new["compare"]))
    values = (label_text(value) for column in columns for value in column.dropna().head(1000).unique())
    if "score_order" not in change.named and not any(match_label(new["score_order"], v) for v in values):
        text = f"No score holds these words now, so their order is cleared: {listed(new['score_order'])}."
        change.notes.append(Note("order-cleared", text))
        change.clear("score_order")


def _change_groups(change: StudyChange) -> None:
    """Adds the columns of `group_edges` to `by`, and clears the edges of a column that leaves `by`."""
    new = change.new
    by = {name.casefold(): name for name in (*new["by"], *dict(change.named.get("group_edges", ())))}
    new["by"] = tuple(by.values()) if change.is_set("group_edges") else new["by"]
    new["group_edges"] = tuple(pair for pair in new["group_edges"] if pair[0].casefold() in by)


def _change_model(change: StudyChange) -> None:
    before, named = change.study.config.model_spec, change.named
    changes = {name: named[name] for name in ("model", "imbalance", "calibrate", "search") if name in named}
    after = before.changed(dict(named.get("param", ())), **changes)
    change.new["param"] = after.params
    gone = dict(before.params).keys() - dict(after.params).keys() - dict(named.get("param", ())).keys()
    if before.param("class_weight") and not after.param("class_weight"):
        gone.add("class_weight")
    if gone:
        labels = sorted(before.parameters[name].label or name.replace("_", " ") for name in gone)
        text = f"No longer set, with the new model settings: {listed([f'“{label}”' for label in labels])}."
        change.notes.append(Note("parameters-cleared", text))


def _change_classes(change: StudyChange) -> None:
    named, new = change.named, change.new
    if named.get("positive") is not None:
        new["positive"] = find_class(change.classes(), named["positive"])
    if isinstance(preset := named.get("class_cost"), str):
        new["class_cost"] = (equal_costs if preset == "equal" else distance_costs)(len(change.classes()))
    elif named.get("class_cost"):
        check_matrix(named["class_cost"], len(change.classes()))
    if not change.has_changed(*DEFINE_CLASSES) or not (new["positive"] or new["class_cost"]):
        return
    with suppress(InputError):  # a label that is still being corrected has no classes yet
        after, before = change.classes(), replace(change, new=change.old).classes()
        if new["class_cost"] and "class_cost" not in named:
            new["class_cost"] = reordered(new["class_cost"], before, after)
            if new["class_cost"] is None:
                text = "The classes have changed, so their costs are cleared."
                change.notes.append(Note("costs-cleared", text))
        if new["positive"] not in (None, *after):
            change.notes.append(Note("class-cleared", f'"{new["positive"]}" is no longer a class to flag.'))
            new["positive"] = None


def _change_class_confidences(change: StudyChange) -> None:
    """Fixing one class's least confidence leaves the others as they are."""
    named, old, new = change.named, change.old, change.new
    if change.is_set("min_confidence"):
        if clashing := next(filter(change.is_set, BY_CLASS), None):
            text = "Give either one least confidence or one for each class, not both."
            raise InputError(text, "min_confidence", clashing)
        change.clear(*BY_CLASS)
    is_turned_off = "threshold_by_class" in named and not new["threshold_by_class"]
    if change.has_changed(*FOR_EACH_CLASS) or is_turned_off:
        change.clear("min_confidences")
    elif change.is_set("min_confidences"):
        new["min_confidences"] = (*old["min_confidences"], *named["min_confidences"])
    if change.is_set("min_confidences"):
        fixed = {find_class(change.classes(), label): least for label, least in new["min_confidences"]}
        new["min_confidences"], new["threshold_by_class"] = tuple(fixed.items()), True
    elif new["min_confidences"] and change.has_changed(*DEFINE_CLASSES):
        change.clear("min_confidences")
        text = "The classes have changed, so their fixed least confidences are cleared."
        change.notes.append(Note("confidences-cleared", text))

    if new["threshold_by_class"] and new["min_precision"] is None and not new["min_confidences"]:
        if change.is_set("threshold_by_class"):
            text = "A least confidence for each class is chosen for a least precision. Give one, such as 90%."
            raise InputError(text, "min_precision", code="needs-more")
        new["threshold_by_class"] = False
        change.notes.append(Note("by-class-off", "With no least precision, no class has its own confidence."))
    if new["threshold_by_class"]:
        change.clear("min_confidence")
    elif old["threshold_by_class"] and not new["positive"]:
        change.clear(*FOR_EACH_CLASS)


def _follow_scores(change: StudyChange) -> None:
    if change.study.config.source and change.named.keys().isdisjoint(FOR_SCORES):
        follow_label_and_class(change, change.study.config)


def reordered(matrix: CostMatrix, before: tuple[str, ...], after: tuple[str, ...]) -> CostMatrix | None:
    if len(after) < 3 or not set(after) <= set(before):
        return None
    places = [before.index(label) for label in after]
    return tuple(map(tuple, np.array(matrix)[np.ix_(places, places)].tolist()))


def _change_goal(change: StudyChange) -> None:
    named, old, new = change.named, change.old, change.new
    if change.is_set("threshold") and change.is_set("goal"):
        raise InputError(
            "Give either a fixed threshold or a goal that chooses one, not both.", "threshold", "goal"
        )
    if "beta" in named:
        if named.get("goal", "fbeta") != "fbeta":
            raise InputError("Beta belongs to the goal fbeta. Leave one of them out.", "beta", "goal")
        new["goal"] = "fbeta"
    limits = OPTIONS["confidence"].needs
    if change.has_changed(*limits) and all(new[name] is None for name in limits):
        change.clear("confidence")
    if new["cost"] is None and new["goal"] == "cost":
        change.clear("goal")
    if change.is_set("goal") or change.is_set("smooth") or "beta" in named:
        change.clear(*CUTS)

    default = change.study.run.facts.default_positive if change.study.is_trained else new["positive"]
    is_other_class = (old["positive"] or default) != (new["positive"] or default)
    if is_other_class and not named.keys() & {"positive_name", "negative_name"}:
        _move_class_names(change)
    if is_other_class or change.has_changed(*LIMITS):
        change.clear_cuts(CUTS, "the class or the limits have changed")


def _move_class_names(change: StudyChange) -> None:
    """Two classes swap their names. Among more, neither name fits the new sides."""
    names = change.old["positive_name"], change.old["negative_name"]
    if not any(names):
        return
    if len(change.classes()) == 2:
        change.new["negative_name"], change.new["positive_name"] = names
        return
    change.clear("positive_name", "negative_name")
    text = f"These names were for another class, and are cleared: {quoted([name for name in names if name])}."
    change.notes.append(Note("names-cleared", text))


def _check_unused_options(change: StudyChange) -> None:
    """Refuses an option that would be ignored, or notes that it has no effect until another is set."""
    new = change.new
    for name in filter(change.is_set, PATHS):
        needs = OPTIONS[name].needs
        if needs and all(new[other] == DEFAULTS[other] for other in needs):
            text = f"The setting “{name}” has no effect until “{needs[0]}” is set."
            change.notes.append(Note("waits", text.replace("_", " "), options=needs))
    capacities = [new[name] for name in OPTIONS["per_rows"].needs if new[name]]
    if change.is_set("per_rows") and capacities and all(each.is_share for each in capacities):
        change.notes.append(Note("waits", "“Per rows” has no effect on a limit that is a share."))

    def first_set(*names: str) -> str | None:
        return next(filter(change.is_set, names), None)

    has_own_scores = new["score"] or new["class_score"]
    if has_own_scores and (unused := first_set(*FOR_MODELS)):
        raise InputError("With your own scores nothing is trained, so this does not apply.", unused)
    if not has_own_scores and change.is_set("predicted"):
        raise InputError("This is about your own scores. Name their column too.", "predicted", "score")
    if has_own_scores or new["compare"]:
        scores = {name.casefold() for name in (*new["score"], *new["compare"])}
        for column, _ in change.named.get("direction", ()):
            if column.casefold() not in scores:
                text = f'"{column}" is not a score column. Scores for each class share one direction.'
                raise InputError(text, "score", "lower_is_positive")
    elif unused := first_set(*FOR_SCORES):
        raise InputError("This is about your own scores. Name their column too.", unused, "score")
    if unused := first_set(*FOR_MANY_CLASSES):
        if change.is_set("positive") or len(change.classes()) == 2:
            raise InputError("This is for three or more classes, with none of them flagged.", unused)
        if new["positive"]:
            text = f'"{new["positive"]}" is judged against the rest, so this waits until all classes are.'
            change.notes.append(Note("for-all-classes", text, options=('positive ""',)))
    in_use = FOR_EACH_CLASS if new["threshold_by_class"] else ()
    for_one = [name for name in FOR_ONE_CLASS if name not in in_use]
    unused = first_set(*for_one, "by", "group_edges", "risk_range", "prevalence", "current", "compare")
    if unused and not new["positive"] and len(classes := change.classes()) - change.suspected_codes() > 2:
        instead = ["threshold_by_class"] if unused == "min_precision" else []
        text = f"This is about one class against the rest, and there are {len(classes)}"
        raise InputError(f"{text}: {', '.join(classes[:12])}. Name one.", unused, "positive", *instead)
