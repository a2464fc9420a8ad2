"""Stratégie's `Rules` class, through which the referee configures and starts a match."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar, Self

from referee.game.contract import Json, Rules
from referee.games.strategie.rules.maps import write_map
from referee.games.strategie.rules.options import MODES, Options
from referee.games.strategie.rules.play import play as play_move
from referee.games.strategie.rules.position_json import read_position, with_whole_armies, write_position
from referee.games.strategie.rules.state import StrategieState
from referee.inputs.errors import InputError
from referee.inputs.values import quote


class Strategie(Rules):
    """The rules of Stratégie."""

    name = "strategie"
    label = "Stratégie"
    seat_counts = range(2, 5)
    has_secrets = True
    trials = ((2, {"mode": "quick", "quiet_turns": 12}), (3, {"mode": "three"}))
    brief: ClassVar[Json] = {"quiet_turns": 4}
    file_options = ("board",)

    def __init__(self, settings: Options, version: int) -> None:
        super().__init__(settings.to_json(), len(settings.mode.seats))
        self.settings = settings
        self.version = version

    @classmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        return cls.configure_version(2, options, seats)

    @classmethod
    def configure_version(cls, version: int, options: Mapping[str, object], seats: int | None) -> Self:
        """Version 2 changed only the built-in board of `three`. Any other match is still under version 1."""
        settings = Options.read(options, version)
        is_new_three = settings.mode.name == "three" and write_map(settings.board) == _new_three_map()
        rules = cls(settings, 2 if is_new_three and version >= 2 else 1)
        if seats not in (None, rules.seats):
            fitting = " or ".join(name for name, mode in MODES.items() if len(mode.seats) == seats)
            raise InputError(
                f"seats: the mode {rules.settings.mode.name} is for {rules.seats} players, not {seats}"
                + (f"; for {seats}, set the option mode to {fitting}" if fitting else "")
            )
        return rules

    @classmethod
    def moves_from_json(
        cls, position: Mapping[str, object], play: str | None
    ) -> tuple[Sequence[str], Json | None]:
        before = read_position(position)
        moves = before.moves()
        if play is not None and play not in moves:
            raise InputError(f"play: {quote(play)} is not a legal move here")
        return moves, None if play is None else write_position(play_move(before, play, []))

    @property
    def variant(self) -> str:
        return self.settings.mode.name

    def start(self) -> StrategieState:
        return StrategieState(self.settings)

    @classmethod
    def settings_of_position(cls, position: Mapping[str, object]) -> tuple[Json, int | None]:
        return read_position(position).options.to_json(), None

    def start_at(self, position: Mapping[str, object]) -> StrategieState:
        state = self.start()
        state.go_to(
            with_whole_armies(read_position({**position, "options": self.options, "mode": self.variant}))
        )
        return state

    @property
    def usual_decisions(self) -> int:
        return 10 * self._pieces

    @property
    def most_decisions(self) -> int:
        """In the longest match, each piece is placed, and later removed just in time to prevent the draw.

        Every turn of it takes four actions.
        """
        return self._pieces * (1 + 4 * self.settings.turns_to_draw)

    @property
    def _pieces(self) -> int:
        return sum(army.size for army in self.settings.mode.armies)

    @property
    def sides(self) -> tuple[int, ...]:
        return self.settings.mode.sides


@cache
def _new_three_map() -> str:
    return write_map(Options.read({"mode": "three"}).board)
