"""The roll of two dice, as a `Chance`. Its outcome is written as two digits, such as `34`."""

from referee.game.contract import Chance

Dice = tuple[int, int]

DICE_OF = {f"{first}{second}": (first, second) for first in range(1, 7) for second in range(1, 7)}
_OUTCOMES = tuple(DICE_OF)


def roll_named(name: str) -> Chance:
    return Chance(name, _OUTCOMES)
