"""The analysis of one match, and the split of its result into skill and luck."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from referee.analysis.decisions import Decision, judge_decisions
from referee.analysis.luck import Roll, judge_rolls, luck_by_seat, rounded
from referee.game.contract import Json, Rules
from referee.game.registry import find_game
from referee.match.record import Record, Result


@dataclass(frozen=True)
class MatchAnalysis:
    """A match's result, with all its decisions and rolls judged."""

    result: Result
    decisions: Sequence[Decision]
    rolls: Sequence[Roll]

    @property
    def points(self) -> list[float]:
        return points_of(self.result)

    @property
    def luck(self) -> list[float]:
        return luck_by_seat(self.rolls, len(self.result.bots))

    @property
    def lost(self) -> list[float]:
        """The points that each seat's decisions cost."""
        return [
            rounded(sum(decision.cost for decision in self.decisions if decision.seat == seat))
            for seat in range(1, len(self.result.bots) + 1)
        ]

    def costs_of(self, bot: str) -> list[float]:
        """The cost of each decision that the bot made, in any seat."""
        return [decision.cost for decision in self.decisions if self.result.bots[decision.seat - 1] == bot]

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that cost something, the worst first."""
        return sorted((decision for decision in self.decisions if decision.cost), key=lambda d: -d.cost)

    def to_json(self) -> Json:
        return {
            "id": self.result.id,
            "bots": list(self.result.bots),
            "points": self.points,
            "luck": self.luck,
            "lost": self.lost,
            "mistakes": [mistake.to_json() for mistake in self.mistakes],
            "rolls": [roll.to_json() for roll in self.rolls],
        }


def analyse_match(record: Record) -> MatchAnalysis:
    return MatchAnalysis(record.result, judge_decisions(record), judge_rolls(record))


def points_of(result: Result) -> list[float]:
    """Each seat's points. One that withdrew gets none for the moves that the referee played for it."""
    points = find_game(result.game).load_evaluator().points(result.ranks, result.details)
    return [min(own, 0.0) if seat in result.withdrawn else own for seat, own in enumerate(points, 1)]


def lead(by_seat: Sequence[float], seat: int, rules: Rules) -> float:
    """How far a seat's figure is above the mean of its opponents'."""
    own_side = rules.sides[seat - 1]
    others = [figure for figure, side in zip(by_seat, rules.sides, strict=True) if side != own_side]
    return by_seat[seat - 1] - fmean(others)
