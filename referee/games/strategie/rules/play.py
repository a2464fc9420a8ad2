"""The functions that play a legal move in a position, and pass the turn on."""

import re
from functools import lru_cache

from referee.games.strategie.rules.action_resolver import ActionResolver
from referee.games.strategie.rules.board import SQUARE
from referee.games.strategie.rules.endings import check_ending
from referee.games.strategie.rules.kinds import FLAG, KINDS, MINE, SCOUT, SNIPER
from referee.games.strategie.rules.observations import Event, Placed, Skipped, TurnEnded
from referee.games.strategie.rules.options import Options
from referee.games.strategie.rules.position import END, Ending, Piece, Position, Turn


def opening(options: Options) -> Position:
    return Position(options, {}, 1, options.turns_to_draw, deploying=True)


def play(position: Position, move: str, events: list[Event]) -> Position:
    """The position after a legal move. What happens is appended to `events`."""
    if position.deploying:
        return _place(position, move, events)
    if move == END:
        return _end_turn(position, events)
    options, seat = position.options, position.seat
    square, sign, rest = _read_action(move)
    origin, _, taken, attacked = position.turn or (square, square, 0, False)
    resolver = ActionResolver(position, events)
    if sign == "-":
        earlier_steps = taken - 1 if attacked else taken
        resolver.step(square, SQUARE[rest], earlier_steps + 1)
        square = SQUARE[rest]
    elif sign == "x":
        square, attacked = resolver.attack(square, SQUARE[rest]), True
    else:
        resolver.sacrifice(square, rest)
    ending = check_ending(resolver)
    # A turn that removes a piece does not count towards the draw.
    turns_to_draw = options.turns_to_draw + 1 if resolver.removed else position.turns_to_draw
    lost = (*position.lost, *resolver.removed) if resolver.removed else position.lost
    turn = Turn(origin, square, taken + 1, attacked)
    after = Position(options, resolver.pieces, seat, turns_to_draw, turn, False, lost, resolver.out, ending)
    if not ending and square in after.pieces and after.actions(square):
        return after
    return _end_turn(after, events)


def ended(position: Position, ending: Ending) -> Position:
    return position._replace(seat=0, turn=None, ending=ending)


def first_to_act(position: Position, events: list[Event]) -> Position:
    """Skips seats, from the position's own onwards, until one has a legal action."""
    seats = position.options.mode.seats
    for _ in seats:
        if position.can_act():
            return position
        if any(piece.seat == position.seat for piece in position.pieces.values()):
            events.append(Skipped(position.seat))
            position = position._replace(pieces=_rule_out_after_skip(position))
        position = position._replace(seat=position.seat % len(seats) + 1)
    return ended(position, Ending((), "blocked"))


@lru_cache(maxsize=1 << 13)
def _read_action(move: str) -> tuple[int, str, str]:
    name, sign, rest = re.split("([-x?])", move, maxsplit=1)
    return SQUARE[name], sign, rest


def _place(position: Position, move: str, events: list[Event]) -> Position:
    options, seat = position.options, position.seat
    kind, _, name = move.partition("@")
    square = SQUARE[name]
    events.append(Placed(seat, square, kind))
    pieces = position.pieces | {square: Piece(seat, kind, square)}
    if sum(piece.seat == seat for piece in pieces.values()) == options.mode.armies[seat - 1].size:
        seat += 1
    if seat in options.mode.seats:
        return Position(options, pieces, seat, position.turns_to_draw, deploying=True)
    return first_to_act(Position(options, pieces, 1, position.turns_to_draw), events)


def _end_turn(position: Position, events: list[Event]) -> Position:
    options, pieces, seat, turns_to_draw, _, _, lost, out, ending = position
    events.append(TurnEnded(seat))
    after = Position(
        options, pieces, seat % len(options.mode.sides) + 1, turns_to_draw - 1, None, False, lost, out
    )
    if ending or not after.turns_to_draw:
        return ended(after, ending or Ending((), "quiet"))
    return first_to_act(after, events)


def _rule_out_after_skip(position: Position) -> dict[int, Piece]:
    """The pieces after a seat is skipped.

    Everyone now knows that none of its pieces is of a kind that could act.
    """
    board, pieces = position.options.board, position.pieces.copy()
    enemies = {s for s, piece in pieces.items() if piece.seat in position.options.enemies[position.seat]}
    for square, piece in position.pieces.items():
        if piece.seat != position.seat:
            continue
        around = {to for to, _, _ in board.neighbours[square]}
        able = {SCOUT} if board.cells[square].camp else set()
        if enemies.intersection(position.in_line_of_fire(square)):
            able.add(SNIPER)
        if around & enemies:
            able = set(KINDS) - {MINE, FLAG}
        if around - pieces.keys():
            able = set(KINDS) - {MINE}
        pieces[square] = piece._replace(passed_over=piece.passed_over | able)
    return pieces
