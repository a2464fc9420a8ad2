"""How `search` lays out an army: the flag far back behind guards, and the fighters towards the enemy."""

from random import Random

from referee.games.strategie.bots.terrain import Terrain
from referee.sdk import MatchStart

_SPECIALS = ("scout", "cavalier", "spy", "sniper", "cavalier") * 2
"""The special pieces in order of preference.

An army takes as many as it may from the start of this list, which keeps each kind within its limit.
"""
_DEPTH = {"soldier": 1.5, "sniper": 1.0, "spy": 1.0, "cavalier": 2.5, "general1": 1.5}
"""How many steps behind the front each kind should start. Kinds that are not listed start at the front.

A mixed front matters more than any later decision, since one spy can beat a whole front of officers and
cavaliers.
"""
_SCATTER = 2.0


def deployment(match: MatchStart, terrain: Terrain, random: Random) -> list[str]:
    """All of the seat's placements."""
    options = match.options.strategie
    army = [kind.name for kind in options.kinds if not kind.special for _ in range(kind.count)]
    army += _SPECIALS[: options.specials]
    army.remove("flag")

    free = [square for square, zone in terrain.zone_of.items() if zone == match.seat]
    depth = terrain.distances(square for square, zone in terrain.zone_of.items() if zone in terrain.enemies)
    front = min(depth[square] for square in free)
    placements = []

    def place(kind: str, square: str) -> None:
        free.remove(square)
        placements.append(f"{kind}@{square}")

    if (options.mode, match.seat) != ("three", 2):
        flag = max(free, key=lambda s: depth[s] - 2 * len(terrain.around[s]) + _SCATTER * random.random())
        place("flag", flag)
        for square in terrain.around[flag]:
            if square in free:
                army.remove("soldier")
                place("soldier", square)
    for kind in sorted(army, key=lambda kind: (_DEPTH.get(kind, 0), random.random())):
        liked = front + _DEPTH.get(kind, 0)
        place(kind, min(free, key=lambda square: abs(depth[square] - liked) + _SCATTER * random.random()))
    return placements
