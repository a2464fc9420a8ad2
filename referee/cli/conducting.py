"""What `referee run` does, from reading the file to the gates."""

import asyncio
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import click

from referee.cli.run import MATCHES_WITHOUT_ASKING
from referee.cli.running import announce_build, until_interrupted
from referee.cli.terms import warn_of_sandbox
from referee.inputs.errors import InputError, located
from referee.match.fixture import Identity
from referee.match.limits import SandboxSetting
from referee.report import gates, terminal
from referee.report.document import Results
from referee.report.figures import duration
from referee.report.outputs import SUMMARY, write_outputs
from referee.report.progress import progress_display
from referee.report.results import write_dice
from referee.report.terminal_standings import describe_absentee, show_standings
from referee.report.text import count, printable
from referee.tournament.cluster import ClusterPool
from referee.tournament.contest import Contest, settle_seed
from referee.tournament.field import Field, build_field, find_field
from referee.tournament.file import Tournament, read_tournament
from referee.tournament.pool import LocalPool, default_jobs
from referee.tournament.runner import Runner
from referee.tournament.store import Store, open_store


@dataclass(frozen=True)
class RunFlags:
    out: Path | None
    jobs: int | None
    dry_run: bool
    yes: bool
    retry_faults: bool
    fresh_deals: bool
    max_minutes: float | None
    sandbox: SandboxSetting | None
    baseline: Path | None
    changed_only: bool
    cluster: str | None


def conduct(file: Path, flags: RunFlags) -> int:
    deadline = flags.max_minutes and time.monotonic() + 60 * flags.max_minutes
    tournament = read_tournament(file)
    if flags.sandbox:
        limits = replace(tournament.terms.limits, sandbox=flags.sandbox)
        tournament = replace(tournament, terms=replace(tournament.terms, limits=limits))
    judge = _judge(tournament, flags)
    if flags.fresh_deals and tournament.form.seed is not None:
        raise InputError(f"{file}: seed: fixes the deals, so take it out to use --fresh-deals")
    field = find_field(tournament)
    draft = _contest(tournament, field, [Identity(name, "") for name in field.sources])
    matches = draft.format().most_matches()
    if flags.dry_run:
        _forecast(draft, matches, flags.jobs or default_jobs())
        return 0
    if matches > MATCHES_WITHOUT_ASKING and not flags.yes:
        raise InputError(
            f"{file}: this is {matches:,} matches; add --yes to play them, or set fewer deals or tables"
        )
    warn_of_sandbox(tournament.terms)
    folder = flags.out or Path("results", file.stem)
    until_interrupted(build_field(tournament, field, folder, announce_build))
    contest = _contest(tournament, field, [program.identity for program in field.programs])
    with open_store(folder, create=True, claim=True) as store:
        contest.check_folder(store)
        contest = replace(
            contest, seed=settle_seed(store, tournament.form.seed, contest.bots, flags.fresh_deals)
        )
        try:
            _play(contest, store, field, flags, tournament, deadline)
        except KeyboardInterrupt:
            _say_what_is_kept(write_outputs(store, judge)[0], flags)
            raise
        results, verdict = write_outputs(store, judge)
        _show(store, results, verdict)
        if not results.complete:
            _say_what_is_kept(results, flags)
        if job_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(job_summary).open("ab") as page:
                page.write((store.folder / SUMMARY).read_bytes() + b"\n")
    return 1 if verdict.failures else 0


def _judge(tournament: Tournament, flags: RunFlags) -> Callable[[Results], gates.Verdict]:
    form = tournament.form.gates
    path = flags.baseline or (tournament.base / form.baseline.replace("\\", "/") if form.baseline else None)
    if flags.changed_only and not path:
        raise InputError("--changed-only: needs a --baseline, to tell which bots have changed")
    baseline = gates.read_baseline(path, tournament.terms.rules.name) if path else None
    return lambda results: gates.judge(results, form, baseline, flags.changed_only)


def _show(store: Store, results: Results, verdict: gates.Verdict) -> None:
    console = terminal.plain_console()
    terminal.show_sheets(console, store.results())
    show_standings(console, results)
    if any(row.faults for row in results.standings):
        terminal.show_first_faults(console, store.results())
    if results.seed_drawn and results.seed:
        console.print(f"The seed was {results.seed}", style="dim", soft_wrap=True)
    console.print(f"Results: {store.folder / 'site' / 'index.html'}", soft_wrap=True)
    for failure in verdict.failures:
        console.print(f"Gate failed: {printable(failure)}", style="bold red", soft_wrap=True)


def _say_what_is_kept(results: Results, flags: RunFlags) -> None:
    how = " without --fresh-deals" if flags.fresh_deals else ""
    click.echo(
        f"{results.matches:,} of {results.scheduled:,} matches are kept; run again{how} to go on.", err=True
    )


def _contest(tournament: Tournament, field: Field, bots: list[Identity]) -> Contest:
    contest = tournament.contest(tuple(bots), tuple(field.absent))
    if contest.plan.format == "gauntlet" and not contest.plan.challengers:  # the first listed, built or not
        contest = replace(contest, plan=replace(contest.plan, challengers=list(field.sources)[:1]))
    try:
        with located(f"{tournament.path}: "):
            if len(bots) < (size := contest.dealer.table_size):
                raise InputError(
                    f"bots: a table needs {size} bots and there are {len(bots)}; a bot may be listed twice"
                )
            contest.format().most_matches()  # which checks the format's keys against the field
    except InputError as error:
        raise InputError(*map(describe_absentee, field.absent), *error.problems) from None
    return contest


def _forecast(contest: Contest, matches: int, jobs: int) -> None:
    rules, clock = contest.terms.rules, contest.terms.clock

    def at_worst(decisions: int) -> str:
        return duration(matches * clock.longest_match_ms(rules.seats, decisions) / 1000 / min(jobs, matches))

    usual = min(rules.usual_decisions, rules.most_decisions)
    exact = contest.plan.format != "knockout" and not contest.plan.max_deals
    click.echo(
        f"{'' if exact else 'At most '}{count(matches, 'match', 'matches')} between {len(contest.bots)} bots."
    )
    click.echo(f"Worst case with {count(jobs, 'job')}, if every answer takes all the time that it may:")
    click.echo(f"  {at_worst(usual)} for matches of usual length ({usual:,} decisions)")
    click.echo(
        f"  {at_worst(rules.most_decisions)} for the longest that the rules allow ({rules.most_decisions:,})"
    )
    for absentee in contest.absent:
        click.echo(describe_absentee(absentee))


def _play(
    contest: Contest,
    store: Store,
    field: Field,
    flags: RunFlags,
    tournament: Tournament,
    deadline: float | None,
) -> None:
    notes = terminal.plain_console(stderr=True)
    build_s = tournament.form.limits.build_s
    pool = ClusterPool(flags.cluster, field.sources, build_s) if flags.cluster else LocalPool(flags.jobs)
    runner = Runner(store, pool, field.programs, [tournament.base, *field.origins])
    runner.retry_faults = flags.retry_faults
    runner.begin(contest)
    write_dice(store.folder, contest)
    if contest.seed.drawn:
        notes.print(f"The seed's SHA-256 is {contest.seed.hash}", style="dim", soft_wrap=True)

    async def play() -> None:
        async with pool:
            try:
                await asyncio.wait_for(runner.run(contest), deadline and deadline - time.monotonic())
            except TimeoutError:
                notes.print("The time budget is spent.")

    with progress_display(notes, contest.format().most_matches()) as runner.on_progress:
        until_interrupted(play())
