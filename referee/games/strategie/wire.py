"""Stratégie's options, views and events, shaped like strategie.proto."""

from collections.abc import Mapping
from functools import lru_cache
from typing import ClassVar

from referee.game.contract import Json
from referee.game.wire import ViewEncoder
from referee.games.strategie.rules import observations
from referee.games.strategie.rules.board import NAME
from referee.games.strategie.rules.kinds import ACTIONS, BEATS, FLAG, MINE, SCOUT, TAKERS
from referee.games.strategie.rules.position import Piece, Position
from referee.games.strategie.rules.strategie import Strategie

_EVENT_NAMES = {
    observations.Placed: "place",
    observations.Stepped: "step",
    observations.Attacked: "attack",
    observations.Blasted: "blast",
    observations.Sacrificed: "sacrifice",
    observations.Removed: "removal",
    observations.PutOut: "out",
    observations.TurnEnded: "turn_end",
    observations.Skipped: "skip",
}
_SQUARE_FIELDS = frozenset({"square", "origin", "target", "found"})


class StrategieEncoder(ViewEncoder):
    """The encoder that turns Stratégie's options, views and events into the messages of strategie.proto."""

    arm = "strategie"
    keyed_lists: ClassVar[Mapping[str, str]] = {"pieces": "square"}

    def options(self, rules: Strategie) -> Json:
        return _options(rules)

    def view(self, seen: Position) -> Json:
        mode = seen.options.mode
        kinds = mode.armies[0].kinds
        origin, acting, actions, attacked = seen.turn or (0, 0, 0, False)
        return {
            "phase": "over" if seen.ending else "deploy" if seen.deploying else "play",
            "terrain": seen.options.board.terrain,
            "pieces": [_piece(square, piece, kinds) for square, piece in sorted(seen.pieces.items())],
            "lost": [
                {"seat": seat, "kinds": [p.kind for p in seen.lost if p.seat == seat]} for seat in mode.seats
            ],
            "to_move": seen.seat,
            "acting": NAME.get(acting, ""),
            "origin": NAME.get(origin, ""),
            "actions": actions,
            "attacked": attacked,
            "turns_to_draw": seen.turns_to_draw,
            "out": [seat for seats in seen.out for seat in seats],
        }

    def event(self, seen: observations.Event) -> Json:
        fields = {key: NAME.get(v, "") if key in _SQUARE_FIELDS else v for key, v in seen._asdict().items()}
        return {_EVENT_NAMES[type(seen)]: fields}


@lru_cache(maxsize=8)
def _options(rules: Strategie) -> Json:
    board, army = rules.settings.board, rules.settings.mode.armies[0]
    squares = [
        {"name": NAME[square], "zone": cell.zone, "camp": cell.camp}
        for square, cell in board.cells.items()
        if square in board.ground
    ]
    kinds = [
        {
            "name": kind,
            "count": army.regulars.get(kind) or army.most[kind],
            "special": kind in army.most,
            "actions": ACTIONS[kind],
            "beats": [other for other in army.kinds if _removes_unharmed(kind, other)],
        }
        for kind in army.kinds
    ]
    return rules.options | {"squares": squares, "kinds": kinds, "specials": army.specials}


@lru_cache(maxsize=1 << 12)
def _piece(square: int, piece: Piece, kinds: tuple[str, ...]) -> Json:
    return {
        "square": NAME[square],
        "seat": piece.seat,
        "kind": piece.kind,
        "revealed": piece.revealed,
        "start": NAME[piece.start],
        "most_steps": piece.most_steps,
        "survived_blast": piece.survived_blast,
        "ruled_out": [] if piece.revealed else observations.ruled_out(piece, kinds),
    }


def _removes_unharmed(kind: str, other: str) -> bool:
    return (
        other in BEATS.get(kind, ()) or (other == FLAG and kind in TAKERS) or (kind, other) == (SCOUT, MINE)
    )
