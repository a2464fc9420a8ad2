"""Matchmaking: the choice of the bots that play next on the ladder."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, pstdev

from referee.match.scheduled import BotId
from referee.stats.estimate import Estimate

_WIDEST_MARGIN = 400.0
_USUAL_SPREAD = 200.0
_MATCHES_FOR_A_STANDING = 20
_UNRATED = Estimate(0.0)


def on_elo_scale(payoffs: Mapping[BotId, Estimate]) -> dict[BotId, Estimate]:
    """Mean payoffs, spread as widely as ratings usually are, since the matchmaker's figures are in Elo."""
    values = [own.value for own in payoffs.values()] or [0.0]
    mean, scale = fmean(values), _USUAL_SPREAD / (pstdev(values) or 1)
    return {
        bot: Estimate.around(scale * (own.value - mean), own.margin and scale * own.margin)
        for bot, own in payoffs.items()
    }


class Matchmaker:
    """Chooses who plays next.

    It takes the newest bot with the least certain rating, and the opponents that this bot has met least.
    The opponents that marks are given for come first, so that a student soon sees where they stand.
    """

    def __init__(
        self, meetings: Mapping[tuple[BotId, BotId], int] | None = None, named_opponents: Collection[str] = ()
    ) -> None:
        """`meetings` has the matches that each two bots have shared, and each bot's own under (bot, bot)."""
        self._ratings: Mapping[BotId, Estimate] = {}
        self._met: Counter[tuple[BotId, BotId]] = Counter(meetings)
        self._named_opponents = named_opponents

    def rate(self, ratings: Mapping[BotId, Estimate]) -> None:
        self._ratings = ratings

    def count(self, bots: Sequence[BotId], matches: int) -> None:
        for bot in set(bots):
            for other in set(bots):
                self._met[bot, other] += matches

    def table(self, available: Sequence[BotId], size: int) -> tuple[BotId, ...]:
        """Choose the bots of the next table. `available` must list the newest bots last."""
        table = [max(reversed(available), key=self._priority)]
        first_rating = self._ratings.get(table[0], _UNRATED).value

        def opponent_cost(bot: BotId) -> tuple[bool, float, float]:
            is_due = bot.name in self._named_opponents and self._met[bot, table[0]] < _MATCHES_FOR_A_STANDING
            # A match against an opponent of similar rating says more, so those are chosen more often.
            gap = abs(self._ratings.get(bot, _UNRATED).value - first_rating)
            cost = (1 + sum(self._met[bot, other] for other in table)) * (1 + gap / 200)
            return not is_due, cost, -self._priority(bot)

        while len(table) < size:
            table.append(min((bot for bot in available if bot not in table), key=opponent_cost))
        return tuple(table)

    def rest_s(self, available: Sequence[BotId]) -> float:
        """The pause before the next table.

        It grows once every bot has played many matches, so that the ladder does not fill the disk for
        nothing.
        """
        return min(max(min(self._met[bot, bot] for bot in available) - 200, 0) / 100, 600)

    def _priority(self, bot: BotId) -> float:
        """How urgently a bot needs more matches.

        The value falls as the bot plays, so that a bot whose interval never narrows cannot take every table.
        """
        margin = self._ratings.get(bot, _UNRATED).margin
        return min(_WIDEST_MARGIN if margin is None else margin + 1, _WIDEST_MARGIN) / math.sqrt(
            1 + self._met[bot, bot]
        )
