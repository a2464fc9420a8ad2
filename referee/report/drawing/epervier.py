"""Épervier in the terminal: the board, its events, and the rule book's score grid."""

from typing import assert_never

from referee.games.epervier.board import COLUMNS, NAME, ROWS, SQUARE, names
from referee.games.epervier.observations import (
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
from referee.inputs.text import count
from referee.match.record import Result
from referee.report.drawing.score_sheet import ScoreSheet


def board(view: View) -> str:
    """H is the hawk, and a digit a pawn of that seat."""
    marks = {view.position.hawk: "H"}
    for seat, pawns in enumerate(view.position.attackers, 1):
        marks |= {SQUARE[name]: str(seat) for name in names(pawns)}
    lines = [
        f"{row:>2}  "
        + " ".join(
            marks.get(SQUARE[f"{column}{row}"], "_" if row in (1, ROWS) else ".") for column in COLUMNS
        )
        for row in range(ROWS, 0, -1)
    ]
    return "\n".join([*lines, "    " + " ".join(COLUMNS)])


def narrate(event: Event) -> str:
    match event:
        case RoundBegan():
            return f"Round {event.round}: seat {event.hawk_seat} is the hawk."
        case Picked():
            return f"Seat {event.seat} picks {event.choice}."
        case Rolled():
            return f"Seat {event.seat} rolls {event.dice[0]} and {event.dice[1]}."
        case Walked():
            origin, target, pips, captured = event.walk
            way = (
                f"stays on {NAME[origin]}"
                if origin == target
                else f"goes from {NAME[origin]} to {NAME[target]}"
            )
            captures = f", capturing {', '.join(names(captured))}" if captured else ""
            return f"Seat {event.seat} {way} with {count(pips, 'pip')}{captures}."
        case Blocked():
            return f"Block: seat {event.seat} cannot play."
        case BlockedOut():
            return f"Blockout: the last attacker is captured on {NAME[event.square]}."
        case RoundEnded():
            scores = (
                f"seat {seat} scores {points}"
                for seat, points in enumerate(event.points, 1)
                if points is not None
            )
            return f"Round {event.round} is over: {', '.join(scores)}."
    assert_never(event)


def score_sheet(result: Result) -> ScoreSheet:
    details = result.details

    def total(kind: str, seat: int) -> str | int:
        points: int = details[kind][seat - 1]
        return f"{points}*" if seat in result.forfeits else points

    seats = range(1, len(result.bots) + 1)
    return ScoreSheet(
        ["", *(f"N°{seat} {bot}" for seat, bot in enumerate(result.bots, 1)), "Hawk total"],
        [
            [
                f"Round {number}",
                *("X" if points is None else points for points in row),
                total("hawk_totals", number),
            ]
            for number, row in enumerate(details["grid"], 1)
        ],
        ["Attacker total", *(total("attacker_totals", seat) for seat in seats), ""],
        "* by forfeit" if result.forfeits else "",
    )
