"""The random assignment of an army's unseen kinds to its hidden pieces."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from referee.games.strategie.rules.kinds import FLAG, MINE, Army

_UNUSED_WEIGHT = 1.0


class HiddenArmy:
    """The hidden pieces of one army, to which `deal` assigns kinds by a random bipartite matching.

    One side of the matching lists every piece that the army may still hide, with each special kind up to its
    limit. The other side is the slots. There is a slot for each hidden piece. An army cannot take all the
    specials, so there are also extra slots, which hold the specials that it left unused.
    """

    def __init__(self, army: Army, seen: Iterable[str], pieces: Sequence[Mapping[str, float]]) -> None:
        """`pieces` has, for each hidden piece, the kinds that it may be, with weights above zero."""
        counts = Counter(seen)
        self._regulars = list((Counter(army.regulars) - counts).elements())
        self._specials = list((Counter(army.most) - counts).elements())
        self._hidden = len(pieces)
        self._unused = len(self._regulars) + len(self._specials) - len(pieces)
        if not 0 <= self._unused <= len(self._specials):
            raise ValueError("no army fits this view")
        slots = [*pieces, *[dict.fromkeys(army.most, _UNUSED_WEIGHT)] * self._unused]
        self._weights = {kind: [slot.get(kind, 0.0) for slot in slots] for kind in army.kinds}

    def deal(self, random: Random) -> list[str]:
        """A random kind for each hidden piece."""
        specials = random.sample(self._specials, len(self._specials))
        assigned = [""] * self._hidden + specials[: self._unused]
        to_assign = [*specials[self._unused :], *self._regulars]
        # Few pieces can be a flag or a mine, so those kinds are assigned first, while such pieces are free.
        to_assign.sort(key=lambda kind: (kind != FLAG, kind != MINE))
        free = list(range(self._hidden))
        for kind in to_assign:
            weights = self._weights[kind]
            fitting = [weights[slot] for slot in free]
            if any(fitting):
                assigned[free.pop(random.choices(range(len(free)), fitting)[0])] = kind
            elif self._make_room(kind, assigned, set(), random):
                free = [slot for slot in free if not assigned[slot]]
            else:
                raise ValueError("no army fits this view")
        return assigned[: self._hidden]

    def _make_room(self, kind: str, assigned: list[str], tried: set[str], random: Random) -> bool:
        """Give `kind` a slot whose present kind can move to another. Returns whether that was possible.

        This is a search for an augmenting path, so it succeeds whenever a full assignment exists.
        """
        tried.add(kind)
        weights = self._weights[kind]
        slots = [slot for slot, weight in enumerate(weights) if weight]
        slots.sort(key=lambda slot: (bool(assigned[slot]), random.expovariate(weights[slot])))
        for slot in slots:
            held = assigned[slot]
            if not held or (held not in tried and self._make_room(held, assigned, tried, random)):
                assigned[slot] = kind
                return True
        return False
