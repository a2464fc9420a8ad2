"""What an Épervier position promises the attackers, in points."""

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

_LEADS = (1.0, 0.3, 0.15, 0.1, 0.05, 0.05, 0.05, 0.05)
"""A seat's pawns share one roll, so each after the best placed has less of its own chance."""
_SECOND_CHANCE = 0.25
"""That a pawn which is too far for one roll still gets home."""
_IN_RESERVE = 0.3
_AS_DECOY = 0.1
"""What a pawn is worth besides its present chance: on the start line, and in the field."""


@cache
def _steps(square: str) -> dict[str, int]:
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
    """That a lone pawn, about to roll, gets home: at once, or by way of the best square within its roll."""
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
    def __init__(self, finish_points: Sequence[int], weights: Sequence[float]) -> None:
        """`weights` says what a point for each seat is worth to the one who asks."""
        self._weights = weights
        usual = sum(finish_points) / len(finish_points) or 1
        self._home = {
            s: finish_points[column] / usual for s, (column, row) in _PLACE.items() if row == FINISH
        }
        self._known: dict[tuple[tuple[str, ...], str], float] = {}

    def attackers_next(self, pawns: Pawns, hawk: str) -> float:
        return sum([w * self.of_seat(own, hawk) for w, own in zip(self._weights, pawns, strict=True) if own])

    def hawk_next(self, pawns: Pawns, hawk: str) -> float:
        """Less what the hawk may expect to take: the dearest one or two pawns within each roll."""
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
        dearest = cost = 0.0
        for pips, loss, own_loss in sorted(hunts):
            if loss > dearest:
                value -= (own_loss - cost) * _AT_LEAST[pips]
                dearest, cost = loss, own_loss
        return value

    def of_seat(self, pawns: tuple[str, ...], hawk: str) -> float:
        if (value := self._known.get((pawns, hawk))) is None:
            value, chances = 0.0, []
            for pawn in pawns:
                if ROW[pawn] == FINISH:
                    value += self._home[pawn]
                else:
                    chances.append((_chance(pawn, hawk), _IN_RESERVE if ROW[pawn] == START else _AS_DECOY))
            chances.sort(reverse=True)
            for lead, (chance, otherwise) in zip(_LEADS, chances, strict=False):
                value += lead * chance + (1 - lead * chance) * otherwise
            self._known[pawns, hawk] = value
        return value
