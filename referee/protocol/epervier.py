"""Épervier's options, views and events, shaped like epervier.proto."""

from functools import lru_cache
from typing import assert_never

from referee.games.contract import Json, Rules
from referee.games.epervier.board import NAME, names
from referee.games.epervier.sights import (
    Blocked,
    BlockedOut,
    Event,
    Picked,
    Rolled,
    RoundBegan,
    RoundEnded,
    View,
    Walked,
)


def options(rules: Rules) -> Json:
    return rules.options


def view(seen: View) -> Json:
    position = seen.position
    attackers: list[Json] = []
    for seat, pawns in enumerate(position.attackers, 1):
        attackers += _attackers(seat, pawns)
    return {
        "phase": seen.phase.value,
        "round": seen.round,
        "hawk_seat": position.hawk_seat,
        "hawk": NAME.get(position.hawk, ""),
        "attackers": attackers,
        "to_move": position.seat,
        "dice": list(position.dice),
        "moved": NAME.get(position.moved, ""),
        "hawk_turns": seen.hawk_turns,
        "grid": [_row(number, points) for number, points in enumerate(seen.grid, 1)],
    }


def event(seen: Event) -> Json:
    match seen:
        case Walked():
            origin, target, pips, captured = seen.walk
            squares = {"origin": NAME[origin], "target": NAME[target]}
            return {"walk": {"seat": seen.seat, **squares, "pips": pips, "captures": names(captured)}}
        case Rolled():
            return {"roll": {"seat": seen.seat, "dice": list(seen.dice)}}
        case Picked():
            return {"pick": seen._asdict()}
        case Blocked():
            return {"block": seen._asdict()}
        case BlockedOut():
            return {"blockout": {"square": NAME[seen.square]}}
        case RoundBegan():
            return {"round_start": seen._asdict()}
        case RoundEnded():
            return {"round_end": _row(seen.round, seen.points)}
    assert_never(seen)


@lru_cache(maxsize=256)
def _attackers(seat: int, pawns: int) -> tuple[Json, ...]:
    return tuple([{"seat": seat, "square": name} for name in names(pawns)])


def _row(number: int, points: tuple[int | None, ...]) -> Json:
    return {"round": number, "points": [scored or 0 for scored in points]}
