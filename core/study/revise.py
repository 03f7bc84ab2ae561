"""The one way to change a study. The command, Python, links and pages all pass it the same options.

A change touches what it names, and what cannot stand beside that. The notes say what else it touched.
tests/study/test_revise.py has the table of cases.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..data.columns import find_column, with_real_names
from ..data.labels import find_class, read_labels
from ..data.preparation import prepare
from ..data.table import Table
from ..messages import InputError, Note
from ..rules.classes import check_matrix
from ..scoring.classes import CostMatrix, distance_costs, equal_costs
from ..scoring.costs import Costs, Price, check_costs, scaled
from ..scoring.limits import RATE_LIMITS
from ..wording import exact, listed
from .config import StudyConfig
from .options import ClassOptions, LabelOptions, ScoreOptions, ThresholdOptions, TrainingOptions, options_in
from .run import Run
from .settings import DEFAULTS, PATHS, Values, read_values, values_of, with_values
from .study import Study, serves, with_columns
from .typed_values import expression

Revised = tuple[Study, tuple[Note, ...]]
FOR_LABELS, FOR_SCORES, FOR_ONE_CLASS, FOR_MANY_CLASSES, FOR_TRAINING = (
    tuple(options_in(section))
    for section in (LabelOptions, ScoreOptions, ThresholdOptions, ClassOptions, TrainingOptions)
)
CLASS_MAKERS = tuple(name for name in FOR_LABELS if name != "positive")
ABOUT_THE_LABEL = (
    *FOR_LABELS[1:],
    *FOR_SCORES[1:4],
    *FOR_ONE_CLASS,
    *FOR_MANY_CLASSES,
    "prevalence",
    "current",
    "current_value",
    "positive_name",
    "negative_name",
)
COLUMN_ROLES = (
    "weight",
    "count",
    "split_column",
    "split_group",
    "split_time",
    "score",
    "by",
    "current",
    "threshold_by",
)
LIMITS = (*(name for name, path in PATHS.items() if ".limits." in path), "max_review")
CUTS = ("threshold", "review_threshold", "segment_threshold")
FOR_REVIEW = ("review_cost", "max_review", "review_threshold")
# Naming one of a set clears the others.
ALTERNATIVES = (("split_column", "split_group", "split_time", "split_random"), ("score", "class_score"))


@dataclass
class _Revision:
    study: Study
    named: Values
    old: Values
    new: Values
    notes: list[Note] = field(default_factory=list)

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


def revise(study: Study, options: Mapping[str, Any]) -> Revised:
    """It never trains: the result `is_trained` only where a run that the study has still serves."""
    named, old = read_values(options), values_of(study.config)
    revision = _Revision(study, named, old, dict(old))
    _change_label(revision)
    for step in (_take_named, _change_model, _change_classes, _change_aim, _refuse_idle_options):
        step(revision)
    revised = _with_its_run(revision.study, _spelt(with_values(study.config, revision.new), study))
    if not named.keys() & set(CUTS) and _scores_differ(study, revised):
        revised, notes = _without_threshold(revised)
        revision.notes += notes
    return _checked(revised), tuple(revision.notes)


def use_run(study: Study, run: Run) -> Revised:
    """Takes in hand a rival, or a run that was trained beside the study."""
    if run.key == study.run.key:
        return study, ()
    spec = replace(run.asked, cost_columns=())
    if spec.scores:
        spec = replace(spec, scores=tuple(dict.fromkeys([run.label, *spec.scores])))
    config = replace(study.config, spec=spec, model_spec=run.model_spec or study.config.model_spec)
    if (matrix := config.objective.class_cost) and run.classes != study.run.classes:
        config = with_values(config, {"class_cost": _reordered(matrix, study.run.classes, run.classes)})
    runs = (*study.runs, *[run] * (run.key not in [kept.key for kept in study.runs]))
    revised, notes = _without_threshold(_with_its_run(replace(study, runs=runs), config))
    return _checked(revised), notes


def with_table(study: Study, table: Table) -> Revised:
    """The same settings, on the same file read another way."""
    return _without_threshold(replace(study, config=replace(study.config, source=table), runs=()))


def _change_label(revision: _Revision) -> None:
    """What was said of one label is set aside under its name, and comes back with it."""
    study, old = revision.study, revision.old
    if "target" not in revision.named:
        return
    target = revision.named["target"] = _column(study, revision.named["target"])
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
    revision.new |= study.set_aside.get(target, {})
    revision.old = revision.new | {"target": old["target"]}
    revision.study = replace(
        study, set_aside={**study.set_aside, old["target"]: aside}, first_rule_tested=None
    )
    if lost := [name.replace("_", " ") for name in aside if name not in revision.named]:
        text = f'These settings were for "{old["target"]}", and are set aside with it: {listed(lost)}.'
        revision.notes.append(Note("set-aside", text))


def _take_named(revision: _Revision) -> None:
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
    for name, opposite in (("keep", "drop"), ("drop", "keep")):
        moved = {column.casefold() for column in named.get(opposite, ())}
        new[name] = (
            *(column for column in old[name] if column.casefold() not in moved),
            *named.get(name, ()),
        )
    if isinstance(column := named.get("current"), str) and not (new["score"] or new["class_score"]):
        new["drop"] = (*new["drop"], column)  # today's rule will be gone, so a model must not lean on it
    if named.get("class_score") and (table := revision.study.config.source):
        new["class_score"] = tuple(_parted(table, *pair) for pair in named["class_score"])


def _parted(table: Table, label: str, column: str) -> tuple[str, str]:
    """Either side may hold "=", as in ">=50K" and "P(y=a)", so the table's names say where to part them."""
    entry = f"{label}={column}"
    column = max((name for name in table.rules if entry.endswith(f"={name}")), key=len, default=column)
    return entry.removesuffix(f"={column}"), column


