"""Writing files so that a failure leaves no half file and harms no existing one."""

import hashlib
import os
import secrets
import shutil
import signal
import stat
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ..messages import InputError

# Windows has no SIGHUP.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
CHECKSUM = "# By this checksum, Threshold Lab knows a file of its own that it may replace: "


def check_destinations(paths: Iterable[Path], inputs: Iterable[Path]) -> None:
    taken = [path for path in inputs if os.path.exists(path)]
    written = set()
    for path in paths:
        exists, place = _exists(path), os.path.realpath(path)
        if exists and any(path.samefile(source) for source in taken):
            raise InputError(f"{path} is an input, and is never written over. Choose another name.")
        if place in written:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        if not os.path.isdir(os.path.dirname(place)) or (exists and not path.is_file()):
            raise InputError(f"{path} cannot be written: it must be a file in a folder that exists.")
        if exists and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
            raise InputError(f"{path} is read-only. Choose another name.")
        written.add(place)


def _exists(path: Path) -> bool:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError as error:  # such as a name that is too long
        raise InputError(f"{path} cannot be written: {error.strerror}. Choose another name.") from error
    return True


def with_checksum(source: str, of: bytes | None = None) -> str:
    """A script whose last line vouches for the rest of it, or for another file."""
    return f"{source}\n{CHECKSUM}{_digest(source.encode() if of is None else of)}\n"


def check_companion(companion: Path, script: Path) -> None:
    """A file that the user did not name is replaced only if it is an earlier export, unchanged."""
    if not os.path.isfile(companion):
        return
    try:
        source, _, digest = script.read_bytes().rpartition(f"\n{CHECKSUM}".encode())
        written = source if script == companion else companion.read_bytes()
        is_ours = digest.strip() == _digest(written).encode()
    except OSError:
        is_ours = False
    if not is_ours:
        raise InputError(f"This export would also write over {companion}. Move that, or choose another name.")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def write_all(
    contents: Mapping[Path, bytes | str], before_moving: Callable[[], object] | None = None
) -> None:
    """Write every file beside its place, and move them in only once all are whole."""
    drafts: dict[Path, Path] = {}
    with _stop_signals_raised():
        try:
            for path, data in contents.items():
                place = Path(os.path.realpath(path))
                drafts[place] = draft = place.with_name(f".thresholdlab-{secrets.token_hex(6)}.part")
                draft.write_bytes(data.encode() if isinstance(data, str) else data)
                if place.exists():
                    shutil.copymode(place, draft)
            if before_moving:
                before_moving()
            for path, draft in drafts.items():
                os.replace(draft, path)
        except OSError as error:
            text = f"{path} could not be written: {error.strerror}. Choose another place."
            raise InputError(text) from error
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()


@contextmanager
def _stop_signals_raised() -> Iterator[None]:
    """Make SIGTERM and SIGHUP raise SystemExit. By default they end Python before any `finally` runs."""

    def stop(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    is_main_thread = threading.current_thread() is threading.main_thread()
    taken = [each for each in STOP_SIGNALS if is_main_thread and signal.getsignal(each) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def as_comments(warnings: Iterable[str], mark: str) -> str:
    """Warnings as lines of comment in SQL or Python. No name in one can end its line."""
    return "".join(f"{mark} Warning: {' '.join(text.split())}\n" for text in warnings)
