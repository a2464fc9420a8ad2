"""`referee init --upgrade`: brings a league's generated files up to date, and keeps the user's edits."""

import difflib
import re
import tempfile
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from referee.inputs.errors import InputError
from referee.league.git import run_git
from referee.league.layout import find_leagues
from referee.league.scaffold import (
    CI_FILES,
    COMMON_FILES,
    SOURCE_FILE,
    TEMPLATE,
    check_source,
    pinned_sources,
    template,
)
from referee.report.files import write_text

RELEASED = TEMPLATE / "released"
"""A folder for each release, with the templates as that release had them."""
_OPTIONAL = ("README.md", "gitignore")
"""A league works without these, so they are not written again once the user has deleted or replaced them."""
_LEAST_LIKENESS = 0.3


class UpgradeStatus(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    MERGED = "updated, with your edits kept"
    CONFLICT = "left as it is, since your edits clash with the new version"
    WAITING = "written with .new after its name; remove that once the main workflow is merged"


class FileUpgrade(NamedTuple):
    """What happened to one file."""

    name: str
    status: UpgradeStatus
    diff: str
    """What changed or, after a conflict, what the user has to change."""


def upgrade_league(folder: Path, source: str | None, ci: str | None) -> list[FileUpgrade]:
    """Without `ci`, the files of the CI systems that the league already has are upgraded."""
    find_leagues(folder)
    check_source(source)
    upgrades = [_repin(folder, source)] if source else []
    files = dict(COMMON_FILES)
    for system, own in CI_FILES.items():
        main_name, main_destination = next(iter(own.items()))
        if system == ci:
            files |= own
        elif (text := _read(folder / main_destination)) is not None:
            # In a league that is up to date, a missing file is one that the user has deleted.
            is_current = _origin(main_name, text) == template(main_name)
            files |= {name: path for name, path in own.items() if not is_current or (folder / path).exists()}
    for name, destination in files.items():
        # The weekly workflow calls the main one, so it waits until that is merged.
        must_wait = name == "weekly.yml" and (last := upgrades[-1]) and last.status is UpgradeStatus.CONFLICT
        if must_wait and not (folder / destination).exists():
            _write_beside(folder / destination, template(name))
            upgrades.append(FileUpgrade(destination, UpgradeStatus.WAITING, ""))
        else:
            upgrades.append(_upgrade_file(folder, name, destination))
    return [upgrade for upgrade in upgrades if upgrade]


def _upgrade_file(folder: Path, name: str, destination: str) -> FileUpgrade | None:
    path, new = folder / destination, template(name)
    text = _read(path)
    if text is None:
        if name in _OPTIONAL:
            return None
        write_text(path, new)
        return FileUpgrade(destination, UpgradeStatus.ADDED, "")
    origin = _origin(name, text)
    if origin == new or (name in _OPTIONAL and _likeness(origin, text) < _LEAST_LIKENESS):
        return None
    merged = new if text == origin else _merge(text, origin, new)
    if merged is None:
        _write_beside(path, new)
        return FileUpgrade(destination, UpgradeStatus.CONFLICT, _diff(destination, origin, new))
    if merged == text:
        return None
    _rewrite(path, merged)
    status = UpgradeStatus.UPDATED if text == origin else UpgradeStatus.MERGED
    return FileUpgrade(destination, status, _diff(destination, text, merged))


def _origin(name: str, text: str) -> str:
    """The version of the template that the text is most like. The present one wins a tie."""
    versions = [template(name), *(path.read_text(encoding="utf-8") for path in RELEASED.glob(f"*/{name}"))]
    return max(versions, key=lambda version: _likeness(version, text))


def _likeness(one: str, other: str) -> float:
    first, second = ([line for line in text.splitlines() if line.strip()] for text in (one, other))
    return difflib.SequenceMatcher(None, first, second, autojunk=False).ratio()


def _merge(edited: str, origin: str, new: str) -> str | None:
    """None if the two sets of changes clash, or if there is no git to merge them."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("edited", "origin", "new")]
        for path, text in zip(paths, (edited, origin, new), strict=True):
            path.write_bytes(text.encode(errors="surrogateescape"))
        try:
            done = run_git("merge-file", "--stdout", *map(str, paths))
        except InputError:
            return None
    return None if done.returncode else done.stdout.decode(errors="surrogateescape")


def _repin(folder: Path, source: str) -> FileUpgrade | None:
    path, pins = folder / SOURCE_FILE, pinned_sources(folder)
    if source in pins:
        return None
    if len(pins) > 1:  # the others install games
        pins = [pin for pin in pins if re.search("epervier[-_]arena", pin)]
        if len(pins) != 1:
            raise InputError(
                f"{path}: has several sources; change the referee's by hand, and leave out --source"
            )
    text = _read(path) or ""
    lines = [source if line.strip() in pins else line for line in text.splitlines()]
    new = "".join(f"{line}\n" for line in (lines if pins else [*lines, source]))
    _rewrite(path, new)
    return FileUpgrade(SOURCE_FILE, UpgradeStatus.UPDATED, _diff(SOURCE_FILE, text, new))


def _read(path: Path) -> str | None:
    """The text with plain line ends. Bytes that are not UTF-8 are kept, to be written back as they were."""
    return path.read_text(encoding="utf-8", errors="surrogateescape") if path.is_file() else None


def _rewrite(path: Path, text: str) -> None:
    """The file keeps its permissions and its kind of line end."""
    if path.is_file() and b"\r\n" in path.read_bytes():
        text = text.replace("\n", "\r\n")
    path.write_bytes(text.encode(errors="surrogateescape"))


def _write_beside(path: Path, text: str) -> None:
    """A file that is already there may hold a merge that the user has begun."""
    beside = path.with_name(f"{path.name}.new")
    if not beside.exists():
        write_text(beside, text)


def _diff(name: str, old: str, new: str) -> str:
    return "\n".join(difflib.unified_diff(old.splitlines(), new.splitlines(), name, name, lineterm=""))
