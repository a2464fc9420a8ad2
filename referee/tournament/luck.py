"""The setting `luck_adjusted`: strengths by role with the luck of the dice taken out."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from referee.analysis.cache import CACHE
from referee.analysis.folder import ROLLS, open_analysis
from referee.analysis.luck import luck_by_role_pair
from referee.game.contract import Rules
from referee.game.registry import find_game
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import count
from referee.match.record import Result
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.tally import LuckOfMatch
from referee.workers.helper_pool import HelperPool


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

    with open_analysis(store) as analysis, HelperPool(jobs) as helpers:
        analysis.judge(store.results(), [ROLLS], on_progress, helpers)


@contextmanager
def measured_luck(store: Store, state: TournamentState) -> Iterator[LuckOfMatch | None]:
    """It gives None unless the tournament asks for the luck, and `measure_luck` has seen every match."""
    if not (state.luck_adjusted and (store.folder / CACHE).exists()):
        yield None
        return
    with open_analysis(store) as analysis:
        if analysis.has_rolls(store.results()):
            yield lambda result: luck_by_role_pair(analysis.rolls(result), state.config.rules)
        else:
            yield None


def luck_of_a_few(store: Store, rules: Rules, results: Sequence[Result]) -> LuckOfMatch:
    """The luck of these matches. What is not measured yet is measured on one core."""

    def measure(check: bool) -> dict[str, Sequence[float]]:
        with open_analysis(store, check=check) as analysis:
            analysis.judge(results, [ROLLS])
            return {result.id: luck_by_role_pair(analysis.rolls(result), rules) for result in results}

    try:
        luck = measure(check=False)  # the check reads every analysis of the season
    except (sqlite3.DatabaseError, MachineError):
        luck = measure(check=True)
    return lambda result: luck[result.id]
