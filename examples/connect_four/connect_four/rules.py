"""The rules, which are the only part that a game must have."""

from collections.abc import Sequence

from referee.game import Observation, Outcome, Rules, State

COLUMNS, ROWS = 7, 6


class ConnectFour(Rules):
    """Two players drop discs into columns. The first with four in a line wins."""

    name = "connect-four"
    label = "Connect Four"

    def start(self) -> "Board":
        return Board(self.sides)


class Board(State):
    """A match in progress."""

    def __init__(self, sides: Sequence[int]) -> None:
        super().__init__(sides)
        self.seat = 1
        self.columns: list[list[int]] = [[] for _ in range(COLUMNS)]
        """Each column's discs from the bottom up, as the seats that dropped them."""
        self.last_column = 0
        self.winner = 0

    def moves(self) -> list[str]:
        return [str(number) for number, discs in enumerate(self.columns, 1) if len(discs) < ROWS]

    def play(self, move: str) -> None:
        self.last_column = int(move)
        if wins(self.columns, self.last_column - 1, self.seat):
            self.winner = self.seat
        self.columns[self.last_column - 1].append(self.seat)
        self.seat = 0 if self.winner or not self.moves() else 3 - self.seat

    def observe(self, viewer: int, events_seen: int = 0) -> Observation:
        """Nothing is hidden, so every viewer sees the same."""
        columns = [list(discs) for discs in self.columns]
        return Observation({"columns": columns, "last_column": self.last_column})

    def outcome(self) -> Outcome:
        return Outcome.from_scores([self.winner == 1, self.winner == 2])


def wins(columns: Sequence[Sequence[int]], column: int, seat: int) -> bool:
    """Whether a disc that the seat drops into this column, counted from 0, makes a line of four."""

    def run_length(across: int, up: int) -> int:
        x, y, length = column + across, len(columns[column]) + up, 0
        while 0 <= x < COLUMNS and 0 <= y < len(columns[x]) and columns[x][y] == seat:
            x, y, length = x + across, y + up, length + 1
        return length

    directions = (1, 0), (0, 1), (1, 1), (1, -1)
    return any(run_length(across, up) + run_length(-across, -up) >= 3 for across, up in directions)
