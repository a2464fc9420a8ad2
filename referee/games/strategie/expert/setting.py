"""What stays the same for one seat through a match: the options, the ground and the sides."""

from functools import lru_cache

from referee.games.strategie.expert.ground import Ground, mask_of
from referee.games.strategie.rules.options import Options
from referee.sdk import MatchStart


class Setting:
    """One seat's place in a match."""

    def __init__(self, options: Options, seat: int) -> None:
        self.options = options
        self.seat = seat
        self.ground = Ground(options.board)
        self.enemies = options.enemies[seat]
        self.depth: dict[int, int] = {}
        """For each square of a zone, how many steps it lies behind that zone's front."""
        self.shelter: dict[int, int] = {}
        """For each square of a zone, how many steps it lies before that zone's deepest square."""
        for owner, zone in options.board.zones.items():
            away = self.ground.distances(self.hostile_zones(owner))
            front, back = min(away[square] for square in zone), max(away[square] for square in zone)
            self.depth |= {square: away[square] - front for square in zone}
            self.shelter |= {square: back - away[square] for square in zone}

    def hostile_zones(self, seat: int) -> int:
        """The squares on which that seat's enemies deploy."""
        zones = self.options.board.zones
        return mask_of(square for enemy in self.options.enemies[seat] for square in zones[enemy])


def setting_of(match: MatchStart) -> Setting:
    given = match.options.strategie
    return _setting(
        given.mode, given.board, given.winner_advances, given.chain_mines, given.quiet_turns, match.seat
    )


@lru_cache(maxsize=8)
def _setting(
    mode: str, board: str, winner_advances: bool, chain_mines: bool, quiet_turns: int, seat: int
) -> Setting:
    switches = {"winner_advances": winner_advances, "chain_mines": chain_mines}
    return Setting(Options.read({"mode": mode, "board": board, "quiet_turns": quiet_turns, **switches}), seat)
