"""Running a tournament."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.api._arguments import StrPath, check_jobs, ignore, print_notice
from referee.api._bots import with_bot_texts
from referee.api._results import TournamentResults
from referee.api._signatures import checked
from referee.inputs.errors import InputError, MachineError
from referee.league.layout import check_script_is_current
from referee.report.exports.json_files import write_dice
from referee.report.exports.summary import append_job_summary
from referee.report.outputs import write_outputs
from referee.runtime.event_loop import run_to_completion
from referee.store.students import save_students
from referee.store.tournament_state import TournamentState
from referee.tournament.analysis_sample import analyse_sample
from referee.tournament.config import Tournament, load_tournament
from referee.tournament.entries import Entries, find_entries
from referee.tournament.forecast import Forecast, forecast, forecast_of
from referee.tournament.gates import read_gates
from referee.tournament.luck import measure_luck
from referee.tournament.opening import Run
from referee.tournament.publication import Publication, publish
from referee.tournament.results import Results
from referee.tournament.run import (
    RunOptions,
    as_it_began,
    draft_state,
    with_seed,
)
from referee.tournament.tournament_book import with_book, with_openings
from referee.workers.helper_pool import HelperPool

__all__ = ["append_job_summary", "forecast_tournament", "run_tournament"]


@checked
def run_tournament(
    config: StrPath | Mapping[str, object],
    out: StrPath,
    *,
    jobs: int | None = None,
    cluster: str | None = None,
    retry_faults: bool = False,
    fresh_deals: bool = False,
    max_minutes: float | None = None,
    max_matches: int | None = None,
    sandbox: str | None = None,
    baseline: StrPath | None = None,
    changed_only: bool = False,
    budget_tokens: int | None = None,
    budget_cost: float | None = None,
    on_progress: Callable[[int, int], None] = ignore,
    on_notice: Callable[[str], None] = print_notice,
) -> TournamentResults:
    """Play a tournament into the results folder `out`. Called again, it plays only what is missing.

    `config` is a tournament file's path, or a mapping with that file's keys. Most of the other arguments are
    the flags of `referee run`. A tournament of more than `max_matches` is refused. `on_progress` is given the
    number of matches played and their total, and `on_notice` each line of news.
    """
    check_jobs(jobs)
    if max_minutes is not None and max_minutes < 0:
        raise InputError(f"max_minutes: must be 0 or more, not {max_minutes:g}")
    if isinstance(config, Mapping):
        config = with_bot_texts(config)
    options = RunOptions(jobs, cluster, retry_faults, max_minutes, on_notice, on_progress)
    tournament = with_book(
        load_tournament(config, sandbox).with_budget(budget_tokens, budget_cost), on_notice
    )
    if not isinstance(config, Mapping):
        check_script_is_current(Path(config))
    gates = read_gates(tournament, Path(baseline) if baseline else None, changed_only)
    if fresh_deals and tournament.settings.seed is not None:
        raise InputError(f"{tournament.label}: seed: fixes the deals, so take it out to use --fresh-deals")
    entries = find_entries(tournament)
    _check_size(tournament, entries, max_matches)
    run = run_to_completion(Run(tournament, entries, Path(out), options).build())
    entries = run.entries
    draft_state(tournament, entries)  # refuses too few bots before a folder is made

    with run.open_store() as store, HelperPool(jobs) as helpers:
        if not fresh_deals:
            tournament = as_it_began(tournament, store, on_notice)
        state = with_seed(draft_state(tournament, entries), store, tournament.settings.seed, fresh_deals)
        state = with_openings(state, tournament, on_notice)
        save_students(store, entries.students, entries.own_bots)

        async def play() -> None:
            async with replace(run, tournament=tournament).start() as workers:
                await workers.play(state, store, options, partial(write_dice, store.folder, state))

        def write_results() -> Publication:
            publication = publish(store, partial(write_outputs, helpers=helpers), gates)
            if not publication.results.complete:
                on_notice(_what_is_kept(publication.results, fresh_deals, retry_faults))
            return publication

        try:
            run_to_completion(play())
            measure_luck(store, jobs, on_notice)
            analyse_sample(store, on_notice, helpers)
        except KeyboardInterrupt:
            if TournamentState.find(store):
                write_results()
            raise
        except MachineError:
            with suppress(OSError, MachineError):  # the same failure may keep the files from being written
                if TournamentState.find(store):
                    publish(store, write_outputs, gates)
            raise
        publication = write_results()
    return TournamentResults(store.folder, publication.results, publication.gate_report)


def forecast_tournament(
    file: Path, jobs: int | None, budget_tokens: int | None, budget_cost: float | None
) -> Forecast:
    """What `referee run --dry-run` prints."""
    return forecast(
        with_book(load_tournament(file).with_budget(budget_tokens, budget_cost), print_notice), jobs
    )


def _check_size(tournament: Tournament, entries: Entries, max_matches: int | None) -> None:
    size = forecast_of(draft_state(tournament, entries), jobs=1)
    matches = size.matches + size.further_duels
    if max_matches is not None and matches > max_matches:
        if_close = " if every mark is too close to call" if size.further_duels else ""
        or_marks = ", or a lower max_deals in [marks]" if size.further_duels else ""
        raise InputError(
            f"{tournament.label}: this is {matches:,} matches{if_close}; "
            f"add --yes to play them, or set fewer deals or tables{or_marks}"
        )


def _what_is_kept(results: Results, fresh_deals: bool, retry_faults: bool) -> str:
    how = " without --fresh-deals" if fresh_deals else " with --retry-faults" if retry_faults else ""
    return f"{results.matches:,} of {results.scheduled:,} matches are kept; run again{how} to go on."
