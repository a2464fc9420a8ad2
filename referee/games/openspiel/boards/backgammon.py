"""Backgammon. Each player numbers the points from 24 down to 1, in the direction in which it moves.

A move uses two dice, as in `978 - 13/9 8/7`, so a double is played as two moves.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from referee.game.contract import Json
from referee.game.scene import Caption, Place, Scene, SceneArea, ScenePiece, ScenePlayer
from referee.game.text import ShownMove
from referee.games.openspiel.boards.board import Board, NameOf, View

_BAR, _OFF = 25, 0
_SEATS = {"x": 1, "o": 2}
_STACK = 5
"""How many checkers of a point are drawn. The last has their number on it if there are more."""
_COLUMNS, _ROWS, _BAR_COLUMN = 14, 11, 7
_MIDDLE_ROW = 6
_DIGITS = 26
"""A move's number has three digits in this base: where each checker starts, and which die is used first."""


class _Step(NamedTuple):
    """One checker's move by one die."""

    start: int
    end: int
    is_hit: bool


class _Position:
    """What a view's text says."""

    def __init__(self, text: str) -> None:
        lines = text.splitlines()
        facts = dict(line.split(":", 1) for line in lines[13:])
        self.checkers = {1: Counter[int](), 2: Counter[int]()}
        """For each seat, how many it has on each point, by its own numbers."""
        for point in range(1, 25):
            # The text is drawn as seat 2 sees the board. A tall stack has its number among its letters.
            rows = lines[7:12] if point <= 12 else lines[1:6]
            stack = "".join(row[_column(point)] for row in rows)
            for letter, seat in _SEATS.items():
                if letter in stack:
                    count = int(re.sub(r"\D", "", stack) or stack.count(letter))
                    self.checkers[seat][point if seat == 2 else _opposite(point)] = count
        for (letter, seat), off in zip(_SEATS.items(), re.findall(r"\d+", facts["Scores, X"]), strict=True):
            self.checkers[seat].update({_BAR: facts["Bar"].count(letter), _OFF: int(off)})
        self.last_mover = max(int(facts["Previous player"]) + 1, 0)
        self.on_roll = _SEATS.get(facts["Turn"].strip()) or self.last_mover
        """The seat whose dice are on the board, or 0 before the first roll."""

    def pips(self, seat: int) -> int:
        return sum(point * count for point, count in self.checkers[seat].items())


class Backgammon(Board):
    table = "backgammon"

    def scene(self, view: View) -> Scene:
        position, bottom = _Position(view.text), view.seat or 1
        pieces = {
            (piece.column, piece.row): piece
            for seat, checkers in position.checkers.items()
            for point, count in checkers.items()
            for piece in _stack(seat, point, count, seat == bottom)
        }
        last_move = next((step for step in view.history[:-3:-1] if not _dice(step)), "")
        for start, end in _last_places(last_move, position, bottom):
            # After the next roll the move is only marked, since it must not be seen to happen twice.
            is_new = last_move == view.last_step
            pieces[end] = replace(pieces[end], came_from=start if is_new else None, highlighted=not is_new)
        roll = next(filter(None, map(_dice, reversed(view.history))), "")
        first_column = 9.9 if position.on_roll == bottom else 2.9
        dice = [
            ScenePiece(first_column + 1.2 * index, _MIDDLE_ROW, position.on_roll, die, shape="die")
            for index, die in enumerate(roll)
        ]
        players = [
            ScenePlayer("black", captions=[Caption("pips", [position.pips(1)])]),
            ScenePlayer("white", captions=[Caption("pips", [position.pips(2)])]),
        ]
        ending = "borne_off" if not (position.pips(1) and position.pips(2)) else "turn_limit"
        return Scene(
            _COLUMNS,
            _ROWS,
            [*pieces.values(), *dice],
            board="table",
            players=players,
            captions=[Caption(ending)] if view.is_over else [],
            areas=_areas(from_bottom=position.on_roll in (0, bottom)),
        )

    def text(self, view: View) -> str:
        """OpenSpiel's picture has no numbers, so each side's points are listed below it."""
        lines = [view.text.rstrip()]
        for letter, checkers in zip(_SEATS, _Position(view.text).checkers.values(), strict=True):
            points = [f"{checkers[point]} on {point}" for point in range(24, 0, -1) if checkers[point]]
            lines.append(f"{letter}, by its own numbers: {', '.join(points) or 'none'}")
        return "\n".join(lines)

    def show_move(self, move: str, before: View, words: Json) -> ShownMove:
        steps = _steps(move, _Position(before.text).on_roll)
        if not steps:
            return ShownMove(words["pass"])
        squares = [str(point) for step in steps for point in (step.start, step.end)]
        return ShownMove(_notation(steps, words), squares, "capture" if steps[-1].is_hit else "move")

    def tell_move(self, move: str, seat: int, after: View, words: Json) -> str:
        steps = _steps(move, seat)
        return str(words["plays"]).format(_notation(steps, words)) if steps else str(words["passes"])

    def tell_chance(self, outcome: str, after: View, words: Json, name_of: NameOf) -> str:
        roller = name_of(_Position(after.text).on_roll)
        return str(words["starts" if "starts" in outcome else "rolls"]).format(roller, *_dice(outcome))

    def explain_turn(self, view: View, words: Json) -> str:
        return str(words["turn"]).format(*next(filter(None, map(_dice, reversed(view.history)))))


