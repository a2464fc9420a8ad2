"""What stays the same for one seat through a match: the options, the board and the sides."""

from functools import lru_cache

from referee.games.strategie.bots.geometry import Geometry, mask_of
from referee.games.strategie.rules.options import Options
from referee.sdk import MatchStart


class SeatSetup:
    """The facts of a match that never change, as one seat needs them."""

    def __init__(self, options: Options, seat: int) -> None:
        self.options = options
        self.seat = seat
        self.geometry = Geometry(options.board)
        self.enemies = options.enemies[seat]
        self.steps_from_front: dict[int, int] = {}
        """For each square of a zone, how many steps it lies behind that zone's front."""
        self.steps_from_back: dict[int, int] = {}
        """For each square of a zone, how many steps it lies in front of that zone's deepest square."""
        for owner, zone in options.board.zones.items():
            away = self.geometry.distances(self.hostile_zones(owner))
            front, back = min(away[square] for square in zone), max(away[square] for square in zone)
            self.steps_from_front |= {square: away[square] - front for square in zone}
            self.steps_from_back |= {square: back - away[square] for square in zone}

    def hostile_zones(self, seat: int) -> int:
        """The squares on which that seat's enemies deploy."""
        zones = self.options.board.zones
        return mask_of(square for enemy in self.options.enemies[seat] for square in zones[enemy])


def setup_of(match: MatchStart) -> SeatSetup:
    given = match.options.strategie
    return _setup(
        given.mode, given.board, given.winner_advances, given.chain_mines, given.quiet_turns, match.seat
    )


@lru_cache(maxsize=8)
def _setup(
    mode: str, board: str, winner_advances: bool, chain_mines: bool, quiet_turns: int, seat: int
) -> SeatSetup:
    switches = {"winner_advances": winner_advances, "chain_mines": chain_mines}
    return SeatSetup(
        Options.read({"mode": mode, "board": board, "quiet_turns": quiet_turns, **switches}), seat
    )
