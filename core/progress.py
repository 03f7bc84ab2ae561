"""How long work says where it has got to."""

from collections.abc import Callable

# Called with the share done and a few words. It may raise, which is how work is abandoned.
Progress = Callable[[float, str], None]


def unwatched(share: float, text: str) -> None:
    """The progress of work that nobody is watching."""
