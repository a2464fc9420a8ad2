"""The parts of a running arena that its gRPC service and its web pages both use."""

from dataclasses import dataclass

from referee.arena.server.final import Finals
from referee.arena.server.live_feed import LiveFeed
from referee.arena.server.match_reader import MatchReader
from referee.arena.server.submissions import Submissions
from referee.store.arena_state import ArenaState
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants, Version
from referee.store.store import Store
from referee.tournament.config import Tournament


@dataclass(frozen=True)
class Services:
    """What a request may read and change."""

    tournament: Tournament
    store: Store
    submissions: Submissions
    finals: Finals
    live_feed: LiveFeed
    match_reader: MatchReader

    @property
    def entrants(self) -> Entrants:
        return Entrants(self.store)

    @property
    def state(self) -> ArenaState:
        return ArenaState(self.store)

    @property
    def deadlines(self) -> Deadlines:
        return Deadlines(self.store)

    def own_bots(self, entrant: Entrant) -> set[str]:
        """The names under which the entrant's bots play. None was ever an organiser's bot's."""
        return set(self.entrants.upload_names(entrant)) - self.state.organiser_bot_names

    def finalists(self) -> set[Version]:
        """The versions that the final has if it has begun, and otherwise those that it would have now."""
        entries = self.finals.entries.get(self.state.final_number or 0)
        if entries is None:
            entries = self.entrants.finalists(self.state.bots_in_final)
        return {version for _, version in entries}

    @property
    def latest_final(self) -> int | None:
        """The number of the latest final that is over."""
        return max(self.finals.finished, default=None)

    @property
    def deciding_final(self) -> int | None:
        """The final whose standings are the arena's: one that is over, until the arena is reopened."""
        number = self.state.final_number
        return number if number in self.finals.finished else None
