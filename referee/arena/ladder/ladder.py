"""The ladder's loop, which plays one table after another for as long as the arena runs."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from referee.arena.ladder.matchmaking import Matchmaker, on_elo_scale
from referee.arena.ladder.model_tables import play_through_outages
from referee.arena.ladder.roster import Roster
from referee.arena.retries import pause_s
from referee.inputs.errors import MachineError
from referee.inputs.text import printable
from referee.match.record import Record
from referee.match.scheduled import BotId, ScheduledMatch
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.match_runner import play_block
from referee.runtime.seats.factory import new_seat
from referee.store.arena_state import ArenaState
from referee.store.published_matches import PublishedMatches
from referee.store.stored_match import pack
from referee.store.tournament_state import TournamentState
from referee.tournament.results import Results
from referee.tournament.schedule import Scheduler, Table, scheduler_of
from referee.tournament.stage_runner import StageRunner
from referee.workers.pool import BLOCK_DEALS

log = logging.getLogger(__name__)

_IDLE_S = 1.0


class Ladder:
    """The scheduler of an arena's matches.

    Each table gets deals of its own, and is published only once it is over.
    """

    def __init__(
        self,
        state: TournamentState,
        roster: Roster,
        runner: StageRunner,
        show: Callable[[LiveUpdate], None],
        on_news: Callable[[], None],
    ) -> None:
        self._matchmaker = Matchmaker()
        self._state = state
        self._scheduler = scheduler_of(state)
        self._roster = roster
        self._runner = runner
        self._store = runner.store
        self._published = PublishedMatches(runner.store)
        self._show = show
        self._on_news = on_news
        self._bots: tuple[BotId, ...] | None = None
        self._bots_at_start = earlier.bots if (earlier := TournamentState.find(runner.store)) else ()
        self._busy: set[BotId] = set()
        self._arena_state = ArenaState(runner.store)
        self._open_tables = [Table(bots, deals) for bots, deals in self._arena_state.open_tables]
        self._close_tables_of_other_settings()

    def bots_in_play(self) -> set[BotId]:
        return {bot for table in self._open_tables for bot in table.bots}

    def _close_tables_of_other_settings(self) -> None:
        """A table that was begun before the tournament file changed is published as far as it got."""
        earlier = TournamentState.find(self._store)
        if earlier is None or _table_settings(earlier) == _table_settings(self._state):
            return
        with self._store.transaction():
            for table in self._open_tables:
                self._published.add(self._played_keys(scheduler_of(earlier), table))
            self._save_open_tables([])
        self._open_tables.clear()

    def _played_keys(self, scheduler: Scheduler, table: Table) -> list[bytes]:
        keys = (scheduled.key for scheduled in scheduler.matches(table))
        return [key for key in keys if self._store.faults(key) is not None]

    def update_ratings(self, results: Results) -> None:
        merits = {BotId(row.bot, row.hash): results.merit(row) for row in results.standings}
        self._matchmaker.rate(on_elo_scale(merits) if results.rank_by == "payoff" else merits)

    def follow_roster(self) -> None:
        """If the roster has changed, make only the matches between the bots' current versions count.

        Once a final is called, the ladder stays as it stood, since a new version would have no result on it.
        """
        bots = self._roster.bots
        if self._arena_state.final_number and (earlier := self._bots or self._bots_at_start):
            bots = earlier
        if self._bots == bots:
            return
        with self._store.transaction():
            replace(self._state, bots=bots, seed=replace(self._state.seed, entered_while_secret=bots)).save(
                self._store
            )
            meetings = self._published.reschedule(bots, self._state.config)
        named_opponents = self._state.marking.scheme.beats if self._state.marking else ()
        self._bots, self._matchmaker = bots, Matchmaker(meetings, named_opponents)
        self._on_news()

    async def run(self, jobs: int) -> None:
        unfinished, self._busy = list(self._open_tables), set()
        async with asyncio.TaskGroup() as group:
            for _ in range(jobs):
                group.create_task(self._play_tables(unfinished, group))

    async def _play_tables(self, unfinished: list[Table], group: asyncio.TaskGroup) -> None:
        """If the store fails, this ends with its table still open, and the next `run` goes on with that."""
        failures = 0
        while True:
            table = unfinished.pop() if unfinished else await self._next_table()
            remotes = {bot for bot in table.bots if bot not in self._roster.programs}
            if not remotes and (models := self._models_among(table.bots)):
                self._busy |= models
                group.create_task(self._play_with_models(table, models))  # it needs no job while it waits
                continue
            self._busy |= remotes
            try:
                await (self._play_with_remote_bots(table) if remotes else self._play_on_workers(table))
            except (MachineError, OSError) as error:
                log.error("%s", printable(str(error)))
                self._close(table, keys=[])  # in part of a table, the bots have not had the same dice
                with suppress(MachineError):  # the next table will report it
                    await self._roster.repair()
                failures += 1
                await asyncio.sleep(pause_s(failures))
            else:
                failures = 0
                self._close(table, self._played_keys(self._scheduler, table))
            finally:
                self._busy -= remotes

    async def _next_table(self) -> Table:
        roster, size, rested = self._roster, self._scheduler.table_size, False
        while True:
            roster.changed.clear()
            self.follow_roster()
            available = [bot for bot in roster.bots if roster.is_available(bot) and bot not in self._busy]
            if not (fields := [field for field in self._fields(available) if len(field) >= size]):
                rest_s = _IDLE_S
            elif rested:
                break
            else:
                rest_s = self._matchmaker.rest_s(available)
            if not rest_s:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(roster.changed.wait(), rest_s)
            rested = True
        first = self._matchmaker.table(available, 1)[0]
        field = next((field for field in fields if first in field), fields[0])
        bots, deals = self._matchmaker.table(field, size), self._state.schedule.deals
        self._matchmaker.count(bots, deals * self._scheduler.matches_a_deal)
        if any(bot in roster.remotes for bot in bots):
            deals *= self._scheduler.matches_a_deal
        with self._store.transaction():
            table = Table(bots, self._arena_state.take_deals(deals))
            self._save_open_tables([*self._open_tables, table])
        self._open_tables.append(table)
        return table

    def _fields(self, available: list[BotId]) -> list[list[BotId]]:
        """The groups that a table can be chosen from.

        A model meets no remote bot, since that could leave in mid-match and waste what was paid for.
        """
        models, remotes = self._models_among(available), self._roster.remotes.keys() & available
        if not (models and remotes):
            return [available]
        return [[bot for bot in available if bot not in left_out] for left_out in (models, remotes)]

    def _models_among(self, bots: Sequence[BotId]) -> set[BotId]:
        models = self._runner.models
        return {bot for bot in bots if models.seats_a_model([bot])} if models else set()

    async def _play_with_models(self, table: Table, models: set[BotId]) -> None:
        """A table that cannot be finished stays open for the next start, and its models stay busy."""
        if await play_through_outages(lambda: self._play_on_workers(table)):
            self._close(table, self._played_keys(self._scheduler, table))
            self._busy -= models

    async def _play_on_workers(self, table: Table) -> None:
        """Play a table of local bots.

        A live match reveals its dice, so only the last match of each deal is shown live.
        """
        blocks = list(self._scheduler.blocks(table, lambda key: self._store.faults(key) is None, BLOCK_DEALS))
        for index, block in enumerate(blocks, 1):
            if set(table.bots) <= set(self._roster.bots):
                is_last = all(later[0].deal != block[0].deal for later in blocks[index:])
                await self._runner.play_block(block, self._show if is_last else None)

    async def _play_with_remote_bots(self, table: Table) -> None:
        """Play a table that has a remote bot.

        Such a bot's memory cannot be wiped, so each deal is played only once, and the seating changes from
        one deal to the next.
        """
        roster, config, seatings = self._roster, self._state.config, self._scheduler.matches_a_deal
        runtime, remotes = (
            roster.builder.runtime,
            {bot: roster.remotes[bot] for bot in table.bots if bot in roster.remotes},
        )
        if not all(map(roster.is_available, table.bots)):
            return
        blocks: dict[Sequence[BotId], list[ScheduledMatch]] = {}
        for index, scheduled in enumerate(self._scheduler.matches(table)):
            if index % seatings == index // seatings % seatings and self._store.faults(scheduled.key) is None:
                blocks.setdefault(scheduled.bots, []).append(scheduled)
        for bots, matches in blocks.items():
            seats = [
                remotes.get(bot) or new_seat(runtime, roster.programs[bot], config.limits) for bot in bots
            ]
            containment = runtime.containment(config.limits)
            await play_block(matches, seats, containment, self._store_record, self._show)

    def _store_record(self, record: Record) -> None:
        self._store.add(pack(record), record.scheduled.config)

    def _close(self, table: Table, keys: list[bytes]) -> None:
        """Take the table off the open ones, and publish the matches with those keys."""
        self.follow_roster()
        with self._store.transaction():
            self._published.add(keys)
            self._save_open_tables([other for other in self._open_tables if other != table])
        self._open_tables.remove(table)
        self._on_news()

    def _save_open_tables(self, tables: list[Table]) -> None:
        self._arena_state.set_open_tables((table.bots, table.deals) for table in tables)


def _table_settings(state: TournamentState) -> tuple[object, ...]:
    """What decides which matches a table plays."""
    return state.config.digest, state.schedule.partners, state.schedule.seatings
