"""Printing text that holds the user's own names and labels."""

import sys

import click


def say(text: str, *, err: bool = False) -> None:
    # Control characters in a name would be commands to a terminal.
    shown = "".join(char if char.isprintable() or char == "\n" else " " for char in text)
    encoding = (sys.stderr if err else sys.stdout).encoding
    click.echo(shown.encode(encoding, "replace").decode(encoding), err=err)
