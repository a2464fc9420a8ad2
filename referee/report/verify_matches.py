"""Replays every match of a store on all cores, and compares each with its line of `matches.jsonl`."""

import io
from collections.abc import Iterator

from referee.match.config import MatchConfig
from referee.match.replay import MismatchError
from referee.report.exports.match_lines import MATCHES, match_line
from referee.store.store import Store
from referee.store.stored_match import StoredMatch, unpack
from referee.store.tournament_state import Seed, TournamentState
from referee.workers.helper_pool import HelperPool


class Replays:
    """The replays of one store's matches, and what they have shown so far."""

    def __init__(self, store: Store, helpers: HelperPool) -> None:
        self._store = store
        self._helpers = helpers
        self.verified = 0
        self.lines_are_exact = False
        """Whether `matches.jsonl` is exactly what this release writes. If not, it may still be right."""

    def __iter__(self) -> Iterator[None]:
        """It yields after each match. Raises `MismatchError` at the first that is wrong."""
        store, path = self._store, self._store.folder / MATCHES
        seed = TournamentState.load(store).seed
        calls = ((seed, *row) for row in store.stored_matches())
        with path.open("rb") if path.exists() else io.BytesIO() as file:
            are_exact = True
            for line in self._helpers.map(_verified_line, calls, store.played()):
                are_exact = are_exact and file.read(len(line)) == line
                self.verified += 1
                yield
            self.lines_are_exact = are_exact and not file.read(1)


def _verified_line(seed: Seed, stored: StoredMatch, config: MatchConfig) -> bytes:
    result = unpack(stored, config).result
    if stored.seed != seed.of_match(stored.deal, stored.bots):
        raise MismatchError(f"match {result.id}: its dice are not deal {stored.deal} of the seed")
    return match_line(result)
