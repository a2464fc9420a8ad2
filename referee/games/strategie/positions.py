"""Stratégie's test cases, and the legal moves of the view that a bot receives."""

from collections.abc import Mapping, Sequence
from random import Random

from referee.game.contract import Json
from referee.game.positions import Example, Positions, SentView
from referee.games.strategie.examples import TOPICS, draw_example
from referee.games.strategie.rules.kinds import SOLDIER
from referee.games.strategie.rules.options import MODES, Options
from referee.games.strategie.rules.position_json import read_position
from referee.inputs.errors import InputError, located
from referee.inputs.values import boolean, mapping, one_of, quote, sequence

_DERIVED_OPTIONS = ("squares", "kinds", "specials")
"""The tables that `match_start` adds to the options. They follow from the others."""


class StrategiePositions(Positions):
    """A seat's view determines its own legal moves, but not what they lead to."""

    topics = tuple(TOPICS)

    def draw_example(self, topic: str, random: Random) -> Example | None:
        return draw_example(topic, random)

    def is_view(self, data: Mapping[str, object]) -> bool:
        return "terrain" in data and "phase" in data

    def moves_from_view(self, sent: SentView, play: str | None) -> tuple[Sequence[str], Json | None]:
        if play is not None:
            raise InputError(
                "play: a view of Stratégie hides pieces, so it does not tell what a move leads to; "
                "give a position with every kind"
            )
        view = sent.view
        with located("phase: "):
            phase = one_of(view.get("phase"), ("deploy", "play", "over"))
        if phase == "over":
            return [], None
        turn = {
            "origin": view.get("origin"),
            "piece": view.get("acting"),
            "actions": view.get("actions"),
            "attacked": view.get("attacked", False),
        }
        with located("pieces: "):
            pieces = _pieces(view, deploying=phase == "deploy")
        rest = {"options": _options(sent), "to_move": view.get("to_move")}
        position = read_position(pieces | rest | {"turn": turn if view.get("acting") else None})
        return position._replace(deploying=phase == "deploy").moves(), None


def _pieces(view: Mapping[str, object], deploying: bool) -> Json:
    """The `pieces` and `revealed` of a written position."""
    example = '{"square": "c4", "seat": 1, "kind": "scout"}'
    pieces, revealed, mover = {}, [], view.get("to_move")
    for item in sequence(view.get("pieces", []), f"[{example}]"):
        piece = mapping(item, example)
        square, seat, kind = str(piece.get("square")), piece.get("seat"), piece.get("kind")
        if (seat == mover and not kind) or (deploying and seat != mover):
            raise InputError(f"this is not the view of seat {quote(mover)}, which is to move")
        if square in pieces:
            raise InputError(f"two pieces stand on {quote(square)}")
        # No legal move depends on a hidden kind, so any kind can stand for it.
        pieces[square] = f"{seat} {kind or SOLDIER}"
        if boolean(piece.get("revealed", False)):
            revealed.append(square)
    return {"pieces": pieces, "revealed": revealed}


def _options(sent: SentView) -> Json:
    """The options that were given. If they name no mode, it is the only one that fits the view."""
    given = {key: value for key, value in sent.options.items() if key not in _DERIVED_OPTIONS}
    with located("terrain: "):
        terrain = tuple(sequence(sent.view.get("terrain"), '["..........", …]'))
    with located("lost: "):
        seats = len(sequence(sent.view.get("lost"), '[{"seat": 1, "kinds": []}, …]'))
    modes = [given["mode"]] if "mode" in given else [m for m in MODES if len(MODES[m].seats) == seats]
    candidates = [Options.read(given | {"mode": mode}) for mode in modes]
    fitting = [c.mode.name for c in candidates if c.board.terrain == terrain and len(c.mode.seats) == seats]
    if len(fitting) == 1:
        return given | {"mode": fitting[0]}
    problem = f"the mode may be {' or '.join(fitting)}" if fitting else "the view has another board or mode"
    raise InputError(f'options: {problem}; add the "options" of match_start to the line')
