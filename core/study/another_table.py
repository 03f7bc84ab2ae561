"""A study's settings on another table with much the same columns, such as its file once corrected."""

from contextlib import suppress
from dataclasses import replace

from ..dataset.dataset import DataSpec
from ..dataset.labels import label_counts, read_labels
from ..messages import InputError, Note
from ..option_values import Values
from ..reading.spellings import match_label
from ..reading.table import Table
from ..rules.kinds import CUTS
from ..wording import listed, quoted
from .column_options import COLUMN_OPTIONS, renamed
from .config import StudyConfig
from .implications import ABOUT_THE_LABEL, FOR_SCORES, reordered
from .new_study import guess_spec
from .revise import revise
from .settings import DEFAULTS, PATHS, values_of, with_values
from .study import Revised, Study, build_study

# `revise` adds new values of these options to the old ones, so it cannot clear them.
ACCUMULATING = ("keep", "drop", "direction", "missing")


def is_alike(old: Table, new: Table) -> bool:
    """Whether the new table has most of the old one's columns."""
    names = {name.casefold() for name in new.frame}
    return 2 * sum(name.casefold() in names for name in old.frame) > len(old.frame.columns)


def has_settings(config: StudyConfig) -> bool:
    """Whether anything differs from what its table opens with."""
    return config != StudyConfig(config.table, guess_spec(config.table))


def on_table(study: Study, table: Table, usual: DataSpec | None = None) -> Revised:
    """The untrained study with every setting that applies to this table, and a note that names the others.

    If the table's default spec is given as `usual`, that spec's label replaces the study's.
    """
    old, spelling = study.config, {name.casefold(): name for name in table.frame}
    target = None if usual else spelling.get(old.spec.target.casefold())
    usual = usual or guess_spec(table, target)
    before = values_of(old)
    dropped = renamed("drop", before["drop"], lambda column: spelling.get(column.casefold()))
    spelling.pop(usual.target.casefold())  # the label can have no other role
    values = before | {
        name: renamed(name, before[name], lambda column: spelling.get(column.casefold()))
        for name in COLUMN_OPTIONS
    }
    if any(column.casefold() not in spelling for column in old.objective.cost_columns):
        values["cost"] = None
    if len(values["class_score"]) < len(before["class_score"]):
        values["class_score"] = ()
    values = _with_implications(study, before, values | {"target": old.spec.target, "drop": dropped})
    values["target"] = usual.target
    labels = [
        target if name == old.spec.target else spelling.get(name.casefold()) for name in old.spec.label_set
    ]
    values["label_set"] = tuple(filter(None, labels)) if target else ()
    if target is None:
        values |= {name: DEFAULTS[name] for name in ABOUT_THE_LABEL}
    else:
        values |= options_for_classes(old, with_values(replace(old, source=table), values))
    if not (values["score"] or values["class_score"]):
        idle = () if values["compare"] and not old.spec.has_own_scores else FOR_SCORES
        values |= {name: DEFAULTS[name] for name in (*idle, *CUTS)}  # a new model has new scores
    config = _with_usable_cuts(with_values(replace(old, source=table, sample=None), values))
    notes = _lost(before, values_of(config), table)
    if not config.spec.has_own_scores and (old.spec.has_own_scores or target is None):
        guessed = values_of(StudyConfig(table, usual))
        config = with_values(config, {name: guessed[name] for name in FOR_SCORES})
    has_every_column = set(old.table.frame) <= set(table.frame)
    # A look at the test rows counts against the same rows only.
    tested = study.first_rule_tested if len(table.frame) == len(old.table.frame) else None
    moved = Study(config, (), tested, study.set_aside if has_every_column else {}, study.current_on)
    if target and has_every_column:
        moved = replace(moved, other_labels=study.other_labels)
    with suppress(InputError):  # the Data page says what is wrong, and has the controls to mend it
        moved = revise(moved, {})[0]
    return moved, notes


def _with_implications(study: Study, before: Values, values: Values) -> Values:
    """Clears options that depend on one whose column is gone, such as goal="cost" on the costs."""
    emptied = {name: None for name in PATHS if before[name] and not values[name] and name not in ACCUMULATING}
    implied = values_of(revise(study, emptied)[0].config)
    if before["score"][:1] != values["score"][:1] and "score" not in emptied:
        implied |= {name: DEFAULTS[name] for name in CUTS}
    return values | {name: value for name, value in implied.items() if value != before[name]}


def options_for_classes(old: StudyConfig, new: StudyConfig) -> Values:
    """The options that name classes, without those that the new table lacks."""
    spec, positive, matrix = new.spec, new.objective.positive, new.objective.class_cost
    values: Values = {}
    with suppress(InputError):  # a label that is not yet usable has no classes
        if spec.cut_at is None:
            written = list(label_counts(new.table, spec.target))
            values["merge"] = tuple(pair for pair in spec.merge if match_label(written, pair[0]))
            written += [into for _, into in values["merge"]]
            values["skip_class"] = tuple(label for label in spec.skip_classes if match_label(written, label))
        classes = read_labels(new.table, with_values(new, values | {"class_order": ()}).spec).names
        values["class_order"] = tuple(label for label in spec.class_order if match_label(classes, label))
        if positive and not match_label(classes, positive):
            values |= {name: DEFAULTS[name] for name in ("positive", "positive_name", "negative_name", *CUTS)}
        if matrix:
            ordered = read_labels(new.table, with_values(new, values).spec).names
            values["class_cost"] = reordered(matrix, read_labels(old.table, old.spec).names, ordered)
    return values


def _with_usable_cuts(config: StudyConfig) -> StudyConfig:
    """Clears refused cut-offs, such as a missing segment's, since no page could correct them."""
    values = values_of(config)
    for name in (name for name in CUTS if isinstance(values[name], tuple) and values[name]):
        try:
            _ = build_study(config).evaluation
        except InputError as error:
            if name in error.options:
                config = with_values(config, {name: DEFAULTS[name]})
    return config


def _lost(before: Values, after: Values, table: Table) -> tuple[Note, ...]:
    lost = []
    for name in PATHS:
        was, now = before[name], after[name]
        if str(was).casefold() == str(now).casefold():
            continue
        entries = [entry for entry in was if entry not in (now or ())] if isinstance(was, tuple) else [was]
        words = [entry[0] if isinstance(entry, tuple) else entry for entry in entries]
        named = [word for word in words if isinstance(word, str)]
        lost.append(name.replace("_", " ") + (f" ({quoted(named)})" if named else ""))
    text = f"These settings do not apply to {table.name}, and are cleared: {listed(lost)}."
    return (Note("settings-cleared", text, "warning"),) if lost else ()
