"""A LabelSet: the study of each of several labels.

It is stored as one Study, whose `other_labels` holds the rest: `opened` packs it and `of` unpacks it. So
whatever keeps a study, such as Undo, keeps them all, and the lower layers see only one label.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..guesses.label_pairs import likeliest_score
from ..messages import InputError, Note
from ..option_values import options_in
from ..progress import Forewarning, Progress, part_of, unwarned, unwatched
from ..rules.evaluation import FEWEST_CASES, BinaryEvaluation
from ..rules.kinds import CUTS, KindOptions
from ..runs.run import Run
from ..scoring.intervals.sampling import class_sizes
from ..study.config import StudyConfig
from ..study.implications import FOR_LABELS, FOR_SCORES
from ..study.options import RowOptions
from ..study.revise import revise, without_cuts
from ..study.settings import DEFAULTS, PATHS, values_of, with_values
from ..study.study import Study, make_runs, with_runs
from ..wording import exact, quoted
from .one_threshold import shared_threshold

MOST_LABELS = 100
# These make the rows, the split and the features, and so are the same for every label.
_ROW_OPTIONS = [name for name in options_in(RowOptions) if name in PATHS]
SHARED = (*_ROW_OPTIONS, "label_set", "keep", "drop", "blank_is_no")
# A new label takes every other option from the study that it joins.
NOT_INHERITED = (*FOR_LABELS, *FOR_SCORES, *CUTS, "prevalence", "current", "positive_name", "negative_name")
TOO_FEW = ("one-class", "small-class")


def has_several_labels(study: Study) -> bool:
    spec = study.config.spec
    return any(study.other_labels.get(label, study) for label in spec.label_set if label != spec.target)


def alone(study: Study) -> Study:
    """The study of one label, with the others left out."""
    return replace(study, other_labels=dict.fromkeys(study.config.spec.label_set))


def evaluation_of(study: Study) -> BinaryEvaluation:
    if study.binary is None:
        text = f"It has {len(study.run.classes)} classes, and each of several labels is a yes or a no."
        raise InputError(f"{text} Name the class to flag.", "positive")
    return study.binary


def is_rare(study: Study) -> bool:
    return evaluation_of(study).is_rare_label


@contextmanager
def naming(label: str) -> Iterator[None]:
    """Prefixes any InputError with the label that it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f'For "{label}": {error.text}', *error.options, code=error.code) from None


def merged_notes(notes_by_label: Mapping[str, Sequence[Note]]) -> tuple[Note, ...]:
    """Each note once, with the labels that it is about unless it is about them all."""
    labels_of: dict[Note, list[str]] = {}
    for label, notes in notes_by_label.items():
        for note in dict.fromkeys(notes):
            labels_of.setdefault(note, []).append(label)
    return tuple(
        note
        if len(labels) == len(notes_by_label)
        else replace(note, text=f"For {quoted(labels)}: {note.text}")
        for note, labels in labels_of.items()
    )


