"""Who plays next on the ladder: the newest and least certain bot, against those it knows least."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from referee.match.scheduled import BotId
from referee.stats.ratings import Estimate

_WIDEST_MARGIN = 400.0
_UNRATED = Estimate(0.0, None)


class Matchmaker:
    def __init__(self) -> None:
        self._ratings: Mapping[BotId, Estimate] = {}
        self._matches: Counter[BotId] = Counter()
        self._met: Counter[tuple[BotId, BotId]] = Counter()

    def rate(self, ratings: Mapping[BotId, Estimate]) -> None:
        self._ratings = ratings

    def count(self, bots: Sequence[BotId], matches: int) -> None:
        for bot in set(bots):
            self._matches[bot] += matches
            self._met.update({(bot, other): matches for other in bots})

    def table(self, available: Sequence[BotId], size: int) -> tuple[BotId, ...]:
        """The newest are last among the `available`."""
        table = [max(reversed(available), key=self._need)]
        own = self._ratings.get(table[0], _UNRATED).value

        def unfitness(bot: BotId) -> tuple[float, float]:
            # A near rival tells more than a far one, so it is met more often.
            gap = abs(self._ratings.get(bot, _UNRATED).value - own)
            return (1 + sum(self._met[bot, other] for other in table)) * (1 + gap / 200), -self._need(bot)

        while len(table) < size:
            table.append(min((bot for bot in available if bot not in table), key=unfitness))
        return tuple(table)

    def rest_s(self, available: Sequence[BotId]) -> float:
        """Once every bot is well known the ladder slows down, or it would fill the disk for nothing."""
        return min(max(min(self._matches[bot] for bot in available) - 200, 0) / 100, 600)

    def _need(self, bot: BotId) -> float:
        """It falls as a bot plays, so that one whose interval never narrows cannot hog the tables."""
        margin = self._ratings.get(bot, _UNRATED).margin
        return min(_WIDEST_MARGIN if margin is None else margin + 1, _WIDEST_MARGIN) / math.sqrt(
            1 + self._matches[bot]
        )
