"""The callbacks by which slow work reports its progress."""

from collections.abc import Callable

from .messages import Note

# Called with the share done and a few words. It may raise, which is how work is abandoned.
Progress = Callable[[float, str], None]


def unwatched(share: float, text: str) -> None:
    """A Progress that does nothing."""


# Called before work starts that will be long, with its estimate and a quicker choice.
Forewarning = Callable[[Note], None]


def unwarned(note: Note) -> None:
    """A Forewarning that does nothing."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a step that runs from share `start` to share `end` of the whole."""
    return lambda share, text: progress(start + share * (end - start), text)
