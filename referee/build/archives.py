"""Packs and unpacks bots as zip files, which may come from anyone and are not trusted."""

import io
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from referee.build.content import MOST_BYTES, MOST_FILES, is_clutter, list_files
from referee.inputs.errors import InputError
from referee.inputs.values import quote

_PROGRAM_STARTS = (b"#!", b"\x7fELF")
_UTF8_FLAG = 0x800


def zip_folder(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in list_files(folder):
            archive.write(folder / name, name)
    return data.getvalue()


def unzip(source: Path | IO[bytes], target: Path, most_bytes: int = MOST_BYTES) -> None:
    """Unpack an archive, checking all of it before anything is written.

    The size limit can rely on the stated sizes, because `zipfile` never reads more than that from a member.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            members = {path: member for member in archive.infolist() if (path := _path(member))}
            if len(members) > MOST_FILES:
                raise InputError(f"the archive holds more than the limit of {MOST_FILES:,} files")
            if sum(member.file_size for member in members.values()) > most_bytes:
                raise InputError(f"the archive expands to more than the limit of {most_bytes >> 20} MB")
            if clash := next((path for path in members if not members.keys().isdisjoint(path.parents)), None):
                raise InputError(f"the archive has a file where {quote(str(clash))} needs a folder")
            for path, member in members.items():
                _extract(archive, member, target / path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError, OverflowError) as error:
        raise InputError(f"is not a zip archive that can be read: {error}") from None
    except ValueError as error:
        raise (
            error if isinstance(error, InputError) else InputError(f"is a damaged zip archive: {error}")
        ) from None


def _path(member: zipfile.ZipInfo) -> PurePosixPath | None:
    """The path to extract the member to, or None if it is skipped."""
    name = member.filename.replace("\\", "/")
    if not member.flag_bits & _UTF8_FLAG:  # macOS and Linux write UTF-8 without saying so
        guess = name.encode("cp437", errors="replace").decode(errors="replace")
        name = name if "\ufffd" in guess else guess
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or any(":" in part for part in path.parts[:1]):
        raise InputError(f"the archive has a path that escapes its folder: {quote(name)}")
    if name.endswith("/") or not path.parts or is_clutter(name):
        return None
    if len(name.encode()) > 255:
        raise InputError(f"the archive has a path longer than the limit of 255 bytes: {quote(name)}")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise InputError(f"the archive holds a link, {quote(name)}; put the file itself in")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or member.header_offset < 0:
        raise InputError(f"{quote(name)} is compressed in an unusual way; make a plain zip")
    return path


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as content, path.open("wb") as file:
        start = content.read(4)
        file.write(start)
        file.writelines(iter(lambda: content.read(1 << 20), b""))
    mode = member.external_attr >> 16
    # A zip made on Windows has no executable bits, so programs are recognised by their first bytes.
    path.chmod(0o755 if mode & 0o100 or (not mode and start.startswith(_PROGRAM_STARTS)) else 0o644)
