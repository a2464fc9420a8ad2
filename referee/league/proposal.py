"""`referee league try`: judges a proposal as it would merge, from a checkout of its base."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from referee.authoring.analyse import WorstMove
from referee.build.bot_settings import PlayerSettings
from referee.build.model_settings import ModelSettings
from referee.inputs.errors import InputError
from referee.league.changes import BotChange, bot_changes, changed_settings
from referee.league.comparison import change_in_merit, comparison_tables, worst_moves
from referee.league.deals import with_new_seed
from referee.league.layout import League, find_leagues, join_sites
from referee.league.league_file import league_entries, load_league, with_league_openings
from referee.league.play import earlier_state, links_from
from referee.league.proposal_gates import proposal_failures
from referee.league.runner import play_schedule, play_tables, time_share
from referee.league.scaffold import check_source_file
from referee.league.stored_results import note_whether_proposal
from referee.match.scheduled import BotId
from referee.report.outputs import publish_on_cores
from referee.runtime.event_loop import run_to_completion
from referee.stats.estimate import Estimate
from referee.store.league_history import adopt_rating_history, save_league_links
from referee.store.run_history import GateReport, save_gate_report
from referee.store.store import Store
from referee.store.tournament_state import TournamentState
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries
from referee.tournament.gates import describe_drop, read_gates
from referee.tournament.opening import Run
from referee.tournament.results import Results
from referee.tournament.run import RunOptions, as_it_began, draft_state
from referee.tournament.tabulate import tabulate


@dataclass(frozen=True)
class JudgedBot:
    """What was found about one bot that a proposal changes."""

    change: BotChange
    gain: Estimate | None = None
    """How far it is above its previous version, in Elo or in payoff."""
    worst_moves: list[WorstMove] = field(default_factory=list)


@dataclass(frozen=True)
class Judgement:
    """What was found about one league of a proposal. It has no results if the proposal removes the league."""

    league: League
    results: Results | None = None
    gate_report: GateReport = field(default_factory=lambda: GateReport([], None))
    bots: list[JudgedBot] = field(default_factory=list)
    changed_settings: list[str] = field(default_factory=list)


class BrokenProposalError(InputError):
    """A mistake in a proposal that would stop the main branch's run."""


def judge_proposal(proposal: Path, options: RunOptions) -> Iterator[Judgement]:
    if not proposal.is_dir():
        raise InputError(f"{proposal}: is not a folder; give a checkout of the proposal")
    base_leagues = find_leagues(Path())
    try:
        check_source_file(Path(), proposal)
        tournaments = {
            league: load_league(proposal / league.file, options.notify) for league in find_leagues(proposal)
        }
        runs = {league: _build_proposed(league, own, options) for league, own in tournaments.items()}
    except InputError as error:
        raise BrokenProposalError(*error.problems) from None
    for done, (league, run) in enumerate(runs.items()):
        base = _build_base(league, options) if league in base_leagues else None
        with run.open_store() as store:
            save_league_links(store, links_from(league, tournaments))
            yield _judge(league, base, time_share(run, len(runs) - done), store)
    yield from (Judgement(league) for league in base_leagues if league not in runs)
    join_sites(list(runs))


def _build_proposed(league: League, tournament: Tournament, options: RunOptions) -> Run:
    read_gates(tournament, None, changed_only=False)  # the main branch's run will read its baseline
    if any(map(_is_model, tournament.settings.bots)):
        options.notify(f"The language models of {league.file} are left out: a proposal never calls one.")
    run = run_to_completion(Run(tournament, _entries_of(tournament), league.results, options).build())
    draft_state(tournament, run.entries)
    return run


def _build_base(league: League, options: RunOptions) -> Run | None:
    """The base may be broken, and the proposal may be what mends it."""
    try:
        tournament = load_league(Path(league.file), options.notify)
    except InputError as error:
        options.notify(f"The proposal is judged by its own gates, since the base is broken: {error}")
        return None
    try:
        return run_to_completion(Run(tournament, _entries_of(tournament), league.results, options).build())
    except InputError as error:
        options.notify(f"Every bot is judged as a new one, since the base is broken: {error}")
        return Run(tournament, Entries({}, built=[]), league.results, options)


def _entries_of(tournament: Tournament) -> Entries:
    """The bots without the language models. Anyone may make a proposal, and so must not be able to have an
    address called, a key or a template read, or money spent.
    """
    bots = [bot for bot in tournament.settings.bots if not _is_model(bot)]
    return league_entries(replace(tournament, settings=tournament.settings.model_copy(update={"bots": bots})))


def _is_model(bot: PlayerSettings) -> bool:
    return isinstance(bot, ModelSettings)


def _judge(league: League, base: Run | None, proposed: Run, store: Store) -> Judgement:
    earlier = earlier_state(store)
    ranks = {row.bot: row.rank for row in tabulate(store).standings} if earlier else None
    adopt_rating_history(store)
    note_whether_proposal(store, True)
    before = base.entries if base else Entries({}, built=[])
    changes = bot_changes(before, Path(), proposed.entries, proposed.tournament.base)

    state = draft_state(as_it_began(proposed.tournament, store, proposed.options.notify), proposed.entries)
    # Fewer deals would widen the intervals, and so let a worse bot pass.
    deals = max(state.schedule.deals, base.tournament.settings.deals if base else 0)
    state = with_league_openings(state, proposed.tournament, proposed.options.notify, deals)
    state = with_new_seed(state, store, written=None, fresh=False, retry=False, unseen=_new_versions(changes))
    same_game = base is not None and base.tournament.config.rules.name == state.config.rules.name
    compared = [change for change in changes if same_game and change.before and change.is_new_version]
    gains = {}
    for done, change in enumerate(compared):
        share = time_share(proposed, len(compared) - done + 1)
        gains[change] = _compare(change, before, share, state, deals, store)
    play_schedule(time_share(proposed, 1), state, store)

    results = tabulate(store)
    failures = proposal_failures(results, base, proposed.tournament, changes)
    for change, found in gains.items():
        assert change.after
        if found is None:
            failures.append(f"{change.after.name} could not be compared with its previous version in time")
        elif found.is_below_zero:
            failures.append(describe_drop(change.after.name, -found.value, results.rank_by))
    for change in changes:
        if ranks and change.before and change.after and change.before.name in ranks:
            ranks[change.after.name] = ranks[change.before.name]
    save_gate_report(store, report := GateReport(failures, ranks))
    publish_on_cores(store, proposed.options.jobs)
    bots = [
        JudgedBot(change, gains.get(change), worst_moves(store, results.game, change.after.name))
        if change.after and change.is_new_version
        else JudgedBot(change)
        for change in changes
    ]
    settings = changed_settings(base.tournament, proposed.tournament) if base else []
    return Judgement(league, results, report, bots, settings)


def _new_versions(changes: list[BotChange]) -> list[BotId]:
    return [change.after for change in changes if change.after and change.is_new_version]


def _compare(
    change: BotChange, before: Entries, proposed: Run, state: TournamentState, deals: int, store: Store
) -> Estimate | None:
    assert change.before
    assert change.after
    name = f"{change.after.name} (previous)"
    while name in proposed.entries.sources:
        name += "'"
    previous = change.before._replace(name=name)
    source = replace(before.sources[change.before.name], name=name)
    entries = Entries({name: source}, built=[replace(before.programs[change.before], identity=previous)])
    tables = comparison_tables(state, change.after, previous, deals)
    play_tables(replace(proposed, entries=proposed.entries.joined(entries)), state, tables, store)
    return change_in_merit(store, state, tables, change.after, previous)
