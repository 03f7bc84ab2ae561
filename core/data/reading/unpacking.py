"""Opens zip and gzip files and tells formats apart by their content."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Literal

from ...messages import InputError
from ..limits import check_bytes
from ..quoting import quoted

Format = Literal["text", "workbook", "parquet"]
ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError)
_MAX_NESTING = 3
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_NAME = re.compile(r"(?i)\.(csv|tsv|tab|data|xls[xmb]?|ods|parquet|gz)$")
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!": "a RAR archive",
    b"BZh9": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"SQLite format": "an SQLite database",
    b"ARROW1": "a Feather file",
}


@dataclass(frozen=True)
class Unpacked:
    data: bytes
    format: Format = "text"
    member: str | None = None
    members: tuple[str, ...] = ()


def unpack(data: bytes, member: str | None) -> Unpacked:
    file = Unpacked(data)
    try:
        for _ in range(_MAX_NESTING + 1):
            check_bytes(len(file.data))
            if file.data.startswith(b"\x1f\x8b"):
                file = replace(file, data=_gunzip(file.data))
            elif not file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                return replace(file, format=_format(file.data))
            else:
                archive = zipfile.ZipFile(io.BytesIO(file.data))
                if _WORKBOOK_PARTS & set(archive.namelist()):
                    check_bytes(sum(entry.file_size for entry in archive.infolist()))
                    return replace(file, format="workbook")
                inner = _unzip(archive, None if file.members else member)
                file = replace(file, data=inner.data) if file.members else inner
    except InputError:
        raise
    except ARCHIVE_ERRORS as error:
        raise InputError(
            "The archive is damaged, cut short or packed in an unusual way. "
            "Fetch it again, or unpack it and choose the table inside.",
            code="damaged",
        ) from error
    raise InputError("The file holds archives within archives. Unpack it and choose the table inside.")


def find_name(wanted: str, names: Sequence[str]) -> str | None:
    """A sheet or member by its full name or, where only one fits, loosely by the end of its path."""
    if wanted in names:
        return wanted
    paths = {name: PurePosixPath(name.strip().casefold()) for name in names}
    fits = [
        name for name, path in paths.items() if wanted.strip().casefold() in (str(path), path.name, path.stem)
    ]
    return fits[0] if len(fits) == 1 else None


def _format(data: bytes) -> Format:
    if data.startswith(b"PAR1") and b"\0" in data[:4096]:
        return "parquet"
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    other = next((name for start, name in _OTHER_FORMATS.items() if data.startswith(start)), None)
    if other or (data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]):
        raise not_a_table(other or "a tar archive")
    return "text"


def check_is_table(text: bytes) -> None:
    head = text[:4096]
    if re.match(rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:', head):
        raise not_a_table("JSON")
    if re.match(rb"(?i)\s*<(!doctype|html|\?xml|table)\b", head):
        raise not_a_table("a web page or XML")
    if head.startswith(b"version https://git-lfs"):
        raise not_a_table("a Git LFS pointer in place of the data")
    if len(re.findall(rb"[\0-\x08\x0e-\x19]", head)) > 0.1 * len(head):
        raise InputError(
            "The file is not text, or is UTF-16 without a byte-order mark. Save the table as CSV, "
            "or set the encoding to utf-16-le or utf-16-be.",
            "encoding",
            code="encoding",
        )


def not_a_table(what: str) -> InputError:
    return InputError(
        f"The file is {what}, which cannot be read. Save the table as CSV, xlsx or Parquet.", code="format"
    )


def _gunzip(data: bytes) -> bytes:
    # A gzip's stated size wraps at 4 GB, so count first and keep nothing.
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        while stream.read(1 << 22):
            check_bytes(stream.tell())
        size = stream.tell()
        stream.seek(0)
        return stream.read(size)


def _unzip(archive: zipfile.ZipFile, member: str | None) -> Unpacked:
    entries = {
        entry.filename: entry
        for entry in archive.infolist()
        if not entry.is_dir()
        and not any(part.startswith((".", "__MACOSX", "~$")) for part in PurePosixPath(entry.filename).parts)
    }
    names = tuple(entries)
    if not names:
        raise InputError("The zip file is empty. Choose one that holds a table.", code="empty")
    chosen = find_name(member or "", names)
    if member and not chosen:
        raise InputError(
            f"The zip file has no {quoted(member)}. Choose one of {quoted(names)}.", code="no-member"
        )
    tables = [name for name in names if _TABLE_NAME.search(name)]
    entry = entries[chosen or max(tables or names, key=lambda name: entries[name].file_size)]
    check_bytes(entry.file_size)
    if entry.flag_bits & 1:
        raise InputError(
            "The zip file has a password. Unpack it and choose the table inside.", code="password"
        )
    with archive.open(entry) as stream:
        return Unpacked(stream.read(entry.file_size + 1), member=entry.filename, members=names)
