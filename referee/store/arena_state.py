"""What an arena remembers between restarts, and what its organiser's commands tell the running server."""

from collections.abc import Iterable
from datetime import UTC, datetime

from referee.match.scheduled import BotId
from referee.store.store import Store
from referee.translations.message import decode_message, encode_message

OpenTable = tuple[tuple[BotId, ...], range]
"""The bots and the deals of a table that the ladder has begun and not yet published."""


class ArenaState:
    """The state of an arena. Every read goes to the store, since another process may have changed it."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def is_closed(self) -> bool:
        """Whether the organiser has closed submissions. `Deadlines` says who may submit."""
        return bool(self._store.metadata("closed"))

    @property
    def closed_at(self) -> datetime | None:
        text = self._store.metadata("closed_at")
        return datetime.fromisoformat(text) if text and self.is_closed else None

    @property
    def final_number(self) -> int | None:
        """The number of the final that has been called, if any.

        In a final's own folder, this is the number of the final stored there.
        """
        number = self._store.metadata("final")
        return None if number is None else int(number)

    def set_final_number(self, number: int) -> None:
        self._store.set_metadata("final", number)

    @property
    def final_problem(self) -> str | None:
        """Why the final that has been called cannot be played, if it cannot."""
        problem = self._store.metadata("final_problem")
        message = self._store.metadata("final_problem_message")
        return None if problem is None else decode_message(str(problem), message)

    def set_final_problem(self, problem: str | None) -> None:
        self._store.set_metadata("final_problem", problem)
        self._store.set_metadata("final_problem_message", encode_message(problem or ""))

    @property
    def final_waits(self) -> bool:
        """Whether the final that has been called waits for uploads that the machine cannot check for now."""
        return bool(self._store.metadata("final_without_waiting") != self.final_number)

    def stop_waiting(self) -> None:
        self._store.set_metadata("final_without_waiting", self.final_number)

    def close(self, call_final: bool, again: bool = False) -> None:
        """A final that has been called stands, unless `again` is set or it could not be played."""
        with self._store.transaction():
            if not self.is_closed:
                self._store.set_metadata("closed_at", datetime.now(UTC).isoformat(timespec="seconds"))
            self._store.set_metadata("closed", True)
            if call_final and (self.final_number is None or again or self.final_problem):
                number = int(self._store.metadata("finals") or 0) + 1
                self._store.set_metadata("finals", number)
                self.set_final_number(number)
                self.set_final_problem(None)

    def reopen(self) -> None:
        with self._store.transaction():
            self._store.set_metadata("closed", False)
            self._store.set_metadata("final", None)
            self.set_final_problem(None)

    @property
    def season(self) -> int:
        return int(self._store.metadata("season") or 1)

    def begin_season(self, settings_hash: str) -> bool:
        """Returns False if the season for those settings has begun already."""
        if self._store.metadata("season_settings") == settings_hash:
            return False
        self._store.set_metadata("season", self.season + 1)
        self._store.set_metadata("season_settings", settings_hash)
        return True

    @property
    def bots_in_final(self) -> int:
        """How many bots an entrant may have in a final. The server copies it from the tournament file."""
        return int(self._store.metadata("bots_in_final") or 1)

    def set_bots_in_final(self, most: int) -> None:
        self._store.set_metadata("bots_in_final", most)

    @property
    def organiser_bot_names(self) -> set[str]:
        """Every name that one of the organiser's bots has had."""
        return set(self._store.metadata("organiser_bot_names") or ())

    def add_organiser_bot_names(self, names: Iterable[str]) -> None:
        self._store.set_metadata("organiser_bot_names", sorted({*self.organiser_bot_names, *names}))

    def is_organiser(self, token_hash: str) -> bool:
        return bool(token_hash == self._store.metadata("organiser"))

    def set_organiser(self, token_hash: str | None) -> None:
        self._store.set_metadata("organiser", token_hash)

    @property
    def next_deal(self) -> int:
        """The first deal that the ladder has not used."""
        return int(self._store.metadata("next_deal") or 1)

    def take_deals(self, count: int) -> range:
        first = self.next_deal
        self._store.set_metadata("next_deal", first + count)
        return range(first, first + count)

    @property
    def open_tables(self) -> list[OpenTable]:
        stored = self._store.metadata("open_tables") or []
        return [(tuple(map(BotId.from_json, bots)), range(first, stop)) for bots, first, stop, *_ in stored]

    def set_open_tables(self, tables: Iterable[OpenTable]) -> None:
        stored = [[[bot.to_json() for bot in bots], deals.start, deals.stop] for bots, deals in tables]
        self._store.set_metadata("open_tables", stored)
