"""Gives each bot of a tournament a name that no other has, and that says whose it is."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from referee.build.bot_settings import PlayerSettings
from referee.build.manifest import NAME_LENGTH
from referee.build.sources import Source, name_of
from referee.inputs.errors import InputError
from referee.inputs.platforms import Student, read_label
from referee.inputs.text_files import tidy_name
from referee.inputs.values import fold


@dataclass(frozen=True)
class FoundBot:
    """A bot that an item of `bots` led to."""

    source: Source
    settings: PlayerSettings
    student: Student | None = None
    is_listed: bool = False
    """Whether the tournament file names it by its own path."""
    owner: Student | None = None
    """Whose it is by the name of its folder or zip, if no download says so."""


@dataclass(frozen=True)
class MissingBot:
    """A submission in which no bot could be found."""

    name: str
    error: InputError
    student: Student | None = None
    owner: Student | None = None


def name_students(students: Collection[Student]) -> dict[Student, str]:
    """Students of one name get their numbers too."""
    namesakes = Counter(fold(student.name) for student in students)
    names = {}
    for student in students:
        number = f" ({student.number[:20]})" if student.number and namesakes[fold(student.name)] > 1 else ""
        names[student] = (student.name[: NAME_LENGTH - len(number)] or "student") + number
    return names


def name_bots(
    bots: Sequence[FoundBot], students: dict[Student, str], opponents: Collection[str]
) -> list[Source]:
    """The bots in the same order, under distinct names.

    Stored matches are kept under a bot's name. So bots that a path or a pattern names directly are named
    first, among themselves, and a bot that is found deeper down never takes one of their names.
    The `opponents` of the marks that the file lists are named first too, however deep they lie.
    """
    direct = {
        index: bot
        for index, bot in enumerate(bots)
        if not bot.source.is_wrapped or (bot.is_listed and bot.source.name in opponents)
    }
    listed = {bot.source.origin for bot in bots if bot.is_listed}
    named = with_distinct_names([bot.source for bot in direct.values()], listed)
    sharing: dict[str, set[Path]] = {}
    for source in (bot.source for bot in bots):
        sharing.setdefault(source.name, set()).update([source.origin] if source.origin else [Path()])
    direct_names = Counter(bot.source.name for bot in direct.values())
    twins = Counter(
        (name, name_of(origin))
        for name, origin in {(bot.source.name, bot.source.origin) for bot in direct.values()}
        if origin
    )
    names = {
        index: source.name
        for (index, bot), source in zip(direct.items(), named, strict=True)
        if _is_own_name(bot, direct_names, twins)
    }
    taken = set(names.values())
    for index, bot in enumerate(bots):
        if index not in names:
            names[index] = free_name(_telling_name(bot, students, sharing[bot.source.name]), taken)
            taken.add(names[index])
    return [replace(bot.source, name=names[index]) for index, bot in enumerate(bots)]


def free_name(wanted: str, taken: Collection[str]) -> str:
    name, copies = wanted, 1
    while name in taken:
        copies += 1
        name = f"{wanted} ({copies})"
    return name


def with_distinct_names(sources: list[Source], listed: Collection[Path | None] = ()) -> list[Source]:
    """Different bots of one name get their folders' names too. Copies of one bot get numbers.

    A bot that is `listed` by its own path keeps its name against any that a pattern found.
    """
    origins_by_name: dict[str, set[Path | None]] = {}
    for source in sources:
        origins_by_name.setdefault(source.name, set()).add(source.origin)
    seen: Counter[str] = Counter()
    named = []
    for source in sources:
        name = stem = source.name
        other_origins = origins_by_name[name] - {source.origin}
        needs_folder_name = other_origins.intersection(listed) or (
            other_origins and source.origin not in listed and name != _folder_name(source)
        )
        if source.origin and needs_folder_name:
            name = stem = f"{name} ({_folder_name(source)})"
        while seen[name]:
            seen[stem] += 1
            name = f"{stem} ({seen[stem]})"
        seen[name] += 1
        named.append(replace(source, name=name))
    return named


def _folder_name(source: Source) -> str:
    return name_of(source.origin) if source.origin else source.name


def _is_own_name(bot: FoundBot, names: Counter[str], twins: Counter[tuple[str, str]]) -> bool:
    """Whether the name that `with_distinct_names` gives is this bot's own, as `bot (2)` is not."""
    source = bot.source
    if bot.is_listed or source.origin is None:
        return True
    if twins[source.name, _folder_name(source)] > 1:
        return False
    if bot.student is None or read_label(source.origin.name):
        return True
    is_chosen = source.manifest.name is not None and names[source.name] == 1
    words = fold(bot.student.name).split("-")
    return is_chosen or any(len(word) > 2 and word in fold(source.origin.name) for word in words)


def _telling_name(bot: FoundBot, students: dict[Student, str], sharing: set[Path]) -> str:
    """`sharing` holds the origins of all the bots that were found under this bot's name."""
    source, settings = bot.source, bot.settings
    if bot.student:
        student = students[bot.student]
        return f"{settings.name} ({student})" if settings.name else settings.variant_name(student)
    if source.origin is None or len(sharing) == 1:
        return source.name
    others = sharing - {source.origin}
    if all(name_of(other) != name_of(source.origin) for other in others):
        place = name_of(source.origin)
    else:
        folders = reversed(source.origin.parts[:-1])
        place = next((part for part in folders if not all(part in other.parts for other in others)), "")
    return f"{source.name} ({tidy_name(place)})" if place not in ("", source.name) else source.name
