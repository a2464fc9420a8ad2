"""Épervier's options, views and events, shaped like epervier.proto."""

from functools import cache, lru_cache
from typing import assert_never

from referee.game.contract import Json
from referee.game.wire import ViewEncoder
from referee.games.epervier.rules.board import NAME, each, names
from referee.games.epervier.rules.observations import (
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


class EpervierEncoder(ViewEncoder):
    """The encoder that turns Épervier's views and events into the messages of epervier.proto."""

    arm = "epervier"

    def view(self, seen: View) -> Json:
        position = seen.position
        attackers: list[Json] = []
        for seat, pawns in enumerate(position.attackers, 1):
            attackers += _attackers(seat, pawns)
        return {
            "phase": seen.phase,
            "round": seen.round,
            "hawk_seat": position.hawk_seat,
            "hawk": NAME.get(position.hawk, ""),
            "attackers": attackers,
            "to_move": position.seat,
            "dice": position.dice,
            "moved": NAME.get(position.moved, ""),
            "hawk_turns": seen.hawk_turns,
            "grid": _grid(seen.grid),
        }

    def event(self, seen: Event) -> Json:
        match seen:
            case Walked():
                origin, target, pips, captured = seen.walk
                return {
                    "walk": {
                        "seat": seen.seat,
                        "origin": NAME[origin],
                        "target": NAME[target],
                        "pips": pips,
                        "captures": names(captured) if captured else (),
                    }
                }
            case Rolled():
                return {"roll": {"seat": seen.seat, "dice": seen.dice}}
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


@lru_cache(maxsize=64)
def _grid(rows: tuple[tuple[int | None, ...], ...]) -> tuple[Json, ...]:
    return tuple(_row(number, points) for number, points in enumerate(rows, 1))


@lru_cache(maxsize=256)
def _attackers(seat: int, pawns: int) -> tuple[Json, ...]:
    return tuple([_pawn(seat, square) for square in each(pawns)])


@cache
def _pawn(seat: int, square: int) -> Json:
    return {"seat": seat, "square": NAME[square]}


def _row(number: int, points: tuple[int | None, ...]) -> Json:
    return {"round": number, "points": [scored or 0 for scored in points]}
