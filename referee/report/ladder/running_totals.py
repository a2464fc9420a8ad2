"""Keeps a ladder's sums up to date, reading each match once in its life."""

from collections import Counter
from functools import partial

from referee.game.registry import find_game
from referee.release import release_version
from referee.report.ladder.sums import (
    ADJUSTED,
    SummedRatings,
    Sums,
    add_sums,
    no_sums,
    scoreboard,
    sum_matches,
)
from referee.report.match_index import MatchIndex
from referee.store.ladder_cache import LadderCache
from referee.store.lineups import Lineup, Lineups
from referee.store.store import LADDER_ROSTER, Store
from referee.store.tournament_state import TournamentState
from referee.tournament.luck import AdjustedStrengths, measured_rating_data
from referee.tournament.results import Results
from referee.tournament.tabulate import describe

_FORMAT = 2
"""Raise this when `Sums` changes its layout or its meaning."""
_MADE_BY, _TOTAL, _TASK = "made by", "total", "sums"


class RunningTotals:
    """The sums of the matches that count.

    Each lineup's sums are kept too, so that a change of roster only has to add those up again.
    """

    def __init__(self, store: Store, cache: LadderCache) -> None:
        self._store, self._cache, self._lineups = store, cache, Lineups(store)
        self._state = state = TournamentState.load(store)
        self._rules = state.config.rules
        self._evaluator_version = (
            find_game(self._rules.name).load_evaluator().version if state.luck_adjusted else None
        )
        made_by = [_FORMAT, release_version(), self._evaluator_version]
        if cache.get(_MADE_BY) not in (None, made_by):
            cache.clear()
        cache.put(_MADE_BY, made_by)
        self._sums = self._updated_total()

    def results(self) -> Results:
        rules, bots = self._rules, sorted(self._state.bots)
        names, numbers = [bot.name for bot in bots], [self._store.bot_number(bot) for bot in bots]
        adjusted = None
        if self._evaluator_version is not None:
            strengths = SummedRatings(self._sums, rules, numbers, ADJUSTED).roles(rules.role_pairs)
            adjusted = AdjustedStrengths.of(rules, names, strengths)
        board, ratings = scoreboard(self._sums, rules, names), SummedRatings(self._sums, rules, numbers)
        return describe(self._state, board, self._store.scheduled(), adjusted, ratings)

    def match_index(self) -> MatchIndex:
        """Each bot's faults and times. It lists no match."""
        index = MatchIndex(0, 0)
        positions = sorted({position for own in self._sums["first_faults"].values() for position in own})
        for result in self._store.published_results(positions):
            index.add_faults(result)
        for bot, row in self._sums["rows"].items():
            index.longest[bot] = Counter({int(step): count for step, count in row["time_steps"].items()})
        return index

    def _updated_total(self) -> Sums:
        roster, kept = self._store.metadata(LADDER_ROSTER), self._cache.get(_TOTAL)
        is_same_roster = kept is not None and kept["roster"] == roster
        total: Sums = kept["sums"] if is_same_roster else no_sums()
        for lineup in self._lineups.counting():
            if is_same_roster and lineup.last_position <= kept["position"]:
                continue
            own = self._cache.get(f"lineup {lineup.id}") or no_sums()
            if not is_same_roster:
                add_sums(total, own)
            if (done := self._cache.progress(_TASK, lineup.id)) < lineup.last_position:
                new = self._sum_matches(lineup, done)
                add_sums(own, new)
                add_sums(total, new)
                self._cache.put(f"lineup {lineup.id}", own)
                self._cache.set_progress(_TASK, lineup.id, lineup.last_position)
        self._cache.put(_TOTAL, {"roster": roster, "position": self._lineups.last_position, "sums": total})
        return total

    def _sum_matches(self, lineup: Lineup, after: int) -> Sums:
        """A ladder gives each deal to one table and publishes it at once, so these deals are whole."""
        positions = self._lineups.positions(lineup, after)
        results = dict(zip(positions, self._store.published_results(positions), strict=True))
        numbers = {self._store.bot(number).name: number for number in lineup.bots}
        adjusted = None
        if self._state.luck_adjusted:
            adjusted = measured_rating_data(self._store, self._rules, list(numbers), list(results.values()))
        return sum_matches(self._rules, numbers, results, adjusted, partial(self._cache.is_new, lineup.id))
