"""A position, with nothing hidden, and its legal moves."""

from functools import lru_cache
from typing import NamedTuple

from referee.games.strategie.rules.board import NAME
from referee.games.strategie.rules.kinds import ACTIONS, FLAG, MINE, SCOUT, SNIPER
from referee.games.strategie.rules.options import Options

END = "end"
HIDDEN = ""


class Piece(NamedTuple):
    """A piece on the board. Every field but `kind` is public.

    It has no id, because an id would give away the order in which the pieces were deployed.
    """

    seat: int
    kind: str
    start: int
    revealed: bool = False
    most_steps: int = 0
    """The most steps that it has taken in one turn."""
    survived_blast: bool = False
    passed_over: frozenset[str] = frozenset()
    """Kinds that a sacrifice or a skipped turn showed it not to be."""


class Turn(NamedTuple):
    """A turn in progress: where the acting piece started and now stands, and what it has done so far."""

    origin: int
    piece: int
    actions: int
    attacked: bool


class Ending(NamedTuple):
    """How a match ended. A draw has no winners."""

    winners: tuple[int, ...]
    cause: str


class Position(NamedTuple):
    """The whole state of the game at one moment."""

    options: Options
    pieces: dict[int, Piece]
    """The pieces by square. The dict is never changed once the position is made."""
    seat: int
    turns_to_draw: int
    turn: Turn | None = None
    deploying: bool = False
    lost: tuple[Piece, ...] = ()
    out: tuple[tuple[int, ...], ...] = ()
    """The seats that are out, earliest first. Seats that one action put out share a tuple."""
    ending: Ending | None = None

    def moves(self) -> list[str]:
        """The legal moves. The list is empty if the seat must be skipped."""
        if self.deploying:
            return self._placements()
        if self.turn:
            return [*self.actions(self.turn.piece), END]
        pieces, seat = self.pieces, self.seat
        moves: list[str] = []
        for square in sorted([square for square, piece in pieces.items() if piece.seat == seat]):
            moves += self.actions(square)
        return moves

    def can_act(self) -> bool:
        seat = self.seat
        return any(piece.seat == seat and self.actions(square) for square, piece in self.pieces.items())

    def actions(self, square: int) -> list[str]:
        """What the piece on that square may do now."""
        options, pieces = self.options, self.pieces
        kind = pieces[square].kind
        origin, _, taken, attacked = self.turn or (0, 0, 0, False)
        if taken >= ACTIONS[kind]:
            return []
        neighbours = options.board.neighbours[square]
        if attacked or kind == FLAG:
            return [step for to, step, _ in neighbours if to not in pieces]
        enemies = options.enemies[self.seat]
        actions = []
        for to, step, attack in neighbours:
            if to not in pieces:
                if to != origin:
                    actions.append(step)
            elif pieces[to].seat in enemies and kind != SNIPER:
                actions.append(attack)
        if kind == SNIPER:
            actions += self._shots(square)
        elif kind == SCOUT and options.board.cells[square].camp:
            actions += _sacrifices(square, options.mode.armies[0].kinds)
        return actions

    def in_line_of_fire(self, square: int) -> list[int]:
        """The first piece along each line of fire."""
        firsts = (
            next(filter(self.pieces.__contains__, line), 0)
            for line in self.options.board.lines_of_fire[square]
        )
        return [first for first in firsts if first]

    def _shots(self, square: int) -> list[str]:
        shots = []
        for to in self.in_line_of_fire(square):
            target = self.pieces[to]
            known_mine = target.kind == MINE and (target.seat == self.seat or target.revealed)
            if known_mine or target.seat in self.options.enemies[self.seat]:
                shots.append(f"{NAME[square]}x{NAME[to]}")
        return shots

    def _placements(self) -> list[str]:
        pieces, seat = self.pieces, self.seat
        held = [piece.kind for piece in pieces.values() if piece.seat == seat]
        kinds = self.options.mode.armies[seat - 1].missing(held)
        moves: list[str] = []
        for square in self.options.board.zones[seat]:
            if square not in pieces:
                moves += _placements(square, kinds)
        return moves


@lru_cache(maxsize=1 << 12)
def _sacrifices(square: int, kinds: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{NAME[square]}?{kind}" for kind in kinds)


@lru_cache(maxsize=1 << 15)
def _placements(square: int, kinds: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_placement, kinds, (square,) * len(kinds)))


@lru_cache(maxsize=1 << 13)
def _placement(kind: str, square: int) -> str:
    return f"{kind}@{NAME[square]}"
