"""The evaluation function of Épervier's `search`: the points that the attackers can expect."""

from collections.abc import Sequence
from functools import cache

Pawns = tuple[tuple[str, ...], ...]
"""Each seat's squares, seat 1 first."""

START, FINISH = 1, 13
_PLACE = {f"{name}{row}": (column, row) for column, name in enumerate("abcdefgh") for row in range(1, 14)}
ROW = {square: row for square, (_, row) in _PLACE.items()}
_FIELD = [square for square, row in ROW.items() if START < row < FINISH]
_SUMS = {pips: (6 - abs(pips - 7)) / 36 for pips in range(2, 13)}
_AT_LEAST = [sum(chance for pips, chance in _SUMS.items() if pips >= least) for least in range(64)]
"""For each number, the chance that two dice make at least that many pips."""

_PAWN_WEIGHTS = (1.0, 0.3, 0.15, 0.1, 0.05, 0.05, 0.05, 0.05)
"""How much of its chance each pawn keeps, best placed first.

They fall because a seat's pawns share one roll.
"""
_SECOND_CHANCE = 0.25
"""The chance that a pawn which is too far for one roll still reaches the finish line."""
_IN_RESERVE = 0.3
"""What a pawn on the start line is worth, apart from its present chance of finishing."""
_AS_DECOY = 0.1
"""What a pawn in the field is worth, apart from its present chance of finishing."""


@cache
def _steps(square: str) -> dict[str, int]:
    """The distance from this square to every square."""
    column, row = _PLACE[square]
    return {other: abs(column - across) + abs(row - up) for other, (across, up) in _PLACE.items()}


@cache
def _refuges(hawk: str) -> list[tuple[float, str]]:
    """The field's squares, best first, by the chance that a pawn there outlives the hawk and scores."""

    def safety(square: str) -> float:
        home = _AT_LEAST[FINISH - ROW[square]]
        return (1 - _AT_LEAST[_steps(hawk)[square]]) * (home + (1 - home) * _SECOND_CHANCE)

    return sorted(((safety(square), square) for square in _FIELD), reverse=True)


@cache
def _chance(pawn: str, hawk: str) -> float:
    """The chance that a lone pawn which is about to roll reaches the finish line.

    It may do so at once, or by way of the safest square within its roll.
    """
    steps, needed = _steps(pawn), FINISH - ROW[pawn]
    chance = _AT_LEAST[needed]
    for safety, square in _refuges(hawk):
        if needed <= 2 or not safety:
            break
        if steps[square] < needed:
            chance += safety * (_AT_LEAST[steps[square]] - _AT_LEAST[needed])
            needed = steps[square]
    return chance


class PositionValues:
    """An evaluator of positions. A value is the weighted sum of the points that each seat can expect."""

    def __init__(self, finish_points: Sequence[int], weights: Sequence[float]) -> None:
        """`weights` says, for each seat, what one of its points is worth to the bot that is searching."""
        self._weights = weights
        usual = sum(finish_points) / len(finish_points) or 1
        self._home = {
            s: finish_points[column] / usual for s, (column, row) in _PLACE.items() if row == FINISH
        }
        self._known: dict[tuple[tuple[str, ...], str], float] = {}

    def attackers_next(self, pawns: Pawns, hawk: str) -> float:
        """The value of a position in which the attackers move next."""
        return sum([w * self.of_seat(own, hawk) for w, own in zip(self._weights, pawns, strict=True) if own])

    def hawk_next(self, pawns: Pawns, hawk: str) -> float:
        """The value of a position in which the hawk moves next.

        It subtracts what the hawk can expect to capture: for each roll, the most valuable one or two pawns
        within reach.
        """
        value, away = 0.0, _steps(hawk)
        prey = []
        for weight, own in zip(self._weights, pawns, strict=True):
            whole = self.of_seat(own, hawk)
            value += weight * whole
            for index, pawn in enumerate(own):
                if START < ROW[pawn] < FINISH:
                    prey.append((pawn, whole - self.of_seat(own[:index] + own[index + 1 :], hawk), weight))
        hunts = [(away[pawn], loss, loss * weight) for pawn, loss, weight in prey]
        hunts += [
            (away[first] + _steps(first)[second], loss + more, loss * weight + more * other_weight)
            for first, loss, weight in prey
            for second, more, other_weight in prey
            if away[first] <= away[second] and first != second
        ]
        largest_loss = cost = 0.0
        for pips, loss, own_loss in sorted(hunts):
            if loss > largest_loss:
                value -= (own_loss - cost) * _AT_LEAST[pips]
                largest_loss, cost = loss, own_loss
        return value

    def of_seat(self, pawns: tuple[str, ...], hawk: str) -> float:
        """The points that one seat can expect from its pawns."""
        if (value := self._known.get((pawns, hawk))) is None:
            value, chances = 0.0, []
            for pawn in pawns:
                if ROW[pawn] == FINISH:
                    value += self._home[pawn]
                else:
                    chances.append((_chance(pawn, hawk), _IN_RESERVE if ROW[pawn] == START else _AS_DECOY))
            chances.sort(reverse=True)
            for share, (chance, otherwise) in zip(_PAWN_WEIGHTS, chances, strict=False):
                value += share * chance + (1 - share * chance) * otherwise
            self._known[pawns, hawk] = value
        return value
