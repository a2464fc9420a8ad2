"""Builds a tournament's bots before it plays, and tries whether each one starts."""

import asyncio
from dataclasses import replace

from referee.inputs.errors import InputError, Problems
from referee.runtime.builder import Builder
from referee.runtime.event_loop import all_or_first_error
from referee.runtime.program import Program
from referee.runtime.start_check import RefusedSettingsError, check_that_it_starts
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries, excluded_bot
from referee.workers.helper_process import default_jobs


async def build_entries(builder: Builder, tournament: Tournament, entries: Entries) -> Entries:
    """A bot that cannot be built, or cannot start, is left out with the cause.

    If an engine that is named by its command refuses a setting, the mistake is the user's, and is an error.
    """
    clock = tournament.settings.clock.model_dump()
    entries = replace(
        entries, sources={name: source.under_clock(clock) for name, source in entries.sources.items()}
    )
    config = tournament.config
    programs: dict[str, Program] = {}
    errors: dict[str, InputError] = {}
    free_cores = asyncio.Semaphore(default_jobs())

    async def check_start(name: str) -> None:
        async with free_cores:
            try:
                await check_that_it_starts(builder.runtime, programs[name], config)
            except InputError as error:
                errors[name] = error

    for name, source in entries.sources.items():
        source.warn_of_hidden_differences(builder.notify)
        try:
            source.check_suits(config.rules)
            programs[name] = await builder.build(source)
        except InputError as error:
            errors[name] = error
    await all_or_first_error(map(check_start, programs))
    problems = Problems()
    for name, source in entries.sources.items():
        if source.kind and isinstance(errors.get(name), RefusedSettingsError):
            with problems.at(f"{tournament.label}: "):
                raise errors[name]
    problems.raise_any()
    failed = [excluded_bot(name, errors[name], tournament.base) for name in entries.sources if name in errors]
    built = [program for name, program in programs.items() if name not in errors]
    return replace(entries, excluded=[*entries.excluded, *failed], built=built)
