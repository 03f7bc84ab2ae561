"""What the Classes page does with an edit of its explorer, or of its grid of costs."""

from collections.abc import Hashable, Mapping
from typing import Any

from core.option_values import Values, number
from core.rules.evaluation import ClassEvaluation
from core.rules.kinds import evaluate_classes
from core.views.explorer.confidence import confidence_options
from pages.parts.state import refusals, session

CONFIDENCE_FORM = "confidence"


def _evaluation() -> ClassEvaluation:
    study = session.study()
    return evaluate_classes(study.run, study.config.objective)


def edit_confidence(name: str, typed: Any) -> None:
    if name != "rows":
        for cut in ("threshold", "min_confidences"):  # one that was refused is not tried again
            refusals.of(CONFIDENCE_FORM).pop(cut, None)
        refusals.edit(CONFIDENCE_FORM, name, typed, _set_confidence)
    else:
        session.workspace().choices["rows"] = typed


def _set_confidence(edits: Mapping[str, Any]) -> None:
    options: Values = {}
    for name, typed in edits.items():
        options |= confidence_options(session.study(), _evaluation(), name, typed)
    session.change(**options)


def cost_form() -> Hashable:
    return "class costs", session.study().run.classes


def edit_cost(cell: str, typed: Any) -> None:
    refusals.edit(cost_form(), cell, typed, _set_costs)


def _set_costs(cells: Mapping[str, Any]) -> None:
    matrix = _evaluation().rule.cost_matrix.copy()
    if asked := session.study().config.objective.class_cost:
        matrix[:] = asked  # they may be set aside, while the scores are not probabilities
    for cell, typed in cells.items():
        matrix[tuple(map(int, cell.split(",")))] = number(typed or 0)
    session.change(class_cost=matrix.tolist())


def use_costs(matrix: Any) -> None:
    refusals.of(cost_form()).clear()
    session.attempt(class_cost=matrix)
