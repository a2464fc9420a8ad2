"""Plays blocks on a Dask cluster. Its workers share no folder with the run: bots travel as zips."""

import asyncio
import io
import pickle
import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from referee.build.archives import unzip, zip_folder
from referee.build.cache import cache_folder, filling
from referee.build.sources import Source
from referee.inputs.errors import InputError, MachineError
from referee.match.limits import Limits
from referee.match.scheduled import BotId, ScheduledMatch
from referee.release import release_version
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.builder import Builder
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.program import Program
from referee.store.stored_match import StoredMatch
from referee.workers.pool import Block, Deliver, LocalPool, Pool, WorkerLostError

_CONNECT_S = 10
_POLL_S = 1.0


class ClusterTask:
    """A block to play on a Dask worker, with what is needed to build its bots.

    It is not a tuple or a dataclass, which Dask would take apart in search of tasks.
    """

    def __init__(self, block: Block, sources: Mapping[BotId, Source], build_s: int) -> None:
        self.matches = pickle.dumps(block.matches)
        """As bytes, so that the Dask scheduler, which only passes them on, does not need the game."""
        self.sources = {bot: replace(source, origin=None, folder=None) for bot, source in sources.items()}
        self.build_s = build_s
        self.version = release_version()


class ClusterPool(Pool):
    """A pool that plays blocks on the workers of a Dask cluster."""

    block_deals = 50
    """A block's results come back together, so this bounds what a lost worker wastes."""

    def __init__(self, address: str, sources: Mapping[str, Source], build_s: int) -> None:
        self._address = address
        self._sources = sources
        self._build_s = build_s
        self._threads = 0
        self._archives: dict[str, Any] = {}
        self._client: Any = None

    @property
    def capacity(self) -> int:
        return 2 * max(self._threads, 1)  # so that each thread's next block is already there

    async def open(self) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--cluster: needs the extra: pip install '.[cluster]'") from None
        client: Any = distributed.Client
        try:
            self._client = await client(
                self._address, asynchronous=True, timeout=_CONNECT_S, set_as_default=False
            )
        except ValueError as error:
            raise InputError(f"--cluster: {error}") from None
        except OSError as error:
            raise MachineError(f"cannot reach a Dask scheduler at {self._address}: {error}") from None
        await self._count_threads()
        self._watcher = asyncio.create_task(self._poll_thread_count())

    async def play(self, block: Block, deliver: Deliver) -> None:
        sources = {bot: self._sources[bot.name] for bot in block.matches[0].bots}
        archives = {bot.hash: self._archive(bot, source) for bot, source in sources.items() if source.folder}
        try:
            results = await self._client.submit(
                play_task, ClusterTask(block, sources, self._build_s), archives, pure=False
            )
        except Exception as error:
            raise WorkerLostError(f"on the cluster: {error}") from None
        for stored_match in results:
            deliver(stored_match)

    async def close(self) -> None:
        if self._client is not None:
            self._watcher.cancel()
            await self._client.close()

    def _archive(self, bot: BotId, source: Source) -> Any:
        """The bot's zip as a Dask task, so that Dask sends it once to each worker that needs it, and can
        recreate it.
        """
        assert source.folder is not None
        content = _files_hash(bot.hash)
        if content not in self._archives:
            self._archives[content] = self._client.submit(
                bytes, zip_folder(source.folder), key=f"bot-{content}"
            )
        return self._archives[content]

    async def _count_threads(self) -> None:
        self._threads = sum((await self._client.nthreads()).values())

    async def _poll_thread_count(self) -> None:
        while self._client.status == "running":
            await asyncio.sleep(_POLL_S)
            await self._count_threads()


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


def play_task(task: ClusterTask, archives: Mapping[str, bytes]) -> list[StoredMatch | LiveUpdate]:
    """Runs on a Dask worker."""
    if task.version != release_version():
        raise MachineError(
            f"a worker has version {release_version()} of the referee, and the run has {task.version}"
        )
    results: list[StoredMatch | LiveUpdate] = []

    matches: tuple[ScheduledMatch, ...] = pickle.loads(task.matches)
    config, programs = matches[0].config, _thread_state.programs

    async def play() -> None:
        for bot, source in task.sources.items():
            if (key := (config.rules.name, bot)) not in programs:
                programs[key] = await _build(bot, source, archives.get(bot.hash), config.limits, task.build_s)
        seated = tuple(programs[config.rules.name, bot] for bot in matches[0].bots)
        await _thread_state.pool.play(Block(seated, matches), results.append)

    _thread_state.runner.run(play())
    return results


async def _build(bot: BotId, source: Source, archive: bytes | None, limits: Limits, build_s: int) -> Program:
    if archive is not None:
        folder = cache_folder() / "shipped" / _files_hash(bot.hash)
        if not folder.exists():
            with filling(folder) as draft:
                unzip(io.BytesIO(archive), draft)
        source = replace(source, origin=folder, folder=folder)
    async with BotRuntime() as runtime:
        program = await Builder(runtime, limits, build_s).build(source)
    if program.identity != bot:
        raise MachineError(f"{bot.name} was changed after the run began")
    return program


def _files_hash(bot_hash: str) -> str:
    """The part of a bot's hash that identifies its files, which all its variants share."""
    return bot_hash.partition("+")[0]
