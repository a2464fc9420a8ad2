"""The steps of `referee tune`: build the bot, search, and test the tuned values against the starting ones."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.authoring.tuning.outcome import (
    PLOT,
    START,
    TEST,
    TUNED,
    Outcome,
    describe_faults,
    describe_values,
)
from referee.authoring.tuning.plan import RESULTS, Plan
from referee.authoring.tuning.plot import plot_course
from referee.authoring.tuning.search import MINUS, PLUS, Search
from referee.inputs.errors import InputError
from referee.report.files import write_text
from referee.report.outputs import write_outputs
from referee.report.terminal.comparison import describe_progress
from referee.runtime.event_loop import run_to_completion
from referee.store.opening import open_store
from referee.store.store import Store
from referee.store.tournament_state import FolderKind, TournamentState
from referee.tournament.builds import build_entries, repair_builds
from referee.tournament.compare import play_until_verdict
from referee.tournament.entries import Entries
from referee.tournament.held_threads_notice import HeldThreadsNotice
from referee.tournament.pairs import measured_by
from referee.tournament.publication import publish
from referee.tournament.run import RunOptions, draft_state, new_pool, with_seed
from referee.tournament.sequential_test import SequentialTest
from referee.tournament.stage_runner import StageRunner
from referee.workers.parameter_pool import ParameterPool

_PROGRESS_LINES = 10
_FAILING_ELO, _PASSING_ELO = 0.0, 20.0  # as in `referee compare`


def tune_bot(plan: Plan, out: Path | None, options: RunOptions) -> Outcome:
    """Called again with the same plan, it plays only what is missing."""
    place = out or RESULTS
    plan.check_is_outside_the_bot(place)
    entries = plan.entries([PLUS, MINUS])
    entries = run_to_completion(build_entries(plan.tournament, entries, place, options.notify))
    if entries.excluded:
        raise InputError(f"{plan.name}: {entries.excluded[0].cause}")
    bot_hash = entries.bots[0].hash
    folder = out or plan.default_folder(bot_hash)
    with open_store(folder, create=True, claim=True) as store:
        wanted, plan = plan, plan.as_begun(store, options.notify)
        state = measured_by(plan.by, draft_state(plan.tournament, entries))
        state = replace(state, kind=FolderKind.TUNING, schedule=replace(state.schedule, deals=plan.pairs))
        state = with_seed(state, store, plan.tournament.settings.seed, fresh=False)
        plan.claim(store, bot_hash)
        _announce(plan, wanted, store, options)
        try:
            search = run_to_completion(_search(plan, entries, state, store, options))
            test = _test(search, entries, state, folder, options) if search.has_new_values else None
        except KeyboardInterrupt:
            options.notify(f"What was played is kept in {folder}; run the same command to go on.")
            raise
        outcome = Outcome(search, test, folder)
        outcome.save()
    return outcome


def _announce(plan: Plan, wanted: Plan, store: Store, options: RunOptions) -> None:
    measure = "points less luck" if plan.by == "points" else plan.by
    options.notify(f"Tuning {plan.name} on {measure}. Its course is plotted in {store.folder / PLOT}")
    if store.played():
        options.notify("This goes on from the matches that are kept there.")
    if plan.whole_numbers:
        options.notify(
            f"Only whole numbers are tried for {', '.join(plan.whole_numbers)}. "
            "To allow fractions, write the value with a decimal point, as in 1.0."
        )
    elif wanted.whole_numbers:
        options.notify(
            "Release 0.2.0 began this run, so it goes on trying fractions for "
            f"{', '.join(wanted.whole_numbers)}. To try whole numbers, give another --out."
        )


async def _search(
    plan: Plan, entries: Entries, state: TournamentState, store: Store, options: RunOptions
) -> Search:
    search = Search(plan, state)
    spsa, has_shown_fault = search.spsa, False

    def show_batch() -> None:
        nonlocal has_shown_fault
        write_text(store.folder / PLOT, plot_course(plan.name, spsa))
        if search.faults and not has_shown_fault:
            has_shown_fault = True
            options.notify(describe_faults(search, store.folder))
        (before, _), (now, values) = spsa.course[-2:]
        if before * _PROGRESS_LINES // plan.pairs < now * _PROGRESS_LINES // plan.pairs:
            shown = {name: spsa.ranges[name].rounded(value) for name, value in values.items()}
            options.notify(f"After {now:,} of {plan.pairs:,} pairs: {describe_values(shown)}")

    def show_matches(played: int) -> None:
        options.on_progress(played, 2 * plan.pairs)

    write_text(store.folder / PLOT, plot_course(plan.name, spsa))
    repair = _repair(plan, entries, store.folder, options)
    held_threads = HeldThreadsNotice(options.notify)
    async with ParameterPool(new_pool(plan.tournament, entries, options), search.values_by_seat) as pool:
        runner = StageRunner(
            store,
            pool,
            entries.programs,
            entries.origins,
            repair,
            on_progress=show_matches,
            on_held_bots=lambda bots: held_threads.tell(bot._replace(name=plan.name) for bot in bots),
        )
        await search.play(runner, options.jobs, show_batch)
    if search.always_forfeits:
        raise InputError(
            f"{plan.name} forfeits whatever its values, so it cannot be tuned. "
            + describe_faults(search, store.folder)
        )
    return search


def _test(
    search: Search, searchers: Entries, searched: TournamentState, folder: Path, options: RunOptions
) -> SequentialTest:
    """The test has a results folder of its own, as `referee compare --out` makes.

    It plays the build that was tuned, so the bot's files may be edited in the meantime.
    """
    plan = search.plan
    values = {TUNED: search.best, START: plan.source.parameters}
    program = searchers.programs[searchers.bots[0]]
    built = [replace(program, identity=program.identity._replace(name=name)) for name in values]
    entries = replace(plan.entries(values), built=built)
    options.notify("Testing the tuned values against the starting ones, on new deals.")
    rules = plan.tournament.config.rules
    test = SequentialTest(rules, (TUNED, START), plan.by, _FAILING_ELO, _PASSING_ELO, plan.pairs)
    with open_store(folder / TEST, create=True, claim=True) as store:
        state = replace(draft_state(plan.tournament, entries), name="Tuning test", kind=FolderKind.COMPARISON)
        # With the values in the seed, no stored match with other values can be taken for one of these.
        seed = f"test of {describe_values(search.best)} after {searched.seed.hash}"
        state = with_seed(measured_by(plan.by, state), store, seed, fresh=False)

        async def play() -> None:
            repair = _repair(plan, entries, folder, options)
            workers = new_pool(plan.tournament, entries, options)
            async with ParameterPool(workers, lambda match: [values[bot.name] for bot in match.bots]) as pool:
                runner = StageRunner(store, pool, entries.programs, [folder, *entries.origins], repair)
                await play_until_verdict(
                    test, state, runner, options.jobs, lambda: options.notify(describe_progress(test))
                )

        run_to_completion(play())
        publish(store, write_outputs)
    return test


def _repair(plan: Plan, entries: Entries, folder: Path, options: RunOptions) -> Callable[[], Awaitable[None]]:
    find = partial(plan.entries, list(entries.sources), find_again=True)
    return partial(repair_builds, plan.tournament, entries, find, folder, options.notify)
