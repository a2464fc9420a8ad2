"""The setting `luck_adjusted`: strengths by role with the luck of the dice taken out."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from referee.analysis.cache import CACHE
from referee.analysis.folder import ROLLS, FolderAnalysis, open_analysis
from referee.analysis.luck import luck_by_role_pair
from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import count
from referee.match.record import Result
from referee.stats.ratings import Estimate, RatingData
from referee.store.store import Store
from referee.store.tournament_state import LADDER, TournamentState
from referee.tournament.standings import role_points


class AdjustedStrengths(NamedTuple):
    """Each bot's strength in each role, and the version of the evaluator that measured the luck."""

    by_bot: dict[str, dict[str, Estimate]]
    evaluator_version: int

    @classmethod
    def of(
        cls, rules: Rules, bots: Sequence[str], strengths: Sequence[tuple[Estimate, Estimate]]
    ) -> "AdjustedStrengths":
        return cls(
            {bot: dict(zip(rules.roles, own, strict=True)) for bot, own in zip(bots, strengths, strict=True)},
            find_game(rules.name).load_evaluator().version,
        )


def check_can_adjust(rules: Rules) -> None:
    if not (rules.roles and find_game(rules.name).evaluator):
        raise InputError(
            f"luck_adjusted: is for a game with roles and an evaluator, and {rules.label} is not"
        )


def measure_luck(store: Store, jobs: int | None = None, notify: Callable[[str], None] | None = None) -> None:
    """If the tournament asks for it, measure the luck of the matches that have not been measured yet."""
    if not TournamentState.load(store).luck_adjusted:
        return

    def on_progress(done: int, total: int) -> None:
        if notify and done % 1000 == 0 and done < total:
            notify(f"Measuring the luck of {count(total - done, 'match', 'matches')}")

    with open_analysis(store, jobs) as analysis:
        analysis.judge(store.results(), [ROLLS], on_progress)


def adjusted_strengths(store: Store, state: TournamentState) -> AdjustedStrengths | None:
    """None unless the tournament asks for them and `measure_luck` has seen every match."""
    if not (state.luck_adjusted and (store.folder / CACHE).exists()):
        return None
    rules, bots = state.config.rules, sorted(bot.name for bot in state.bots)
    with open_analysis(store) as analysis:
        if not analysis.has_rolls(store.results()):
            return None
        data = _rating_data(analysis, rules, bots, store.results(), precise=state.schedule.format == LADDER)
    return AdjustedStrengths.of(rules, bots, data.roles(rules.role_pairs))


def measured_rating_data(
    store: Store, rules: Rules, bots: Sequence[str], results: Sequence[Result]
) -> RatingData:
    """A few matches with their luck taken out. What is not measured yet is measured on one core."""

    def measure(check: bool) -> RatingData:
        with open_analysis(store, jobs=1, check=check) as analysis:
            analysis.judge(results, [ROLLS])
            return _rating_data(analysis, rules, bots, results, precise=True)

    try:
        return measure(check=False)  # the check reads every analysis of the season
    except (sqlite3.DatabaseError, MachineError):
        return measure(check=True)


def _rating_data(
    analysis: FolderAnalysis, rules: Rules, bots: Sequence[str], results: Iterable[Result], precise: bool
) -> RatingData:
    data = RatingData(len(bots), rules.sides, precise=precise)
    for result in results:
        luck = luck_by_role_pair(analysis.rolls(result), rules)
        grid = [points - own for points, own in zip(role_points(result, rules), luck, strict=True)]
        data.add(result.deal, result.history_hash, map(bots.index, result.bots), result.ranks, grid)
    return data
