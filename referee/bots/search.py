"""The built-in `search`: it looks ahead with the public SDK, for as long as its clock or its effort lasts."""

import argparse
import gc
from abc import abstractmethod
from collections.abc import Sequence
from typing import Protocol

from referee.bots.any_game import AnyGameBot
from referee.bots.budget import Budget
from referee.sdk import Bot, Deadline, MatchStart, Turn


class Search(AnyGameBot):
    """`search` for every game that has one."""

    def __init__(self, *arguments: str) -> None:
        super().__init__("search", *arguments)


class Searcher(Protocol):
    """One game's search, for one match."""

    decisions_left: int
    """Under a time bank, how many decisions to share it among."""

    def choose(self, turn: Turn, budget: Budget) -> str: ...


class SearchBot(Bot):
    """The base of each game's `search`. It reads `--effort`, and gives each decision its budget."""

    def __init__(self, *arguments: str) -> None:
        self._effort = read_effort(type(self).__name__, arguments)

    @abstractmethod
    def new_searcher(self) -> Searcher: ...

    def run(self) -> None:
        gc.freeze()
        super().run()

    def on_match_start(self, match: MatchStart) -> None:
        self._searcher = self.new_searcher()

    def choose(self, turn: Turn) -> str:
        limit = self._effort or Deadline(self.match, turn, decisions_left=self._searcher.decisions_left)
        if gc.get_freeze_count():  # which means that the bot has a process to itself
            # A full garbage collection takes tens of milliseconds here, and could come just at the deadline.
            # So the last turn's garbage is collected now, and what survives is never looked through again.
            gc.collect()
            gc.freeze()
        return self._searcher.choose(turn, Budget(limit))


def read_effort(program: str, arguments: Sequence[str]) -> int | None:
    """The number that follows `--effort`, if that is given. Exits if the arguments are wrong."""
    parser = argparse.ArgumentParser(prog=program)
    parser.add_argument("--effort", type=int, metavar="N", help="a fixed amount of work, whatever the clock")
    effort: int | None = parser.parse_args(arguments).effort
    if effort is not None and effort < 1:
        parser.error(f"--effort must be at least 1, not {effort}")
    return effort
