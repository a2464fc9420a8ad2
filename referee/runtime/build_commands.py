"""Runs one command of a build, and says whose fault it is if the command fails."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from referee.build.cache_pruning import folder_size
from referee.inputs.errors import InputError
from referee.match.faults import FaultCode, Violation
from referee.runtime.blame import check_cache_allows_programs, check_failed_build, check_start_error
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.process import Process
from referee.runtime.program import why_it_cannot_run
from referee.runtime.sandbox.portable import Launch
from referee.translations.message import Message, lines

_WATCHED_S = 2
_IDLE_CPU_MS = 25
_DISK_CHECK_S = 1


class StalledError(InputError):
    """The error for a command that ran out of time while it was waiting, and not working."""


async def run_build_command(
    runtime: BotRuntime, task: str, launch: Launch, seconds: int, echo: Callable[[str], object] | None = None
) -> None:
    """Raises `MachineError` if the machine is to blame for a failure, and otherwise `InputError`."""
    process = Process(runtime, launch, echo=echo)
    try:
        await _start(process, task, launch)
        await _wait_for_success(process, task, seconds)
    except InputError:
        for folder in launch.folder, runtime.folder:
            check_failed_build(folder, process.log.tail)
        raise


async def run_build(runtime: BotRuntime, launch: Launch, seconds: int) -> None:
    """Run a bot's own build, which may write as much in all as it may in one file."""
    most_mb = launch.limits.file_mb
    most_bytes = await _size_of(launch.writable) + (most_mb << 20)
    task = Message("build.build")
    build = asyncio.create_task(run_build_command(runtime, task, launch, seconds))
    try:
        while not (await asyncio.wait([build], timeout=_DISK_CHECK_S))[0]:
            if await _size_of(launch.writable) > most_bytes:
                cause = Message("build.wrote_too_much", limit_mb=most_mb)
                raise InputError(Message("build.failed", task=task, cause=cause))
        build.result()
    finally:
        build.cancel()
        await asyncio.gather(build, return_exceptions=True)


async def _size_of(folders: Sequence[Path]) -> int:
    return await asyncio.to_thread(sum, map(folder_size, folders))


async def _start(process: Process, task: str, launch: Launch) -> None:
    if problem := why_it_cannot_run(launch.command[0], launch.folder):
        if problem.code == FaultCode.NOT_EXECUTABLE:
            check_cache_allows_programs(launch.folder)
        raise InputError(Message("build.not_started", task=task, cause=problem.message))
    try:
        await process.start()
    except OSError as error:
        check_start_error(error)
        problem = Violation.of(FaultCode.CANNOT_RUN, program=launch.command[0], error=str(error.strerror))
        raise InputError(Message("build.not_started", task=task, cause=problem.message)) from None


async def _wait_for_success(process: Process, task: str, seconds: int) -> None:
    watched_s = min(_WATCHED_S, seconds / 2)
    try:
        process.stdin.close()
        await process.wait(seconds - watched_s)
        cpu_ms = process.tree.cpu_ms()
        finished = await process.wait(watched_s)
        is_stalled = not finished and abs(process.tree.cpu_ms() - cpu_ms) < _IDLE_CPU_MS
    finally:
        await process.stop(0)
    if not finished or process.status:
        cause = (
            process.how_it_ended().message if finished else Message("build.took_too_long", seconds=seconds)
        )
        cause = process.exceeded_limit.message if process.exceeded_limit else cause
        error = StalledError if is_stalled else InputError
        raise error(lines(Message("build.failed", task=task, cause=cause), process.log.tail.rstrip()))
