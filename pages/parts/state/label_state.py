"""The studies of several labels. The tab's own study is the one that is open, and holds the others."""

from collections.abc import Callable, Mapping
from typing import Any

from core.labels.label_set import LabelSet, has_several_labels
from core.messages import InputError, Note
from core.study.study import Study
from core.wording import quoted
from pages.parts.state import runs, session

ALL = "All labels"
STOPPED = "labels-stopped"


def has_several() -> bool:
    latest = session.workspace().latest
    return latest is not None and has_several_labels(latest)


def current() -> LabelSet:
    """Every label, trained. Until then the page has no more to show."""
    study, space = session.study(), session.workspace()
    if space.wanted:
        raise session.NotReady
    known, labels = space.choices.get("labels", (None, None))
    if known is not study:
        labels = LabelSet.of(study)
        _tell_of_cleared_thresholds(study, labels)
        labels = labels.settled() if labels.is_trained else _trained(labels)
        _adopt(labels, study.config.spec.target)
    return labels


def _trained(labels: LabelSet) -> LabelSet:
    space = session.workspace()
    key = ("labels", *(runs.run_key(study.config) for study in labels.studies.values()))
    if key in space.stopped and not space.choices.pop(STOPPED, False):
        raise InputError("Training was stopped before every label had its scores.", code=STOPPED)
    job = runs.start(
        space, key, "Working on each label", lambda job: labels.new_runs(job.report, job.warn), shared=False
    )
    if not job.done.wait(session.MOMENT):
        raise session.NotReady
    return labels.with_runs(job.result())


def train_again() -> None:
    session.workspace().choices[STOPPED] = True


def _tell_of_cleared_thresholds(study: Study, labels: LabelSet) -> None:
    fixed = [
        name
        for name, each in study.other_labels.items()
        if each and each.config.objective.threshold is not None
    ]
    if lost := [
        name
        for name in fixed
        if name in labels.studies and labels.studies[name].config.objective.threshold is None
    ]:
        text = f"The fixed thresholds of {quoted(lost)} give way to the goal, since the scores have changed."
        session.note(Note("labels-cleared", text))


def _adopt(labels: LabelSet, label: str) -> None:
    session.adopt(study := labels.opened(label))
    session.workspace().choices["labels"] = study, labels


def open_label(label: str) -> None:
    """Only the view changes, so Undo has no step for it."""
    _adopt(current(), label)


def change(options_for: Callable[[Study], Mapping[str, Any]]) -> None:
    """Gives each label its options, as one step for Undo. A refusal raises, and changes nothing."""
    before = current()
    labels, notes = before.revised(options_for)
    target = session.study().config.spec.target
    if not labels.is_trained:  # as when a cost column leaves rows out
        session.want(labels.opened(target), *notes)
    elif any(study.config != before.studies[label].config for label, study in labels.studies.items()):
        session.workspace().checkpoint()
        session.note(*notes)
        _adopt(labels, target)


def saw_test_rows_of(studies: Study | LabelSet) -> None:
    if isinstance(studies, Study):
        session.saw_test_rows()
    elif (seen := current().each(Study.with_test_seen)).studies != current().studies:
        _adopt(seen, session.study().config.spec.target)
