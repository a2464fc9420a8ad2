"""Analyses the matches of a results folder on all cores, and keeps what it finds."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

from referee.analysis.cache import AnalysisCache, open_cache
from referee.analysis.decisions import Decision, judge_decisions
from referee.analysis.luck import Roll, judge_rolls
from referee.analysis.match_analysis import MatchAnalysis
from referee.game.registry import find_game
from referee.match.record import Record, Result
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.workers.pool import default_jobs

ROLLS, DECISIONS = "rolls", "decisions"

_JUDGES: dict[str, Callable[[Record], Sequence[object]]] = {ROLLS: judge_rolls, DECISIONS: judge_decisions}
_FEWEST_FOR_WORKERS = 8
"""Fewer matches than this are done sooner than worker processes can start."""
_MATCHES_IN_MEMORY = 256


class FolderAnalysis:
    """The analyses of one results folder. `judge` makes them, and the other methods read them."""

    def __init__(self, store: Store, cache: AnalysisCache, jobs: int | None) -> None:
        self._store = store
        self._cache = cache
        self._jobs = jobs or default_jobs()

    def judge(
        self,
        results: Iterable[Result],
        parts: Sequence[str],
        on_progress: Callable[[int, int], None] | None = None,
    ) -> None:
        """Make the parts of the analyses that are not kept yet. Each match is kept as soon as it is done."""
        tasks = [(result.id, missing) for result in results if (missing := self._missing(result, parts))]
        if tasks and on_progress:
            on_progress(0, len(tasks))
        for done, (result, judged) in enumerate(self._run(tasks), 1):
            for part, items in judged.items():
                self._cache.put(result, part, items)
            if on_progress:
                on_progress(done, len(tasks))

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

    def _run(
        self, tasks: list[tuple[str, list[str]]]
    ) -> Iterator[tuple[Result, dict[str, Sequence[object]]]]:
        if self._jobs == 1 or len(tasks) < _FEWEST_FOR_WORKERS:
            yield from (_judge(self._store.find(match_id), parts) for match_id, parts in tasks)
            return
        from joblib import Parallel, delayed  # it is slow to import, and most runs never need it

        for start in range(0, len(tasks), _MATCHES_IN_MEMORY):
            batch = tasks[start : start + _MATCHES_IN_MEMORY]
            calls = [delayed(_judge)(self._store.find(match_id), parts) for match_id, parts in batch]
            yield from Parallel(n_jobs=self._jobs, return_as="generator_unordered")(calls)


@contextmanager
def open_analysis(store: Store, jobs: int | None = None, *, check: bool = True) -> Iterator[FolderAnalysis]:
    """Raises `InputError` if the folder's game has no evaluator."""
    evaluator = find_game(TournamentState.load(store).config.rules.name).load_evaluator()
    with open_cache(store.folder, evaluator.version, check=check) as cache:
        yield FolderAnalysis(store, cache, jobs)


def _judge(record: Record, parts: Sequence[str]) -> tuple[Result, dict[str, Sequence[object]]]:
    with redirect_stdout(sys.stderr):  # a game's stray print must not end up in a command's JSON
        return record.result, {part: _JUDGES[part](record) for part in parts}
