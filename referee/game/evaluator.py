"""The optional part of a game that says how good a move or a roll is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from referee.game.contract import Json, Rules, State

if TYPE_CHECKING:
    from referee.v1.referee_pb2 import MatchStart, Turn


class Evaluator(ABC):
    """Puts a value, in the game's points, on moves and on the outcomes of chance.

    `referee analyse`, `referee compare --by points` and `referee.sdk.move_values` work for any game that has
    one. It must be deterministic: the same question always gets the same answer.
    """

    version: ClassVar[int] = 1
    """It must rise whenever any value changes, so that stored analyses are made again."""

    notable_points: ClassVar[float] = 0.3
    """The viewer's graph marks the mistakes and the rolls that are worth at least this much."""

    usual_decision_ms: ClassVar[float] = 20.0
    """About how much CPU time a match takes to analyse, for each decision. It sizes a site's sample."""

    @abstractmethod
    def move_values(self, match: "MatchStart", turn: "Turn") -> Mapping[str, float]:
        """How good each of the turn's moves is for the seat that must choose. Only differences matter.

        It is given the seat's own messages and nothing else, so it judges only on what that seat knew.
        A move that does not end the seat's turn is worth the best way to finish that turn.
        """

    @abstractmethod
    def points(self, ranks: Sequence[int], details: Json) -> Sequence[float]:
        """What each seat scored in a finished match, in the unit of the values."""

    def largest_lead(self, rules: Rules) -> float:
        """The most points that one side can finish ahead of the other. `--by points` allows for such a match.

        With this default, it allows only for the largest lead that it has seen.
        """
        return 0.0

    def outcome_values(self, state: State) -> Mapping[str, Sequence[float]]:
        """For each outcome of the chance that is due, the points that each seat can then expect.

        Points that do not depend on the outcome may be left out. A game with no chance need not write this.
        """
        return {}

    def standing(self, state: State) -> Sequence[float] | None:
        """For the viewer's graph: how well each seat stands, in points, or None to skip this position."""
        return None

    def continues_turn(self, turn: "Turn") -> bool:
        """Whether this decision finishes what the seat's last one began, so that both are judged together."""
        return False

    def role(self, match: "MatchStart", turn: "Turn") -> str:
        """The role in which the seat decides, in a game that has `roles`."""
        return ""

    def conceding_seat(self, state: State) -> int:
        """In a game that has `roles`, the seat that concedes whatever points are scored now."""
        return 0
