"""A proposal's version of a bot against the previous one, on the same deals and with the same opponents."""

from collections.abc import Sequence
from itertools import combinations, islice
from typing import NamedTuple

from referee.game.registry import find_game
from referee.match.scheduled import BotId
from referee.stats.ratings import ELO_PER_LOGIT
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tools.analyse import WorstMove, analyse_record
from referee.tournament import pairings
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.standings import Scoreboard

_WORST_MOVES = 3
_ANALYSED_MATCHES = 6


class RatingChange(NamedTuple):
    """How many Elo the new version is above the previous one."""

    value: float
    margin: float | None
    """Half the width of the 95% interval. None if there are too few different deals."""

    @property
    def is_gain(self) -> bool:
        return self.margin is not None and self.value > self.margin

    @property
    def is_loss(self) -> bool:
        return self.margin is not None and -self.value > self.margin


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


def rating_change(
    store: Store, state: TournamentState, tables: Sequence[Table], new: BotId, previous: BotId
) -> RatingChange | None:
    """None if one of the versions has played no match."""
    names = [new.name, previous.name, *(bot.name for bot in state.bots if bot != new)]
    scheduler, board = scheduler_of(state), Scoreboard(state.config.rules, names)
    keys = (scheduled.key for table in tables for scheduled in scheduler.matches(table))
    board.add_all(store.result(key) for key in keys if store.faults(key) is not None)
    if not (board.rows[new.name].matches and board.rows[previous.name].matches):
        return None
    ratings = board.rating_data.ratings()
    margin = ratings.fit.margin_between(0, 1)
    return RatingChange(
        ratings.of(0).value - ratings.of(1).value, None if margin is None else margin * ELO_PER_LOGIT
    )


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
