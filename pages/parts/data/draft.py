"""The options on the Data page, before they are confirmed."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.dataset.dataset import Dataset
from core.dataset.splits import split
from core.guesses.preparation import Prepared, prepare_with_guesses
from core.labels.label_set import has_several_labels
from core.messages import InputError, Note
from core.rules.kinds import positive_of
from core.runs.building import own_score_runs
from core.study.cautions import about_direction
from core.study.config import StudyConfig, sample_config
from core.study.revise import revise, without_cuts
from core.study.study import Study
from pages.parts import widgets
from pages.parts.state import history, host, session
from pages.parts.state.workspace import Draft

# These notes are about settings that the Data page does not show, and that stand until it is confirmed.
OF_OTHER_PAGES = ("threshold-cleared", "costs-cleared", "names-cleared")


def current() -> Draft:
    space = session.workspace()
    if space.latest is None and space.draft is None:
        host.welcome(space)
        session.settle()
    if space.draft is None:
        space.draft = space.hold(space.latest or Study(sample_config("bank")))
    return space.draft


def bound(name: str, value: Any, react: Callable[[Any], object]) -> dict[str, Any]:
    return widgets.bound(f"draft-{name}", value, react)


def drafted(draft: Draft) -> Study | None:
    """The latest study of the draft's table, with the unconfirmed edits applied."""
    return _replayed(draft)[0]


def _replayed(draft: Draft) -> tuple[Study | None, list[Note]]:
    """That study, and the notes that wait until it is confirmed."""
    space = session.workspace()
    study, notes = draft.start, []
    if space.wanted and space.wanted.config.source is draft.table:
        study, notes = space.wanted, list(space.held_notes)
    if not (study and draft.table):
        return None, []
    start = study
    for edit in draft.edits:
        with suppress(InputError):  # a later change on another page overrules this edit
            study, more = edit(study)
            notes += [note for note in more if note.code in OF_OTHER_PAGES]
    if draft.edits and start.is_trained and study.config == without_cuts(start)[0].config:
        return start, []  # the edits cancel out, so the scores and their cut-offs stand
    return study, notes


def shown() -> Study:
    """`drafted`, for a control that is drawn only beside a table. Its options are those before any guess."""
    study = drafted(current())
    assert study
    return study


def change(*, awaited_split: str | None = "", **options: Any) -> None:
    """Add an edit. `awaited_split` is a kind of split that still needs its column; empty means unchanged."""
    draft = current()
    try:
        notes = revise(shown(), options)[1]
    except InputError as error:
        session.refuse(error, *options)
        return
    session.mended(*options)
    if "target" in options:
        session.mended("set-aside")
    session.note(*(note for note in notes if note.code not in OF_OTHER_PAGES))
    awaited = draft.awaited_split if awaited_split == "" else awaited_split
    edits = (*draft.edits, lambda start: revise(start, options))
    history.show_draft(replace(draft, edits=edits, awaited_split=awaited))


def checked(config: StudyConfig) -> Prepared | InputError:
    """The dataset and its guesses, with every note that can be had without training."""
    positive = config.objective.positive if config.spec.has_own_scores or config.spec.compare else None
    return widgets.remembered(
        "checked", (config.table, config.full_spec, positive), lambda: _prepared(config)
    )


def _prepared(config: StudyConfig) -> Prepared:
    prepared = prepare_with_guesses(config.table, config.full_spec)
    if prepared.questions:
        return prepared
    dataset = prepared.dataset
    notes = (*dataset.notes, *split(dataset).notes, *_score_notes(dataset, config))
    return replace(prepared, dataset=replace(dataset, notes=notes))


def _score_notes(dataset: Dataset, config: StudyConfig) -> Iterator[Note]:
    spec = config.full_spec
    for run in own_score_runs(dataset, spec, *spec.compare) if spec.has_own_scores or spec.compare else ():
        yield from run.notes
        if (positive := positive_of(run, config.objective)) and (note := about_direction(run, positive)):
            yield note


def confirm(positive_in: Callable[[StudyConfig, Dataset], str | None]) -> None:
    """Use the draft as it is now, which may be one edit ahead of the page that was drawn."""
    space, draft = session.workspace(), current()
    study, held_notes = _replayed(draft)
    if study is None or draft.awaited_split or isinstance(prepared := checked(study.config), InputError):
        return
    if prepared.questions:
        return
    positive = positive_in(study.config, prepared.dataset)
    # The scores are named too, so that they stay as the page showed them and do not follow the class.
    study, notes = revise(study, {"positive": positive, "score": study.config.spec.scores})
    session.mended(session.GONE.code, "link")
    session.want(study, *held_notes, *notes)
    # If the training has failed already, the settings stay on the page to be mended.
    if space.latest and space.latest.config == study.config:
        space.draft = replace(draft, start=space.latest, edits=())
        space.shelve(space.draft)
    if space.wanted:
        space.lasting["confirmed"] = draft.edits
    if has_several_labels(study):
        session.go("labels")
    else:
        session.go("threshold" if positive else "classes")
