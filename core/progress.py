"""How long work says where it has got to."""

from collections.abc import Callable

from .messages import Note

# Called with the share done and a few words. It may raise, which is how work is abandoned.
Progress = Callable[[float, str], None]


def unwatched(share: float, text: str) -> None:
    """The progress of work that nobody is watching."""


# Called before work starts that will be long, with its estimate and a quicker choice.
Forewarning = Callable[[Note], None]


def unwarned(note: Note) -> None:
    """For work that nobody is watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes up this stretch of the whole."""
    return lambda share, text: progress(start + share * (end - start), text)
