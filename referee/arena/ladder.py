"""Plays tables without end. Each has deals of its own, and is published only once it is over."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from referee.arena.matchmaking import Matchmaker
from referee.arena.published import Published
from referee.arena.roster import Roster
from referee.inputs.errors import MachineError
from referee.match.fixture import Fixture, Identity
from referee.players.conductor import Conductor, seated
from referee.players.process_seat import ProcessSeat
from referee.tournament.broadcast import Glimpse, broadcast
from referee.tournament.contest import Contest
from referee.tournament.packing import pack
from referee.tournament.runner import Runner
from referee.tournament.schedule import BLOCK_DEALS, Table

log = logging.getLogger(__name__)

_IDLE_S = 1.0
_AFTER_FAILURE_S = 30


class Ladder:
    def __init__(
        self,
        contest: Contest,
        roster: Roster,
        runner: Runner,
        show: Callable[[Glimpse], None],
        on_news: Callable[[], None],
    ) -> None:
        self.matchmaker = Matchmaker()
        self._contest = contest
        self._dealer = contest.dealer
        self._roster = roster
        self._runner = runner
        self._store = runner.store
        self._published = Published(runner.store)
        self._show = show
        self._on_news = on_news
        self._field: tuple[Identity, ...] | None = None
        self._busy: set[Identity] = set()
        self._open_tables = [
            Table(tuple(Identity(*bot) for bot in bots), range(first, stop))
            for bots, first, stop in self._store.fact("open_tables") or []
        ]

    def follow_roster(self) -> None:
        """The standings count the matches between the bots' present versions, and no others."""
        if self._field == (bots := self._roster.bots):
            return
        self._field, self.matchmaker = bots, Matchmaker()
        with self._store.transaction():
            replace(self._contest, bots=bots, seed=replace(self._contest.seed, witnesses=bots)).save(
                self._store
            )
            for seating, matches in self._published.reschedule(bots, self._contest.terms).items():
                self.matchmaker.count(seating, matches)
        self._on_news()

    async def run(self, lanes: int) -> None:
        unfinished = list(self._open_tables)
        async with asyncio.TaskGroup() as group:
            for _ in range(lanes):
                group.create_task(self._lane(unfinished))

    async def _lane(self, unfinished: list[Table]) -> None:
        while True:
            table = unfinished.pop() if unfinished else await self._next_table()
            remotes = {bot for bot in table.bots if bot not in self._roster.programs}
            self._busy |= remotes
            try:
                await (self._play_here(table) if remotes else self._play_on_workers(table))
            except MachineError as error:
                log.error("%s", error)
                await asyncio.sleep(_AFTER_FAILURE_S)
            finally:
                self._busy -= remotes
            self._publish(table)

    async def _next_table(self) -> Table:
        roster, size, rested = self._roster, self._dealer.table_size, False
        while True:
            roster.changed.clear()
            self.follow_roster()
            available = [bot for bot in roster.bots if roster.is_available(bot) and bot not in self._busy]
            rest_s = _IDLE_S if len(available) < size else 0 if rested else self.matchmaker.rest_s(available)
            if not rest_s:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(roster.changed.wait(), rest_s)
            rested = True
        bots, deals = self.matchmaker.table(available, size), self._contest.plan.deals
        self.matchmaker.count(bots, deals * self._dealer.matches_a_deal)
        if any(bot in roster.remotes for bot in bots):
            deals *= self._dealer.matches_a_deal
        first = self._store.fact("next_deal") or 1
        self._open_tables.append(table := Table(bots, range(first, first + deals)))
        with self._store.transaction():
            self._store.set_fact("next_deal", table.deals.stop)
            self._save_open_tables()
        return table

    async def _play_on_workers(self, table: Table) -> None:
        """A match is shown live only if it is its deal's last, since it shows the dice."""
        blocks = list(self._dealer.blocks(table, lambda key: self._store.faults(key) is None, BLOCK_DEALS))
        for index, block in enumerate(blocks, 1):
            if set(table.bots) <= set(self._roster.bots):
                is_last = all(later[0].deal != block[0].deal for later in blocks[index:])
                await self._runner.play_block(block, self._show if is_last else None)

    async def _play_here(self, table: Table) -> None:
        """A remote bot's memory cannot be wiped, so each deal is played once, the seatings taking turns."""
        roster, terms, turns = self._roster, self._contest.terms, self._dealer.matches_a_deal
        host, remotes = (
            roster.builder.host,
            {bot: roster.remotes[bot] for bot in table.bots if bot in roster.remotes},
        )
        if not all(map(roster.is_available, table.bots)):
            return
        blocks: dict[Sequence[Identity], list[Fixture]] = {}
        for index, fixture in enumerate(self._dealer.fixtures(table)):
            if index % turns == index // turns % turns and self._store.faults(fixture.key) is None:
                blocks.setdefault(fixture.bots, []).append(fixture)
        for bots, fixtures in blocks.items():
            seats = [
                remotes.get(bot) or ProcessSeat(host, roster.programs[bot], terms.limits) for bot in bots
            ]
            async with seated([seat for seat in seats if isinstance(seat, ProcessSeat)]):
                for fixture in fixtures:
                    if not all(seat.is_connected for seat in remotes.values()):
                        return
                    conductor = Conductor(fixture, seats, host.containment(terms.limits))
                    with broadcast(conductor, self._show):
                        self._store.add(pack(await conductor.play()), terms)

    def _publish(self, table: Table) -> None:
        self.follow_roster()
        self._open_tables.remove(table)
        keys = [f.key for f in self._dealer.fixtures(table) if self._store.faults(f.key) is not None]
        with self._store.transaction():
            self._published.add(keys)
            if set(table.bots) <= set(self._roster.bots):
                self._store.extend_schedule(keys)
            self._save_open_tables()
        self._on_news()

    def _save_open_tables(self) -> None:
        self._store.set_fact(
            "open_tables", [(t.bots, t.deals.start, t.deals.stop) for t in self._open_tables]
        )
