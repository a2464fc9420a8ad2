"""Deals the kinds that an army has left among its hidden pieces."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from referee.games.strategie.rules.kinds import FLAG, MINE, Army

_BENCH_WEIGHT = 1.0


class HiddenArmy:
    """A matching of cards to places.

    There is a card for every piece that the army may still hide, each special up to its limit. That is more
    than there are hidden pieces, so the places are those pieces and a bench, which takes only specials.
    """

    def __init__(self, army: Army, seen: Iterable[str], pieces: Sequence[Mapping[str, float]]) -> None:
        """`pieces` has, for each hidden piece, the kinds that it may be, with weights above zero."""
        counts = Counter(seen)
        self._regulars = list((Counter(army.regulars) - counts).elements())
        self._specials = list((Counter(army.most) - counts).elements())
        self._hidden = len(pieces)
        self._benched = len(self._regulars) + len(self._specials) - len(pieces)
        if not 0 <= self._benched <= len(self._specials):
            raise ValueError("no army fits this view")
        places = [*pieces, *[dict.fromkeys(army.most, _BENCH_WEIGHT)] * self._benched]
        self._weights = {kind: [place.get(kind, 0.0) for place in places] for kind in army.kinds}

    def deal(self, random: Random) -> list[str]:
        """A kind for each hidden piece."""
        specials = random.sample(self._specials, len(self._specials))
        dealt = [""] * self._hidden + specials[: self._benched]
        cards = [*specials[self._benched :], *self._regulars]
        # The kinds that few pieces can be go first, while those pieces are free.
        cards.sort(key=lambda kind: (kind != FLAG, kind != MINE))
        free = list(range(self._hidden))
        for kind in cards:
            weights = self._weights[kind]
            fitting = [weights[place] for place in free]
            if any(fitting):
                dealt[free.pop(random.choices(range(len(free)), fitting)[0])] = kind
            elif self._make_room(kind, dealt, set(), random):
                free = [place for place in free if not dealt[place]]
            else:
                raise ValueError("no army fits this view")
        return dealt[: self._hidden]

    def _make_room(self, kind: str, dealt: list[str], tried: set[str], random: Random) -> bool:
        """An augmenting path: take a place whose card can move on. It finds one whenever a deal exists."""
        tried.add(kind)
        weights = self._weights[kind]
        places = [place for place, weight in enumerate(weights) if weight]
        places.sort(key=lambda place: (bool(dealt[place]), random.expovariate(weights[place])))
        for place in places:
            held = dealt[place]
            if not held or (held not in tried and self._make_room(held, dealt, tried, random)):
                dealt[place] = kind
                return True
        return False
