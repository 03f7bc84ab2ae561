"""The toolbar and the line of message that the Threshold page gives its explorer."""

from core.rules.form_fields import Field, Message, button, message, select_field
from core.rules.kinds import KINDS, REPAIR, at_own_best
from core.runs.run import Run
from core.scoring.formulas import roc_auc
from core.study.study import Study
from core.wording import decimal, exact
from pages.parts import presenting, threshold_edits
from pages.parts.imbalance import sampler_form
from pages.parts.state import host, session

from . import widgets

# The notes that bear on the choice, most pressing first. The rest are under the explorer.
URGENT = (
    "limits-clash",
    "outside-limits",
    "best-precision",
    "handful",
    "score-code",
    "which-direction",
    "ranks-backwards",
    "no-zone",
    "unsure-segments",
    "small-segments",
    "not-smoothed",
)
# These say how the limits will fare on new rows. They hide no warning, and no hint.
ON_NEW_ROWS = ("only-just", "confident-floor")


def toolbar(study: Study) -> list[Field]:
    fields = []
    if study.run.model_spec and study.run.table:
        model_spec = session.latest().config.model_spec
        options = sampler_form.ways(model_spec, ("none", "smote", "weights", model_spec.imbalance))
        field = select_field("imbalance", "Rebalancing", sampler_form.way_of(model_spec), options)
        meaning = "Rebalancing trains as if the classes were equally common. The rows shown stay real."
        fields.append(field | {"meaning": meaning, "lesson": "smote.1"})
    if host.settings.is_open_to_room:
        fields.append(button("invite", "QR code"))
    if presenting.is_presenting():
        return [*fields, button("reset", "Reset"), button("present", "Exit", "off")]
    if study.config.sample:
        fields.append(button("upload", "Use my file"))
    return [*fields, button("present", "Present", "on")]


def message_line(study: Study, refused: str, plain: Run | None) -> Message | None:
    """All that the user must know, in one line, with the first button among them. Otherwise, a hint."""
    space = session.workspace()
    found = (
        message(refused, True) if refused else None,
        _told(),
        _off_the_scale(study),
        _still_fixed(study),
        _pressing(study),
        _waiting_upload(study),
        _beside_plain(study, plain),
    )
    due = [each for each in (*found, _on_new_rows(study), None if any(found) else _hint(study)) if each]
    # A message that is no button's business leaves the room to the next one's.
    action = next((each["action"] for each in due if each["action"]), None)
    space.lasting["is telling"] = True
    if not due:
        return None
    changes_the_rule = action and action["name"] not in threshold_edits.ON_ANY_STUDY
    is_locked = changes_the_rule and widgets.chosen_rows(study.run) != "tuning"
    text = " ".join(each["text"] for each in due)
    return message(text, any(each["warning"] for each in due), None if is_locked else action)


def _told() -> Message | None:
    messages = session.workspace().messages
    if not messages:
        return None
    is_gone = session.GONE.code in messages
    return message(
        " ".join(note.text for note in messages.values()),
        any(note.severity == "warning" for note in messages.values()),
        button("upload", "Open the file again") if is_gone else button("dismiss", "Dismiss"),
    )


def _off_the_scale(study: Study) -> Message | None:
    threshold = study.objective.threshold
    is_probability = study.binary and study.binary.tuning.scale == "probability"
    # The mark that flags nobody lies just past the highest score.
    if threshold is None or not is_probability or -0.1 <= threshold <= 1.1:
        return None
    return message(
        f"These scores run from 0 to 1, and the threshold is {exact(threshold)}. For a percentage, add %.",
        True,
    )


def _still_fixed(study: Study) -> Message | None:
    objective = study.objective
    if objective.threshold is None or not (
        objective.costs and session.workspace().choices.get("typed a cost")
    ):
        return None
    text = f"The threshold is fixed at {exact(objective.threshold)}, so it does not follow the costs."
    return message(text, False, button("goal", "Follow the costs", "cost"))


def _pressing(study: Study) -> Message | None:
    pressing = [note for code in URGENT for note in study.notes if note.code == code]
    pressing += [note for note in study.notes if note.severity == "warning"]
    if not pressing:
        return None
    actions = {
        "ranks-backwards": button("flip", "Turn it round"),
        "which-direction": button("flip", "Low means positive"),
        "score-code": button("upload", "Go to the Data page"),
    }
    note = pressing[0]
    if REPAIR in note.options:
        return message(note.text, True, button("calibrate", "Repair them", "prior"))
    return message(note.text, note.severity == "warning", actions.get(note.code))


def _on_new_rows(study: Study) -> Message | None:
    if (note := next((note for note in study.notes if note.code in ON_NEW_ROWS), None)) is None:
        return None
    return message(note.text, False, button("confidence", "Hold it") if note.options else None)


def _waiting_upload(study: Study) -> Message | None:
    draft = session.workspace().draft
    if not (draft and draft.table):
        return None
    if draft.table is not study.config.source:
        text = f"{draft.table.name} waits on the Data page, and is not shown here yet."
    elif draft.edits:
        text = "Your changes on the Data page wait to be confirmed, and are not shown here yet."
    else:
        return None
    return message(text, False, button("upload", "Go to it"))


def _beside_plain(study: Study, plain: Run | None) -> Message | None:
    if not (plain and study.binary):
        return None
    positive, figures = study.binary.positive, []
    for run in (study.run, plain):
        best = at_own_best(run, study.objective, positive)
        cost = f", cost {best.figures('tuning').text('cost')}" if study.objective.costs else ""
        figures.append(f"AUC {decimal(roc_auc(best.tuning.sweep))}{cost}")
    return message(
        f"Each at its own best threshold, on the tuning rows. Rebalanced: {figures[0]}. Plain: {figures[1]}.",
        False,
    )


def _hint(study: Study) -> Message | None:
    """What a kind of rule has to say. If it names its switch, a button turns it on."""
    for kind in KINDS:
        if study.binary and (note := kind.hint(study.binary)):
            return message(note.text, False, button(kind.switch, kind.offer) if note.options else None)
    return None
