"""Épervier under the game contract."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import ClassVar, Self

from referee.game.contract import Dice, Json, Rules, Title
from referee.games.epervier import score
from referee.games.epervier.options import Options
from referee.games.epervier.position_json import FEWEST_SEATS, MOST_SEATS, read_position, write_position
from referee.games.epervier.state import EpervierState
from referee.inputs.errors import InputError
from referee.inputs.values import quote


class Epervier(Rules):
    name = "epervier"
    label = "Épervier"
    version = 1
    roles = ("attacker", "hawk")
    trials = ((2, {"max_turns": 10}), (5, {}))
    brief: ClassVar[Json] = {"max_turns": 2}

    def __init__(self, settings: Options, seats: int) -> None:
        self.settings = settings
        self.seats = seats

    @classmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        seats = FEWEST_SEATS if seats is None else seats
        if not FEWEST_SEATS <= seats <= MOST_SEATS:
            raise InputError(f"seats: Épervier is for {FEWEST_SEATS} to {MOST_SEATS} players, not {seats}")
        return cls(Options.read(options), seats)

    @classmethod
    def moves_from_json(
        cls, position: Mapping[str, object], play: str | None
    ) -> tuple[Sequence[str], Json | None]:
        before = read_position(position)
        moves = before.moves() if before.in_play else []
        if play is not None and play not in moves:
            raise InputError(f"play: {quote(play)} is not a legal move here")
        return moves, None if play is None else write_position(before.play(play))

    @property
    def options(self) -> Json:
        settings = self.settings
        return {
            "colours": list(settings.colours),
            "finish_points": list(settings.finish_points),
            "wait_on_line": settings.wait_on_line,
            "sprint_jumps": settings.sprint_jumps,
            "max_turns": settings.max_turns,
        }

    def start(self) -> EpervierState:
        return EpervierState(self.settings, self.seats)

    @property
    def usual_decisions(self) -> int:
        return 30 * self.seats

    @property
    def most_decisions(self) -> int:
        """In each round, four picks, then two walks for each attacker and one for the hawk in every turn."""
        return self.seats * (4 + self.settings.max_turns * (2 * self.seats - 1))

    @property
    def titles(self) -> tuple[Title, ...]:
        return score.titles(self.seats)

    def tallies(self, details: Json) -> dict[str, list[int]]:
        return {"attacker": details["attacker_totals"], "hawk": details["hawk_totals"]}

    def role_points(self, details: Json) -> list[int]:
        return [points for row in details["grid"] for points in row if points is not None]

    def first_player(self, roll: Callable[[str], Dice]) -> int:
        """The lowest roll of two dice; those tied for it roll again."""
        tied = list(range(self.seats))
        attempts = count(1)
        while len(tied) > 1:
            attempt = next(attempts)
            rolls = {player: sum(roll(f"seating player {player + 1} attempt {attempt}")) for player in tied}
            tied = [player for player in tied if rolls[player] == min(rolls.values())]
        return tied[0]
