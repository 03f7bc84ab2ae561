"""Writes the tables of options in docs/command.md from their declarations."""

import re
from pathlib import Path

from core.cli.flags import CHECK, OUTPUT, SERVER
from core.cli.open_command import flags_of
from core.option_values import options_in
from core.study.options import SECTIONS

MANUAL = Path(__file__).parents[1] / "docs" / "command.md"
BETWEEN_MARKS = re.compile(r"(?<=<!-- options -->\n).*(?=<!-- end -->)", re.DOTALL)


def tables() -> str:
    sections = {section.__doc__: flags_of(options_in(section)) for section in SECTIONS}
    lines = []
    others = {"Output of `evaluate`": OUTPUT, "Options of `check`": CHECK, "Starting the app": SERVER}
    for title, flags in (sections | others).items():
        lines += ["", f"### {title}", "", "| Option | Meaning |", "|---|---|"]
        for usage, meaning in flags.items():
            written = usage.removesuffix("...").replace("|", " or ")
            lines.append(f"| `{written}` | {meaning}{' Repeatable.' * usage.endswith('...')} |")
    return "\n".join([*lines, "", ""])


def manual() -> str:
    return BETWEEN_MARKS.sub(lambda _: tables(), MANUAL.read_text(encoding="utf-8"))


if __name__ == "__main__":
    MANUAL.write_text(manual(), encoding="utf-8")
