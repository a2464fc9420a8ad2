"""Positions as `referee moves` reads and writes them."""

from collections.abc import Mapping

from referee.game.contract import Json
from referee.games.epervier.rules.board import FINISH, NAME, SQUARE, START, names
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.position import Position
from referee.inputs.errors import InputError, located
from referee.inputs.values import mapping, quote, sequence, whole_number

FEWEST_SEATS, MOST_SEATS = 2, 5
_MOST_ATTACKERS = 8


def read_position(data: Mapping[str, object]) -> Position:
    with located("options: "):
        given = mapping(data.get("options") or {}, '{"wait_on_line": true}')
    options = Options.read(given)
    with located("seats: "):
        seats = whole_number(data.get("seats"), FEWEST_SEATS, MOST_SEATS)
    with located("hawk_seat: "):
        hawk_seat = whole_number(data.get("hawk_seat"), 1, seats)
    with located("hawk: "):
        hawk = _square(data.get("hawk"))
        if hawk & START:
            raise InputError("the hawk never stands on row 1")
    with located("attackers: "):
        attackers = _attackers(data.get("attackers"), seats, hawk_seat, hawk)
    with located("to_move: "):
        seat = whole_number(data.get("to_move"), 1, seats)
    with located("moved: "):
        moved = 0 if data.get("moved") is None else _square(data["moved"])
        if moved & ~attackers[seat - 1]:
            raise InputError(f"seat {seat} has no pawn on {NAME[moved]}")
    with located("dice: "):
        dice = tuple(whole_number(die, 1, 6) for die in sequence(data.get("dice"), "[3, 4]"))
        if len(dice) != (1 if moved else 2):
            raise InputError("must hold two dice, or the one that is left when `moved` names a pawn")
    position = Position(options, hawk_seat, hawk, attackers, seat, dice, moved)
    if position.in_play and seat != hawk_seat and not attackers[seat - 1] & ~FINISH:
        raise InputError(f"to_move: seat {seat} has no attacker in play, so it is skipped")
    return position


def write_position(position: Position) -> Json:
    return {
        "hawk": NAME[position.hawk],
        "attackers": {
            str(seat): names(pawns)
            for seat, pawns in enumerate(position.attackers, 1)
            if seat != position.hawk_seat
        },
        "dice": list(position.dice),
        "moved": NAME.get(position.moved),
        "round_over": not position.in_play,
    }


def _square(name: object) -> int:
    if isinstance(name, str) and name.lower() in SQUARE:
        return SQUARE[name.lower()]
    raise InputError(f"must be a square from a1 to h13, not {quote(name)}")


def _attackers(value: object, seats: int, hawk_seat: int, hawk: int) -> tuple[int, ...]:
    attackers = dict.fromkeys((str(seat) for seat in range(1, seats + 1)), 0)
    occupied = hawk
    for seat, squares in mapping(value, '{"2": ["a1", "c4"]}').items():
        for square in map(_square, sequence(squares, '["a1", "c4"]')):
            if seat not in attackers or seat == str(hawk_seat):
                raise InputError(f"{quote(seat)} is not an attacking seat")
            if square & occupied:
                raise InputError(f"two pieces stand on {NAME[square]}")
            attackers[seat] |= square
            occupied |= square
    if (occupied ^ hawk).bit_count() > _MOST_ATTACKERS:
        raise InputError(f"the game has only {_MOST_ATTACKERS} attackers")
    return tuple(attackers.values())
