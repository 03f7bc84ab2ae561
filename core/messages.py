"""What the user is told: refusals, and findings that do not stop the work.

`text` is plain words, fit for a page. `options` names the options that would mend the matter, each as
"name" or "name VALUE". `str()` adds them as flags, for the command and for Python.
"""

from dataclasses import dataclass
from typing import Literal


def flag(option: str) -> str:
    name, space, value = option.partition(" ")
    return f"--{name.replace('_', '-')}{space}{value}"


def with_flags(text: str, options: tuple[str, ...]) -> str:
    return f"{text} ({', '.join(map(flag, options))})" if options else text


class InputError(ValueError):
    """Bad input. The message names the cause and the fix."""

    def __init__(self, text: str, *options: str, code: str = "bad-input") -> None:
        super().__init__(text, *options)
        self.text, self.options, self.code = text, options, code

    def __str__(self) -> str:
        return with_flags(self.text, self.options)

    def bare(self) -> "InputError":
        """A copy that is safe to keep: a traceback holds on to the table."""
        return InputError(self.text, *self.options, code=self.code)


@dataclass(frozen=True)
class Note:
    code: str
    text: str
    severity: Literal["info", "warning"] = "info"
    options: tuple[str, ...] = ()

    def __str__(self) -> str:
        return with_flags(self.text, self.options)
