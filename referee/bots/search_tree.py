"""The tree of a Monte Carlo search: what has been tried in each position, and what has been proved."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

Values = Sequence[float]
"""What a match is worth to each seat, seat 1 first."""


@dataclass(slots=True, eq=False)
class Branch:
    """One move of one seat in one position."""

    move: str
    index: int
    """Its place among the legal moves."""
    visits: int = 0
    total: float = 0.0
    proved: Values | None = None
    """What it leads to if every seat plays its best, once that is known."""

    def value(self, seat: int) -> float:
        return self.proved[seat - 1] if self.proved else self.total / self.visits


@dataclass(slots=True, eq=False)
class Node:
    """A position. Seats that choose at the same time share one, so none can react to another's choice."""

    visits: int = 0
    branches: dict[int, list[Branch]] = field(default_factory=dict)
    """For each seat that chooses here, its moves in a random order."""
    children: dict[tuple[str, ...], "Node"] = field(default_factory=dict)
    """By the outcome of the chance, or by the moves of all who choose."""
    proved: Values | None = None

    def select(self, seat: int, exploration: float) -> Branch:
        """A move that has not been tried, or else the one with the highest upper confidence bound (UCT)."""
        branches = self.branches[seat]
        if self.visits < len(branches):
            return branches[self.visits]
        width = exploration * math.sqrt(math.log(self.visits))
        best, highest = branches[0], -math.inf
        for branch in branches:
            if branch.proved:
                bound = branch.proved[seat - 1]
            else:
                bound = branch.total / branch.visits + width / math.sqrt(branch.visits)
            if bound > highest:
                best, highest = branch, bound
        return best

    def try_to_prove(self, seat: int, best_possible: float) -> None:
        """A position of one seat is proved if a move is proved unbeatable, or if all its moves are proved."""
        branches = self.branches[seat]
        proved = [branch.proved for branch in branches if branch.proved]
        best = max(proved, key=lambda values: values[seat - 1])
        if len(proved) == len(branches) or best[seat - 1] >= best_possible:
            self.proved = best

    def best_branch(self, seat: int) -> Branch | None:
        """The move to play, or None if nothing has been tried."""
        tried = [branch for branch in self.branches.get(seat, ()) if branch.visits]
        # Of two moves that are proved equal, the one that did better in random play leaves more room to err.
        proved = max(
            (branch for branch in tried if branch.proved),
            key=lambda branch: (branch.value(seat), branch.total / branch.visits),
            default=None,
        )
        most_tried = max(
            (branch for branch in tried if not branch.proved),
            key=lambda branch: (branch.visits, branch.total),
            default=None,
        )
        if proved and most_tried and not self.proved:
            return proved if proved.value(seat) > most_tried.value(seat) else most_tried
        return proved or most_tried
