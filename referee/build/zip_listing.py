"""Opens a zip file, and lists its members by their true names, whichever system made it."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from referee.inputs.errors import InputError
from referee.translations.message import Message, library_message

MOST_MEMBERS = 60_000
"""This includes the members that are never unpacked, such as those of a virtual environment."""

_MOST_LISTING_BYTES = 12 << 20
_MOST_EXTRA_BYTES = 1024
_MOST_EXTRA_BYTES_IN_ALL = 3 << 20
_LISTING_ENTRY = struct.Struct("<4s24x3H12x")
_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075
_CODE_PAGES = ("cp437", "cp850", "cp1252")
_USUAL_LETTERS = "àáâãäåæçèéêëìíîïñòóôõöøœùúûüÿß"


@contextmanager
def open_zip(source: Path | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    with ExitStack() as stack, reporting_damage():
        try:
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        except PermissionError as error:
            raise InputError(
                Message("files.unreadable_because", error=library_message(error.strerror))
            ) from None
        guard = _ListingGuard(file)
        archive = stack.enter_context(zipfile.ZipFile(guard))
        guard.is_listed = True
        yield archive


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn the many errors that `zipfile` raises for a damaged archive into an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, OverflowError) as error:
        raise InputError(Message("zips.unreadable", error=library_message(error))) from None
    except ValueError as error:
        raise InputError(Message("zips.damaged", error=library_message(error))) from None


def list_members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The members by their paths, with `/` between the parts. A folder's path ends with one."""
    return {_name(member).partition("\0")[0].replace("\\", "/"): member for member in archive.infolist()}


class _ListingGuard(io.RawIOBase):
    """A file that refuses to give `zipfile` a long list of members, which it would load all at once."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.is_listed = False

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return self._file.seek(offset, whence)

    def read(self, size: int = -1, /) -> bytes:
        if self.is_listed:
            return self._file.read(size)
        if size > _MOST_LISTING_BYTES:
            raise _too_many_members()
        data = self._file.read(size)
        _check_listing(data)
        return data


def _check_listing(data: bytes) -> None:
    at = members = extra_in_all = 0
    while at + _LISTING_ENTRY.size <= len(data):
        signature, name, extra, comment = _LISTING_ENTRY.unpack_from(data, at)
        if signature != b"PK\1\2":
            return
        at += _LISTING_ENTRY.size + name + extra + comment
        members, extra_in_all = members + 1, extra_in_all + extra
        if members > MOST_MEMBERS or extra > _MOST_EXTRA_BYTES or extra_in_all > _MOST_EXTRA_BYTES_IN_ALL:
            raise _too_many_members()


def _too_many_members() -> InputError:
    return InputError(Message("zips.long_listing", most=MOST_MEMBERS, most_mb=_MOST_LISTING_BYTES >> 20))


def _name(member: zipfile.ZipInfo) -> str:
    """This starts from `orig_filename`, because `filename` differs between versions of Python."""
    if member.flag_bits & _UTF8_FLAG:
        return member.orig_filename
    stored = member.orig_filename.encode("cp437")
    try:
        return (
            _unicode_path(member.extra, stored) or stored
        ).decode()  # macOS writes UTF-8 without saying so
    except UnicodeDecodeError:  # Windows writes in a code page, without saying which
        return min((stored.decode(page, errors="replace") for page in _CODE_PAGES), key=_count_oddities)


def _unicode_path(extra: bytes, stored: bytes) -> bytes | None:
    """The second spelling of a name, in UTF-8, that WinZip, WinRAR and 7-Zip may add."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == _UNICODE_PATH_FIELD and field.startswith(struct.pack("<BL", 1, zlib.crc32(stored))):
            return field[5:]
    return None


def _count_oddities(name: str) -> int:
    """How many of its characters suggest a wrong code page, as in `ZoΘ` and `ZoÚ` for `Zoé`."""
    start = name[:255]
    return sum(
        letter.lower() not in _USUAL_LETTERS or (letter.isupper() and before.islower())
        for before, letter in zip(" " + start, start, strict=False)
        if not letter.isascii()
    )
