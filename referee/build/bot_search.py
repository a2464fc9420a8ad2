"""Finds the one bot among a submission's folders and zips, or says what is there instead."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.build.archives import choose_members
from referee.build.content import MOST_BYTES, MOST_FILES, names_in
from referee.build.ignoring import is_clutter, is_environment
from referee.build.manifest import MANIFEST
from referee.build.unpacked import is_zip, unzipped
from referee.build.zip_listing import list_members, open_zip
from referee.inputs.errors import InputError, located
from referee.inputs.text import printable
from referee.inputs.text_files import tidy_name
from referee.translations.message import Message

ZIP_LEVELS = 3
_MOST_ZIPS = 16
_MOST_LEVELS = 16
_MOST_NAMES = 2 * MOST_FILES
_NAMES_SHOWN = 6
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2")


class NoBotError(InputError):
    """The error raised when there is no manifest at all."""


class Place(NamedTuple):
    """A file or a folder of a submission."""

    path: Path
    shown: str = ""
    """Its path as the author knows it, such as `work.zip/code/`. A folder's ends with a slash."""


def find_bot(tops: Sequence[Place], zip_levels: int = 0) -> Place:
    """The folder that holds the manifest. Zips are opened only as long as no bot has been found."""
    search = _Search()
    zips = search.look_in(tops)
    for _ in range(zip_levels):
        if not search.bots:
            zips = search.look_in(search.open_zips(zips))
    if len(search.bots) > 1:
        found = _listing([bot.shown + MANIFEST for bot in search.bots])
        raise InputError(Message("search.several_bots", count=len(search.bots), files=found))
    if search.bots:
        return search.bots[0]
    if search.problems:
        raise InputError(*search.problems)
    raise NoBotError(Message("search.no_manifest", found=_what_was_found(search.files, bool(zips))))


def is_near_top(top: Path, bot: Path) -> bool:
    """Whether the bot's folder is `top` itself or its only subfolder."""
    if bot.parent != top:
        return bot == top
    others = (name for name in names_in(top) if name not in (bot.name, "venv"))
    return not any((top / name).is_dir() and not is_clutter(name + "/") for name in others)


class _Search:
    """What one search has found so far. Its limits apply to all the submission's zips together."""

    def __init__(self) -> None:
        self.bots: list[Place] = []
        self.files: list[str] = []
        self.problems: list[str] = []
        self._names = self._zips = self._bytes = 0

    def look_in(self, tops: Sequence[Place]) -> list[Place]:
        """Note the bots and the other files. Returns the zips."""
        zips = []
        folders = deque((top, 0) for top in tops)
        while folders:
            folder, level = folders.popleft()
            if (folder.path / MANIFEST).is_file():
                self.bots.append(folder)
                continue
            names = names_in(folder.path)
            if level and (is_environment(folder.path.name, names) or "arena.db" in names):
                continue
            self._count_names(len(names))
            for name in names:
                path, shown = folder.path / name, folder.shown + name
                if is_clutter(name + "/" if path.is_dir() else name):
                    continue
                if path.is_dir() and not path.is_symlink() and level < _MOST_LEVELS:
                    folders.append((Place(path, shown + "/"), level + 1))
                    continue
                self.files.append(shown)
                if is_zip(path) and not path.is_symlink():
                    zips.append(Place(path, shown))
        return zips

    def open_zips(self, zips: Sequence[Place]) -> list[Place]:
        self._zips += len(zips)
        if self._zips > _MOST_ZIPS:
            found = _listing([archive.shown for archive in zips])
            raise InputError(Message("search.too_many_zips", most=_MOST_ZIPS, files=found))
        opened = []
        for archive in zips:
            try:
                with located(f"{printable(archive.shown)}: "):
                    self._count_contents(archive.path)
                    opened.append(Place(unzipped(archive.path), archive.shown + "/"))
            except InputError as error:
                self.problems += error.problems
                if self._names > _MOST_NAMES:
                    break
        return opened

    def _count_contents(self, path: Path) -> None:
        with open_zip(path) as archive:
            members = list_members(archive)
            self._count_names(len(members) // 4)  # most members of a long list are never unpacked
            chosen = choose_members(archive, members)
        size = sum(member.file_size for member in chosen.values())
        if self._bytes + size > MOST_BYTES:
            raise InputError(Message("zips.too_large_together", most_mb=MOST_BYTES >> 20))
        self._bytes += size
        self._count_names(len(chosen) // 4)

    def _count_names(self, number: int) -> None:
        self._names += number
        if self._names > _MOST_NAMES:
            raise InputError(Message("search.too_many_names"))


def _what_was_found(files: Sequence[str], has_closed_zips: bool) -> str:
    if not files:
        return Message("search.no_files")
    if near_misses := [path for path in files if _resembles_manifest(path)]:
        return Message("search.found_near_miss", files=_listing(near_misses))
    if has_closed_zips:
        return Message("search.found_zip", files=_listing(files))
    if any(path.lower().endswith(_OTHER_ARCHIVES) for path in files):
        return Message("search.found_other_archive", files=_listing(files))
    return Message("search.found", files=_listing(files))


def _resembles_manifest(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return "bot" in name and any(ending in name for ending in ("toml", ".tml", ".tom"))


def _listing(paths: Sequence[str]) -> str:
    shown = ", ".join(printable(tidy_name(path)) for path in paths[:_NAMES_SHOWN])
    more = len(paths) - _NAMES_SHOWN
    return Message("general.and_more", names=shown, count=more) if more > 0 else shown
