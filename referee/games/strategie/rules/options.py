"""Stratégie's six modes and its options."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from referee.game.contract import Json
from referee.game.options import read_options
from referee.games.strategie.rules.board import Board
from referee.games.strategie.rules.kinds import CENTRE, FULL, MIDDLE, SMALL, Army
from referee.games.strategie.rules.maps import (
    DUEL_MAP,
    FOUR_MAP,
    QUICK_MAP,
    THREE_MAP,
    VERSION_1_THREE_MAP,
    read_map,
    write_map,
)
from referee.inputs.errors import InputError, located
from referee.inputs.values import boolean, one_of, quote, whole_number

MOST_QUIET_TURNS = 10_000


@dataclass(frozen=True, eq=False)
class Mode:
    """One way to play the game: its built-in map, and each seat's army and side."""

    name: str
    map: str
    armies: tuple[Army, ...]
    sides: tuple[int, ...]

    @cached_property
    def seats(self) -> range:
        return range(1, len(self.sides) + 1)


MODES = {
    mode.name: mode
    for mode in (
        Mode("duel", DUEL_MAP, (FULL, FULL), (1, 2)),
        Mode("quick", QUICK_MAP, (SMALL, SMALL), (1, 2)),
        Mode("three", THREE_MAP, (MIDDLE, CENTRE, MIDDLE), (1, 2, 3)),
        Mode("teams", FOUR_MAP, (SMALL,) * 4, (1, 2, 1, 2)),
        Mode("first-flag", FOUR_MAP, (SMALL,) * 4, (1, 2, 3, 4)),
        Mode("survivor", FOUR_MAP, (SMALL,) * 4, (1, 2, 3, 4)),
    )
}


@dataclass(frozen=True, eq=False)
class Options:
    """The settings of the rules that a tournament may change. The rules page explains each."""

    mode: Mode
    board: Board
    winner_advances: bool = False
    chain_mines: bool = False
    quiet_turns: int = 100

    @classmethod
    def read(cls, given: Mapping[str, object], version: int = 2) -> "Options":
        """Check the options that a user gave.

        `version` is the rules' version, which decides the built-in board.
        """
        checks = {
            "mode": lambda value: one_of(value, MODES),
            "board": _text,
            "winner_advances": boolean,
            "chain_mines": boolean,
            "quiet_turns": lambda value: whole_number(value, 1, MOST_QUIET_TURNS),
        }
        options = read_options(given, checks)
        mode = MODES[options.pop("mode", "duel")]
        built_in_map = VERSION_1_THREE_MAP if (mode.name, version) == ("three", 1) else mode.map
        with located("options.board: "):
            board = read_map(options.pop("board", built_in_map), tuple(army.size for army in mode.armies))
        return cls(mode, board, **options)

    def to_json(self) -> Json:
        return {
            "mode": self.mode.name,
            "board": write_map(self.board),
            "winner_advances": self.winner_advances,
            "chain_mines": self.chain_mines,
            "quiet_turns": self.quiet_turns,
        }

    @cached_property
    def turns_to_draw(self) -> int:
        return self.quiet_turns * len(self.mode.sides)

    @cached_property
    def enemies(self) -> dict[int, frozenset[int]]:
        sides, seats = self.mode.sides, self.mode.seats
        return {seat: frozenset(s for s in seats if sides[s - 1] != sides[seat - 1]) for seat in seats}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"must be a map's text, or the name of a file that holds it, not {quote(value)}")
    return value
