"""Stratégie in the terminal: the board, its events and a match's outcome."""

from typing import assert_never

from referee.games.strategie import observations
from referee.games.strategie.board import COLUMNS, NAME
from referee.games.strategie.kinds import KINDS
from referee.games.strategie.position import HIDDEN, Position
from referee.inputs.text import count
from referee.match.record import Result
from referee.report.drawing.score_sheet import ScoreSheet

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


def narrate(event: observations.Event) -> str:
    match event:
        case observations.Placed():
            return f"Seat {event.seat} places a {event.kind} on {NAME[event.square]}."
        case observations.Stepped():
            verb = "advances" if event.advance else "steps"
            return f"Seat {event.seat} {verb} from {NAME[event.origin]} to {NAME[event.target]}."
        case observations.Attacked():
            return (
                f"Seat {event.seat}'s {event.attacker} on {NAME[event.origin]} attacks "
                f"seat {event.defender_seat}'s {event.defender} on {NAME[event.target]}."
            )
        case observations.Blasted():
            return f"The mine on {NAME[event.square]} goes off."
        case observations.Sacrificed():
            found = f"a {event.kind} on {NAME[event.found]}" if event.found else f"no {event.kind}"
            return f"Seat {event.seat} sacrifices its scout on {NAME[event.square]} and finds {found}."
        case observations.Removed():
            return f"Seat {event.seat} loses its {event.kind} on {NAME[event.square]}."
        case observations.PutOut():
            return f"Seat {event.seat} is out."
        case observations.TurnEnded():
            return f"Seat {event.seat}'s turn is over."
        case observations.Skipped():
            return f"Seat {event.seat} cannot act."
    assert_never(event)


def score_sheet(result: Result) -> ScoreSheet:
    details = result.details
    gate_report = "Won" if details["winners"] else "Drawn"
    caption = f"{gate_report} after {count(details['turns'], 'turn')}: {_ENDINGS[details['ending']]}"
    rows = zip(result.bots, result.ranks, details["lost"], strict=True)
    return ScoreSheet(
        ["Seat", "Bot", "Rank", "Pieces lost"], [(n, *row) for n, row in enumerate(rows, 1)], (), caption
    )