def _change_model(revision: _Revision) -> None:
    before, named = revision.study.config.model_spec, revision.named
    changes = {name: named[name] for name in ("model", "imbalance", "calibrate", "search") if name in named}
    after = before.changed(dict(named.get("param", ())), **changes)
    revision.new["param"] = after.params
    gone = dict(before.params).keys() - dict(after.params).keys() - dict(named.get("param", ())).keys()
    if gone:
        text = f"No longer set, since the new model settings leave no place for it: {listed(sorted(gone))}."
        revision.notes.append(Note("parameters-cleared", text))


def _change_classes(revision: _Revision) -> None:
    named, new = revision.named, revision.new
    if named.get("positive") is not None:
        new["positive"] = find_class(revision.classes(), named["positive"])
    if isinstance(preset := named.get("class_cost"), str):
        new["class_cost"] = (equal_costs if preset == "equal" else distance_costs)(len(revision.classes()))
    elif named.get("class_cost"):
        check_matrix(named["class_cost"], len(revision.classes()))
    if not revision.has_changed(*CLASS_MAKERS[1:]) or not (new["positive"] or new["class_cost"]):
        return
    with suppress(InputError):  # a label that is half mended has no classes yet
        after, before = revision.classes(), replace(revision, new=revision.old).classes()
        if new["class_cost"] and "class_cost" not in named:
            new["class_cost"] = _reordered(new["class_cost"], before, after)
            if new["class_cost"] is None:
                revision.notes.append(
                    Note("costs-cleared", "The classes have changed, so their costs are cleared.")
                )
        if new["positive"] not in (None, *after):
            revision.notes.append(Note("class-cleared", f'"{new["positive"]}" is no longer a class to flag.'))
            new["positive"] = None


def _reordered(matrix: CostMatrix, before: tuple[str, ...], after: tuple[str, ...]) -> CostMatrix | None:
    if len(after) < 3 or not set(after) <= set(before):
        return None
    places = [before.index(label) for label in after]
    return tuple(map(tuple, np.array(matrix)[np.ix_(places, places)].tolist()))


def _change_aim(revision: _Revision) -> None:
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
            revision.notes.append(_threshold_note(new["threshold"], "the class or the limits have changed"))
        revision.clear(*CUTS)
    if not new["review"]:
        revision.clear("review_threshold")
    if revision.has_changed("threshold_by"):
        new["segment_threshold"] = named.get("segment_threshold", ())
    is_aimless = all(new[name] is None for name in (*FOR_REVIEW, *RATE_LIMITS, "max_flagged"))
    if new["review"] and is_aimless and not is_set("review"):
        new["review"] = False
        revision.notes.append(Note("review-off", "Nothing is left to choose a review zone by, so it is off."))


