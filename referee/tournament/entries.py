"""The bots of a tournament: found, told apart by name, and built."""

import glob
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from referee.build.content import is_clutter
from referee.build.sources import BotSettings, Source, find_source, name_of, named_source, source_at
from referee.inputs.errors import InputError, Problems
from referee.inputs.text import printable, printable_lines
from referee.inputs.values import quote
from referee.match.scheduled import BotId
from referee.runtime.builder import origins
from referee.runtime.program import Program
from referee.store.tournament_state import ExcludedBot
from referee.tournament.config import Tournament
from referee.tournament.results import NotEntered

_MEANT_AS_BOTS = (".zip", ".gz", ".tgz", ".tar", ".xz", ".rar", ".7z", ".jar", ".py")
"""The suffixes of files that were probably meant as bots.

Only a zip can be entered; the others are listed as not entered. Files with any other suffix are skipped
silently.
"""


_CAUSE_LINES = 8


@dataclass(frozen=True)
class Entries:
    """The bots of a tournament."""

    sources: Mapping[str, Source]
    """All the bots that were found, by name."""
    excluded: Sequence[ExcludedBot] = ()
    built: Sequence[Program] | None = None
    """The bots that are ready to play, or None until the builds have run."""

    @property
    def bots(self) -> tuple[BotId, ...]:
        """The bots that play. Before the builds, this is every bot found, with an empty hash."""
        if self.built is None:
            return tuple(BotId(name, "") for name in self.sources)
        return tuple(program.identity for program in self.built)

    @property
    def programs(self) -> dict[BotId, Program]:
        return {program.identity: program for program in self.built or ()}

    @property
    def origins(self) -> list[Path]:
        return origins(self.sources.values())


def find_entries(tournament: Tournament) -> Entries:
    """Find the tournament's bots.

    A broken bot is an error if the file names it, but is only left out if a pattern found it.
    """
    sources, excluded, problems = [], [], Problems()
    listed: set[Path | None] = set()
    for settings in tournament.settings.bots:
        with problems.at(f"{tournament.label}: bots: "):
            for found in _expand(settings, tournament.base, tournament.config.rules.name):
                if isinstance(found, ExcludedBot):
                    excluded.append(found)
                    continue
                sources.append(found)
                if not _is_pattern(settings, tournament.base):
                    listed.add(found.origin)
    problems.raise_any()
    return Entries({source.name: source for source in with_distinct_names(sources, listed)}, excluded)


def named_entries(bots: Iterable[str], game: str) -> Entries:
    """Find the bots that are named on the command line."""
    return Entries(
        {source.name: source for source in with_distinct_names([named_source(bot, game) for bot in bots])}
    )


def describe_excluded_bot(excluded: ExcludedBot | NotEntered) -> str:
    first, *rest = printable_lines(excluded.cause).split("\n")
    return "\n  | ".join([f"Not entered: {printable(excluded.bot)}: {first}", *rest[-_CAUSE_LINES:]])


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


def _is_pattern(settings: BotSettings, base: Path) -> bool:
    return (
        glob.escape(settings.bot) != settings.bot
        and "\0" not in settings.bot
        and not (base / settings.bot).exists()
    )


def _expand(settings: BotSettings, base: Path, game: str) -> Iterator[Source | ExcludedBot]:
    if not _is_pattern(settings, base):
        yield find_source(settings, base, game)
        return
    names = sorted(glob.glob(settings.bot.replace("\\", "/"), root_dir=base))  # noqa: PTH207
    paths = [
        path
        for path in (base / name for name in names)
        if (not is_clutter(path.name + "/") if path.is_dir() else path.suffix.lower() in _MEANT_AS_BOTS)
    ]
    if not paths:
        raise InputError(f"{quote(settings.bot)} matches no folder or zip in {base}")
    for path in paths:
        try:
            yield source_at(path, settings)
        except InputError as error:
            yield excluded_bot(name_of(path), error, base)


def excluded_bot(name: str, error: InputError, base: Path) -> ExcludedBot:
    return ExcludedBot(name, str(error).replace(f"{base}/", "") if base != Path() else str(error))
