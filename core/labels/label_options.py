"""From the options of the command and of Python to the studies of several labels."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..dataset.columns import find_column
from ..dataset.dataset import DataSpec
from ..dataset.labels import label_counts
from ..guesses.label_pairs import label_pairs_guess, likeliest_score
from ..messages import InputError
from ..option_values import Values, names
from ..reading.spellings import answer
from ..reading.table import Table
from ..rules.evaluation import FEWEST_CASES
from ..study.column_options import column_named, label_and_column
from ..study.config import StudyConfig
from ..study.more_files.label_file import with_labels
from ..study.more_files.second_file import label_file
from ..study.new_study import leaves_scores_open, read_options
from ..study.options import OPTIONS, parsed
from ..study.settings import PATHS, read_values
from ..study.study import Revised, Study
from ..wording import quoted
from .label_set import MOST_LABELS, SHARED, LabelSet, alone, has_several_labels, with_options

PER_LABEL_OPTIONS = tuple(name for name in PATHS if name not in (*SHARED, "target"))


def _targets(options: Mapping[str, Any]) -> tuple[str, ...]:
    return () if options.get("target") is None else tuple(filter(None, names(options["target"])))


def _label_scores(table: Table, options: Mapping[str, Any]) -> dict[str, str]:
    pairs = parsed("label_score", options.get("label_score")) or ()
    given = (label_and_column(table, *pair) for pair in pairs)
    return {find_column(table, label): find_column(table, score) for label, score in given}


def study_of_labels(table: Table, options: Mapping[str, Any]) -> Revised | None:
    """The study of several labels that the options name or the table shows, if they do."""
    targets, pairs = _targets(options), parsed("label_score", options.get("label_score"))
    is_named = len(set(targets)) > 1 or pairs
    if not is_named and (targets or options.get("labels") is not None):
        return None
    join_on, beside = parsed("join_on", options.get("join_on")), list[str]()
    if labels := label_file(options.get("labels"), join_on, read_options(options)):
        table, beside = with_labels(table, labels.reader(), join_on, *targets, *dict(pairs or ()))
    study = with_named_labels(Study(StudyConfig(table, DataSpec("", drop=tuple(beside)))), options)
    spec = study.config.spec
    guess = label_pairs_guess(table, spec.label_set) if leaves_scores_open(options) and not pairs else None
    dropped = {find_column(table, name) for name in parsed("drop", options.get("drop")) or ()}
    guessed = guess.sets["label_set"] if guess else ()
    paired = [name for label in guessed for name in (label, likeliest_score(table, label))]
    if guess is None or not dropped.isdisjoint(paired):
        return (study, ()) if is_named else None
    return Study(StudyConfig(table, replace(spec, **guess.sets))), (guess.note,)


def with_named_labels(study: Study, options: Mapping[str, Any]) -> Study:
    """The study with the labels that the options name. One name picks that label out of several."""
    targets, config = _targets(options), study.config
    named = list(dict.fromkeys(column_named(name, config.source, study.columns) for name in targets))
    scores = _label_scores(config.table, options) if options.get("label_score") else {}
    labels = tuple(dict.fromkeys([*named, *scores]))
    if len(labels) < 2 and not scores:
        if not (labels and has_several_labels(study)):
            return study
        if labels[0] not in (studies := LabelSet.of(study).studies):
            raise InputError(f'"{labels[0]}" is not among the labels: {quoted(studies, 20)}.', "target")
        return alone(studies[labels[0]])
    if scores and (unscored := [label for label in labels if label not in scores]):
        text = f"Give a score for every label, or for none. There is none for {quoted(unscored)}."
        raise InputError(text, "label_score")
    if both := [score for score in scores.values() if score in labels]:
        raise InputError(f'"{both[0]}" is a label, so it cannot also be a score.', "label_score")
    if len(labels) > MOST_LABELS:
        raise InputError(f"There are {len(labels):,} labels, and the limit is {MOST_LABELS}.", "target")
    if unnamed := [label for label in config.spec.label_set if label not in labels]:
        study = with_options(study, drop=(*config.spec.drop, *unnamed))  # they are still no features
    return with_label_set(study, labels, scores)


def with_label_set(study: Study, labels: tuple[str, ...], scores: Mapping[str, str]) -> Study:
    """The study with this set of labels. Existing labels keep their settings, and new ones copy these."""
    everyone = tuple(dict.fromkeys([*labels, *filter(None, [study.config.spec.target])]))
    lead = replace(study, other_labels={name: each for name, each in study.other_labels.items() if each})
    lead = with_options(lead, label_set=everyone, target=study.config.spec.target or labels[0])
    studies = LabelSet.of(lead).studies
    kept = {
        label: with_options(studies[label], label_set=labels if len(labels) > 1 else ()) for label in labels
    }
    kept |= {
        label: with_options(kept[label], score=(score,), class_score=()) for label, score in scores.items()
    }
    return LabelSet(kept).opened(study.config.spec.target)


def with_label_options(study: Study, options: Mapping[str, Any]) -> Revised:
    """Every label's study with the options for all, and then with its own."""
    for name in ("score", "class_score", "label_set"):
        if name in options:
            raise InputError("This is for one label. Give each of several its score.", name, "label_score")
    labels = LabelSet.of(study)
    if len(study.config.spec.label_set) > MOST_LABELS:
        raise InputError(
            f"The file has more labels than the limit of {MOST_LABELS}. Name some.", "label_score"
        )
    if not labels.is_trained:
        labels = _with_cases(labels)
    for_all = {name: value for name, value in options.items() if name in PATHS and name != "target"}
    read_values(for_all)  # so that a bad value is not blamed on the first label
    own = _own_options(study, options.get("for_label"))
    directions = parsed("direction", for_all.pop("direction", None)) or ()
    scores = {name.casefold() for each in labels.studies.values() for name in each.config.spec.scores}

    def options_for(one: Study) -> Values:
        others = scores - {name.casefold() for name in one.config.spec.scores}
        ends = [pair for pair in directions if pair[0].casefold() not in others]
        mine = own.get(one.config.spec.target, {})
        # A label's own goal or threshold replaces both the shared goal and the shared threshold.
        overruled = ("goal", "beta", "threshold") if mine.keys() & {"goal", "beta", "threshold"} else ()
        shared = {name: value for name, value in for_all.items() if name not in overruled}
        return shared | ({"direction": ends} if ends else {}) | mine

    labels, notes = labels.revised(options_for) if for_all or own or directions else (labels, ())
    return labels.opened(None if labels.is_trained else _first_common(labels)), notes


