"""A proposal's version of a bot against the previous one, on the same deals and with the same opponents."""

from collections.abc import Sequence
from itertools import combinations, islice

from referee.authoring.analyse import WorstMove, analyse_record
from referee.game.registry import find_game
from referee.match.scheduled import BotId
from referee.stats.estimate import Estimate
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament import pairings
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.tabulate import tally_tables

_WORST_MOVES = 3
_ANALYSED_MATCHES = 6


def comparison_tables(state: TournamentState, new: BotId, previous: BotId, deals: int) -> list[Table]:
    """The two versions meet each other, and then each meets every table of the other bots."""
    others, size = [bot for bot in state.bots if bot != new], scheduler_of(state).table_size
    groups = [
        tuple(others[index] for index in group)
        for group in pairings.groups(len(others), size - 1, state.schedule.tables)
    ]
    seated = [(new, previous, *rest) for rest in islice(combinations(others, size - 2), len(groups))]
    seated += [(version, *group) for group in groups for version in (new, previous)]
    return [Table(bots, range(1, deals + 1)) for bots in seated]


def change_in_merit(
    store: Store, state: TournamentState, tables: Sequence[Table], new: BotId, previous: BotId
) -> Estimate | None:
    """How far the new version is above the previous one, in Elo or in payoff.

    None if one of the versions has played no match.
    """
    tally = tally_tables(store, scheduler_of(state), (previous, *state.bots), tables)
    if not (tally.rows[new.name].matches and tally.rows[previous.name].matches):
        return None
    measure = tally.mean_payoffs(adjusted=True) if state.ranks_by_payoff else tally.ratings()
    return measure.lead(tally.numbers[new.name], tally.numbers[previous.name])


def worst_moves(store: Store, game: str, bot: str) -> list[WorstMove]:
    """The costliest moves of the few matches in which the bot ranked lowest, if the game has an evaluator."""
    if not find_game(game).evaluator:
        return []
    own = [result for result in store.results() if bot in result.bots]
    own.sort(key=lambda result: -result.ranks[result.bots.index(bot)])
    moves = [
        move
        for result in own[:_ANALYSED_MATCHES]
        for move in analyse_record(store.folder, result.id, bot, _WORST_MOVES).worst
    ]
    return sorted(moves, key=lambda move: -move.mistake.decision.cost)[:_WORST_MOVES]
