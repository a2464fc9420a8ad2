"""The bots of a tournament: found, told apart by name, and built."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.build.bot_settings import BotSettings
from referee.build.built_ins import built_in_bots
from referee.build.sources import Source, named_source
from referee.classroom.headings import is_test_student
from referee.inputs.errors import InputError, Problems
from referee.inputs.excerpts import excerpt_lines
from referee.inputs.platforms import Student
from referee.inputs.text import printable, printable_lines
from referee.match.scheduled import BotId
from referee.models.model import Model
from referee.runtime.program import Program
from referee.store.tournament_state import ExcludedBot
from referee.tournament.bot_names import (
    FoundBot,
    MissingBot,
    free_name,
    name_bots,
    name_students,
    with_distinct_names,
)
from referee.tournament.bot_patterns import find_bots
from referee.tournament.config import Tournament
from referee.tournament.results import NotEntered
from referee.tournament.settings import MarkSettings
from referee.translations.message import Message, edit_values, message_of

_CAUSE_LINES = 8


@dataclass(frozen=True)
class Entries:
    """The bots of a tournament."""

    sources: Mapping[str, Source]
    """All the bots that were found, by name."""
    excluded: Sequence[ExcludedBot] = ()
    built: Sequence[Program] | None = None
    """The bots that are ready to play, or None until the builds have run."""
    students: Mapping[str, Student] = field(default_factory=dict)
    """Whose each student's bot is, by its name."""
    own_bots: Mapping[str, Student] = field(default_factory=dict)
    """The folder of each bot that stands beside a class, and so counts as the organiser's."""
    find_again: "Callable[[], Entries] | None" = None
    """Looks for the bots anew, which unpacks any zip that the cache has lost."""

    @property
    def bots(self) -> tuple[BotId, ...]:
        """The bots that play. Before the builds, this is every bot found, with an empty hash."""
        if self.built is None:
            return tuple(BotId(name, "", source.limits) for name, source in self.sources.items())
        return tuple(program.identity for program in self.built)

    def trusted(self) -> "Entries":
        """The same bots, once the organiser has said that they may run without the sandbox."""
        sources = {name: replace(source, needs_sandbox=False) for name, source in self.sources.items()}
        return replace(self, sources=sources)

    @property
    def models(self) -> dict[str, Model]:
        """The language models, by name."""
        return {name: own.details for name, own in self.sources.items() if isinstance(own.details, Model)}

    @property
    def programs(self) -> dict[BotId, Program]:
        return {program.identity: program for program in self.built or ()}

    def fresh_source(self, name: str) -> Source:
        """The source of that bot as it is now, from which a lost build can be made again."""
        if (source := self._found_again().sources.get(name)) is None:
            raise InputError(Message("build.gone"))
        return source

    def joined(self, others: "Entries") -> "Entries":
        """These bots and the others, whose names must differ."""
        return replace(
            self,
            sources={**self.sources, **others.sources},
            built=[*self.programs.values(), *others.programs.values()],
            find_again=lambda: self._found_again().joined(others._found_again()),
        )

    def _found_again(self) -> "Entries":
        return self.find_again() if self.find_again else self


def find_entries(tournament: Tournament) -> Entries:
    """Find the tournament's bots.

    A broken bot is an error if the file names it, but is only left out if a pattern or a download holds it.
    """
    items: list[list[FoundBot | MissingBot]] = []
    problems, game = Problems(), tournament.config.rules.name
    for settings in tournament.settings.bots:
        with problems.at(f"{tournament.label}: bots: "):
            items.append(list(find_bots(settings, tournament.base, game)))
    problems.raise_any()
    found = [bot for item in items for bot in item]
    for name in _unlisted_opponents(tournament, found):
        found += find_bots(BotSettings(bot=name), tournament.base, game)
    students = name_students({bot.student for bot in found if bot.student})
    playable = [bot for bot in found if isinstance(bot, FoundBot)]
    marks = tournament.settings.marks
    sources = name_bots(playable, students, marks.beats if marks else ())
    named: dict[str, FoundBot | MissingBot] = {
        own.name: bot for own, bot in zip(sources, playable, strict=True)
    }
    excluded = []
    for bot in found:
        if isinstance(bot, MissingBot):
            name = free_name(students[bot.student] if bot.student else bot.name, named)
            named[name] = bot
            excluded.append(excluded_bot(name, bot.error, tournament.base))
    owners, own_bots = _owners(named, items, marks)
    by_name = {source.name: source for source in sources}
    entries = Entries(
        by_name, excluded, students=owners, own_bots=own_bots, find_again=lambda: find_entries(tournament)
    )
    return entries.trusted() if tournament.config.limits.sandbox == "off" else entries


def _owners(
    bots: Mapping[str, FoundBot | MissingBot],
    items: Sequence[Sequence[FoundBot | MissingBot]],
    marks: MarkSettings | None,
) -> tuple[dict[str, Student], dict[str, Student]]:
    """Whose each student's bot is, and the folders of the organiser's own, other than the opponents.

    The class is the downloads. Without any, marks take it to be the patterns. Otherwise it is all the bots.
    """
    folders = {
        name: owner
        for name, bot in bots.items()
        if (owner := bot.student or bot.owner) and (bot.student or not marks or name not in marks.beats)
    }
    downloads = [item for item in items if any(bot.student for bot in item)]
    patterns = [
        item
        for item in items
        if marks and any(bot.owner in folders.values() and not _is_listed(bot) for bot in item)
    ]
    in_class = {bot.student or bot.owner for item in downloads or patterns or items for bot in item}
    students, own_bots = {}, {}
    for name, owner in folders.items():
        if (owner in in_class or owner.platform) and not (owner.platform and is_test_student(owner.name)):
            students[name] = owner
        else:
            own_bots[name] = owner
    return students, own_bots


def _is_listed(bot: FoundBot | MissingBot) -> bool:
    return isinstance(bot, FoundBot) and bot.is_listed


def _unlisted_opponents(tournament: Tournament, found: Sequence[FoundBot | MissingBot]) -> list[str]:
    """The built-in bots that `[marks]` names and `bots` does not. They are entered too."""
    if tournament.settings.marks is None:
        return []
    listed = {bot.source.name for bot in found if isinstance(bot, FoundBot) and bot.is_listed}
    built_in = built_in_bots(tournament.config.rules.name)
    return [name for name in tournament.settings.marks.beats if name in built_in and name not in listed]


def named_entries(bots: Sequence[str], game: str) -> Entries:
    """Find the bots that are named on the command line."""
    sources = with_distinct_names([named_source(bot, game) for bot in bots])
    return Entries({source.name: source for source in sources}, find_again=lambda: named_entries(bots, game))


def describe_excluded_bot(excluded: ExcludedBot | NotEntered) -> str:
    first, _, log = printable_lines(excluded.cause).partition("\n")
    return "\n  | ".join(
        [f"Not entered: {printable(excluded.bot)}: {first}", *excerpt_lines(log, _CAUSE_LINES)]
    )


def excluded_bot(name: str, error: InputError, base: Path) -> ExcludedBot:
    """The paths in the cause are made relative to `base`."""
    prefix = "" if base == Path() else f"{base}/"
    return ExcludedBot(name, edit_values(message_of(error), lambda text: text.replace(prefix, "")))
