"""Classic strategies for the iterated prisoner's dilemma. The first argument names the one to play.

A strategy is a function of the moves so far, its own and the other prisoner's.
"""

import sys

from referee.sdk import Bot, MatchStart, Turn, plain_data

COOPERATE, DEFECT = "Cooperate", "Defect"


def always_cooperate(mine: list[str], theirs: list[str]) -> str:
    return COOPERATE


def always_defect(mine: list[str], theirs: list[str]) -> str:
    return DEFECT


def tit_for_tat(mine: list[str], theirs: list[str]) -> str:
    """Cooperate at first, then do what the other did last."""
    return theirs[-1] if theirs else COOPERATE


def tit_for_two_tats(mine: list[str], theirs: list[str]) -> str:
    """Defect only after the other has defected twice running."""
    return DEFECT if theirs[-2:] == [DEFECT, DEFECT] else COOPERATE


def grim_trigger(mine: list[str], theirs: list[str]) -> str:
    """Cooperate until the other defects, and never again."""
    return DEFECT if DEFECT in theirs else COOPERATE


def win_stay_lose_shift(mine: list[str], theirs: list[str]) -> str:
    """Repeat the last move if the other cooperated, and change it if not."""
    if not mine:
        return COOPERATE
    if theirs[-1] == COOPERATE:
        return mine[-1]
    return DEFECT if mine[-1] == COOPERATE else COOPERATE


STRATEGIES = {
    "always-cooperate": always_cooperate,
    "always-defect": always_defect,
    "tit-for-tat": tit_for_tat,
    "tit-for-two-tats": tit_for_two_tats,
    "grim-trigger": grim_trigger,
    "win-stay-lose-shift": win_stay_lose_shift,
}


class Prisoner(Bot):
    def __init__(self, strategy: str) -> None:
        self.strategy = STRATEGIES[strategy]

    def on_match_start(self, match: MatchStart) -> None:
        self.mine: list[str] = []
        self.theirs: list[str] = []

    def choose(self, turn: Turn) -> str:
        # The text begins with the last round's moves, seat 1's first. In the first round it is empty.
        if last_round := plain_data(turn.view)["text"].split()[:2]:
            self.mine.append(last_round.pop(self.match.seat - 1))
            self.theirs.append(last_round.pop())
        return self.strategy(self.mine, self.theirs)


if __name__ == "__main__":
    Prisoner(sys.argv[1] if len(sys.argv) > 1 else "tit-for-tat").run()
