"""The tutorial's bot. In Épervier it plays each move ahead and judges the position that results."""

from referee.sdk import Bot, EpervierState, Turn

# AT_LEAST[n] is the chance that two dice make n or more.
AT_LEAST = [sum(a + b >= n for a in range(1, 7) for b in range(1, 7)) / 36 for n in range(20)]


def row(square: str) -> int:
    return int(square[1:])


def distance(one: str, other: str) -> int:
    return abs(ord(one[0]) - ord(other[0])) + abs(row(one) - row(other))


def promise(pawn: str, hawk: str) -> float:
    """About the points that a pawn will bring, if it is the next to move."""
    if row(pawn) == 13:
        return 1.0
    return 0.3 + 0.6 * AT_LEAST[13 - row(pawn)] + 0.003 * distance(pawn, hawk)


def hunt(state: EpervierState, move: str, seats: range) -> float:
    """The hawk leaves the attackers as little promise as it can."""
    after = state.play(move)
    if len(after.grid) > len(state.grid):  # the round is over
        return -sum(points or 0 for points in after.grid[-1])
    return -sum(promise(pawn, after.hawk) for seat in seats for pawn in after.attackers(seat))


def attack(state: EpervierState, move: str, caution: float) -> float:
    """An attacker counts what will be left of its promise once the hawk has rolled."""
    after = state.play(move)
    if len(after.grid) > len(state.grid):
        return after.grid[-1][state.seat - 1] or 0
    kept = 0.0
    for pawn in after.attackers(state.seat):
        on_a_line = row(pawn) in (1, 13)  # where the hawk cannot go
        risk = 0 if on_a_line else AT_LEAST[distance(pawn, after.hawk)]
        kept += (1 - caution * risk) * promise(pawn, after.hawk)
    return kept


class Tutorial(Bot):
    def choose(self, turn: Turn) -> str:
        moves = list(turn.moves)
        self.random.shuffle(moves)
        if turn.view.epervier.phase != "walk":  # a pick, or Stratégie
            return moves[0]
        state = EpervierState(self.match, turn)
        if state.seat == state.hawk_seat:
            return max(moves, key=lambda move: hunt(state, move, range(1, self.match.seats + 1)))
        caution = self.match.parameters.get("caution", 1.0)
        return max(moves, key=lambda move: attack(state, move, caution))


if __name__ == "__main__":
    Tutorial().run()
