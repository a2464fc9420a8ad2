"""Positions as `referee moves` reads and writes them."""

from collections.abc import Mapping

from referee.game.contract import Json, UnplayablePositionError
from referee.games.strategie.rules.board import NAME, SQUARE, Board
from referee.games.strategie.rules.kinds import ACTIONS, FLAG, KINDS
from referee.games.strategie.rules.options import Options
from referee.games.strategie.rules.position import Piece, Position, Turn
from referee.inputs.errors import InputError, located
from referee.inputs.values import boolean, mapping, one_of, quote, sequence, whole_number


def read_position(data: Mapping[str, object]) -> Position:
    with located("options: "):
        given = mapping(data.get("options") or {}, '{"chain_mines": true}')
    options = Options.read(given | ({"mode": data["mode"]} if "mode" in data else {}))
    with located("pieces: "):
        pieces = _pieces(data.get("pieces"), options)
    with located("revealed: "):
        for name in sequence(data.get("revealed") or [], '["c9"]'):
            square = _square(name, options.board)
            if square not in pieces:
                raise InputError(f"no piece stands on {NAME[square]}")
            pieces[square] = pieces[square]._replace(revealed=True)
    with located("to_move: "):
        seat = whole_number(data.get("to_move"), 1, len(options.mode.seats))
    with located("turn: "):
        turn = None if data.get("turn") is None else _turn(data["turn"], pieces, seat, options.board)
    # A written position has no turn counter, so it is never drawn for being quiet.
    return Position(options, pieces, seat, options.turns_to_draw + 1, turn)


def with_whole_armies(position: Position) -> Position:
    """The written position as it could arise in a match.

    What an army lacks on the board has been lost, and each piece started in its seat's own zone.
    """
    options, pieces, lost = position.options, dict(position.pieces), []
    for seat, army in enumerate(options.mode.armies, 1):
        zone = options.board.zones[seat]
        own = sorted(square for square, piece in pieces.items() if piece.seat == seat)
        free_starts = (square for square in zone if square not in own)
        held: list[str] = []
        for square in own:
            kind = pieces[square].kind
            if kind not in army.missing(held):
                raise UnplayablePositionError(f"the army of seat {seat} has no room for one more {kind}")
            held.append(kind)
            if square not in zone:
                pieces[square] = pieces[square]._replace(start=next(free_starts))
        if FLAG in army.missing(held):
            raise UnplayablePositionError(f"seat {seat} has no flag")
        while kinds := army.missing(held):
            held.append(kinds[0])
            lost.append(Piece(seat, kinds[0], next(free_starts), revealed=True))
    return position._replace(pieces=pieces, lost=tuple(lost))


def write_position(position: Position) -> Json:
    pieces, turn = sorted(position.pieces.items()), position.turn
    return {
        "pieces": {NAME[square]: f"{piece.seat} {piece.kind}" for square, piece in pieces},
        "revealed": [NAME[square] for square, piece in pieces if piece.revealed],
        "turn": turn and turn._asdict() | {"origin": NAME[turn.origin], "piece": NAME[turn.piece]},
        "to_move": position.seat or None,
        "winners": position.ending and list(position.ending.winners),
    }


def _square(name: object, board: Board) -> int:
    square = SQUARE.get(name.lower(), 0) if isinstance(name, str) else 0
    if square not in board.cells:
        raise InputError(f"{quote(name)} is not a square from a1 to {NAME[max(board.cells)]}")
    if square not in board.ground:
        raise InputError(f"{NAME[square]} is river")
    return square


def _pieces(value: object, options: Options) -> dict[int, Piece]:
    pieces = {}
    for name, text in mapping(value, '{"c4": "1 scout"}').items():
        square = _square(name, options.board)
        seat, _, kind = str(text).strip().partition(" ")
        if seat not in map(str, options.mode.seats):
            raise InputError(
                f'{name}: must be a seat of this mode and a kind, as in "1 scout", not {quote(text)}'
            )
        if square in pieces:
            raise InputError(f"two pieces stand on {NAME[square]}")
        with located(f"{name}: "):
            pieces[square] = Piece(int(seat), one_of(kind, KINDS), square)
    return pieces


def _turn(value: object, pieces: dict[int, Piece], seat: int, board: Board) -> Turn:
    turn = mapping(value, '{"origin": "c3", "piece": "c4", "actions": 1, "attacked": false}')
    square = _square(turn.get("piece"), board)
    if square not in pieces or pieces[square].seat != seat or not ACTIONS[pieces[square].kind]:
        raise InputError(f"seat {seat} has no piece on {NAME[square]} that can act")
    with located("actions: "):
        actions = whole_number(turn.get("actions"), 1, ACTIONS[pieces[square].kind])
    with located("attacked: "):
        attacked = boolean(turn.get("attacked"))
    return Turn(_square(turn.get("origin"), board), square, actions, attacked)
