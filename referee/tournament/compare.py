"""Sets up a comparison of two bots, and plays pairs of matches until its test ends."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import Any, get_args

from referee.inputs.config_files import validate
from referee.inputs.errors import InputError, located
from referee.inputs.values import one_of
from referee.match.config import MatchConfig
from referee.models.ledger import BudgetReachedError
from referee.stats.sequential import MOST_NORMALISED_ELO, EloModel
from referee.store.tournament_state import TournamentState
from referee.tournament.book import Book, Reading
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries
from referee.tournament.pairs import Measure, read_pairs
from referee.tournament.schedule import Table, scheduler_of
from referee.tournament.sequential_test import SequentialTest
from referee.tournament.settings import TournamentSettings
from referee.tournament.stage_runner import StageRunner
from referee.tournament.starts import book_that_fits, open_book
from referee.workers.helper_pool import HelperPool

_FIRST_PAIRS = 16


def comparison_tournament(game: str, seed: int | str | None, keys: Mapping[str, object]) -> Tournament:
    settings = validate(TournamentSettings, {**keys, "game": game, "seed": seed})
    tournament = Tournament.of(settings, "compare", "Comparison")
    if max(tournament.config.rules.sides) != 2:
        raise InputError(
            "compare needs a mode with two sides; for this one, run a tournament with an interval_width"
        )
    return tournament


def checked_model(model: str, measure: Measure, hypotheses: tuple[float, float]) -> EloModel:
    with located("--model: "):
        if one_of(model.replace("ised", "ized"), get_args(EloModel)) == "logistic":
            return "logistic"
        if measure != "wins":
            raise InputError(f"normalized is for a test by wins, and this one is by {measure}")
        if max(map(abs, hypotheses)) > MOST_NORMALISED_ELO:
            raise InputError(f"with normalized, --elo0 and --elo1 must be within {MOST_NORMALISED_ELO} of 0")
    return "normalized"


def comparison_book(
    typed: str, game: str, keys: Mapping[str, Any], most_plies: int | None, notify: Callable[[str], None]
) -> Book:
    """The positions that `typed` names. Only those that are seated alike can be added up."""
    with located("--from: "):
        book = open_book(typed, Reading(game, keys.get("options", {}), most_plies=most_plies), notify)
    two_sided = (start.rules.sides for start in book.checked if max(start.rules.sides) == 2)
    sides = min(two_sided, key=len, default=(1, 2))
    return book_that_fits(
        book, game, lambda rules: rules.sides == sides, f"for two sides and {len(sides)} seats", notify
    )


def folder_for_paid_matches(tournament: Tournament, entries: Entries, *flags: object) -> Path:
    """The same comparison of models goes to the same folder, so that it can go on after any stop."""
    bots = [(name, source.version) for name, source in entries.sources.items()]
    digest = sha256(tournament.config.digest + ascii([bots, [*map(str, flags)]]).encode())
    return Path("results", f"compare-{digest.hexdigest()[:8]}")


async def play_until_verdict(
    test: SequentialTest,
    state: TournamentState,
    runner: StageRunner,
    jobs: int | None,
    on_batch: Callable[[], None],
    openings: Iterator[MatchConfig] | None = None,
) -> BudgetReachedError | None:
    """Play pairs until the test ends, or until the models' budget does, which is then returned.

    Pairs are played in batches but added to the test one by one, in order, so the batch size cannot change
    the outcome. Each batch takes only as many of the `openings` as it needs.
    """
    store, stop = runner.store, None
    await runner.check_models()
    runner.begin(state)
    with HelperPool(jobs) as helpers:
        while test.verdict is None and stop is None:
            # Pairs that are played past the verdict are wasted, and a model's are paid for.
            batch = max(runner.models.jobs // 2, 1) if runner.models else max(_FIRST_PAIRS, test.played // 3)
            last = min(test.played + batch, test.max_pairs)
            if openings is not None:
                state = replace(state, starts=(*state.starts, *islice(openings, last - len(state.starts))))
            scheduler = scheduler_of(state)
            replace(state, schedule=replace(state.schedule, deals=last)).save(store)
            try:
                await runner.play_stage(scheduler, [Table(state.bots, range(test.played + 1, last + 1))])
            except BudgetReachedError as error:
                stop = error
            for pair in read_pairs(store, test.played, test.by, (test.new, test.old), helpers):
                if test.verdict is None:
                    test.add(pair, scheduler.opening(test.played + 1))
            if stop and not test.played:
                raise stop
            on_batch()
    is_over = test.verdict is not None
    with store.transaction():
        store.cut_schedule(2 * test.played)
        replace(state, schedule=replace(state.schedule, deals=test.played), complete=is_over).save(store)
    return None if is_over else stop
