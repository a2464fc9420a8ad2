"""Go for GTP engines."""

from referee.game.contract import Json, Rules
from referee.game.notation import Notation
from referee.games.openspiel.state import OpenSpielState

_COLUMNS = "abcdefghjklmnopqrst"


class GoNotation(Notation):
    """GTP writes a move as OpenSpiel does, such as `B d4`, but in any letter case."""

    protocol = "gtp"
    colours = "bw"

    def __init__(self, rules: Rules, position: Json | None) -> None:
        super().__init__(rules, position)
        first = rules.start()
        assert isinstance(first, OpenSpielState)
        self.settings = {"boardsize": str(rules.options["board_size"]), "komi": f"{rules.options['komi']:g}"}
        self.start = " ".join(_black_stones(str(first.spiel_state)))

    def play(self, step: str) -> str:
        return step.lower()

    def read(self, move: str) -> str:
        colour, _, point = move.partition(" ")
        return f"{colour.upper()} {'PASS' if point == 'pass' else point}"

    def write(self, move: str) -> str:
        return move.lower()


def _black_stones(board: str) -> list[str]:
    """Each row of OpenSpiel's board is its number, followed by its points with an X for a black stone."""
    rows = [words for line in board.splitlines() if len(words := line.split()) == 2 and words[0].isdigit()]
    return [
        f"{_COLUMNS[column]}{number}"
        for number, points in rows
        for column, point in enumerate(points)
        if point == "X"
    ]