@dataclass(frozen=True, eq=False)
class LabelSet:
    studies: dict[str, Study]

    @classmethod
    def of(cls, study: Study) -> "LabelSet":
        """This study and the other labels', with its table and its shared options. Some may need training."""
        spec, studies = study.config.spec, {}
        if spec.target not in spec.label_set:  # or it would be a feature of the others
            study = with_options(study, label_set=(*spec.label_set, spec.target))
        config = study.config
        for label in config.spec.label_set:
            if label == config.spec.target:
                studies[label] = replace(study, other_labels={}) if study.other_labels else study
            elif label not in study.other_labels:
                studies[label] = _synced(Study(_inherited(config, label)), config)
            elif other := study.other_labels[label]:
                studies[label] = _synced(other, config)
        return cls(studies)

    def opened(self, label: str | None = None) -> Study:
        """This label's study, or else the first's, with the others in its `other_labels`."""
        study = self.studies.get(label or "", self.first)
        others = {name: self.studies.get(name) for name in study.config.spec.label_set}
        return replace(study, other_labels=others | {study.config.spec.target: None})

    @property
    def first(self) -> Study:
        return next(iter(self.studies.values()))

    @cached_property
    def evaluations(self) -> dict[str, BinaryEvaluation]:
        return self.map(evaluation_of)

    @property
    def is_trained(self) -> bool:
        return all(study.is_trained for study in self.studies.values())

    @property
    def splits(self) -> list[str]:
        """The held-out splits that every label has. The last one judges."""
        has_test_rows = all("test" in study.run.splits for study in self.studies.values())
        return ["tuning", "test"] if has_test_rows else ["tuning"]

    def averaged(self, split: str) -> list[str]:
        """The labels that have both classes in these rows, and so a place in a macro average."""
        return [label for label, each in self.evaluations.items() if min(class_sizes(each.splits[split]))]

    def map(self, work: Callable[[Study], Any]) -> dict[str, Any]:
        results = {}
        for label, study in self.studies.items():
            with naming(label):
                results[label] = work(study)
        return results

    def each(self, change: Callable[[Study], Study]) -> "LabelSet":
        return LabelSet(self.map(change))

    def revised(
        self, options_for: Callable[[Study], Mapping[str, Any]]
    ) -> tuple["LabelSet", tuple[Note, ...]]:
        """Each study revised with its options, and the notes. Rare labels take the new shared threshold."""
        borrowers = self.borrowers if self.is_trained else []
        returned = {label: without_cuts(self.studies[label])[0] for label in borrowers}
        revised = LabelSet(self.studies | returned).map(lambda study: revise(study, options_for(study)))
        labels = LabelSet({label: study for label, (study, _) in revised.items()})
        notes = merged_notes({label: notes for label, (_, notes) in revised.items()})
        return labels.settled() if labels.is_trained else labels, notes

    def new_runs(
        self, progress: Progress = unwatched, warn: Forewarning = unwarned
    ) -> dict[str, tuple[Run, ...]]:
        """The runs of the labels that need them. A label with too few cases to be split gets none."""
        waiting = {label: study.config for label, study in self.studies.items() if not study.is_trained}
        runs: dict[str, tuple[Run, ...]] = {}
        for done, (label, config) in enumerate(waiting.items()):
            step = part_of(progress, done / len(waiting), (done + 1) / len(waiting))
            step(0, f"Label {done + 1} of {len(waiting)}")
            try:
                with naming(label):
                    runs[label] = make_runs(config, step, unwarned if done else warn)
            except InputError as error:
                is_none_left = done + 1 == len(self.studies) and not any(runs.values())
                if error.code not in TOO_FEW or is_none_left:
                    raise
                runs[label] = ()
        return runs

    def with_runs(self, runs: Mapping[str, tuple[Run, ...]]) -> "LabelSet":
        kept = LabelSet({label: study for label, study in self.studies.items() if runs.get(label) != ()})

        def trained(study: Study) -> Study:
            return study if study.is_trained else with_runs(study, runs[study.config.spec.target])[0]

        labels = kept.each(trained)
        _check_one_split(labels)
        return labels.settled()

    def trained(self, progress: Progress = unwatched, warn: Forewarning = unwarned) -> "LabelSet":
        return self.with_runs(self.new_runs(progress, warn))

    @cached_property
    def rare(self) -> list[str]:
        return [label for label, is_so in self.map(is_rare).items() if is_so]

    @cached_property
    def shared_threshold(self) -> float | None:
        """The best single threshold for all but the rare labels. It is 0.5 if every label is rare."""
        common = [each for label, each in self.evaluations.items() if label not in self.rare]
        shared = shared_threshold(common or list(self.evaluations.values()))
        return 0.5 if shared is not None and not common else shared

    @property
    def borrowers(self) -> list[str]:
        """The rare labels that have the shared threshold."""
        fixed = {label: self.studies[label].config.objective.threshold for label in self.rare}
        return [label for label, cut in fixed.items() if cut is not None and cut == self.shared_threshold]

    def settled(self) -> "LabelSet":
        """Gives each rare label the shared threshold, or leaves the label out if there is none."""
        studies = dict(self.studies)
        for label in self.rare:
            study, scores = studies[label], self.evaluations[label].tuning
            if study.config.objective.threshold is not None:
                continue
            is_alike = all(each.tuning.scale == scores.scale for each in self.evaluations.values())
            if is_alike and self.shared_threshold is not None:
                values = {name: DEFAULTS[name] for name in options_in(KindOptions)}
                config = with_values(study.config, values | {"threshold": self.shared_threshold})
                studies[label] = replace(study, config=config)
            else:
                del studies[label]
        if not studies:
            raise InputError(f"No label has the {FEWEST_CASES} cases of each class that a threshold needs.")
        return self if studies == self.studies else LabelSet(studies)

    @property
    def own_notes(self) -> tuple[Note, ...]:
        """The notes on the set as a whole, such as which labels are left out."""
        notes, options = [], ("for_label LABEL:threshold=T",)
        if left_out := [label for label in self.first.config.spec.label_set if label not in self.studies]:
            text = f"Left out, with too few cases to be given a threshold: {quoted(left_out, MOST_LABELS)}."
            notes.append(Note("labels-left-out", text, "warning"))
        if borrowers := self.borrowers:
            text = (
                f"With fewer than {FEWEST_CASES} cases to choose on, these take the one threshold"
                f" for all, {exact(self.shared_threshold or 0)}: {quoted(borrowers, MOST_LABELS)}."
            )
            notes.append(Note("rare-labels", text, "warning", options))
        if fixed := [label for label in self.rare if label not in borrowers]:
            text = f"With too few cases to choose on, these keep a fixed threshold: {quoted(fixed)}."
            notes.append(Note("rare-labels-fixed", text, "warning"))
        for split in self.splits:
            if absent := [label for label in self.studies if label not in self.averaged(split)]:
                text = f"Not in the macro average of the {split} rows, which lack a class: {quoted(absent)}."
                notes.append(Note(f"not-averaged-{split}", text))
        return tuple(notes)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.own_notes, *merged_notes(self.map(lambda study: study.notes)))


