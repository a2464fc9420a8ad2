"""The roll of two dice, as a `Chance`. Its outcome is written as two digits, such as `34`."""

from functools import lru_cache

from referee.game.contract import Chance

Dice = tuple[int, int]

DICE_OF = {f"{first}{second}": (first, second) for first in range(1, 7) for second in range(1, 7)}
_OUTCOMES = tuple(DICE_OF)


def roll_named(name: str) -> Chance:
    return Chance(name, _OUTCOMES)


@lru_cache(maxsize=1 << 10)
def roll_of_turn(round_number: int, seat: int, turn: int) -> Chance:
    return roll_named(f"round {round_number} seat {seat} turn {turn}")
