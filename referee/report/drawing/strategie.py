"""Stratégie in the terminal: the board, its events and a match's outcome."""

from typing import assert_never

from referee.games.strategie import sights
from referee.games.strategie.board import COLUMNS, NAME
from referee.games.strategie.kinds import KINDS
from referee.games.strategie.position import HIDDEN, Position
from referee.match.record import Result
from referee.report.drawing.sheet import Sheet
from referee.report.text import count

_SHORT = (
    {kind: kind[:2].title() for kind in KINDS}
    | {f"general{n}": f"G{n}" for n in range(1, 6)}
    | {HIDDEN: "??"}
)
_ENDINGS = {
    "flag": "a flag fell",
    "no-takers": "the takers ran out",
    "quiet": "no piece was removed for too long",
    "blocked": "nobody could act",
    "forfeit": "by forfeit",
}


def board(view: Position) -> str:
    """A piece is its seat and the start of its kind, with ! once it is revealed."""
    ground = view.options.board

    def mark(square: int) -> str:
        if piece := view.pieces.get(square):
            return f"{piece.seat}{_SHORT[piece.kind]}{'!' if piece.revealed else ' '}"
        return f" {ground.cells[square].terrain}  "

    lines = [f"{row:>2}  " + "".join(map(mark, ground.row(row))) for row in range(ground.rows, 0, -1)]
    return "\n".join([*map(str.rstrip, lines), "     " + "   ".join(COLUMNS[: ground.columns])])


def narrate(event: sights.Event) -> str:
    match event:
        case sights.Placed():
            return f"Seat {event.seat} places a {event.kind} on {NAME[event.square]}."
        case sights.Stepped():
            verb = "advances" if event.advance else "steps"
            return f"Seat {event.seat} {verb} from {NAME[event.origin]} to {NAME[event.target]}."
        case sights.Attacked():
            return (
                f"Seat {event.seat}'s {event.attacker} on {NAME[event.origin]} attacks "
                f"seat {event.defender_seat}'s {event.defender} on {NAME[event.target]}."
            )
        case sights.Blasted():
            return f"The mine on {NAME[event.square]} goes off."
        case sights.Sacrificed():
            found = f"a {event.kind} on {NAME[event.found]}" if event.found else f"no {event.kind}"
            return f"Seat {event.seat} sacrifices its scout on {NAME[event.square]} and finds {found}."
        case sights.Removed():
            return f"Seat {event.seat} loses its {event.kind} on {NAME[event.square]}."
        case sights.PutOut():
            return f"Seat {event.seat} is out."
        case sights.TurnEnded():
            return f"Seat {event.seat}'s turn is over."
        case sights.Skipped():
            return f"Seat {event.seat} cannot act."
    assert_never(event)


def score_sheet(result: Result) -> Sheet:
    details = result.details
    verdict = "Won" if details["winners"] else "Drawn"
    caption = f"{verdict} after {count(details['turns'], 'turn')}: {_ENDINGS[details['ending']]}"
    rows = zip(result.bots, result.ranks, details["lost"], strict=True)
    return Sheet(
        ["Seat", "Bot", "Rank", "Pieces lost"], [(n, *row) for n, row in enumerate(rows, 1)], (), caption
    )
