"""The board's geometry, on bitboards. A set of squares is a mask: an int with one bit for each square."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from referee.games.strategie.rules.board import Board, square_at
from referee.games.strategie.rules.kinds import ACTIONS, FLAG, MINE, SNIPER

FAR = 99
"""The distance to a square that cannot be reached."""
_COLUMN = square_at(1, 0)


def mask_of(squares: Iterable[int]) -> int:
    return sum([1 << square for square in squares])


def squares_of(mask: int) -> Iterator[int]:
    while mask:
        square = mask.bit_length() - 1
        mask ^= 1 << square
        yield square


class Geometry:
    """One board's geometry: where a piece can walk, what it can attack, and how far apart squares are."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self._all = mask_of(board.ground)
        self.around = {
            square: [to for to, _, _ in board.neighbours[square]] for square in sorted(board.ground)
        }
        self._around_mask = {square: mask_of(around) for square, around in self.around.items()}
        self.distances = lru_cache(maxsize=1024)(self._distances)
        self._lines = lru_cache(maxsize=None)(self._line_masks)

    def next_to(self, mask: int) -> int:
        """The squares that are one step from any of these."""
        return (mask << 1 | mask >> 1 | mask << _COLUMN | mask >> _COLUMN) & self._all

    def walk(self, origin: int, steps: int, occupied: int) -> int:
        """The squares within so many steps, the origin included."""
        reached = 1 << origin
        if steps:
            reached |= self._around_mask[origin] & ~occupied
        for _ in range(steps - 1):
            reached |= self.next_to(reached) & ~occupied
        return reached

    def paths(self, origin: int, steps: int, occupied: int) -> dict[int, tuple[int, ...]]:
        """The same squares as `walk`, each with a shortest path there that starts with the origin."""
        found: dict[int, tuple[int, ...]] = {origin: (origin,)}
        front = [origin]
        for square in front:
            if len(path := found[square]) <= steps:
                for to in self.around[square]:
                    if to not in found and not occupied >> to & 1:
                        found[to] = (*path, to)
                        front.append(to)
        return found

    def targets(self, square: int, kind: str, occupied: int) -> int:
        """The squares that such a piece could attack without a step."""
        if kind != SNIPER:
            return self._around_mask[square]
        west, south, north, east = self._lines(square)
        seen = 0
        for line in (west, south):  # the nearest piece on these has the highest bit
            nearest = max((line & occupied).bit_length() - 1, 0)
            seen |= line >> nearest << nearest
        for line in (north, east):  # and on these the lowest
            pieces = line & occupied
            seen |= line & (pieces ^ (pieces - 1))
        return seen

    def reach(self, origin: int, kind: str, occupied: int) -> int:
        """The squares that such a piece could attack in one turn."""
        if kind in (FLAG, MINE):
            return 0
        if kind != SNIPER:
            return self.next_to(self.walk(origin, ACTIONS[kind] - 1, occupied))
        others = occupied & ~(1 << origin)
        seen = self.targets(origin, kind, others)
        for square in self.around[origin]:
            if not others >> square & 1:
                seen |= self.targets(square, kind, others)
        return seen

    def _line_masks(self, square: int) -> list[int]:
        return [mask_of(line) for line in self.board.lines_of_fire[square]]

    def _distances(self, sources: int, walls: int = 0) -> dict[int, int]:
        """The steps from the nearest source to each square. A path may end on a wall, but not cross it."""
        distances = dict.fromkeys(self.around, FAR)
        front = list(squares_of(sources))
        distances.update(dict.fromkeys(front, 0))
        closed = set(squares_of(walls))
        for square in front:
            for to in self.around[square]:
                if distances[to] == FAR:
                    distances[to] = distances[square] + 1
                    if to not in closed:
                        front.append(to)
        return distances
