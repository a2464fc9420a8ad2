"""The public names of an arena's bots. None shows who wrote the bot, unless its owner typed it."""

import re
from collections.abc import Callable, Iterator
from itertools import count

from referee.arena.server.personal_data import PersonalData
from referee.inputs.values import fold
from referee.store.arena_state import ArenaState
from referee.store.entrants import Entrant, Entrants, Version
from referee.store.store import Store

REMOTE_SUFFIX = " (remote)"
_ANONYMOUS = re.compile(r"bot \d{1,3}( \(remote\))?")


def is_as_typed(name: str, typed: str) -> bool:
    """Whether it is the typed name, with at most a number added. An added nickname was not typed."""
    return bool(typed and re.fullmatch(rf"{re.escape(typed)}( \d+)?", name))


class BotNames:
    """Gives out the names that are free when it is made."""

    def __init__(self, store: Store) -> None:
        self._entrants = Entrants(store)
        self._personal = PersonalData(self._entrants.listed())
        self._organisers = ArenaState(store).organiser_bot_names
        self._taken = set(map(fold, self._organisers | self._entrants.bot_names()))

    def name_for(self, entrant: Entrant, upload_name: str, typed: str = "") -> str:
        """The name that an upload plays under. `typed` is the one that the entrant asked for, if any."""
        team = self._entrants.team_of(entrant)
        present = self._entrants.bots_of(entrant).get(upload_name)
        if not typed or self._personal.shows_another(typed, team):
            return present or self._from_upload_name(upload_name, entrant, team)
        own = (name for name, of in self._entrants.upload_names(entrant).items() if of == upload_name)
        return self._first_free(self._variants(typed, entrant), reusable=set(own) - self._organisers)

    def replacements(self, is_in_manifest: Callable[[Version], bool]) -> dict[str, str]:
        """A new name for each bot whose name shows someone who did not choose that."""
        typed, replacements = self._entrants.named_by_owner(), {}
        for bot, (entrant, version) in {own.version.bot: own for own in self._entrants.versions()}.items():
            team = self._entrants.team_of(entrant)
            if not self._shows_anyone(bot, team):
                continue
            if self._personal.shows_another(bot, team) or not (bot in typed or is_in_manifest(version)):
                wanted = bot.removesuffix(f" ({entrant.name})")  # a nickname that the arena added
                if wanted == bot:
                    wanted = self._entrants.upload_names(entrant)[bot]
                replacements[bot] = self._from_upload_name(wanted, entrant, team)
        return replacements

    def _from_upload_name(self, name: str, entrant: Entrant, team: list[Entrant]) -> str:
        if not (self._shows_anyone(name, team) or self._personal.has_part_of_a_name(name)):
            return self._first_free(self._variants(name, entrant), reusable=set())
        suffix = REMOTE_SUFFIX if name.endswith(REMOTE_SUFFIX) else ""
        return self._first_free((f"bot {number}{suffix}" for number in count(1)), reusable=set())

    def _shows_anyone(self, name: str, team: list[Entrant]) -> bool:
        if _ANONYMOUS.fullmatch(name):
            return False
        return self._personal.shows_owner(name, team) or self._personal.shows_another(name, team)

    def _variants(self, name: str, entrant: Entrant) -> Iterator[str]:
        """The name, and then the ways to tell it from another entrant's bot."""
        yield name
        if self._personal.has_nickname(entrant):
            yield f"{name} ({entrant.name})"
        yield from (f"{name} {number}" for number in count(2))

    def _first_free(self, names: Iterator[str], reusable: set[str]) -> str:
        name = next(name for name in names if name in reusable or fold(name) not in self._taken)
        self._taken.add(fold(name))
        return name
