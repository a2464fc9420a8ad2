"""Random positions that show each of Épervier's rules, for `referee positions`."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from referee.game.positions import Example
from referee.games.epervier.rules.board import COLUMNS, FIELD, FINISH, ROWS, SQUARE, START, around, row_of
from referee.games.epervier.rules.notation import PASS, Walk, read_walk
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.position import Position
from referee.games.epervier.rules.position_json import FEWEST_SEATS, MOST_SEATS, write_position
from referee.games.epervier.rules.score import colours_in_play
from referee.games.epervier.rules.walks import sprint_target

_NO_WALK = Walk(0, 0, 0, 0)
_MOVES_TRIED = 12
_PAWNS_OF_A_SEAT = {2: 8, 3: 4, 4: 2, 5: 2}


class Trial(NamedTuple):
    """A legal move that was tried in a random position."""

    before: Position
    moves: list[str]
    walk: Walk
    after: Position

    @property
    def others(self) -> int:
        """Every piece but the one that walks."""
        return (self.before.hawk | sum(self.before.attackers)) ^ self.walk.origin

    @property
    def stays(self) -> bool:
        return self.walk.origin == self.walk.target != 0

    @property
    def is_sprint(self) -> bool:
        """Whether only a Sprint explains the walk: twelve steps never cover an odd number of rows."""
        origin, target, pips, _ = self.walk
        return pips == 12 and target == sprint_target(origin, 0, True) and row_of(origin) % 2 == 0

    def depends_on(self, option: str) -> bool:
        """Whether the legal moves change with that option."""
        options = self.before.options.to_json()
        flipped = Options.read(options | {option: not options[option]})
        return self.before._replace(options=flipped).moves() != self.moves

    def loses_a_split(self) -> bool:
        """Whether a walk with one die is illegal only because no other pawn could play the other."""
        before = self.before
        alone = {move for die in before.dice for move in before._replace(dice=(die,)).moves()}
        return bool(alone - {PASS, *self.moves})


class Topic(NamedTuple):
    """A rule: the test that a trial shows it, and what to fix in a position to make that likely."""

    is_shown: Callable[[Trial], object]
    hawk_moves: bool = False
    row: int = 0
    """The row that the pieces gather on; 0 for any."""
    dice: tuple[int, ...] = ()
    option: str = ""
    """The option to turn on."""
    halfway: bool = False
    """Whether the first die of a split roll has been played."""


TOPICS = {
    "no play is possible": Topic(lambda t: t.moves == [PASS], row=1),
    "only one die can be played": Topic(
        lambda t: 0 < t.walk.pips < sum(t.before.dice) and not t.after.dice, row=1
    ),
    "a split must leave the other die playable": Topic(lambda t: t.after.dice and t.loses_a_split(), row=1),
    "the hawk brings about Blockout": Topic(lambda t: t.after.blocked_out, hawk_moves=True, row=1),
    "an attacker brings about Blockout": Topic(lambda t: t.after.blocked_out, row=1, dice=(6, 6)),
    "a Sprint": Topic(lambda t: t.is_sprint, dice=(6, 6)),
    "a piece ahead stops a Sprint": Topic(lambda t: t.depends_on("sprint_jumps"), dice=(6, 6)),
    "sprint_jumps lets a Sprint pass a piece": Topic(
        lambda t: t.is_sprint and not sprint_target(t.walk.origin, t.others, False),
        dice=(6, 6),
        option="sprint_jumps",
    ),
    "sprint_jumps still needs a free finish square": Topic(
        lambda t: t.walk.origin and not sprint_target(t.walk.origin, t.others, True),
        row=ROWS,
        dice=(6, 6),
        option="sprint_jumps",
    ),
    "a pawn may not stay on the start line": Topic(lambda t: t.depends_on("wait_on_line"), row=1),
    "the hawk may not stay on the finish line": Topic(
        lambda t: t.depends_on("wait_on_line"), hawk_moves=True, row=ROWS
    ),
    "wait_on_line lets a pawn stay": Topic(
        lambda t: t.stays and t.walk.origin & START, row=1, option="wait_on_line"
    ),
    "wait_on_line lets the hawk stay": Topic(
        lambda t: t.stays and t.walk.origin & FINISH, hawk_moves=True, row=ROWS, option="wait_on_line"
    ),
    "a surrounded pawn stays": Topic(lambda t: t.stays and not around(t.walk.origin) & ~t.others, row=2),
    "the hawk captures several pawns": Topic(
        lambda t: t.walk.captured.bit_count() > 2 and t.after.in_play, hawk_moves=True
    ),
    "the hawk captures and comes back": Topic(lambda t: t.stays and t.walk.captured, hawk_moves=True),
    "the hawk captures the last pawn": Topic(
        lambda t: t.walk.captured and not t.after.in_play and not t.after.blocked_out, hawk_moves=True
    ),
    "the last pawn finishes": Topic(lambda t: t.walk.target & FINISH and not t.after.in_play, row=ROWS),
    "a pawn finishes with the first die": Topic(lambda t: t.after.moved & FINISH, row=ROWS),
    "the second die of a split roll": Topic(lambda t: t.before.moved & FIELD, halfway=True),
    "half a double six is no Sprint": Topic(lambda t: t.before.moved, dice=(6, 6), halfway=True),
    "options that change no move": Topic(lambda t: True, option="finish_points"),
    "any roll of an attacker": Topic(lambda t: True),
    "any roll of the hawk": Topic(lambda t: True, hawk_moves=True),
}


def draw_example(topic: Topic, random: Random) -> Example | None:
    before = _draw_position(topic, random)
    if before is None:
        return None
    if topic.halfway:
        before = before.play(random.choice(before.moves()))
        if not before.dice:
            return None
    moves = before.moves()
    for move in random.sample(moves, min(len(moves), _MOVES_TRIED)):
        if topic.is_shown(
            Trial(before, moves, _NO_WALK if move == PASS else read_walk(move), before.play(move))
        ):
            return _example(before, move)
    return None


def _draw_position(topic: Topic, random: Random) -> Position | None:
    """Pieces close together, since most of the rare rules are about pieces in each other's way."""
    seats = random.randint(FEWEST_SEATS, MOST_SEATS)
    hawk_seat = random.randint(1, seats)
    attacking = [seat for seat in range(1, seats + 1) if seat != hawk_seat]
    column, row = random.randrange(len(COLUMNS)), topic.row or random.randint(1, ROWS)
    spread = random.choice((1, 1, 2, 3, ROWS))
    near = [
        SQUARE[f"{letter}{number}"]
        for letter in COLUMNS[max(column - spread, 0) : column + spread + 1]
        for number in range(max(row - spread, 1), min(row + spread, ROWS) + 1)
    ]
    pawns = random.randint(1, min(2 * colours_in_play(seats), len(near) - 1))
    hawk, *squares = random.sample(near, pawns + 1)
    attackers = [0] * seats
    for owner, square in zip(random.sample(attacking * _PAWNS_OF_A_SEAT[seats], pawns), squares, strict=True):
        attackers[owner - 1] |= square
    seat = hawk_seat if topic.hawk_moves else random.choice(attacking)
    dice = topic.dice or (random.randint(1, 6), random.randint(1, 6))
    position = Position(_draw_options(topic, random), hawk_seat, hawk, tuple(attackers), seat, dice)
    has_a_piece = position.in_play if topic.hawk_moves else attackers[seat - 1] & ~FINISH
    is_blockout = position.play(PASS).blocked_out
    return position if has_a_piece and not is_blockout and not hawk & START else None


def _draw_options(topic: Topic, random: Random) -> Options:
    if topic.option != "finish_points":
        return Options.read({topic.option: True} if topic.option else {})
    columns = "".join(random.sample(COLUMNS, len(COLUMNS)))
    return Options.read(
        {
            "colours": [columns[start : start + 2] for start in range(0, len(COLUMNS), 2)],
            "finish_points": [random.randint(1, 5) for _ in COLUMNS],
            "max_turns": random.randint(10, 50),
        }
    )


def _example(position: Position, move: str) -> Example:
    written, usual = write_position(position), Options().to_json()
    options = {key: value for key, value in position.options.to_json().items() if value != usual[key]}
    data = {
        "game": "epervier",
        "seats": len(position.attackers),
        "hawk_seat": position.hawk_seat,
        "hawk": written["hawk"],
        "attackers": written["attackers"],
        "to_move": position.seat,
        "dice": written["dice"],
        "moved": written["moved"],
    }
    return Example(data | ({"options": options} if options else {}), move)
