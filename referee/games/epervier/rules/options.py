"""Épervier's options."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.game.contract import Json
from referee.game.options import read_options
from referee.games.epervier.rules.board import COLUMNS, FINISH, column_of, each
from referee.inputs.errors import InputError
from referee.inputs.values import boolean, quote, sequence, whole_number

MOST_POINTS = 1_000_000
MOST_TURNS = 10_000


@dataclass(frozen=True)
class Options:
    """The settings of the rules that a tournament may change. The rules page explains each."""

    colours: tuple[str, ...] = ("ah", "bg", "cf", "de")
    finish_points: tuple[int, ...] = (1,) * len(COLUMNS)
    wait_on_line: bool = False
    sprint_jumps: bool = False
    max_turns: int = 100

    @classmethod
    def read(cls, given: Mapping[str, object]) -> "Options":
        checks = {
            "colours": _colours,
            "finish_points": _finish_points,
            "wait_on_line": boolean,
            "sprint_jumps": boolean,
            "max_turns": lambda value: whole_number(value, 1, MOST_TURNS),
        }
        return cls(**read_options(given, checks))

    def to_json(self) -> Json:
        return {
            "colours": list(self.colours),
            "finish_points": list(self.finish_points),
            "wait_on_line": self.wait_on_line,
            "sprint_jumps": self.sprint_jumps,
            "max_turns": self.max_turns,
        }

    def points(self, attackers: int) -> int:
        """The points scored by those of these pawns that stand on the finish line."""
        return sum(self.finish_points[column_of(square)] for square in each(attackers & FINISH))


def _colours(value: object) -> tuple[str, ...]:
    example = '["ah", "bg", "cf", "de"]'
    pairs = tuple("".join(sorted(str(pair).strip().lower())) for pair in sequence(value, example))
    if any(len(pair) != 2 for pair in pairs) or sorted("".join(pairs)) != list(COLUMNS):
        raise InputError(
            f"must split the columns a to h into four pairs, such as {example}, not {quote(value)}"
        )
    return pairs


def _finish_points(value: object) -> tuple[int, ...]:
    points = sequence(value, "[1, 1, 1, 1, 1, 1, 1, 1]")
    if len(points) != len(COLUMNS):
        raise InputError(f"must have eight numbers, for the columns a to h, not {len(points)}")
    return tuple(whole_number(worth, 0, MOST_POINTS) for worth in points)
