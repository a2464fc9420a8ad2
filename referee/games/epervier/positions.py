"""Épervier's test cases, and the legal moves of the view that a bot receives."""

from collections.abc import Mapping, Sequence
from random import Random

from referee.game.contract import Json
from referee.game.positions import Example, Positions, SentView
from referee.games.epervier.examples import TOPICS, draw_example
from referee.games.epervier.rules.board import FINISH, names
from referee.games.epervier.rules.epervier import Epervier
from referee.games.epervier.rules.observations import Phase
from referee.games.epervier.rules.options import MOST_TURNS, Options
from referee.games.epervier.rules.position_json import FEWEST_SEATS, MOST_SEATS
from referee.inputs.errors import InputError, located
from referee.inputs.values import mapping, one_of, quote, sequence, whole_number


class EpervierPositions(Positions):
    """Nothing is hidden in Épervier, so a view gives both the moves and what they lead to."""

    topics = tuple(TOPICS)

    def draw_example(self, topic: str, random: Random) -> Example | None:
        return draw_example(TOPICS[topic], random)

    def is_view(self, data: Mapping[str, object]) -> bool:
        return "hawk_seat" in data and "phase" in data

    def moves_from_view(self, sent: SentView, play: str | None) -> tuple[Sequence[str], Json | None]:
        options = Options.read(sent.options)
        with located("phase: "):
            phase = Phase(one_of(sent.view.get("phase"), [phase.value for phase in Phase]))
        position = _written_position(sent)
        if phase is not Phase.WALK:
            return _picks(phase, position, options, play)
        moves, after = Epervier.moves_from_json(position, play)
        with located("hawk_turns: "):
            hawk_turns = whole_number(sent.view.get("hawk_turns", 0), 0, MOST_TURNS)
        if after and position["to_move"] == position["hawk_seat"] and hawk_turns + 1 >= options.max_turns:
            after["round_over"] = True
        return moves, after


def _written_position(sent: SentView) -> Json:
    view = sent.view
    with located("hawk_seat: "):
        hawk_seat = whole_number(view.get("hawk_seat"), 1, MOST_SEATS)
    with located("to_move: "):
        to_move = whole_number(view.get("to_move", 0), 0, MOST_SEATS)
    pawns: dict[int, list[object]] = {}
    with located("attackers: "):
        for item in sequence(view.get("attackers", []), '[{"seat": 2, "square": "a1"}]'):
            pawn = mapping(item, '{"seat": 2, "square": "a1"}')
            pawns.setdefault(whole_number(pawn.get("seat"), 1, MOST_SEATS), []).append(pawn.get("square"))
    # A view does not say how many seats there are. That changes no move, only the empty lists in `after`.
    fewest = max(FEWEST_SEATS, hawk_seat, to_move, *pawns)
    with located("seats: "):
        seats = fewest if sent.seats is None else whole_number(sent.seats, fewest, MOST_SEATS)
    empty: dict[int, list[object]] = {seat: [] for seat in range(1, seats + 1) if seat != hawk_seat}
    return {
        "options": sent.options,
        "seats": seats,
        "hawk_seat": hawk_seat,
        "hawk": view.get("hawk"),
        "attackers": {str(seat): squares for seat, squares in (empty | pawns).items()},
        "to_move": to_move,
        "dice": view.get("dice"),
        "moved": view.get("moved") or None,
    }


def _picks(phase: Phase, position: Json, options: Options, play: str | None) -> tuple[list[str], Json | None]:
    hawk, attackers, seat = position["hawk"], position["attackers"], str(position["to_move"])
    moves = names(FINISH) if phase is Phase.SQUARE else []
    if phase is Phase.COLOUR:
        if seat not in attackers:
            raise InputError(f"to_move: {seat} is not an attacking seat, so it picks no colour")
        taken = [square for squares in attackers.values() for square in squares]
        moves = [colour for colour in options.colours if f"{colour[0]}1" not in taken]
    if play is None:
        return moves, None
    if play not in moves:
        raise InputError(f"play: {quote(play)} is not a legal move here")
    if phase is Phase.SQUARE:
        hawk = play
    else:
        attackers[seat] = sorted([*attackers[seat], *(f"{column}1" for column in play)], key=str)
    return moves, {"hawk": hawk, "attackers": attackers, "dice": [], "moved": None, "round_over": False}
