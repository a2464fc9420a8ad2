"""Analyses the matches of a results folder on all cores, and keeps what it finds."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from itertools import starmap
from typing import Any

from referee.analysis.cache import AnalysisCache, open_cache
from referee.analysis.decisions import Decision, judge_decisions
from referee.analysis.luck import Roll, judge_rolls
from referee.analysis.match_analysis import MatchAnalysis
from referee.game.registry import find_game
from referee.match.config import MatchConfig
from referee.match.record import Record, Result
from referee.store.store import Store
from referee.store.stored_match import StoredMatch, unpack
from referee.store.tournament_state import TournamentState
from referee.workers.helper_pool import HelperPool

ROLLS, DECISIONS = "rolls", "decisions"
_REQUESTED = "requested"
"""An empty part, which marks a match that somebody asked about by its id."""

_JUDGES: dict[str, Callable[[Record], Sequence[object]]] = {ROLLS: judge_rolls, DECISIONS: judge_decisions}


class FolderAnalysis:
    """The analyses of one results folder. `judge` makes them, and the other methods read them."""

    def __init__(self, store: Store, cache: AnalysisCache) -> None:
        self._store = store
        self._cache = cache

    def judge(
        self,
        results: Iterable[Result],
        parts: Sequence[str],
        on_progress: Callable[[int, int], None] | None = None,
        helpers: HelperPool | None = None,
    ) -> None:
        """Make the parts of the analyses that are not kept yet. Each match is kept as soon as it is done.

        Without `helpers`, all the work is done in this process.
        """
        tasks = [(result.id, missing) for result in results if (missing := self._missing(result, parts))]
        if tasks and on_progress:
            on_progress(0, len(tasks))
        calls = ((*self._store.find_stored(match_id), missing) for match_id, missing in tasks)
        judgements = helpers.map(_judge, calls, len(tasks)) if helpers else starmap(_judge, calls)
        for done, (result, judged) in enumerate(judgements, 1):
            for part, items in judged.items():
                self._cache.put(result, part, items)
            if on_progress:
                on_progress(done, len(tasks))

    def request(self, result: Result) -> MatchAnalysis:
        """Analyse one match that somebody asks about, and note that the site should show it."""
        self.judge([result], [ROLLS, DECISIONS])
        self._cache.put(result, _REQUESTED, [])
        return self.of(result)

    def requested_ids(self) -> list[str]:
        """The latest first."""
        return self._cache.matches_with(_REQUESTED)

    def has_rolls(self, results: Iterable[Result]) -> bool:
        return not any(self._missing(result, [ROLLS]) for result in results)

    def rolls(self, result: Result) -> list[Roll]:
        return [Roll(*fields) for fields in self._kept(result, ROLLS)]

    def of(self, result: Result) -> MatchAnalysis:
        decisions = [Decision(*fields) for fields in self._kept(result, DECISIONS)]
        return MatchAnalysis(result, decisions, self.rolls(result))

    def find(self, result: Result) -> MatchAnalysis | None:
        """The match's analysis, if all of it is kept."""
        if (decisions := self._cache.get(result, DECISIONS)) is None or self._missing(result, [ROLLS]):
            return None
        return MatchAnalysis(result, [Decision(*fields) for fields in decisions], self.rolls(result))

    def _missing(self, result: Result, parts: Sequence[str]) -> list[str]:
        return [part for part in parts if self._cache.get(result, part) is None]

    def _kept(self, result: Result, part: str) -> list[Any]:
        items = self._cache.get(result, part)
        assert items is not None, "`judge` comes first"
        return items


@contextmanager
def open_analysis(store: Store, *, check: bool = True) -> Iterator[FolderAnalysis]:
    """Raises `InputError` if the folder's game has no evaluator."""
    evaluator = find_game(TournamentState.load(store).config.rules.name).load_evaluator()
    with open_cache(store.folder, evaluator.version, check=check) as cache:
        yield FolderAnalysis(store, cache)


def _judge(
    stored: StoredMatch, config: MatchConfig, parts: Sequence[str]
) -> tuple[Result, dict[str, Sequence[object]]]:
    with redirect_stdout(sys.stderr):  # a game's stray print must not end up in a command's JSON
        record = unpack(stored, config)
        return record.result, {part: _JUDGES[part](record) for part in parts}
