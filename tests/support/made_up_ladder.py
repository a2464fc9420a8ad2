"""A ladder of any length, filled without bots."""

import random
from dataclasses import replace
from hashlib import blake2b

from referee.match.faults import FaultReason, Violation
from referee.match.match import Match
from referee.match.scheduled import BotId
from referee.store.arena_state import ArenaState
from referee.store.published_matches import PublishedMatches
from referee.store.stored_match import pack
from referee.store.tournament_state import LADDER, FolderKind, Seed
from referee.tournament.config import load_tournament
from referee.tournament.schedule import Table, scheduler_of


def ladder_state(file, bots):
    """The state of an arena with that tournament file, and that many bots."""
    state = load_tournament(file).initial_state(tuple(BotId(f"bot {n}", "1") for n in range(bots)), ())
    schedule = replace(state.schedule, format=LADDER)
    return replace(state, schedule=schedule, kind=FolderKind.ARENA, seed=Seed("1", drawn=False))


def set_roster(store, state, bots):
    """What `Ladder.follow_roster` does to the store. Returns the new state."""
    state = replace(state, bots=tuple(bots))
    with store.transaction():
        state.save(store)
        PublishedMatches(store).reschedule(state.bots, state.config)
    return state


def played(scheduled, crash_chance=0.0):
    """The row of a match between players that move at random."""
    match, lots = Match(scheduled), random.Random(scheduled.key)
    while match.advance():
        if lots.random() < crash_chance:
            match.fault_answer(Violation(FaultReason.CRASH, "exited", stderr="a traceback"), 1)
        else:
            match.answer(lots.choice(match.moves), lots.randrange(500) / 10)
    return pack(match.record())


def copied(rows, scheduled):
    """One of these rows, with the key, deal and bots of another match. It cannot be replayed."""
    number = int.from_bytes(blake2b(scheduled.key, digest_size=7).digest())
    return rows[number % len(rows)]._replace(
        key=scheduled.key, deal=scheduled.deal, seed=scheduled.seed, bots=scheduled.bots, history_hash=number
    )


def add_table(store, state, bots, row_of=played):
    """Store and publish one table on new deals. Returns its number of matches."""
    with store.transaction():
        table = Table(tuple(bots), ArenaState(store).take_deals(state.schedule.deals))
        rows = [row_of(scheduled) for scheduled in scheduler_of(state).matches(table)]
        for row in rows:
            store.add(row, state.config)
        PublishedMatches(store).add(row.key for row in rows)
    return len(rows)
