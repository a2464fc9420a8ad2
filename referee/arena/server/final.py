"""An arena's final: an ordinary tournament between its bots, in a folder of its own and on new deals."""

import logging
from functools import partial
from pathlib import Path

from referee.arena.ladder.roster import Roster
from referee.inputs.errors import InputError
from referee.store.arena_state import ArenaState
from referee.store.finals import FINAL
from referee.store.opening import open_store
from referee.store.published_matches import PublishedMatches
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament
from referee.tournament.run import RunOptions, play_tournament, with_seed
from referee.tournament.schedule import scheduler_of
from referee.workers.pool import Pool

log = logging.getLogger(__name__)


async def play_final(
    number: int, tournament: Tournament, roster: Roster, pool: Pool, secrets: list[Path]
) -> None:
    """Play that final, or what is left of it.

    Remote bots are left out, because all the tables play the same deals and a remote bot could remember them.
    """
    with open_store(roster.folder / FINAL, create=True, claim=True) as store:
        final_state = ArenaState(store)
        is_resumed = final_state.final_number == number
        state = TournamentState.load(store) if is_resumed else _new_state(tournament, roster, store)
        if not state.complete:
            if gone := [bot.name for bot in state.bots if bot not in roster.programs]:
                raise InputError(
                    f"{', '.join(gone)} can no longer play; reopen the arena, and call another final"
                )
            options = RunOptions(notify=lambda notice: log.info("The final begins. %s", notice))
            note_number = partial(final_state.set_final_number, number)
            await play_tournament(
                state, store, pool, roster.programs, secrets, roster.repair, options, note_number
            )
        PublishedMatches(store).replace_by_schedule()


def _new_state(tournament: Tournament, roster: Roster, store: Store) -> TournamentState:
    bots = tuple(bot for bot in roster.bots if bot in roster.programs)
    state = tournament.initial_state(bots, roster.excluded)
    if len(bots) < (size := scheduler_of(state).table_size):
        raise InputError(f"a table needs {size} bots")
    return with_seed(state, store, written=None, fresh=True)
