"""What stays the same through a Stratégie match: the ground, the sides and what beats what."""

from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from referee.sdk import MatchStart

_FAR = 99
_SNIPER_RANGE = 8
_DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))


class Terrain:
    """The board's geometry and the table of fights, as one seat needs them for a whole match."""

    def __init__(self, match: MatchStart) -> None:
        options = match.options.strategie
        self.ground = frozenset(square.name for square in options.squares)
        self.zone_of = {square.name: square.zone for square in options.squares}
        self.around, self._lines = _geometry(self.ground)
        self.beats = {kind.name: frozenset(kind.beats) for kind in options.kinds}
        self.actions = {kind.name: kind.actions for kind in options.kinds}
        own_side = match.sides[match.seat - 1]
        self.enemies = frozenset(seat for seat, side in enumerate(match.sides, 1) if side != own_side)

    def walks(self, origin: str, steps: int, occupied: Container[str]) -> dict[str, tuple[str, ...]]:
        """The squares within so many steps, the origin included, each with a shortest way there."""
        found: dict[str, tuple[str, ...]] = {origin: (origin,)}
        front = [origin]
        for square in front:
            if len(way := found[square]) <= steps:
                for to in self.around[square]:
                    if to not in found and to not in occupied:
                        found[to] = (*way, to)
                        front.append(to)
        return found

    def in_sights(self, square: str, occupied: Container[str], vacated: str = "") -> Iterator[str]:
        """The squares along each line of fire, up to and including the first piece on it."""
        for line in self._lines[square]:
            for to in line:
                yield to
                if to in occupied and to != vacated:
                    break

    def reach(self, origin: str, kind: str, occupied: Container[str]) -> set[str]:
        """The squares that such a piece could attack in one turn."""
        if kind in ("flag", "mine"):
            return set()
        stands = self.walks(origin, self.actions[kind] - 1, occupied)
        if kind == "sniper":
            return {to for square in stands for to in self.in_sights(square, occupied, origin)}
        return {to for square in stands for to in self.around[square]}

    def distances(self, sources: Iterable[str], walls: frozenset[str] = frozenset()) -> dict[str, int]:
        return _distances(self.ground, frozenset(sources), walls)


def _shifted(square: str, across: int, up: int) -> str:
    return f"{chr(ord(square[0]) + across)}{int(square[1:]) + up}"


@lru_cache(maxsize=8)
def _geometry(ground: frozenset[str]) -> tuple[dict[str, list[str]], dict[str, list[list[str]]]]:
    def line(square: str, across: int, up: int, length: int) -> list[str]:
        squares = (_shifted(square, across * n, up * n) for n in range(1, length + 1))
        return [to for to in squares if to in ground]

    around = {square: [to for way in _DIRECTIONS for to in line(square, *way, 1)] for square in ground}
    return around, {square: [line(square, *way, _SNIPER_RANGE) for way in _DIRECTIONS] for square in ground}


@lru_cache(maxsize=2048)
def _distances(ground: frozenset[str], sources: frozenset[str], walls: frozenset[str]) -> dict[str, int]:
    around = _geometry(ground)[0]
    distances = dict.fromkeys(ground, _FAR) | dict.fromkeys(sources, 0)
    front = list(sources)
    for square in front:
        for to in around[square]:
            if distances[to] == _FAR:
                distances[to] = distances[square] + 1
                if to not in walls:
                    front.append(to)
    return distances
