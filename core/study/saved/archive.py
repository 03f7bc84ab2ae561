"""A zip whose last member lists the SHA-256 of every other, so that none can change unnoticed."""

import hashlib
import io
from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

CHECKSUMS = "checksums.sha256"
Members = Iterable[tuple[str, bytes | str]]


def zipped(members: Members) -> bytes:
    with ZipFile(output := io.BytesIO(), "w") as archive:
        for name, data in members:
            # A bare ZipInfo has a fixed date, so the same members give the same bytes.
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, compresslevel=1)
    return output.getvalue()


def with_checksums(members: Iterable[tuple[str, bytes]]) -> Iterator[tuple[str, bytes]]:
    lines = []
    for name, data in members:
        lines.append(_checksum_line(name, data))
        yield name, data
    yield CHECKSUMS, "\n".join([*lines, ""]).encode()


def verify_checksums(archive: ZipFile) -> None:
    """Raise an error if any member is missing, added, renamed or altered."""
    found = [_checksum_line(name, archive.read(name)) for name in archive.namelist() if name != CHECKSUMS]
    if sorted(found) != sorted(archive.read(CHECKSUMS).decode().splitlines()):
        raise ValueError("the members do not match their checksums")


def _checksum_line(name: str, data: bytes) -> str:
    """A line as `sha256sum` writes it."""
    return f"{hashlib.sha256(data).hexdigest()}  {name}"
