"""Keeps a ladder's tally up to date, reading each match once in its life."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from referee.arena.ladder.cache import LadderCache
from referee.game.contract import Json, Rules
from referee.game.registry import find_game
from referee.release import release_version
from referee.report.match_index import MOST_FAULTS, MatchIndex
from referee.store.journal import stored_prices
from referee.store.lineups import Lineup, Lineups
from referee.store.store import LADDER_ROSTER, Store
from referee.store.tournament_state import TournamentState
from referee.tournament.luck import luck_of_a_few
from referee.tournament.results import Results
from referee.tournament.tabulate import describe
from referee.tournament.tally import Tally, by_deal

_FORMAT = 5
"""Raise this when `Tally.to_json` changes its layout or its meaning."""
_MADE_BY, _TOTAL, _TASK = "made by", "total", "sums"


@dataclass
class _Totals:
    """What is kept for one lineup, or for all those that count."""

    tally: Tally
    first_faults: dict[str, list[int]] = field(default_factory=dict)
    """The positions of each bot's first matches with a fault."""

    def merge(self, other: "_Totals") -> None:
        self.tally.merge(other.tally)
        for bot, positions in other.first_faults.items():
            self.first_faults[bot] = sorted([*self.first_faults.get(bot, ()), *positions])[:MOST_FAULTS]

    def to_json(self) -> Json:
        return {"tally": self.tally.to_json(), "first_faults": self.first_faults}

    @classmethod
    def from_json(cls, rules: Rules, data: Json) -> "_Totals":
        return cls(Tally.from_json(rules, data["tally"]), data["first_faults"])


class RunningTotals:
    """The tally of the matches that count.

    Each lineup's tally is kept too, so that a change of roster only has to merge those again.
    """

    def __init__(self, store: Store, cache: LadderCache) -> None:
        self._store, self._cache, self._lineups = store, cache, Lineups(store)
        self._state = state = TournamentState.load(store)
        self._rules = rules = state.config.rules
        evaluator_version = find_game(rules.name).load_evaluator().version if state.luck_adjusted else None
        made_by = [_FORMAT, release_version(), evaluator_version, repr(rules.payoffs)]
        if cache.get(_MADE_BY) not in (None, made_by):
            cache.clear()
        cache.put(_MADE_BY, made_by)
        self._total = self._updated_total()

    def results(self) -> Results:
        state = self._state
        return describe(
            state,
            self._total.tally,
            self._store.scheduled(),
            with_luck=state.luck_adjusted,
            prices=stored_prices(self._store),
        )

    def match_index(self) -> MatchIndex:
        """Each bot's first faults. It lists no match."""
        index = MatchIndex(0, 0)
        positions = sorted({position for own in self._total.first_faults.values() for position in own})
        for result in self._store.published_results(positions):
            index.add_faults(result)
        return index

    def _updated_total(self) -> _Totals:
        roster, kept = self._store.metadata(LADDER_ROSTER), self._cache.get(_TOTAL)
        is_same_roster = kept is not None and kept["roster"] == roster
        if is_same_roster:
            total = _Totals.from_json(self._rules, kept["totals"])
        else:
            total = self._empty(bot.name for bot in self._state.bots)
        for lineup in self._lineups.counting():
            if is_same_roster and lineup.last_position <= kept["position"]:
                continue
            name = f"lineup {lineup.id}"
            data = self._cache.get(name)
            own = _Totals.from_json(self._rules, data) if data else self._empty(self._names(lineup))
            if not is_same_roster:
                total.merge(own)
            if (done := self._cache.progress(_TASK, lineup.id)) < lineup.last_position:
                new = self._read_matches(lineup, done)
                own.merge(new)
                total.merge(new)
                self._cache.put(name, own.to_json())
                self._cache.set_progress(_TASK, lineup.id, lineup.last_position)
        position = self._lineups.last_position
        self._cache.put(_TOTAL, {"roster": roster, "position": position, "totals": total.to_json()})
        return total

    def _read_matches(self, lineup: Lineup, after: int) -> _Totals:
        """A ladder gives each deal to one table and publishes it at once, so these deals are whole."""
        positions, totals = self._lineups.positions(lineup, after), self._empty(self._names(lineup))
        results = list(self._store.published_results(positions))
        luck = luck_of_a_few(self._store, self._rules, results) if self._state.luck_adjusted else None
        for deal in by_deal(results):
            totals.tally.add_deal(deal, luck=luck)
        for position, result in zip(positions, results, strict=True):
            for bot in {result.bots[fault.seat - 1] for fault in result.faults}:
                totals.first_faults.setdefault(bot, []).append(position)
        return totals

    def _names(self, lineup: Lineup) -> list[str]:
        return [self._store.bot(number).name for number in lineup.bots]

    def _empty(self, bots: Iterable[str]) -> _Totals:
        return _Totals(Tally(self._rules, bots))
