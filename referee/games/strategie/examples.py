"""Random positions that show each of Stratégie's rules, for `referee positions`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from referee.game.positions import Example
from referee.games.strategie.rules.action_resolver import ActionResolver
from referee.games.strategie.rules.board import SQUARE, nine_squares
from referee.games.strategie.rules.endings import check_ending
from referee.games.strategie.rules.kinds import CAVALIER, FLAG, MINE, OFFICERS, SCOUT, SNIPER, SOLDIER, SPY
from referee.games.strategie.rules.observations import Blasted, Event, Sacrificed, Skipped
from referee.games.strategie.rules.options import MODES, Options
from referee.games.strategie.rules.play import play
from referee.games.strategie.rules.position import END, Piece, Position
from referee.games.strategie.rules.position_json import write_position

_SMALL_MAP = "2N 2N 2N 2N 2N 2N\n" * 3 + "=  ~  .  ~  ~  =\n" + "1S 1S 1S 1S 1S 1S\n" * 3


class Trial(NamedTuple):
    """A legal move that was tried in a random position."""

    before: Position
    move: str
    after: Position
    events: list[Event]

    @property
    def target(self) -> Piece | None:
        """The piece that the move attacks."""
        return self.before.pieces[SQUARE[self.move.partition("x")[2]]] if "x" in self.move else None

    def attacks(self, kind: str) -> bool:
        return self.target is not None and self.target.kind == kind

    def lost(self, *kinds: str) -> int:
        return sum(piece.kind in kinds for piece in self.after.lost[len(self.before.lost) :])

    def count(self, kind: type[Event]) -> int:
        return sum(isinstance(event, kind) for event in self.events)

    def depends_on_chain_mines(self) -> bool:
        """Whether that option changes which pieces the move leaves."""
        flipped = replace(self.before.options, chain_mines=not self.before.options.chain_mines)
        return self.lost(MINE) > 1 and (
            play(self.before._replace(options=flipped), self.move, []).pieces.keys()
            != self.after.pieces.keys()
        )

    @property
    def finds(self) -> bool:
        return any(isinstance(event, Sacrificed) and event.found for event in self.events)

    @property
    def cause(self) -> str:
        return self.after.ending.cause if self.after.ending else ""


class Topic(NamedTuple):
    """A rule: the test that a trial shows it, and what to put in a position to make that likely."""

    is_shown: Callable[[Trial], object]
    actor: str = ""
    """The kind of the piece that acts; any if empty."""
    near: tuple[str, ...] = ()
    """The kinds of pieces to put around it."""
    mode: str = ""
    options: Mapping[str, object] = {}
    earlier_actions: int = 0
    """How many actions of the turn have been played."""


def _flag_falls(mode: str) -> Topic:
    return Topic(lambda t: t.attacks(FLAG) and t.lost(FLAG), SOLDIER, (FLAG,), mode)


TOPICS = {
    "a blast spares a scout": Topic(
        lambda t: t.count(Blasted) and any(piece.survived_blast for piece in t.after.pieces.values()),
        near=(MINE, SCOUT),
    ),
    "a blast removes a mine without setting it off": Topic(
        lambda t: t.depends_on_chain_mines(), near=(MINE, MINE)
    ),
    "chain_mines sets off a second mine": Topic(
        lambda t: t.depends_on_chain_mines(), near=(MINE, MINE), options={"chain_mines": True}
    ),
    "a blast removes a flag": Topic(lambda t: t.count(Blasted) and t.lost(FLAG), near=(MINE, FLAG)),
    "a scout clears a mine": Topic(lambda t: t.attacks(MINE), SCOUT, (MINE,)),
    "a sacrifice finds a piece": Topic(lambda t: t.finds, SCOUT, (SOLDIER, SOLDIER)),
    "a sacrifice finds nothing": Topic(lambda t: t.count(Sacrificed) and not t.finds, SCOUT),
    "a sniper shoots from a distance": Topic(
        lambda t: t.target and t.target.start not in nine_squares(SQUARE[t.move.partition("x")[0]]), SNIPER
    ),
    "a sniper shoots its own mine": Topic(
        lambda t: t.target and t.target.seat == t.before.seat, SNIPER, (MINE, MINE)
    ),
    "a spy beats an officer": Topic(lambda t: t.attacks(OFFICERS[1]), SPY, (OFFICERS[1],)),
    "a soldier beats a spy": Topic(lambda t: t.attacks(SPY), SOLDIER, (SPY,)),
    "equal kinds both die": Topic(lambda t: t.attacks(CAVALIER), CAVALIER, (CAVALIER,)),
    "an officer cannot take a flag": Topic(lambda t: t.attacks(FLAG), OFFICERS[0], (FLAG,)),
    "winner_advances moves the winner": Topic(
        lambda t: t.attacks(SOLDIER), CAVALIER, (SOLDIER,), options={"winner_advances": True}
    ),
    "a piece only steps after its attack": Topic(
        lambda t: t.before.turn and t.before.turn.attacked, CAVALIER, (SOLDIER, SOLDIER), earlier_actions=1
    ),
    "a turn ends by choice": Topic(lambda t: t.move == END, earlier_actions=1),
    "the fourth action of a cavalier": Topic(lambda t: t.move != END, CAVALIER, earlier_actions=3),
    "a flag takes one step": Topic(lambda t: True, FLAG),
    "a seat with no action is skipped": Topic(lambda t: t.count(Skipped), near=(MINE,), mode="three"),
    "the last piece that can take a flag falls": Topic(lambda t: t.cause == "no-takers", near=(SOLDIER,)),
    **{f"a flag falls in {mode}": _flag_falls(mode) for mode in MODES},
    "the centre takes a flag in three": Topic(
        lambda t: t.before.seat == 2 and t.lost(FLAG), SOLDIER, (FLAG,), "three"
    ),
    "officers fall with their flag in teams": Topic(
        lambda t: t.attacks(FLAG) and t.lost(*OFFICERS), SOLDIER, (FLAG, OFFICERS[0]), "teams"
    ),
    "a board of one's own": Topic(lambda t: True, mode="quick", options={"board": _SMALL_MAP}),
    "any action": Topic(lambda t: True),
}


def draw_example(name: str, random: Random) -> Example | None:
    topic = TOPICS[name]
    before, square = _draw_position(topic, _options(name, topic.mode or random.choice([*MODES])), random)
    if square not in before.pieces or check_ending(ActionResolver(before, [])):
        return None
    for _ in range(topic.earlier_actions):
        if not (actions := before.actions(square)):
            return None
        before = play(before, random.choice(actions), [])
        if before.turn is None:
            return None
        square = before.turn.piece
    moves = before.moves() if before.turn else before.actions(square)
    for move in random.sample(moves, len(moves)):
        events: list[Event] = []
        if topic.is_shown(Trial(before, move, play(before, move, events), events)):
            return _example(before, topic, move)
    return None


@cache
def _options(topic: str, mode: str) -> Options:
    return Options.read({"mode": mode, **TOPICS[topic].options})


def _draw_position(topic: Topic, options: Options, random: Random) -> tuple[Position, int]:
    """A position, and the square of the piece that is to act. No army has more of a kind than it may."""
    seats, armies, ground = options.mode.seats, options.mode.armies, sorted(options.board.ground)
    pieces: dict[int, Piece] = {}

    def put(seat: int, kind: str, squares: list[int]) -> None:
        held = [piece.kind for piece in pieces.values() if piece.seat == seat]
        free = [square for square in squares if square not in pieces]
        if free and kind in armies[seat - 1].missing(held):
            square = random.choice(free)
            pieces[square] = Piece(seat, kind, square, revealed=random.random() < 0.2)

    mover, centre = random.choice(seats), random.choice(ground)
    put(mover, topic.actor or random.choice(armies[mover - 1].kinds), [centre])
    acting = centre if pieces else 0
    around = [square for square in nine_squares(centre) if square in options.board.ground]
    for kind in (*topic.near, *random.choices(armies[0].kinds, k=random.randint(0, 3))):
        put(random.choice(seats), kind, around)
    for seat in seats:
        for kind in (FLAG, *random.choices(armies[0].kinds, k=random.choice((0, 3, 12)))):
            put(seat, kind, ground)
    return Position(options, pieces, mover, options.turns_to_draw + 1), acting


def _example(position: Position, topic: Topic, move: str) -> Example:
    written = write_position(position)
    data = {"game": "strategie", "mode": position.options.mode.name}
    data |= {key: written[key] for key in ("pieces", "revealed", "to_move", "turn")}
    return Example(data | ({"options": dict(topic.options)} if topic.options else {}), move)
