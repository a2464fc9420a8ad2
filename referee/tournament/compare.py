"""A sequential test of whether one bot is stronger than another, on pairs of matches that share a deal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from referee.analysis.folder import ROLLS, open_analysis
from referee.analysis.luck import luck_by_seat, rounded
from referee.analysis.match_analysis import points_of
from referee.game.contract import Json
from referee.inputs.config_files import validate
from referee.inputs.errors import InputError, located
from referee.match.record import Result
from referee.stats import sequential
from referee.stats.fit import FEWEST_DEALS
from referee.stats.point_margins import PointMargins
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament, TournamentSettings
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.stage_runner import StageRunner
from referee.tournament.starts import NamedStart, read_starts, starts_that_fit

_MOST_REPEATS = 50
"""After this many repeated pairs in a row the test stops: the bots are deterministic and there are no dice.
"""
_FIRST_PAIRS = 16


@dataclass
class SequentialTest:
    """The evidence so far on whether the bot `new` is stronger than the bot `old`."""

    new: str
    old: str
    elo0: float
    elo1: float
    max_pairs: int
    points: PointMargins | None = None
    """If this is given, the test is on point margins less luck. Otherwise it is on wins."""
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)
    llr: float = 0.0
    played: int = 0
    forfeited_by_both: int = 0
    """Pairs that do not count, because both bots forfeited a match together."""
    unsandboxed: int = 0
    stalled: int = 0
    verdict: str | None = None
    faults: dict[str, int] = field(default_factory=dict)
    _seen: set[tuple[int, int]] = field(default_factory=set)
    _repeats: int = 0

    @property
    def pairs(self) -> int:
        """How many pairs count: those that were played, less those that repeated an earlier one."""
        return sum(self.pentanomial)

    @property
    def lead(self) -> sequential.EloDifference:
        return sequential.difference(self.pentanomial)

    @property
    def elo_margin(self) -> float | None:
        return self.lead.elo_margin if self.pairs >= FEWEST_DEALS else None

    def add(
        self, one: Result, other: Result, luck: Callable[[Result], Sequence[float]] | None = None
    ) -> None:
        """Add a pair. A test on points needs `luck`, which gives a match's luck for each seat."""
        self.played += 1
        self._repeats += 1
        for result in one, other:
            for bot in (result.bots[fault.seat - 1] for fault in result.faults):
                self.faults[bot] = self.faults.get(bot, 0) + 1
        self.unsandboxed += sum(result.was_unsandboxed for result in (one, other))
        self.stalled += sum(result.was_stalled for result in (one, other))
        if one.is_lost_by_all or other.is_lost_by_all:
            self.forfeited_by_both += 1
        elif (one.history_hash, other.history_hash) not in self._seen:
            self._seen.add((one.history_hash, other.history_hash))
            self._repeats = 0
            self.pentanomial[self._half_points(one) + self._half_points(other)] += 1
            if self.points and luck:
                self.points.add(self._leads(points_of, one, other), self._leads(luck, one, other))
                self.llr = self.points.log_likelihood_ratio(self.elo0, self.elo1)
            else:
                self.llr = sequential.log_likelihood_ratio(self.pentanomial, self.elo0, self.elo1)
        if (passed := sequential.decision(self.llr)) is not None:
            self.verdict = "pass" if passed else "fail"
        elif self.played >= self.max_pairs or self._repeats >= _MOST_REPEATS:
            self.verdict = "inconclusive"

    def to_json(self) -> Json:
        lead, pairs = self.lead, self.pairs
        return {
            "version": 1,
            "new": self.new,
            "old": self.old,
            "verdict": self.verdict or "inconclusive",
            "pairs": pairs,
            "repeated_pairs": self.played - pairs - self.forfeited_by_both,
            "pentanomial": self.pentanomial,
            "score": round(lead.score, 4),
            "elo": round(lead.elo, 2) + 0.0,
            "elo_margin": None if self.elo_margin is None else round(self.elo_margin, 2),
            "nelo": round(lead.normalised_elo, 2) + 0.0,
            "los": round(lead.superiority, 4),
            "llr": round(self.llr, 3),
            "llr_bounds": [round(bound, 3) for bound in sequential.BOUNDS],
            "elo0": self.elo0,
            "elo1": self.elo1,
            "faults": self.faults,
            "by": "points" if self.points else "wins",
        } | self._points_json()

    def _points_json(self) -> Json:
        if self.points is None:
            return {}
        margin = self.points.margin_of_error
        return {
            "points": rounded(self.points.mean),
            "points_margin": None if margin is None else rounded(margin),
        }

    def _leads(
        self, by_seat: Callable[[Result], Sequence[float]], one: Result, other: Result
    ) -> tuple[float, float]:
        """How far a figure of the new bot is above the old one's, in each match of a pair."""

        def lead(result: Result) -> float:
            figures = by_seat(result)
            return figures[result.bots.index(self.new)] - figures[result.bots.index(self.old)]

        return lead(one), lead(other)

    def _half_points(self, result: Result) -> int:
        own, opponent = (result.ranks[result.bots.index(bot)] for bot in (self.new, self.old))
        if own == opponent:
            return 1
        return 2 if own < opponent else 0


def comparison_tournament(game: str, seed: int | str | None, keys: Mapping[str, object]) -> Tournament:
    settings = validate(TournamentSettings, {**keys, "game": game, "seed": seed})
    tournament = Tournament("compare", "Comparison", Path(), settings, settings.config(Path()))
    if max(tournament.config.rules.sides) != 2:
        raise InputError(
            "compare needs a mode with two sides; for this one, run a tournament with an interval_width"
        )
    return tournament


def comparison_starts(
    typed: str, game: str, keys: Mapping[str, Any], notify: Callable[[str], None]
) -> list[NamedStart]:
    """The positions that `typed` names. Only those that are seated alike can be added up."""
    with located("--from: "):
        starts = read_starts(typed, keys.get("options", {}), notify)
    sides = min(
        (start.rules.sides for start in starts if max(start.rules.sides) == 2), key=len, default=(1, 2)
    )
    return starts_that_fit(
        starts, game, lambda rules: rules.sides == sides, f"for two sides and {len(sides)} seats", notify
    )


async def play_until_verdict(
    test: SequentialTest,
    state: TournamentState,
    runner: StageRunner,
    jobs: int | None,
    on_batch: Callable[[], None],
) -> None:
    """Play pairs until the test ends.

    Pairs are played in batches but added to the test one by one, in order, so the batch size cannot change
    the outcome.
    """
    store = runner.store
    runner.begin(state)
    while test.verdict is None:
        last = min(test.played + max(_FIRST_PAIRS, test.played // 3), test.max_pairs)
        replace(state, schedule=replace(state.schedule, deals=last)).save(store)
        await runner.play_stage(scheduler_of(state), [Table(state.bots, range(test.played + 1, last + 1))])
        results = list(store.results(2 * test.played))
        luck = _measure_luck(store, results, jobs) if test.points else None
        for one, other in zip(results[::2], results[1::2], strict=True):
            if test.verdict is None:
                test.add(one, other, luck)
        on_batch()
    with store.transaction():
        store.cut_schedule(2 * test.played)
        replace(state, schedule=replace(state.schedule, deals=test.played), complete=True).save(store)


def _measure_luck(
    store: Store, results: list[Result], jobs: int | None
) -> Callable[[Result], Sequence[float]]:
    with open_analysis(store, jobs) as analysis:
        analysis.judge(results, [ROLLS])
        luck = {result.id: luck_by_seat(analysis.rolls(result), len(result.bots)) for result in results}
    return lambda result: luck[result.id]
