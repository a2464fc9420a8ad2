"""The strongest built-in. It looks ahead with the public SDK, while its clock or its effort lasts."""

import argparse
import gc

from referee.bots.search.budget import Budget
from referee.bots.search.epervier import EpervierPlayer
from referee.bots.search.strategie import StrategiePlayer
from referee.sdk import Bot, Deadline, MatchStart, Turn

_PLAYERS: dict[str, type[EpervierPlayer | StrategiePlayer]] = {
    "epervier": EpervierPlayer,
    "strategie": StrategiePlayer,
}


class Search(Bot):
    _owns_process = False

    def __init__(self, *words: str) -> None:
        parser = argparse.ArgumentParser(prog="search")
        parser.add_argument(
            "--effort", type=int, metavar="N", help="a fixed amount of work, whatever the clock"
        )
        self._effort: int | None = parser.parse_args(words).effort
        if self._effort is not None and self._effort < 1:
            parser.error(f"--effort must be at least 1, not {self._effort}")

    def run(self) -> None:
        self._owns_process = True
        gc.freeze()
        super().run()

    def on_match_start(self, match: MatchStart) -> None:
        self._player = _PLAYERS[match.game](match, self.random)

    def choose(self, turn: Turn) -> str:
        limit = self._effort or Deadline(self.match, turn, decisions_left=self._player.decisions_left)
        if self._owns_process:
            # A full collection that walks the caches takes tens of milliseconds, and may fall at the
            # deadline. So each turn's garbage goes now, and what survives is never walked again.
            gc.collect()
            gc.freeze()
        return self._player.choose(turn, Budget(limit))
