"""Undo, Redo, and the way back to a recent study."""

from dataclasses import replace

from core.study.study import Study
from pages.parts.state import runs, session
from pages.parts.state.workspace import Draft, Step, table_of


def undo() -> None:
    """Takes back the last edit. If that was refused, the study stays as it is."""
    space = session.workspace()
    if space.was_refused:
        _forget_refusals()
    elif space.past:
        step, space.past, space.undone = space.past[-1], space.past[:-1], (*space.undone, space.step)
        _restore(step)


def redo() -> None:
    space = session.workspace()
    if space.undone:
        step, space.undone, space.past = space.undone[-1], space.undone[:-1], (*space.past, space.step)
        _restore(step)


def _forget_refusals() -> None:
    session.workspace().choices.pop("refused", None)
    session.dismiss()


def _restore(step: Step) -> None:
    space = session.workspace()
    study, wanted = (held and _still_seen(held) for held in (step.study, step.wanted))
    if study and wanted and not wanted.is_trained and runs.run_key(wanted.config) in space.stopped:
        wanted = None  # taking back a cost must not restart training that was stopped
    space.draft, space.held_notes = step.draft, step.held_notes if wanted else ()
    space.edition += 1
    _forget_refusals()
    space.lasting.pop("confirmed", None)
    if study:
        session.adopt(study)
    session.aim_at(wanted)


def _still_seen(study: Study) -> Study:
    """The study, marked if its test rows have been seen since: a look at them cannot be undone."""
    starts = (draft.start for draft in session.workspace().recent if draft.start)
    for known in (each for start in starts for each in (start, *start.other_labels.values())):
        if known and session.subject_of(known) == session.subject_of(study):
            study = replace(study, first_rule_tested=study.first_rule_tested or known.first_rule_tested)
            break
    return replace(
        study, other_labels={name: each and _still_seen(each) for name, each in study.other_labels.items()}
    )


def others() -> list[Draft]:
    """The recent studies and uploads, except the current one."""
    space = session.workspace()
    present = space.latest and table_of(space.latest)
    return [draft for draft in space.recent if draft.start and table_of(draft.start) != present]


def reopen(draft: Draft) -> None:
    if draft.start and draft.start.is_trained:
        session.want(draft.start)
    else:
        show_draft(draft)
        session.go("data")


def show_draft(draft: Draft) -> None:
    """Puts the draft on the Data page. What was there stays among the recent ones."""
    space = session.workspace()
    space.checkpoint()
    if space.draft is None or space.draft.table is not draft.table:
        space.edition += 1
        session.mended("set-aside")
    space.draft = draft
    space.shelve(draft)
