"""`referee league play`, `fresh` and `retry`: the run of the main branch."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from referee.inputs.errors import InputError
from referee.league.deals import with_new_seed
from referee.league.git import current_commit
from referee.league.layout import League, find_leagues, join_sites
from referee.league.league_file import league_entries, load_league, with_league_openings
from referee.league.runner import play_schedule, time_share
from referee.league.stored_results import note_whether_proposal
from referee.report.outputs import publish_on_cores
from referee.runtime.event_loop import run_to_completion
from referee.store.league_history import (
    CommitRatings,
    LeagueLink,
    adopt_rating_history,
    load_commit_history,
    save_commit_history,
    save_league_links,
)
from referee.store.run_history import shorten_rating_history
from referee.store.store import Store
from referee.store.students import save_students
from referee.store.tournament_state import FolderKind, TournamentState
from referee.tournament.config import Tournament
from referee.tournament.gates import read_gates
from referee.tournament.opening import Run
from referee.tournament.publication import Publication, merits_of
from referee.tournament.run import Notify, RunOptions, as_it_began, draft_state
from referee.tournament.tabulate import tabulate

_STORED_RUNS = 30


def play_leagues(options: RunOptions, *, fresh: bool) -> Iterator[tuple[Path, Publication]]:
    """Play each league of the current folder, and yield its results folder with what was published there."""
    tournaments = {league: _load(league, options.notify) for league in find_leagues(Path())}
    for tournament in tournaments.values():
        if fresh and tournament.settings.seed is not None:
            raise InputError(f"{tournament.label}: seed: fixes the deals, so take it out to play on new ones")
    for done, (league, tournament) in enumerate(tournaments.items()):
        run = run_to_completion(Run(tournament, league_entries(tournament), league.results, options).build())
        run = time_share(run, len(tournaments) - done)
        yield league.results, _play(league, run, links_from(league, tournaments), fresh)
    join_sites(list(tournaments))


def links_from(league: League, tournaments: dict[League, Tournament]) -> list[LeagueLink]:
    return [
        LeagueLink(f"{tournament.name} ({tournament.config.rules.label})", league.address_of(other))
        for other, tournament in tournaments.items()
        if other != league
    ]


def earlier_state(store: Store) -> TournamentState | None:
    earlier = TournamentState.find(store)
    if earlier and earlier.kind is not FolderKind.TOURNAMENT:
        raise InputError(f"{store.folder}: holds {earlier.kind}, which a league would replace; move it away")
    return earlier


def _load(league: League, notify: Notify) -> Tournament:
    """A league's site may be public even if its repository is not, so it has logs only if its file asks."""
    tournament = load_league(Path(league.file), notify)
    is_chosen = "logs" in tournament.settings.site.model_fields_set
    return tournament if is_chosen else tournament.without_public_logs()


def _play(league: League, run: Run, links: list[LeagueLink], fresh: bool) -> Publication:
    tournament, options = run.tournament, run.options
    gates = read_gates(tournament, None, changed_only=False)
    draft_state(tournament, run.entries)  # refuses too few bots before a folder is made
    with run.open_store() as store:
        earlier = earlier_state(store)
        if fresh and earlier and not earlier.complete:
            options.notify(f"The last run of {league.file} is unfinished, so this one goes on with it.")
            fresh = False
        if not fresh:
            tournament = as_it_began(tournament, store, options.notify)
        if tournament.settings.seed is not None:
            options.notify(f"Warning: {league.file} has a seed, so the author of any bot can know the dice.")
        state = with_league_openings(draft_state(tournament, run.entries), tournament, options.notify)
        adopt_rating_history(store)
        if earlier:
            _follow_renames(store, earlier, state)
        state = with_new_seed(state, store, tournament.settings.seed, fresh=fresh, retry=options.retry_faults)
        note_whether_proposal(store, False)
        save_students(store, run.entries.students, run.entries.own_bots)
        save_league_links(store, links)
        play_schedule(run, state, store)
        _add_to_history(store)
        publication = publish_on_cores(store, options.jobs, gates)
        shorten_rating_history(store, _STORED_RUNS)
    if not (results := publication.results).complete:
        options.notify(
            f"{results.matches:,} of {results.scheduled:,} matches are played. The next run keeps the "
            "finished deals and goes on. To finish sooner, raise LEAGUE_MINUTES."
        )
    return publication


def _follow_renames(store: Store, earlier: TournamentState, state: TournamentState) -> None:
    """A bot that has a new name and the same files keeps its history."""
    history = load_commit_history(store)
    gone = {bot.hash: bot.name for bot in earlier.bots if all(bot.name != now.name for now in state.bots)}
    for bot in state.bots:
        if bot.hash in gone and all(bot.name != known.name for known in earlier.bots):
            old_name = gone.pop(bot.hash)
            for entry in history:
                if old_name in (merits := entry.merits.by_bot):
                    merits[bot.name] = merits.pop(old_name)
    save_commit_history(store, history)


def _add_to_history(store: Store) -> None:
    """A finished run adds an entry if the ratings have changed."""
    results, history = tabulate(store), load_commit_history(store)
    merits = merits_of(results)
    if results.complete and not (history and history[-1].merits == merits):
        entry = CommitRatings(datetime.now(UTC).replace(microsecond=0), current_commit(), merits)
        save_commit_history(store, [*history, entry])
