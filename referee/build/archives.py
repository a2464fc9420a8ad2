"""Packs and unpacks bots as zip files, which may come from anyone and are not trusted."""

import io
import posixpath
import stat
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeAlias

from referee.build.content import MOST_BYTES, MOST_DEPTH, MOST_FILES, list_files
from referee.build.ignoring import (
    IGNORE_FILE,
    IGNORE_FILE_BYTES,
    VENV_SETTINGS,
    IgnoreList,
    is_clutter,
    is_environment,
)
from referee.build.manifest import MANIFEST
from referee.build.repairs import is_program, restore_accents, restore_executable_bits
from referee.build.zip_listing import list_members, open_zip
from referee.inputs.errors import InputError
from referee.inputs.text_files import decode
from referee.inputs.values import quote
from referee.translations.message import Message

UNPACKING_VERSION = b"3"
"""Part of the name of whatever is unpacked into the cache. Raise it when a zip would unpack differently."""

Members = Mapping[str, zipfile.ZipInfo]
_Tree: TypeAlias = dict[str, "_Tree | zipfile.ZipInfo"]

_UNIX_SYSTEMS = (3, 19)  # the zip format's numbers for Unix and for macOS
_MOST_PATH_BYTES = 255
_MOST_FOLDERS = 20_000
_MOST_IGNORE_LISTS = 4
_MOST_LINK_STEPS = 4


def zip_folder(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name in list_files(folder):
            archive.write(folder / name, name)
    return data.getvalue()


def unzip(source: Path | IO[bytes], target: Path, most_bytes: int = MOST_BYTES) -> None:
    """Unpack an archive, checking all of it before anything is written."""
    with open_zip(source) as archive:
        unpack(archive, list_members(archive), target, most_bytes)


def unpack(archive: zipfile.ZipFile, members: Members, target: Path, most_bytes: int = MOST_BYTES) -> None:
    """Unpack these members of an open archive, each at the path that is its key.

    The size limit can rely on the stated sizes, because `zipfile` never reads more than that from a member.
    """
    chosen = choose_members(archive, members, most_bytes)
    for path, member in chosen.items():
        _extract(archive, member, target / path)
    if any(member.create_system not in _UNIX_SYSTEMS for member in chosen.values()):
        restore_executable_bits(target, list(chosen))
    restore_accents(target, list(chosen))


def choose_members(archive: zipfile.ZipFile, members: Members, most_bytes: int = MOST_BYTES) -> Members:
    """The members to unpack, which are all safe. A link is replaced by the member that it leads to."""
    chosen = {}
    for path, member in _ClutterFilter(archive).walk(_as_tree(members)):
        chosen[path] = member
        if len(chosen) > MOST_FILES:
            raise InputError(Message("zips.too_many_files", most=MOST_FILES))
        if len(path.encode()) > _MOST_PATH_BYTES:
            raise InputError(Message("zips.long_path", most=_MOST_PATH_BYTES, path=quote(path)))
        if not _is_plain(member):
            raise InputError(Message("zips.unusual_compression", path=quote(path)))
    chosen = {path: _follow_link(archive, chosen, path) for path in chosen}
    if sum(member.file_size for member in chosen.values()) > most_bytes:
        raise InputError(Message("zips.too_large", most_mb=most_bytes >> 20))
    return chosen


def _as_tree(members: Members) -> _Tree:
    top: _Tree = {}
    folders = 0
    for path, member in members.items():
        parts = [part for part in path.split("/") if part not in ("", ".")]
        if path.startswith("/") or ".." in parts or any(":" in part for part in parts[:1]):
            raise InputError(Message("zips.escaping_path", path=quote(path)))
        if path.endswith("/") or not parts:
            continue
        if len(parts) > MOST_DEPTH + 1:
            raise InputError(Message("zips.too_deep", depth=MOST_DEPTH, path=quote(path)))
        folder = top
        for part in parts[:-1]:
            folders += part not in folder
            if not isinstance(inner := folder.setdefault(part, {}), dict):
                raise InputError(Message("zips.file_for_folder", path=quote(path)))
            folder = inner
        if isinstance(folder.get(parts[-1]), dict):
            raise InputError(Message("zips.file_for_folder", path=quote(path)))
        if folders > _MOST_FOLDERS:
            raise InputError(Message("zips.too_many_folders", most=_MOST_FOLDERS))
        folder[parts[-1]] = member
    return top


class _ClutterFilter:
    """A walk over an archive that leaves out clutter and environments, unless a `.botignore` keeps them."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._lists_left = _MOST_IGNORE_LISTS

    def walk(
        self, folder: _Tree, prefix: str = "", bot: str | None = None, patterns: IgnoreList | None = None
    ) -> Iterator[tuple[str, zipfile.ZipInfo]]:
        """`bot` is the prefix of the bot that the folder is in, and `patterns` are that bot's."""
        if bot is None and MANIFEST in folder:
            bot, patterns = prefix, self._ignore_list(folder)
        for name, item in folder.items():
            ending = "/" if isinstance(item, dict) else ""
            path = prefix + name + ending
            is_unwanted = is_clutter(name + ending) or (isinstance(item, dict) and is_environment(name, item))
            is_beside_environment = prefix == bot and VENV_SETTINGS in folder
            if patterns and (is_unwanted or is_beside_environment):
                verdict = patterns.ignores(path.removeprefix(bot or "")[:_MOST_PATH_BYTES])
                is_unwanted = is_unwanted if verdict is None else verdict
            if is_unwanted:
                continue
            if isinstance(item, dict):
                yield from self.walk(item, path, bot, patterns)
            else:
                yield path, item

    def _ignore_list(self, folder: _Tree) -> IgnoreList | None:
        """None where the bot has no pattern that could keep a file, so that most uploads run none."""
        member, text = folder.get(IGNORE_FILE), ""
        with suppress(InputError):  # a faulty list is reported when the bot's files are listed
            if self._lists_left and isinstance(member, zipfile.ZipInfo) and _is_plain(member):
                with self._archive.open(member) as file:
                    text = decode(file.read(IGNORE_FILE_BYTES))
            if self._lists_left and ("\n!" in "\n" + text or VENV_SETTINGS in folder):
                self._lists_left -= 1
                return IgnoreList(text, VENV_SETTINGS in folder)
        return None


def _is_plain(member: zipfile.ZipInfo) -> bool:
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and member.header_offset >= 0


def _follow_link(archive: zipfile.ZipFile, members: Members, link: str) -> zipfile.ZipInfo:
    path = link
    for _ in range(_MOST_LINK_STEPS):
        if path not in members:
            break
        if not stat.S_ISLNK(members[path].external_attr >> 16):
            return members[path]
        with archive.open(members[path]) as file:
            leads_to = file.read(_MOST_PATH_BYTES + 1).decode(errors="replace")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), leads_to))
    raise InputError(Message("zips.link", path=quote(link)))


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(member) as content, path.open("wb") as file:
        file.writelines(iter(lambda: content.read(1 << 20), b""))
    mode = member.external_attr >> 16
    # Windows Explorer stores no modes at all, so programs are recognised by their first bytes.
    path.chmod(0o755 if mode & 0o100 or (not mode and is_program(path)) else 0o644)
