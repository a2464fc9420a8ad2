"""Finds the bots that one item of `bots` stands for: one bot, a pattern's matches, or a class's download."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath

from referee.build.bot_search import ZIP_LEVELS, NoBotError
from referee.build.bot_settings import BotSettings, PlayerSettings
from referee.build.content import names_in
from referee.build.ignoring import is_clutter, is_environment
from referee.build.manifest import NAME_LENGTH
from referee.build.player_kinds import kind_of
from referee.build.sources import find_source, name_of, path_of, source_at
from referee.build.unpacked import is_zip, with_executable_bits
from referee.classroom.downloads import Submission, latest_uploads, submission_of, submissions_in
from referee.inputs.errors import InputError
from referee.inputs.platforms import CANVAS, Student, read_label
from referee.inputs.text_files import tidy_name
from referee.inputs.values import quote
from referee.tournament.bot_names import FoundBot, MissingBot
from referee.translations.message import Message

_MEANT_AS_BOTS = (".zip", ".gz", ".tgz", ".tar", ".xz", ".rar", ".7z", ".jar", ".py")
"""The suffixes of files that were probably meant as bots.

Only a zip can be entered; the others are listed as not entered. Files with any other suffix are skipped
silently, unless they are a student's.
"""

_MOST_MATCHES = 20_000


def find_bots(settings: PlayerSettings, base: Path, game: str) -> Iterator[FoundBot | MissingBot]:
    """Raises `InputError` if the item names one bot and that is broken, or if a pattern matches nothing."""
    if kind_of(settings.bot):
        yield FoundBot(find_source(settings, base, game), settings, is_listed=True)
        return
    assert isinstance(settings, BotSettings)
    if _is_pattern(settings, base):
        for bot in _find_matches(settings, base):
            if isinstance(bot, FoundBot):
                yield replace(bot, source=replace(bot.source, needs_sandbox=True))
            else:
                yield bot
        return
    path = path_of(settings, base, game)
    if path and not read_label(path.name) and (students := _find_students(path, settings)):
        yield from students
    else:
        source = find_source(settings, base, game)
        owner = None
        if source.origin:
            owner = _student_of(source.origin, base) or Student(name_of(source.origin), settings.bot)
        yield FoundBot(source, settings, is_listed=True, owner=owner)


def _is_pattern(settings: BotSettings, base: Path) -> bool:
    return (
        glob.escape(settings.bot) != settings.bot
        and "\0" not in settings.bot
        and not (base / settings.bot).exists()
    )


def _find_matches(settings: BotSettings, base: Path) -> Iterator[FoundBot | MissingBot]:
    pattern = settings.bot.replace("\\", "/")
    groups: dict[Student | Path, list[Path]] = {}
    for path in _glob(pattern, base):
        if is_clutter(path.name + "/" if path.is_dir() else path.name) and not is_zip(path):
            continue
        if student := _student_of(path, base):
            groups.setdefault(student, []).append(path)
        elif _is_meant_as_bot(path):
            groups[path] = [path]
    overlooked: dict[Student, list[Path]] = {}
    if pattern.lower().endswith("*/*.zip"):  # some students hand in no zip
        for path in _glob(pattern.rpartition("/")[0], base):
            if (label := read_label(path.name)) and label.student not in groups:
                overlooked.setdefault(label.student, []).append(path)
    if not groups and not overlooked:
        raise InputError(Message("search.no_match", pattern=quote(settings.bot), path=base))
    folders = _folder_names([owner for owner in groups if isinstance(owner, Path)], pattern, base)
    for owner, paths in groups.items():
        if isinstance(owner, Student):
            yield from _find_among(owner, paths, settings)
            continue
        folder = Student(folders[owner], settings.bot)
        try:
            yield from _find_students(owner, settings) or [
                FoundBot(source_at(owner, settings, ZIP_LEVELS), settings, owner=folder)
            ]
        except InputError as error:
            yield MissingBot(folder.name[:NAME_LENGTH], error, owner=folder)
    for student, paths in overlooked.items():
        yield _find_in(submission_of(student, paths), settings)


def _glob(pattern: str, base: Path) -> list[Path]:
    names = sorted(islice(glob.iglob(pattern, root_dir=base), _MOST_MATCHES + 1))  # noqa: PTH207
    if len(names) > _MOST_MATCHES:
        raise InputError(Message("search.too_many_matches", pattern=quote(pattern), most=_MOST_MATCHES))
    return [base / name for name in names]


def _folder_names(paths: Sequence[Path], pattern: str, base: Path) -> dict[Path, str]:
    """The part of each path that tells it from the others, such as `ann` in `class/ann/bot.zip`."""
    parts = PurePosixPath(pattern).parts
    wild = [index - len(parts) for index, part in enumerate(parts) if glob.escape(part) != part]
    for index in wild:
        names = {path: tidy_name(path.parts[index]).removesuffix(".zip") for path in paths}
        if len(set(names.values())) == len(paths):
            return names
    return {path: tidy_name(path.as_posix().removeprefix(f"{base.as_posix()}/")) for path in paths}


def _is_meant_as_bot(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() in _MEANT_AS_BOTS
    with suppress(InputError):  # a folder that cannot be read is listed as not entered
        return not is_environment(path.name, names_in(path))
    return True


def _student_of(path: Path, base: Path) -> Student | None:
    """The student whose file this is, or in whose Moodle folder it lies."""
    for part in path.parts[len(base.parts) if path.is_relative_to(base) else 0 : -1]:
        if (label := read_label(part)) and label.student.platform != CANVAS:
            return label.student
    label = read_label(path.name)
    return label.student if label else None


def _find_students(download: Path, settings: BotSettings) -> list[FoundBot | MissingBot]:
    return [] if settings.rev else [_find_in(submission, settings) for submission in submissions_in(download)]


def _find_among(
    student: Student, paths: Sequence[Path], settings: BotSettings
) -> list[FoundBot | MissingBot]:
    """Each path that is a bot by itself is entered. If none is, they are searched together."""
    found: list[FoundBot | MissingBot] = []
    broken = []
    for path in (path for path in latest_uploads(paths) if path.is_dir() or is_zip(path)):
        try:
            source = source_at(path, settings)
            if source.folder and (settings.rev or not source.is_wrapped):
                source = replace(source, folder=with_executable_bits(source.folder))
                found.append(FoundBot(source, settings, student))
        except InputError as error:
            if not isinstance(error, NoBotError):
                broken.append(MissingBot(name_of(path), error))
    if found:
        return [*found, *broken]
    if settings.rev and broken:
        return [*broken]
    bot = _find_in(submission_of(student, paths), settings)
    if isinstance(bot, MissingBot) and isinstance(bot.error, NoBotError) and read_label(paths[0].parent.name):
        bot = _find_in(submission_of(student, [paths[0].parent]), settings)  # the zip may be only a report
    return [bot]


def _find_in(submission: Submission, settings: BotSettings) -> FoundBot | MissingBot:
    try:
        return FoundBot(submission.source(settings), settings, submission.student)
    except InputError as error:
        return MissingBot(submission.student.name, error, submission.student)
