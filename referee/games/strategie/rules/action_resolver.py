"""The effects of one action on the pieces: steps, combat, blasts and sacrifices."""

from collections.abc import Callable

from referee.games.strategie.rules.board import column_and_row, nine_squares
from referee.games.strategie.rules.kinds import BEATS, FLAG, MINE, SCOUT, TAKERS
from referee.games.strategie.rules.observations import Attacked, Blasted, Event, Removed, Sacrificed, Stepped
from referee.games.strategie.rules.position import Piece, Position


class ActionResolver:
    """A working copy of a position's pieces, which one action changes.

    It appends what happens to `events`.
    """

    def __init__(self, position: Position, events: list[Event]) -> None:
        self.options = position.options
        self.seat = position.seat
        self.pieces = position.pieces.copy()
        self.out = position.out
        self.events = events
        self.removed: list[Piece] = []

    def step(self, origin: int, target: int, steps: int) -> None:
        """Move a piece by one square. `steps` is how many it has taken in this turn, including this one."""
        piece = self.pieces.pop(origin)
        self.pieces[target] = piece if steps <= piece.most_steps else piece._replace(most_steps=steps)
        self.events.append(Stepped(self.seat, origin, target))

    def attack(self, origin: int, target: int) -> int:
        """Returns where the attacker stands afterwards, or 0 if it is gone."""
        attacker, defender = self._reveal(origin), self._reveal(target)
        self.events.append(Attacked(self.seat, origin, target, attacker.kind, defender.seat, defender.kind))
        if defender.kind == MINE and attacker.kind != SCOUT:
            self._set_off(target)
        elif defender.kind in (MINE, FLAG):
            if attacker.kind in TAKERS:
                self.remove(target)
        else:
            if defender.kind not in BEATS[attacker.kind]:
                self.remove(origin)
            if attacker.kind not in BEATS[defender.kind]:
                self.remove(target)
        if origin not in self.pieces:
            return 0
        if self.options.winner_advances and target not in self.pieces and _distance(origin, target) == 1:
            self.pieces[target] = self.pieces.pop(origin)
            self.events.append(Stepped(self.seat, origin, target, advance=True))
            return target
        return origin

    def sacrifice(self, scout: int, kind: str) -> None:
        cells, enemies = self.options.board.cells, self.options.enemies[self.seat]
        suspects = [
            square
            for square, piece in self.pieces.items()
            if piece.seat in enemies and not piece.revealed and cells[square].camp == cells[scout].camp
        ]
        found = 0
        for square in sorted(
            suspects, key=lambda square: (_distance(scout, square), column_and_row(square)[::-1])
        ):
            piece = self.pieces[square]
            if piece.kind == kind:
                self._reveal(found := square)
                break
            self.pieces[square] = piece._replace(passed_over=piece.passed_over | {kind})
        self.events.append(Sacrificed(self.seat, scout, kind, found))
        self.remove(scout)

    def remove(self, square: int) -> None:
        piece = self.pieces.pop(square)
        self.removed.append(piece)
        self.events.append(Removed(piece.seat, square, piece.kind))

    def remove_all(self, doomed: Callable[[Piece], bool]) -> None:
        for square in sorted(square for square, piece in self.pieces.items() if doomed(piece)):
            self.remove(square)

    def _reveal(self, square: int) -> Piece:
        piece = self.pieces[square] = self.pieces[square]._replace(revealed=True)
        return piece

    def _set_off(self, mine: int) -> None:
        mines = [mine]
        for centre in mines:
            self.events.append(Blasted(centre))
            for square in filter(self.pieces.__contains__, nine_squares(centre)):
                piece = self.pieces[square]
                if piece.kind == SCOUT:
                    self.pieces[square] = piece._replace(survived_blast=True)
                    continue
                self.remove(square)
                if piece.kind == MINE and square != mine and self.options.chain_mines:
                    mines.append(square)


def _distance(one: int, other: int) -> int:
    (column, row), (other_column, other_row) = column_and_row(one), column_and_row(other)
    return abs(column - other_column) + abs(row - other_row)
