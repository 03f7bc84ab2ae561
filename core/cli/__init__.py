"""The `thresholdlab` command."""

import sys
from typing import Any

import click

from ..messages import InputError
from ..version import __version__
from .course import write_course
from .flags import ANALYSIS, OUTPUT, SERVER, given, with_flags
from .launch import launch
from .terminal import say


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="thresholdlab")
@with_flags(SERVER)
@click.pass_context
def command(context: click.Context, /, **server: Any) -> None:
    """Choose, defend and teach a classifier's decision threshold. With no command, starts the app."""
    context.obj = given(server)
    if context.invoked_subcommand is None:
        launch(None, {}, **context.obj)


@command.command("open")
@click.argument("file")
@with_flags(ANALYSIS, SERVER)
@click.pass_obj
def open_file(server_before: dict[str, Any], /, file: str, **flags: Any) -> None:
    """Start the app on FILE: a table, a saved study or sample:NAME."""
    from .evaluation import check_before_opening

    options = given(flags, ANALYSIS)
    check_before_opening(file, options)
    launch(file, options, **{**server_before, **given(flags, SERVER)})


@command.command("evaluate")
@click.argument("file")
@with_flags(ANALYSIS, OUTPUT)
def evaluate_file(file: str, **flags: Any) -> None:
    """Do the same job on FILE with no browser."""
    from .evaluation import run

    run(file, given(flags, ANALYSIS), given(flags, OUTPUT))


command.add_command(write_course)


def main(arguments: list[str] | None = None) -> None:
    try:
        command(arguments, prog_name="thresholdlab", standalone_mode=False)
    except click.UsageError as error:
        _refuse(
            f"{error.format_message()} See {error.ctx.command_path if error.ctx else 'thresholdlab'} --help."
        )
    except InputError as error:
        _refuse(str(error))
    except MemoryError:
        _refuse("This machine ran out of memory. Use fewer rows or columns.")
    except click.Abort:
        sys.exit(130)
    except Exception as error:
        _refuse(f"That failed, through a fault of ours ({type(error).__name__}: {error}).", status=1)


def _refuse(message: str, status: int = 2) -> None:
    say(f"thresholdlab: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