def _refuse_idle_options(revision: _Revision) -> None:
    """An option that would be ignored is refused."""
    new = revision.new

    def first_set(*names: str) -> str | None:
        return next(filter(revision.is_set, names), None)

    if new["score"] or new["class_score"]:
        if idle := first_set(*FOR_TRAINING[2:]):
            raise InputError("With your own scores nothing is trained, so this does not apply.", idle)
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


def _column(study: Study, name: str) -> str:
    if study.config.source:
        return find_column(study.config.source, name)
    return next(
        (known for known in study.run.facts.columns if known.casefold() == name.strip().casefold()), name
    )


def _price(study: Study, price: Price) -> Price:
    """A column's name comes first, even where it looks like a sum."""
    names = study.config.source.rules if study.config.source else study.run.facts.columns
    if isinstance(price, str) and price.casefold() not in map(str.casefold, names):
        price = expression(price) or price
    if not (term := scaled(price)).column:
        return price
    column = _column(study, term.column)
    return column if (term.factor, term.plus) == (1, 0) else replace(term, column=column)


def _spelt(config: StudyConfig, study: Study) -> StudyConfig:
    """With each column as the table spells it, so that equal wishes are equal values."""
    values: Values = {"by": tuple(dict.fromkeys(_column(study, name) for name in config.report.by))}
    if costs := config.objective.costs:
        values["cost"] = Costs(**{cell: _price(study, price) for cell, price in vars(costs).items()})
    for name in ("threshold_by", "current", "band_amount"):
        column = values_of(config)[name]
        values[name] = _column(study, column) if isinstance(column, str) else column
    spec = with_real_names(config.source, config.spec) if config.source else config.spec
    return with_values(replace(config, spec=spec), values)


def _with_its_run(study: Study, config: StudyConfig) -> Study:
    """Puts first the run that serves the config, if there is one."""
    runs = [with_columns(run, config) for run in study.runs]
    for place, run in enumerate(runs):
        recosted = replace(run, asked=replace(run.asked, cost_columns=config.objective.cost_columns))
        if serves(run, config) or (serves(recosted, config) and _is_unaffected(recosted)):
            runs.pop(place)
            runs.insert(0, run if serves(run, config) else recosted)
            break
    return replace(study, config=config, runs=tuple(runs))


def _is_unaffected(run: Run) -> bool:
    """Whether other cost columns leave its rows and features as they are."""
    if run.source is None:
        return True
    dataset = prepare(run.source.table, run.asked)
    return dataset.features == run.facts.features and np.array_equal(dataset.rows, run.source.rows)


def _scores_differ(before: Study, after: Study) -> bool:
    if before.is_trained and after.is_trained:
        return before.run.splits["tuning"].y_score is not after.run.splits["tuning"].y_score
    old, new = before.config, after.config
    # Another label brings its own threshold back with it.
    return old.spec.target == new.spec.target and (old.full_spec, old.model_spec) != (
        new.full_spec,
        new.model_spec,
    )


def _without_threshold(study: Study) -> Revised:
    """A threshold fixed on one model's scores means nothing on another's."""
    objective = study.config.objective
    if objective.unfixed == objective:
        return study, ()
    config = replace(study.config, objective=objective.unfixed)
    return replace(study, config=config), (_threshold_note(objective.threshold, "the scores have changed"),)


def _threshold_note(threshold: float | None, why: str) -> Note:
    value = "" if threshold is None else f" of {exact(threshold)}"
    return Note("threshold-cleared", f"The fixed threshold{value} gives way to the goal, since {why}.")


def _checked(study: Study) -> Study:
    """An objective that cannot be met is refused now, and not after training."""
    if study.is_trained:
        return study.checked()
    if study.config.table and (costs := study.config.objective.costs) and not costs.columns:
        check_costs(costs, {})
    return study
