"""Go for GTP engines."""

from referee.game.contract import Rules, State
from referee.game.notation import Notation
from referee.games.openspiel.file_formats.go_points import occupied_points


class GoNotation(Notation):
    """GTP writes a move as OpenSpiel does, such as `B d4`, but in any letter case."""

    protocol = "gtp"
    colours = "bw"

    def __init__(self, rules: Rules, first: State) -> None:
        super().__init__(rules, first)
        self.settings = {"boardsize": str(rules.options["board_size"]), "komi": f"{rules.options['komi']:g}"}
        self.start = " ".join(occupied_points(first))

    def read(self, state: State, move: str) -> str:
        colour, _, point = move.partition(" ")
        return f"{colour.upper()} {'PASS' if point == 'pass' else point}"

    def write(self, state: State, move: str) -> str:
        return move.lower()
