"""A ladder's `matches.jsonl`, which is appended to while the arena runs.

It always has every match that counts. Those that have stopped counting stay in it until it is tidied.
"""

from hashlib import blake2b
from typing import BinaryIO

from referee.arena.ladder.cache import LadderCache
from referee.report.exports.match_lines import MATCHES, match_line, writing_matches
from referee.store.lineups import Lineups
from referee.store.store import Store

_TAIL_BYTES = 4096


class MatchLog:
    """The file, with what the cache remembers of it."""

    def __init__(self, store: Store, cache: LadderCache) -> None:
        self._store, self._cache, self._lineups = store, cache, Lineups(store)
        self._path = store.folder / MATCHES

    def append(self) -> None:
        """Add the matches that count and are missing. A file that is not as it was left is written again."""
        if not ((kept := self._cache.get(MATCHES)) and self._ends_as_noted(kept["bytes"], kept["tail"])):
            self.rewrite()
            return
        positions: list[int] = []
        for lineup in self._lineups.counting():
            if (done := self._cache.progress(MATCHES, lineup.id)) < lineup.last_position:
                positions += self._lineups.positions(lineup, done)
                self._cache.set_progress(MATCHES, lineup.id, lineup.last_position)
        positions.sort()
        with self._path.open("r+b") as file:
            file.truncate(file.seek(kept["bytes"]))  # a killed process may have written more than it noted
            file.writelines(map(match_line, self._store.published_results(positions)))
        in_order = kept["in_order"] and not (positions and positions[0] <= kept["position"])
        self._note(kept["lines"] + len(positions), in_order)

    def tidy(self) -> None:
        """Leave exactly the matches that count, in the order of the schedule."""
        self.append()
        kept = self._cache.get(MATCHES)
        if not kept["in_order"] or kept["lines"] != self._store.scheduled():
            self.rewrite()

    def rewrite(self) -> None:
        with writing_matches(self._store.folder) as write_match:
            for result in self._store.results():
                write_match(result)
        self._cache.forget_progress(MATCHES)
        for lineup in self._lineups.counting():
            self._cache.set_progress(MATCHES, lineup.id, lineup.last_position)
        self._note(self._store.scheduled(), in_order=True)

    def _ends_as_noted(self, size: int, tail: str) -> bool:
        try:
            with self._path.open("rb") as file:
                return _tail_hash(file, size) == tail
        except FileNotFoundError:
            return False

    def _note(self, lines: int, in_order: bool) -> None:
        size, position = self._path.stat().st_size, self._lineups.last_position
        with self._path.open("rb") as file:
            tail = _tail_hash(file, size)
        self._cache.put(
            MATCHES, {"bytes": size, "tail": tail, "lines": lines, "position": position, "in_order": in_order}
        )


def _tail_hash(file: BinaryIO, end: int) -> str:
    start = file.seek(max(end - _TAIL_BYTES, 0))
    return blake2b(file.read(end - start), digest_size=16).hexdigest()