def _with_cases(labels: LabelSet) -> LabelSet:
    """The labels that have a positive row, or all of them if fewer than two have."""
    table = labels.first.config.table
    kept = {
        label: study
        for label, study in labels.studies.items()
        if any(answer(value) is not False for value in table.frame[label].dropna().unique())
    }
    return LabelSet(kept) if len(kept) > 1 else labels


def _first_common(labels: LabelSet) -> str | None:
    """The first label that has cases enough for a page to open on it."""
    table = labels.first.config.table
    for label in labels.studies:
        if min(label_counts(table, label).values(), default=0) >= FEWEST_CASES:
            return label
    return None


def _own_options(study: Study, typed: Any) -> dict[str, Values]:
    """Each label's own options, from a nested mapping or texts such as "threat:min_recall=0.9"."""
    entries = []
    if isinstance(typed, Mapping) and all(isinstance(each, Mapping) for each in typed.values()):
        entries = [(str(label), *entry) for label, options in typed.items() for entry in options.items()]
    for text in names(typed) if typed and not entries else ():
        if not (found := re.fullmatch(r"(.+?):\s*(?:--)?([a-z_-]+)(?:=(.*))?", text)):
            raise InputError(f'This takes LABEL:OPTION=VALUE; it was given "{text}".', "for_label")
        name, value = found[2].replace("-", "_"), True if found[3] is None else found[3]
        entries.append((found[1], name, value))
    own: dict[str, Values] = {}
    for typed_label, name, value in entries:
        label, known = column_named(typed_label, None, study.columns), study.config.spec.label_set
        if label not in known:
            raise InputError(f'"{label}" is not among the labels: {quoted(known, 20)}.', "for_label")
        parsed(name, None)  # refuses an unknown option
        if name not in PER_LABEL_OPTIONS:
            raise InputError("The labels share one table and one split, so this is set for all.", name)
        options = own.setdefault(label, {})
        is_repeated = name in options and OPTIONS[name].is_repeatable
        options[name] = [*names(options[name]), value] if is_repeated else value
    return own
