"""The choice of an army, and of the square on which each piece starts."""

from collections import Counter
from random import Random

from referee.games.strategie.bots.geometry import FAR, mask_of
from referee.games.strategie.bots.seat_setup import SeatSetup
from referee.games.strategie.rules.board import NAME, nine_squares
from referee.games.strategie.rules.kinds import CAVALIER, FLAG, MINE, SCOUT, SNIPER, SOLDIER, SPY

_SPECIALS = (
    SPY,
    CAVALIER,
    CAVALIER,
    CAVALIER,
    SCOUT,
    MINE,
    SPY,
    CAVALIER,
    SNIPER,
    SCOUT,
    SCOUT,
    SNIPER,
    SCOUT,
)
"""The special pieces in order of preference. An army takes the first ones that its limits allow."""
_EARLY_MINE = 0.3
"""How often a small army takes a mine in place of its last special, so that no enemy can rule mines out."""
_DEPTH = {SOLDIER: 2.5, SNIPER: 2.0, SPY: 1.0, SCOUT: 2.0, CAVALIER: 2.0, MINE: 0.0}
"""How many steps behind the front each kind should start."""
_OFFICER_DEPTH = 1.0
_SCATTER = 2.0
"""By how many steps chance may shift a piece, so that no two layouts are the same."""
_BY_A_MINE = 3.0
"""Starting within a mine's blast is as bad as starting this many steps from the right depth."""
_MINE_TRIALS = 6


def deployment(setup: SeatSetup, random: Random) -> list[str]:
    """All of the seat's placements."""
    army, geometry = setup.options.mode.armies[setup.seat - 1], setup.geometry
    free = list(geometry.board.zones[setup.seat])
    placed: dict[int, str] = {}
    kinds = list(Counter(army.regulars).elements())

    def place(kind: str, square: int) -> None:
        free.remove(square)
        placed[square] = kind

    if FLAG in kinds:
        flag = min(
            free,
            key=lambda s: setup.steps_from_back[s] + 2 * len(geometry.around[s]) + _SCATTER * random.random(),
        )
        kinds.remove(FLAG)
        place(FLAG, flag)
        for square in geometry.around[flag]:
            if square in free:
                kinds.remove(SOLDIER)
                place(SOLDIER, square)

    preferences = list(_SPECIALS)
    if random.random() < _EARLY_MINE:
        preferences.remove(MINE)
        preferences.insert(4, MINE)
    specials: list[str] = []
    for kind in preferences:
        if len(specials) == army.specials or specials.count(kind) == army.most[kind]:
            continue
        if kind != MINE:
            kinds.append(kind)
        elif square := _mine_square(setup, free, placed, random):
            place(MINE, square)
        else:
            continue
        specials.append(kind)

    blasted = {near for square, kind in placed.items() if kind == MINE for near in nine_squares(square)}
    for kind in sorted(kinds, key=lambda kind: (_DEPTH.get(kind, _OFFICER_DEPTH), random.random())):
        best_depth = _DEPTH.get(kind, _OFFICER_DEPTH)
        penalty = {
            square: abs(setup.steps_from_front[square] - best_depth)
            + _BY_A_MINE * (square in blasted and kind != SCOUT)
            + _SCATTER * random.random()
            for square in free
        }
        place(kind, min(free, key=penalty.__getitem__))
    return [f"{kind}@{NAME[square]}" for square, kind in placed.items()]


def _mine_square(setup: SeatSetup, free: list[int], placed: dict[int, str], random: Random) -> int:
    """A square near the front where a mine spares the flag and bars nobody's way, or 0 if there is none."""
    apart = [square for square in free if placed.keys().isdisjoint(nine_squares(square))]
    apart.sort(key=lambda square: abs(setup.steps_from_front[square] - _DEPTH[MINE]) + random.random())
    mines = mask_of(square for square, kind in placed.items() if kind == MINE)
    for square in apart[:_MINE_TRIALS]:
        away = setup.geometry.distances(setup.hostile_zones(setup.seat), mines | 1 << square)
        if all(away[other] < FAR for other in free):
            return square
    return 0
