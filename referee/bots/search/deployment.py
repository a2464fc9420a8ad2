"""How `search` lays out an army: the flag far back behind guards, and the fighters towards the enemy."""

from random import Random

from referee.bots.search.terrain import Terrain
from referee.sdk import MatchStart

_SPECIALS = (
    "cavalier",
    "spy",
    "sniper",
    "cavalier",
    "cavalier",
    "scout",
    "spy",
    "sniper",
    "cavalier",
    "scout",
)
"""In order of preference. An army takes as many as it may."""
_GUARDS = ("soldier", "soldier", "soldier", "soldier")
_DEPTH = {"soldier": 4.0, "sniper": 2.0, "spy": 1.5}
"""How many steps behind the front each kind likes to start. The others lead."""
_SCATTER = 2.0


def deployment(match: MatchStart, terrain: Terrain, random: Random) -> list[str]:
    """All of the seat's placements."""
    options = match.options.strategie
    army = [kind.name for kind in options.kinds if not kind.special for _ in range(kind.count)]
    limits = {kind.name: kind.count for kind in options.kinds}
    specials = [kind for at, kind in enumerate(_SPECIALS) if _SPECIALS[:at].count(kind) < limits[kind]]
    army += specials[: options.specials]
    army.remove("flag")

    free = [square for square, zone in terrain.zone_of.items() if zone == match.seat]
    depth = terrain.distances(square for square, zone in terrain.zone_of.items() if zone in terrain.enemies)
    front = min(depth[square] for square in free)
    placements = []

    def place(kind: str, square: str) -> None:
        free.remove(square)
        placements.append(f"{kind}@{square}")

    if (options.mode, match.seat) != ("three", 2):
        flag = max(free, key=lambda s: depth[s] - len(terrain.around[s]) + _SCATTER * random.random())
        place("flag", flag)
        for square, guard in zip([s for s in terrain.around[flag] if s in free], _GUARDS, strict=False):
            army.remove(guard)
            place(guard, square)
    for kind in sorted(army, key=lambda kind: (_DEPTH.get(kind, 0), random.random())):
        liked = front + _DEPTH.get(kind, 0)
        place(kind, min(free, key=lambda square: abs(depth[square] - liked) + _SCATTER * random.random()))
    return placements
