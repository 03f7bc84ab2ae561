"""The course as one HTML file that needs no server and no network."""

from collections.abc import Sequence
from pathlib import Path

from markupsafe import Markup

from ..exports.templates import render
from ..views.explorer.bundle import font_face, script, styles
from ..views.explorer.calculator import calculator_setup
from ..views.explorer.scene import pack
from . import screens
from .catalogue import Place

WEB = Path(__file__).parent / "web"
STYLES = "".join((WEB / f"{name}.css").read_text(encoding="utf-8") for name in ("lesson", "folds", "course"))


def course_file(order: Sequence[Place], run_for: screens.RunFor) -> str | None:
    """The HTML of these steps, in this order. None until `run_for` has every run that they need."""
    steps = {f"{place.name}.{place.number}": screens.screen(place.step, run_for) for place in order}
    if screens.WAITING in steps.values():
        return None
    parts = {
        "index": screens.index(),
        "calculator": pack(calculator_setup()),
        **{f"{place.name}.homework": screens.homework(place.lesson) for place in order},
        **steps,
    }
    return render(
        "course.html.jinja",
        styles=Markup(font_face("source-sans-3") + font_face("stix-two-math") + styles() + STYLES),
        script=Markup(script(WEB / "file.js")),
        outline=screens.outline(order),
        # In JSON a "<" is always inside a string, where its escape means the same and ends no element.
        parts={name: Markup(part.json.replace("<", "\\u003c")) for name, part in parts.items()},
    )