def _dice(step: str) -> str:
    """The two digits of a roll. A move has none."""
    return "".join(re.findall(r"roll: (\d\d)", step))


def _opposite(point: int) -> int:
    return 25 - point


def _column(point: int) -> int:
    """By the numbers of the player at the bottom, whose home is on the right."""
    from_left = 13 - point if point <= 12 else point - 12
    return from_left + (from_left >= _BAR_COLUMN)


def _place(point: int, height: int, is_bottom: bool) -> Place:
    """Where a player's checker lies, if it is at that height in the stack on its point."""
    if point == _BAR:
        return _BAR_COLUMN, _MIDDLE_ROW + (2 if is_bottom else -2)
    if point == _OFF:
        return _COLUMNS, 1 if is_bottom else _ROWS
    point, height = point if is_bottom else _opposite(point), min(height, _STACK)
    return _column(point), height if point <= 12 else _ROWS + 1 - height


def _stack(seat: int, point: int, count: int, is_bottom: bool) -> Iterator[ScenePiece]:
    drawn = min(count, 1 if point in (_BAR, _OFF) else _STACK)
    for height in range(1, drawn + 1):
        text = str(count) if height == drawn < count else ""
        yield ScenePiece(*_place(point, height, is_bottom), seat, text)


def _last_places(move: str, position: _Position, bottom: int) -> Iterator[tuple[Place, Place]]:
    """Where each checker of the last move lay before it, and where it lies now."""
    seat = position.last_mover
    journeys = [(step.start, step.end) for step in _steps(move, seat)]
    if len(journeys) == 2:
        higher, lower = sorted(journeys, reverse=True)
        if higher[1] == lower[0]:  # one checker has used both dice
            journeys = [(higher[0], lower[1])]
    heights = Counter(position.checkers[seat] if journeys else {})
    for start, end in journeys:
        heights[start] += 1
        yield _place(start, heights[start], seat == bottom), _place(end, heights[end], seat == bottom)
        heights[end] -= 1


def _areas(from_bottom: bool) -> list[SceneArea]:
    """The points have the numbers of the player whose dice are on the board, as its moves do."""
    points = [
        SceneArea(
            str(point if from_bottom else _opposite(point)),
            _column(point),
            1 if point <= 12 else _MIDDLE_ROW + 1,
            rows=_STACK,
            shape="triangle",
        )
        for point in range(1, 25)
    ]
    sides = {_BAR: _BAR_COLUMN, _OFF: _COLUMNS}
    return points + [SceneArea(str(side), column, 1, rows=_ROWS) for side, column in sides.items()]


def _steps(move: str, seat: int) -> list[_Step]:
    """In the order in which they are played. The text is the same for either order, and the number is not."""
    number, _, text = move.partition(" - ")
    steps = []
    for path in text.replace("Bar", str(_BAR)).replace("Off", str(_OFF)).split():
        stops = re.findall(r"(\d+)(\*?)", path.removesuffix("(2)"))
        steps += [_Step(int(start), int(end), bool(hit)) for (start, _), (end, hit) in pairwise(stops)]
        if path.endswith("(2)"):
            steps.append(steps[-1]._replace(is_hit=False))
    if len(steps) < 2:
        return steps
    is_low_die_first, first = int(number) // _DIGITS**2, int(number) % _DIGITS
    first_start = _BAR if first == 24 else first + 1 if seat == 2 else _opposite(first + 1)
    steps.sort(key=lambda step: step.end, reverse=bool(is_low_die_first))
    return sorted(steps, key=lambda step: step.start != first_start)


def _notation(steps: Sequence[_Step], words: Json) -> str:
    def name(point: int) -> str:
        return str({_BAR: words["bar"], _OFF: words["off"]}.get(point, point))

    highest_first = sorted(steps, reverse=True)
    return ", ".join(f"{name(start)}/{name(end)}{'*' * is_hit}" for start, end, is_hit in highest_first)