Studies = Study | LabelSet  # what is decided, checked or exported: one study, or several labels'


def each_study(studies: Studies) -> tuple[Study, ...]:
    return tuple(studies.studies.values()) if isinstance(studies, LabelSet) else (studies,)


def by_label(studies: Studies, work: Callable[[Study], Any]) -> dict[str, Any]:
    return studies.map(work) if isinstance(studies, LabelSet) else {studies.run.spec.target: work(studies)}


def _inherited(config: StudyConfig, label: str) -> StudyConfig:
    return with_values(config, {name: DEFAULTS[name] for name in NOT_INHERITED} | {"target": label})


def _synced(study: Study, lead: StudyConfig) -> Study:
    """The study with the lead's table and SHARED options. It has own scores only if the lead has."""
    values, spec = values_of(lead), study.config.spec
    shared = {name: values[name] for name in SHARED}
    if spec.has_own_scores != lead.spec.has_own_scores:
        shared |= {name: DEFAULTS[name] for name in FOR_SCORES}
        if lead.spec.has_own_scores:
            shared["score"] = (likeliest_score(lead.table, spec.target) or lead.spec.score_columns[0],)
    return with_options(study, lead, **shared)


def with_options(study: Study, lead: StudyConfig | None = None, **values: Any) -> Study:
    """The study with these values, on the lead's table. A threshold fixed on other scores is cleared."""
    old = study.config
    config = with_values(replace(old, source=lead.source, sample=lead.sample) if lead else old, values)
    if config == old:
        return study
    # An earlier model may have had one of these labels as a feature, so it is no rival.
    keeps_runs = (config.source, config.spec.label_set) == (old.source, old.spec.label_set)
    changed = replace(study, config=config, runs=study.runs if keeps_runs else ())
    has_same_scores = old.spec.has_own_scores and old.spec.score_columns == config.spec.score_columns
    has_lost_scores = study.is_trained and not (changed.is_trained or has_same_scores)
    return without_cuts(changed)[0] if has_lost_scores else changed


def _check_one_split(labels: LabelSet) -> None:
    """Refuses labels whose splits differ, as they can when a group or time column is guessed."""
    runs = [study.run for study in labels.studies.values()]
    tested = [run.splits["test"].rows for run in runs if "test" in run.splits]
    tuned = [run.splits["tuning"].rows for run in runs]
    if tested and np.isin(np.concatenate(tuned), np.concatenate(tested)).any():
        guessed = list(dict.fromkeys(column for run in runs for column in run.spec.guessed))
        hint = f", since only some of them follow {quoted(guessed)}" if guessed else ""
        text = f"The labels would not have the same test rows{hint}. Say how to split."
        raise InputError(text, "split_group COLUMN", "split_time COLUMN", "split_random", code="which-split")
