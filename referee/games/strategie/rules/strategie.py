"""Stratégie's `Rules` class, through which the referee configures and starts a match."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar, Self

from referee.game.contract import Json, Rules
from referee.games.strategie.rules.kinds import ACTIONS
from referee.games.strategie.rules.maps import write_map
from referee.games.strategie.rules.options import MODES, Mode, Options
from referee.games.strategie.rules.play import play as play_move
from referee.games.strategie.rules.position_json import read_position, with_whole_armies, write_position
from referee.games.strategie.rules.state import ENDINGS, StrategieState
from referee.inputs.errors import InputError
from referee.inputs.values import quote

_LATEST_VERSION = 2
_USUAL_DECISIONS_PER_PIECE = 10
_MOST_ACTIONS_IN_A_TURN = max(ACTIONS.values())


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
        return cls.configure_version(_LATEST_VERSION, options, seats)

    @classmethod
    def configure_version(cls, version: int, options: Mapping[str, object], seats: int | None) -> Self:
        """The rules with these options, as they were in that version.

        Version 2 changed only the built-in board of `three`. A match on any other board is still labelled
        version 1, so that it keeps its id and a stored result is not played again.
        """
        settings = Options.read(options, version)
        if seats is not None:
            _check_seats(settings.mode, seats)
        if version >= 2 and _has_board_of_version_2(settings):
            return cls(settings, version=2)
        return cls(settings, version=1)

    @classmethod
    def moves_from_json(
        cls, position: Mapping[str, object], play: str | None
    ) -> tuple[Sequence[str], Json | None]:
        before = read_position(position)
        moves = before.moves()
        if play is None:
            return moves, None
        if play not in moves:
            raise InputError(f"play: {quote(play)} is not a legal move here")
        after = play_move(before, play, events=[])
        return moves, write_position(after)

    @property
    def variant(self) -> str:
        return self.settings.mode.name

    def ending_from_details(self, details: Json) -> str:
        return ENDINGS.get(details["ending"], "")

    def start(self) -> StrategieState:
        return StrategieState(self.settings)

    @classmethod
    def settings_of_position(cls, position: Mapping[str, object]) -> tuple[Json, int | None]:
        return read_position(position).options.to_json(), None

    def start_at(self, position: Mapping[str, object]) -> StrategieState:
        under_these_rules = read_position({**position, "options": self.options, "mode": self.variant})
        state = self.start()
        state.go_to(with_whole_armies(under_these_rules))
        return state

    @property
    def usual_decisions(self) -> int:
        return _USUAL_DECISIONS_PER_PIECE * self._piece_count

    @property
    def most_decisions(self) -> int:
        """In the longest match, each piece is placed, and later removed just in time to prevent the draw."""
        placements = self._piece_count
        turns = self._piece_count * self.settings.turns_to_draw
        return placements + turns * _MOST_ACTIONS_IN_A_TURN

    @property
    def _piece_count(self) -> int:
        return sum(army.size for army in self.settings.mode.armies)

    @property
    def sides(self) -> tuple[int, ...]:
        return self.settings.mode.sides


def _check_seats(mode: Mode, seats: int) -> None:
    """Refuse a number of seats that the mode is not for, and name the modes that are."""
    if seats == len(mode.seats):
        return
    problem = f"seats: the mode {mode.name} is for {len(mode.seats)} players, not {seats}"
    fitting_modes = [name for name, other in MODES.items() if len(other.seats) == seats]
    if fitting_modes:
        problem += f"; for {seats}, set the option mode to {' or '.join(fitting_modes)}"
    raise InputError(problem)


def _has_board_of_version_2(settings: Options) -> bool:
    return settings.mode.name == "three" and write_map(settings.board) == _built_in_map_of_three()


@cache
def _built_in_map_of_three() -> str:
    return write_map(Options.read({"mode": "three"}).board)
