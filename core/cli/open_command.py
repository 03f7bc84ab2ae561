"""`thresholdlab open`. It is apart from `evaluate`, whose reports are slow to import."""

from typing import Any

import click

from ..api.opening import open_source
from ..guesses.preparation import prepare_with_guesses
from ..messages import flag
from ..option_values import Option, Values
from ..study.options import OPTIONS
from .flags import SERVER, Flags, given, with_flags
from .launch import launch


def flags_of(options: dict[str, Option]) -> Flags:
    return {f"{flag(name)} {option.usage}".strip(): option.help for name, option in options.items()}


ANALYSIS = flags_of(OPTIONS)


@click.command("open")
@click.argument("file")
@with_flags(ANALYSIS, SERVER)
@click.pass_obj
def open_file(server_before: Values, /, file: str, **flags: Any) -> None:
    """Start the app on FILE: a table, a saved study or sample:NAME."""
    options = given(flags, ANALYSIS)
    # Bad input is refused in the terminal, before a server starts. The Data page asks any questions.
    study, _ = open_source(file, options, guess_target=True)
    if not study.is_trained and ("target" in options or study.config.sample):
        prepare_with_guesses(study.config.table, study.config.full_spec)
    del study  # the server reads the file itself, and this call lasts as long as the server
    launch(file, options, **{**server_before, **given(flags, SERVER)})
