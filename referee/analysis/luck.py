"""The luck of a match: how much better each roll was than the average roll in its place.

A roll's luck is its value less the mean value of all the rolls that could have come. That averages zero
whatever the evaluator and whoever plays, so taking luck off a result adds no bias.
"""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from referee.game.contract import Chance, Json, Rules
from referee.game.registry import find_game
from referee.match.record import Record
from referee.match.replay import states

DIGITS = 3


class Roll(NamedTuple):
    """One outcome of chance: a roll of dice, a card, or any other."""

    step: int
    """Its place in the match's history, counted from 1."""
    seat: int
    outcome: str
    luck: Sequence[float]
    """The points that it added to what each seat could expect."""
    conceding_seat: int
    """In a game with roles, the seat that would concede those points."""

    def to_json(self) -> Json:
        return {"step": self.step, "seat": self.seat, "outcome": self.outcome, "luck": list(self.luck)}


def judge_rolls(record: Record) -> list[Roll]:
    """The luck of every roll. The record must have been verified."""
    evaluator = find_game(record.result.game).load_evaluator()
    rolls = []
    positions = (state for _, state in states(record))
    for number, (step, before) in enumerate(zip(record.history, positions, strict=False), 1):
        if before.chance and (values := evaluator.outcome_values(before)):
            luck = _luck_of(step.text, before.chance, values)
            rolls.append(Roll(number, step.seat, step.text, luck, evaluator.conceding_seat(before)))
    return rolls


def luck_by_seat(rolls: Iterable[Roll], seats: int) -> list[float]:
    totals = [0.0] * seats
    for roll in rolls:
        totals = [total + luck for total, luck in zip(totals, roll.luck, strict=True)]
    return [rounded(total) for total in totals]


def luck_by_role_pair(rolls: Sequence[Roll], rules: Rules) -> list[float]:
    """The luck in each of the points that `Rules.role_points` lists."""
    return [
        sum(roll.luck[scorer - 1] for roll in rolls if roll.conceding_seat == conceder)
        for scorer, conceder in rules.role_pairs
    ]


def rounded(points: float) -> float:
    return round(points, DIGITS) + 0.0  # never -0.0


def _luck_of(outcome: str, chance: Chance, values: Mapping[str, Sequence[float]]) -> list[float]:
    weights = chance.weights or [1.0] * len(chance.outcomes)
    by_seat = zip(*(values[possible] for possible in chance.outcomes), strict=True)
    means = [fmean(seat_values, weights) for seat_values in by_seat]
    return [rounded(value - mean) for value, mean in zip(values[outcome], means, strict=True)]
