"""What the Labels page does with each thing that is done to its strips and its form."""

from collections.abc import Mapping
from typing import Any

from core.rules.kinds import CUTS
from core.study.settings import read_values
from core.views.explorer.form import options_of
from core.views.explorer.label_strips import VARIES
from pages.parts.state import label_state, refusals, session

FORM = "labels"


def apply(name: str, value: Any) -> None:
    if name in ("threshold_of", "evidence_of"):
        label_state.open_label(value)
        session.go(name.removesuffix("_of"))
    elif name == "threshold":
        label_state.change(
            lambda study: {name: value[study.run.spec.target]} if study.run.spec.target in value else {}
        )
        session.mended(*CUTS)
    elif (name, value) != ("goal", VARIES):
        refusals.edit(FORM, name, value, _change_all)


def _change_all(edits: Mapping[str, Any]) -> None:
    read_values(options_of(session.study(), edits))  # a typing mistake is no one label's
    borrowers = label_state.current().borrowers
    # A rare label has just given up its borrowed threshold, and must not fix the one that it would choose.
    unfixed = {name: value for name, value in edits.items() if value != "fixed"}
    label_state.change(
        lambda study: options_of(study, unfixed if study.run.spec.target in borrowers else edits)
    )
