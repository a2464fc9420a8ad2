"""The parts of a running arena that its gRPC service and its web pages both use."""

from dataclasses import dataclass
from typing import NamedTuple

from referee.arena.ladder.roster import Roster
from referee.arena.server.final import Finals
from referee.arena.server.live_feed import LiveFeed
from referee.arena.server.mark_reader import Marks, read_marks
from referee.arena.server.match_reader import MatchReader
from referee.arena.server.submissions import Submissions
from referee.store.arena_state import ArenaState
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants, Entry
from referee.store.store import Store
from referee.store.uploads import Upload, UploadOutcome
from referee.tournament.config import Tournament


class Verdict(NamedTuple):
    """What became of an upload, and what it counts for. `arena.proto` explains each field."""

    accepted: bool
    bot: str
    version: int
    entrant: str
    missed_final: int
    coming_final: int


@dataclass(frozen=True)
class Services:
    """What a request may read and change."""

    tournament: Tournament
    store: Store
    roster: Roster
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

    def names_of_team(self, entrant: Entrant) -> str:
        return ", ".join(member.name for member in self.entrants.team_of(entrant))

    def finalists(self) -> list[Entry]:
        """The versions that the final has if it has begun, and otherwise those that it would have now."""
        entries = self.finals.entries.get(self.state.final_number or 0)
        return self.entrants.finalists(self.state.bots_in_final) if entries is None else entries

    async def marks(self, final: int) -> tuple[Marks | None, list[Entry]]:
        """The marks of a final that is over or, with 0, of the ladder, and the bots whose marks count."""
        if final:
            return await read_marks(self.finals.finished[final]), self.finals.entries[final]
        return await read_marks(self.store.folder), self.entrants.counted_on_ladder()

    def verdict(self, upload: Upload) -> Verdict:
        final = self.state.final_number or 0
        entries = self.finals.entries.get(final)
        is_in_time = entries is None or any(own[:2] == (upload.bot, upload.version) for _, own in entries)
        return Verdict(
            accepted=upload.outcome is UploadOutcome.ACCEPTED,
            bot=upload.bot,
            version=upload.version,
            entrant=self.names_of_team(upload.entrant),
            missed_final=0 if is_in_time else final,
            coming_final=final if is_in_time else 0,
        )

    @property
    def latest_final(self) -> int | None:
        """The number of the latest final that is over."""
        return max(self.finals.finished, default=None)

    @property
    def deciding_final(self) -> int | None:
        """The final whose standings are the arena's: one that is over, until the arena is reopened."""
        number = self.state.final_number
        return number if number in self.finals.finished else None
