"""Épervier's `Rules` class, through which the referee configures and starts a match."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import ClassVar, Self

from referee.game.contract import Chance, Json, Rules, Title
from referee.games.epervier.rules import score
from referee.games.epervier.rules.dice import DICE_OF, roll_named
from referee.games.epervier.rules.options import Options
from referee.games.epervier.rules.position_json import FEWEST_SEATS, MOST_SEATS, read_position, write_position
from referee.games.epervier.rules.state import EpervierState
from referee.inputs.errors import InputError
from referee.inputs.values import quote


class Epervier(Rules):
    """The rules of Épervier."""

    name = "epervier"
    label = "Épervier"
    version = 1
    seat_counts = range(FEWEST_SEATS, MOST_SEATS + 1)
    roles = ("attacker", "hawk")
    trials = ((2, {"max_turns": 10}), (5, {}))
    brief: ClassVar[Json] = {"max_turns": 2}

    def __init__(self, settings: Options, seats: int) -> None:
        super().__init__(settings.to_json(), seats)
        self.settings = settings

    @classmethod
    def configure(cls, options: Mapping[str, object], seats: int | None = None) -> Self:
        seats = cls.checked_seats(seats)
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

    def start(self) -> EpervierState:
        return EpervierState(self.settings, self.seats)

    @classmethod
    def settings_of_position(cls, position: Mapping[str, object]) -> tuple[Json, int | None]:
        read = read_position(position)
        return read.options.to_json(), len(read.attackers)

    def start_at(self, position: Mapping[str, object]) -> EpervierState:
        state = self.start()
        state.go_to(read_position({**position, "options": self.options, "seats": self.seats}))
        return state

    @property
    def usual_decisions(self) -> int:
        return 30 * self.seats

    @property
    def most_decisions(self) -> int:
        """Each round has four picks. Then each turn has two walks for each attacker and one for the hawk."""
        return self.seats * (4 + self.settings.max_turns * (2 * self.seats - 1))

    @property
    def titles(self) -> tuple[Title, ...]:
        return score.titles(self.seats)

    def ending_from_details(self, details: Json) -> str:
        return score.ending_of(details)

    def tallies(self, details: Json) -> dict[str, list[int]]:
        return {"attacker": details["attacker_totals"], "hawk": details["hawk_totals"]}

    @property
    def role_pairs(self) -> list[tuple[int, int]]:
        seats = range(1, self.seats + 1)
        return [(attacker, hawk) for hawk in seats for attacker in seats if attacker != hawk]

    def role_points(self, details: Json) -> list[int]:
        return [points for row in details["grid"] for points in row if points is not None]

    def describe_chance(self, outcome: str) -> str:
        return f"a roll of {' and '.join(outcome)}"

    def chance_to_json(self, outcome: str) -> Json:
        return {"roll": list(DICE_OF[outcome])}

    def chance_from_json(self, step: Json) -> str:
        first, second = step["roll"]
        return f"{first}{second}"

    def first_player(self, draw: Callable[[Chance], str]) -> int:
        """The player with the lowest roll of two dice. Players who tie for the lowest roll again."""
        tied = list(range(self.seats))
        attempts = count(1)
        while len(tied) > 1:
            attempt = next(attempts)
            rolls = {
                player: sum(DICE_OF[draw(roll_named(f"seating player {player + 1} attempt {attempt}"))])
                for player in tied
            }
            tied = [player for player in tied if rolls[player] == min(rolls.values())]
        return tied[0]
