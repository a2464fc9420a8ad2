"""Who plays next on the ladder: the newest and least certain bot, against those it knows least."""

import math
from collections import Counter
from collections.abc import Sequence

from referee.match.fixture import Identity
from referee.stats.ratings import Estimate

_WIDEST_MARGIN = 400.0
_UNRATED = Estimate(0.0, None)


class Matchmaker:
    def __init__(self) -> None:
        self.ratings: dict[Identity, Estimate] = {}
        self._matches: Counter[Identity] = Counter()
        self._met: Counter[tuple[Identity, Identity]] = Counter()

    def count(self, bots: Sequence[Identity], matches: int) -> None:
        for bot in set(bots):
            self._matches[bot] += matches
            self._met.update({(bot, other): matches for other in bots})

    def table(self, available: Sequence[Identity], size: int) -> tuple[Identity, ...]:
        """The newest are last among the `available`."""
        table = [max(reversed(available), key=self._need)]
        own = self.ratings.get(table[0], _UNRATED).value

        def unfitness(bot: Identity) -> tuple[float, float]:
            # A near rival tells more than a far one, so it is met more often.
            gap = abs(self.ratings.get(bot, _UNRATED).value - own)
            return (1 + sum(self._met[bot, other] for other in table)) * (1 + gap / 200), -self._need(bot)

        while len(table) < size:
            table.append(min((bot for bot in available if bot not in table), key=unfitness))
        return tuple(table)

    def rest_s(self, available: Sequence[Identity]) -> float:
        """Once every bot is well known the ladder slows down, or it would fill the disk for nothing."""
        return min(max(min(self._matches[bot] for bot in available) - 200, 0) / 100, 600)

    def _need(self, bot: Identity) -> float:
        """It falls as a bot plays, so that one whose interval never narrows cannot hog the tables."""
        margin = self.ratings.get(bot, _UNRATED).margin
        return min(_WIDEST_MARGIN if margin is None else margin + 1, _WIDEST_MARGIN) / math.sqrt(
            1 + self._matches[bot]
        )
