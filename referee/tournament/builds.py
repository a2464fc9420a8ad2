"""Builds a tournament's bots before it plays, and again if the cache loses one of them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from referee.build.sources import Source
from referee.inputs.errors import InputError
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.runtime.event_loop import all_or_first_error
from referee.runtime.program import Program
from referee.runtime.sandbox_check import check_sandbox
from referee.runtime.start_check import check_that_it_starts
from referee.tournament.config import Tournament
from referee.tournament.entries import Entries, excluded_bot
from referee.workers.pool import default_jobs


async def build_entries(
    tournament: Tournament, entries: Entries, out: Path, notify: Callable[[str], None]
) -> Entries:
    """A bot that cannot be built, or cannot start, is left out with the cause."""
    config = tournament.config
    check_sandbox(config.limits, entries.sources.values(), notify)
    programs: dict[str, Program] = {}
    errors: dict[str, InputError] = {}
    free_cores = asyncio.Semaphore(default_jobs())

    async def check_start(runtime: BotRuntime, name: str) -> None:
        async with free_cores:
            try:
                await check_that_it_starts(runtime, programs[name], config)
            except InputError as error:
                errors[name] = error

    async with _builder(tournament, entries, out, notify) as builder:
        for name, source in entries.sources.items():
            source.warn_of_hidden_differences(notify)
            try:
                source.check_plays(config.rules.name)
                programs[name] = await builder.build(source)
            except InputError as error:
                errors[name] = error
        await all_or_first_error(check_start(builder.runtime, name) for name in programs)
    failed = [excluded_bot(name, errors[name], tournament.base) for name in entries.sources if name in errors]
    built = [program for name, program in programs.items() if name not in errors]
    return replace(entries, excluded=[*entries.excluded, *failed], built=built)


async def repair_builds(
    tournament: Tournament,
    entries: Entries,
    find_again: Callable[[], Entries],
    out: Path,
    notify: Callable[[str], None],
) -> None:
    """Build again each bot whose built copy is lost. `find_again` unpacks any lost zips anew."""
    if lost := [program for program in entries.built or () if not program.is_intact()]:
        notify("Part of the cache was deleted or damaged, so some bots are built again.")
        async with _builder(tournament, entries, out, notify) as builder:
            for program in lost:
                await builder.rebuild(program, partial(_source_named, find_again, program.identity.name))


def _source_named(find: Callable[[], Entries], name: str) -> Source:
    if (source := find().sources.get(name)) is None:
        raise InputError("it can no longer be found")
    return source


@asynccontextmanager
async def _builder(
    tournament: Tournament, entries: Entries, out: Path, notify: Callable[[str], None]
) -> AsyncIterator[Builder]:
    async with BotRuntime([tournament.base, out, *entries.origins]) as runtime:
        yield Builder(runtime, tournament.config.limits, tournament.settings.limits.build_s, notify=notify)
