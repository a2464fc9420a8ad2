"""Épervier in the terminal: the board, its events, and the rule book's score grid."""

from typing import assert_never

from rich import box
from rich.table import Table

from referee.games.epervier.board import COLUMNS, NAME, ROWS, SQUARE, names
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
from referee.match.record import Result
from referee.report.text import count, printable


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


def score_sheet(result: Result) -> Table:
    details = result.details

    def total(kind: str, seat: int) -> str:
        return str(details[kind][seat - 1]) + ("*" if seat in result.forfeits else "")

    grid = Table(box=box.SQUARE, show_footer=True, caption="* by forfeit" if result.forfeits else None)
    grid.add_column("", "Attacker total", no_wrap=True)
    for seat, bot in enumerate(result.bots, 1):
        grid.add_column(
            f"N°{seat}\n{printable(bot)}", total("attacker_totals", seat), justify="center", overflow="fold"
        )
    grid.add_column("Hawk\ntotal", justify="center", style="bold")
    for number, row in enumerate(details["grid"], 1):
        cells = ("X" if points is None else str(points) for points in row)
        grid.add_row(f"Round {number}", *cells, total("hawk_totals", number))
    return grid
