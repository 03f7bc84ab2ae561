"""The `thresholdlab` command."""

import sys
from importlib import import_module
from typing import Any

import click

from ..messages import InputError
from ..models.threads import limit_blas
from ..version import __version__
from .flags import SERVER, given, with_flags
from .launch import launch
from .terminal import discard, say

COMMANDS = ("open", "evaluate", "check", "lessons")  # each is in NAME_command.py


class Commands(click.Group):
    """Each command is imported when it is asked for, so that starting the app does not wait for pandas."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        module = vars(import_module(f".{name}_command", __name__))
        return next(each for each in module.values() if isinstance(each, click.Command) and each.name == name)


@click.group(
    cls=Commands,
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


def main(arguments: list[str] | None = None) -> None:
    limit_blas()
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
    except OSError as error:  # such as --help on a full disk
        discard(sys.stdout)
        _refuse(
            f"The system refused{f' {error.filename}' if error.filename else ''}: {error.strerror or error}."
        )
    except click.Abort:
        sys.exit(130)
    except Exception as error:
        _refuse(f"That failed, through a fault of ours ({type(error).__name__}: {error}).", status=1)


def _refuse(message: str, status: int = 2) -> None:
    say(f"thresholdlab: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
