"""Épervier's `search` bot.

It uses expectimax: an attacker's whole turn, then the hawk's best reply to each roll.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from referee.bots.budget import Budget
from referee.bots.search import SearchBot, Searcher
from referee.games.epervier.bots.evaluation import Pawns, PositionValues
from referee.games.epervier.move_text import parse_walk
from referee.sdk import EpervierState, MatchStart, Turn

_MOST_FIRST_HALVES = 24
_MOST_DEEPENED = 40
_OTHER_ATTACKERS_WEIGHT = 0.2
"""How much an attacker minds the other attackers' points, all together, when its own count for 1."""
_ROLL_OF = {pips: (pips // 2, pips - pips // 2) for pips in range(2, 13)}


class _Line(NamedTuple):
    """A sequence of moves within one turn, with its estimated value."""

    value: float
    moves: tuple[str, ...]


class EpervierSearch(SearchBot):
    """The built-in `search`, for Épervier."""

    def new_searcher(self) -> Searcher:
        return _Searcher(self.match, self.random)


class _Searcher:
    decisions_left = 30

    def __init__(self, match: MatchStart, random: Random) -> None:
        self._match = match
        self._random = random
        self._seats = range(1, match.seats + 1)
        self._planned: tuple[str, ...] = ()

    def choose(self, turn: Turn, budget: Budget) -> str:
        state = EpervierState(self._match, turn)
        planned, self._planned = self._planned, ()
        if state.phase == "square":
            return self._random.choice(["d13", "e13"])
        if state.phase == "colour":
            return max(turn.moves, key=_distance_from_centre)
        if len(state.dice) == 1 and planned and planned[0] in turn.moves:
            return planned[0]
        other_weight = -_OTHER_ATTACKERS_WEIGHT / max(self._match.seats - 2, 1)
        weights = [1.0 if state.seat in (seat, state.hawk_seat) else other_weight for seat in self._seats]
        values_of = PositionValues(self._match.options.epervier.finish_points, weights)
        if state.seat == state.hawk_seat:
            return self._hunt(state, values_of, budget)[1]
        first, *rest = self._attack(state, values_of, budget)
        self._planned = tuple(rest)
        return first

    def _hunt(self, state: EpervierState, values_of: PositionValues, budget: Budget) -> tuple[float, str]:
        """The hawk's walk that leaves the attackers the lowest value, and that value.

        Captures are tried first, in case time runs out.
        """
        pawns = self._pawns(state)
        best = (float("inf"), "")
        for move in sorted(state.moves(), key=lambda move: -move.count("x")):
            walk = parse_walk(move)
            best = min(best, (values_of.attackers_next(_without(pawns, walk.captures), walk.target), move))
            if budget.late:
                break
        return best

    def _attack(self, state: EpervierState, values_of: PositionValues, budget: Budget) -> tuple[str, ...]:
        lines = self._quick_estimates(state, (), values_of, budget)
        if budget.late:
            return lines[0].moves
        whole = [line for line in lines if parse_walk(line.moves[0]).pips == sum(state.dice)]
        # A first half looks better the smaller its die, so the two dice are tried alternately.
        halves = _interleaved_by_die(
            [line for line in lines if parse_walk(line.moves[0]).pips != sum(state.dice)]
        )
        for tried, half in enumerate(halves[:_MOST_FIRST_HALVES]):
            if budget.late or (tried >= 2 and budget.used(0.4)):
                break
            after = state.play(half.moves[0])
            second = after.seat == state.seat and len(after.dice) == 1
            whole += self._quick_estimates(after, half.moves, values_of, budget)[:4] if second else [half]
        whole.sort(reverse=True)
        deepened: dict[tuple[str, ...], _Line] = {}
        for line in whole[:_MOST_DEEPENED]:
            if budget.used():
                break
            if (key := tuple(sorted(line.moves))) not in deepened:
                value = self._against_replies(state, line.moves, values_of, budget)
                if value is None:
                    break
                # The quick and the deep estimate err differently, so their mean plays better than either.
                deepened[key] = _Line((value + line.value) / 2, line.moves)
        return max(deepened.values() or whole or lines).moves

    def _quick_estimates(
        self, state: EpervierState, before: tuple[str, ...], values_of: PositionValues, budget: Budget
    ) -> list[_Line]:
        """Each move with a quick estimate, best first."""
        pawns, hawk, index = self._pawns(state), state.hawk, state.seat - 1
        lines = []
        for move in reversed(state.moves()):
            origin, target, _, _ = parse_walk(move)
            own = tuple([target if pawn == origin else pawn for pawn in pawns[index]])
            value = values_of.hawk_next((*pawns[:index], own, *pawns[index + 1 :]), hawk)
            lines.append(_Line(value, (*before, move)))
            if budget.late:
                break
        budget.spend(len(lines))
        return sorted(lines, reverse=True)

    def _against_replies(
        self, state: EpervierState, moves: Sequence[str], values_of: PositionValues, budget: Budget
    ) -> float | None:
        """The value of the moves after the hawk's best reply, averaged over the hawk's rolls.

        It is None if time ran out, or if there are other attackers, who may play before the hawk.
        """
        if self._match.seats > 2:
            return None
        after = state
        for move in moves:
            after = after.play(move)
        if len(after.grid) > len(state.grid):
            return values_of.attackers_next(_moved(self._pawns(state), moves), state.hawk)
        chances = dict.fromkeys(_ROLL_OF, 0.0)
        for dice, chance in after.rolls():
            chances[sum(dice)] += chance
        own = after.attackers(state.seat)
        mean = 0.0
        for pips, chance in chances.items():
            if budget.late:
                return None
            walks = [parse_walk(move) for move in after.roll(_ROLL_OF[pips]).moves()]
            most = max(len(walk.captures) for walk in walks)
            left = {
                captures: tuple([pawn for pawn in own if pawn not in captures])
                for captures in {walk.captures for walk in walks}
                if len(captures) >= max(most - 1, min(most, 1))
            }
            values = [values_of.of_seat(left[w.captures], w.target) for w in walks if w.captures in left]
            mean += chance * min(values)
            budget.spend(3 + len(walks) // 6)
        return mean

    def _pawns(self, state: EpervierState) -> Pawns:
        return tuple([state.attackers(seat) for seat in self._seats])


def _moved(pawns: Pawns, moves: Sequence[str]) -> Pawns:
    for origin, target, _, _ in map(parse_walk, moves):
        pawns = tuple(tuple(target if pawn == origin else pawn for pawn in own) for own in pawns)
    return pawns


def _interleaved_by_die(lines: Sequence[_Line]) -> list[_Line]:
    taken: Counter[int] = Counter()

    def place(line: _Line) -> int:
        taken[pips := parse_walk(line.moves[0]).pips] += 1
        return taken[pips]

    return sorted(lines, key=place)


def _distance_from_centre(colour: str) -> float:
    return sum(abs(ord(column) - ord("a") - 3.5) for column in colour)


@lru_cache(maxsize=256)
def _without(pawns: Pawns, captures: tuple[str, ...]) -> Pawns:
    return tuple([tuple([pawn for pawn in own if pawn not in captures]) for own in pawns])
