"""The steps of `referee tune`: build the bot, search, and test the tuned values against the starting ones."""

from dataclasses import replace
from pathlib import Path

from referee.authoring.tuning.plan import RESULTS, Plan
from referee.authoring.tuning.plot import plot_course
from referee.authoring.tuning.result import (
    PLOT,
    START,
    TEST,
    TUNED,
    TuningResult,
    describe_faults,
    describe_values,
)
from referee.authoring.tuning.search import MINUS, PLUS, ParameterSearch
from referee.inputs.errors import InputError
from referee.report.files import write_text
from referee.report.outputs import publish_on_cores
from referee.report.terminal.comparison import describe_progress
from referee.runtime.event_loop import run_to_completion
from referee.store.store import Store
from referee.store.tournament_state import FolderKind, TournamentState
from referee.tournament.compare import play_until_verdict
from referee.tournament.opening import Run
from referee.tournament.pairs import measured_by
from referee.tournament.run import RunOptions, draft_state, with_seed
from referee.tournament.sequential_test import SequentialTest
from referee.workers.parameter_pool import ParameterPool

_PROGRESS_LINES = 10
_FAILING_ELO, _PASSING_ELO = 0.0, 20.0  # as in `referee compare`


def tune_bot(plan: Plan, out: Path | None, options: RunOptions) -> TuningResult:
    """Called again with the same plan, it plays only what is missing."""
    place = out or RESULTS
    plan.check_is_outside_the_bot(place)
    run = run_to_completion(Run(plan.tournament, plan.entries([PLUS, MINUS]), place, options).build())
    entries = run.entries
    if entries.excluded:
        raise InputError(f"{plan.name}: {entries.excluded[0].cause}")
    bot_hash = entries.bots[0].hash
    folder = out or plan.default_folder(bot_hash)
    run = replace(run, folder=folder)
    with run.open_store() as store:
        wanted, plan = plan, plan.as_begun(store, options.notify)
        run = replace(run, tournament=plan.tournament)
        state = measured_by(plan.by, draft_state(plan.tournament, entries))
        state = replace(state, kind=FolderKind.TUNING, schedule=replace(state.schedule, deals=plan.pairs))
        state = with_seed(state, store, plan.tournament.settings.seed, fresh=False)
        plan.claim(store, bot_hash)
        _announce(plan, wanted, store, options)
        try:
            search = run_to_completion(_search(plan, run, state, store))
            test = _test(search, run, state) if search.has_new_values else None
        except KeyboardInterrupt:
            options.notify(f"What was played is kept in {folder}; run the same command to go on.")
            raise
        result = TuningResult(search, test, folder)
        result.save()
    return result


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


async def _search(plan: Plan, run: Run, state: TournamentState, store: Store) -> ParameterSearch:
    search, options = ParameterSearch(plan, state), run.options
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

    write_text(store.folder / PLOT, plot_course(plan.name, spsa))
    async with run.start() as workers:
        runner = replace(
            workers,
            pool=ParameterPool(workers.pool, search.values_by_seat),
            on_held_bots=lambda bots: workers.on_held_bots(bot._replace(name=plan.name) for bot in bots),
        ).runner(store, options, 2 * plan.pairs)
        await search.play(runner, options.jobs, show_batch)
    if search.always_forfeits:
        raise InputError(
            f"{plan.name} forfeits whatever its values, so it cannot be tuned. "
            + describe_faults(search, store.folder)
        )
    return search


def _test(search: ParameterSearch, search_run: Run, searched: TournamentState) -> SequentialTest:
    """The test has a results folder of its own, as `referee compare --out` makes.

    It plays the build that was tuned, so the bot's files may be edited in the meantime.
    """
    plan, searchers, options = search.plan, search_run.entries, search_run.options
    values = {TUNED: search.best, START: plan.source.parameters}
    program = searchers.programs[searchers.bots[0]]
    built = [replace(program, identity=program.identity._replace(name=name)) for name in values]
    entries = replace(plan.entries(values), built=built)
    options.notify("Testing the tuned values against the starting ones, on new deals.")
    rules = plan.tournament.config.rules
    test = SequentialTest(rules, (TUNED, START), plan.by, _FAILING_ELO, _PASSING_ELO, plan.pairs)
    folder = search_run.folder
    run = Run(plan.tournament, entries, folder / TEST, options, other_secrets=(folder,))
    with run.open_store() as store:
        state = replace(draft_state(plan.tournament, entries), name="Tuning test", kind=FolderKind.COMPARISON)
        # With the values in the seed, no stored match with other values can be taken for one of these.
        seed = f"test of {describe_values(search.best)} after {searched.seed.hash}"
        state = with_seed(measured_by(plan.by, state), store, seed, fresh=False)

        async def play() -> None:
            async with run.start() as workers:
                pool = ParameterPool(workers.pool, lambda match: [values[bot.name] for bot in match.bots])
                runner = replace(workers, pool=pool, on_held_bots=lambda bots: None).runner(store, options)
                await play_until_verdict(
                    test, state, runner, options.jobs, lambda: options.notify(describe_progress(test))
                )

        run_to_completion(play())
        publish_on_cores(store, options.jobs)
    return test
