"""Tells the user of a bot whose threads are held to one core."""

from collections.abc import Callable, Iterable

from referee.match.scheduled import BotId


class HeldThreadsNotice:
    """Speaks once of each bot, however many matches it plays and under however many names."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify
        self._hashes: set[str] = set()

    def tell(self, bots: Iterable[BotId]) -> None:
        for bot in bots:
            if bot.hash not in self._hashes:
                self._hashes.add(bot.hash)
                self._notify(
                    f"{bot.name} computes in several threads or processes, which are held to one core. "
                    "To give each bot N cores, add --cores N, or set limits.cores in a tournament file."
                )
