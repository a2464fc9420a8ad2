"""Plays what a schedule still lacks, on several workers, and stores each match as it comes."""

import asyncio
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from referee.inputs.errors import InputError, MachineError
from referee.match import dice
from referee.players.program import Program
from referee.tournament.file import Tournament
from referee.tournament.packing import Packed
from referee.tournament.pool import LocalWorker, WorkerLostError
from referee.tournament.schedule import BLOCK_DEALS, Block, Dealer, round_robin
from referee.tournament.store import Store

_ATTEMPTS = 3

Progress = Callable[[int, int], None]
"""Told how many matches are played, and how many are scheduled."""


def count_matches(tournament: Tournament, bots: int) -> int:
    dealer = Dealer(tournament.terms, "", tournament.form.partners == "mixed")
    if bots < dealer.table_size:
        raise InputError(
            f"{tournament.path}: bots: a table needs {dealer.table_size} bots and there are {bots}; "
            "a bot may be listed more than once"
        )
    return math.comb(bots, dealer.table_size) * tournament.form.deals * dealer.matches_a_deal


async def run(
    tournament: Tournament, bots: list[Program], store: Store, jobs: int, progress: Progress
) -> None:
    form = tournament.form
    with store.transaction():
        if form.seed is None and store.fact("drawn_seed") is None:
            store.set_fact("drawn_seed", dice.draw_seed())
        dealer = Dealer(tournament.terms, form.seed or store.fact("drawn_seed"), form.partners == "mixed")
        description = {
            "name": tournament.name,
            "format": form.format,
            "deals": form.deals,
            "terms": tournament.terms.to_json(),
            "bots": [bot.identity.name for bot in bots],
        }
        store.set_fact("tournament", description)
        store.clear_schedule()
        for table in round_robin(bots, dealer.table_size, form.deals):
            store.extend_schedule(fixture.key for fixture in dealer.fixtures(table))
    played, scheduled = store.played(), store.scheduled()
    progress(played, scheduled)

    def keep(packed: Packed) -> None:
        nonlocal played
        store.add(packed, tournament.terms)
        played += 1
        progress(played, scheduled)

    most_deals = max(1, min(BLOCK_DEALS, math.ceil((scheduled - played) / jobs)))
    tables = round_robin(bots, dealer.table_size, form.deals)
    blocks = (block for table in tables for block in dealer.blocks(table, store.has, most_deals))
    lanes = [asyncio.create_task(_lane(blocks, store, keep)) for _ in range(jobs)]
    try:
        await asyncio.gather(*lanes)
    finally:
        for lane in lanes:
            lane.cancel()
        await asyncio.wait(lanes)


async def _lane(blocks: Iterator[Block], store: Store, keep: Callable[[Packed], None]) -> None:
    worker = LocalWorker()
    try:
        for block in blocks:
            await _see_through(block, worker, store, keep)
    finally:
        await worker.stop()


async def _see_through(
    block: Block, worker: LocalWorker, store: Store, keep: Callable[[Packed], None]
) -> None:
    """A match that a worker was lost in is void, and is played again."""
    losses: list[bytes] = []
    while block.fixtures:
        try:
            return await worker.play(block, keep)
        except WorkerLostError as loss:
            block = replace(block, fixtures=tuple(f for f in block.fixtures if not store.has(f.key)))
            losses += [fixture.key for fixture in block.fixtures[:1]]
            if block.fixtures and losses.count(losses[-1]) >= _ATTEMPTS:
                raise MachineError(
                    f"match {block.fixtures[0].id} could not be played in {_ATTEMPTS} attempts: {loss}. "
                    "It is not scored, and what was played is kept"
                ) from None
    return None
