"""What the user is told: refusals, and findings that do not stop the work."""

from dataclasses import dataclass
from typing import Literal


class InputError(ValueError):
    """Bad input. The message is plain text that names the cause and the fix."""

    def __init__(self, message: str, *, code: str = "bad-input") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Note:
    code: str
    text: str
    severity: Literal["info", "warning"] = "info"
