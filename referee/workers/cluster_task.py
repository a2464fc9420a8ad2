"""What runs on a Dask worker: it builds a block's bots, and has a local worker process play the block."""

import asyncio
import pickle
import threading
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from referee.build.sources import Source
from referee.inputs.errors import InputError, MachineError
from referee.match.scheduled import BotId, ScheduledMatch
from referee.release import release_version
from referee.runtime.builder import Builder, open_builder
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.program import Program
from referee.runtime.sandbox_check import check_sandbox
from referee.runtime.start_check import why_it_cannot_be_run
from referee.store.stored_match import StoredMatch
from referee.workers.pool import Block, Deliver, LocalPool, WorkerLostError
from referee.workers.shipping import unpack_files


class ClusterTask:
    """A block to play on a Dask worker, with what is needed to build its bots.

    It is not a tuple or a dataclass, which Dask would take apart in search of tasks.
    """

    def __init__(self, block: Block, sources: Mapping[BotId, Source], build_s: int) -> None:
        self.matches = pickle.dumps(block.matches)
        """As bytes, so that the Dask scheduler, which only passes them on, does not need the game."""
        self.secrets = [str(path) for path in block.secrets]
        """They are hidden there too, since a worker may share this machine's disk. Its system may differ."""
        self.parameters = block.parameters
        self.is_retry = block.is_retry
        self.sources = {bot: replace(source, origin=None, folder=None) for bot, source in sources.items()}
        self.build_s = build_s
        self.version = release_version()


class TaskOutcome(NamedTuple):
    """What a Dask worker sends back."""

    worker: str
    """The worker's address."""
    played: list[StoredMatch | LiveUpdate]
    failure: str = ""
    """Why it could not play the rest of the block, if it could not."""


class _ThreadState(threading.local):
    """The state of one thread of a Dask worker.

    Each thread keeps its own worker process, so that no match waits for another.
    """

    def __init__(self) -> None:
        self.pool = LocalPool(1)
        self.programs: dict[tuple[str, BotId], Program] = {}
        """By game and bot, since a built-in bot is another program in each game."""
        self.runner = asyncio.Runner()


_thread_state = _ThreadState()


def play_task(task: ClusterTask, files: Mapping[str, bytes]) -> TaskOutcome:
    """`files` has each bot's packed files, by the bot's hash."""
    import distributed

    address = distributed.get_worker().address
    played: list[StoredMatch | LiveUpdate] = []
    try:
        _thread_state.runner.run(_play(task, files, played.append))
    except (InputError, MachineError, OSError, WorkerLostError) as error:
        _thread_state.programs.clear()  # so that each build is checked before it is used again
        return TaskOutcome(address, played, str(error))
    return TaskOutcome(address, played)


async def _play(task: ClusterTask, files: Mapping[str, bytes], deliver: Deliver) -> None:
    if task.version != release_version():
        raise MachineError(
            f"it has version {release_version()} of the referee, and the run has {task.version}"
        )
    matches: tuple[ScheduledMatch, ...] = pickle.loads(task.matches)
    config, programs = matches[0].config, _thread_state.programs
    secrets = tuple(map(Path, task.secrets))
    for bot, source in task.sources.items():
        if (key := (config.rules.name, bot)) not in programs:
            async with open_builder([], config.limits, secrets, task.build_s) as builder:
                programs[key] = await _build(builder, bot, source, files.get(bot.hash))
    seated = tuple(programs[config.rules.name, bot] for bot in matches[0].bots)
    block = Block(seated, matches, secrets, parameters=task.parameters, is_retry=task.is_retry)
    await _thread_state.pool.play(block, deliver)


async def _build(builder: Builder, bot: BotId, source: Source, packed: bytes | None) -> Program:
    if packed is not None:
        folder = unpack_files(bot, packed)
        source = replace(source, origin=folder, folder=folder, whole=True)
    check_sandbox(builder.limits, [source], lambda warning: None)  # each match says whether it had one
    program = await builder.build(source)
    if program.identity != bot:
        raise MachineError(f"the files of {bot.name} arrived changed")
    if violation := why_it_cannot_be_run(program):
        raise MachineError(f"{bot.name} cannot start there: {violation.detail}")
    return program
