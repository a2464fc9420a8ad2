"""Seats for a bot or an engine that runs under a wrapper, in a folder that is kept."""

import asyncio
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from referee.game.notation import Notation
from referee.inputs.errors import located
from referee.match.clock import UNTIMED
from referee.match.faults import FaultReason, Violation
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.engine_program import Engine
from referee.runtime.processes.bot_process import BotProcess
from referee.runtime.program import FOLDER, Program, expand
from referee.runtime.sandbox.portable import Launch
from referee.runtime.seats.engine_seat import EngineSeat
from referee.runtime.seats.process_seat import ProcessSeat
from referee.runtime.seats.seat import MessageListener
from referee.runtime.transports.inbox import CLOSED, Inbox
from referee.runtime.wrapping.commands import wrap
from referee.runtime.wrapping.process import WrappedProcess

_SCRATCH = "tmp"
_LAST_OUTPUT_S = 0.1


class Wrapping(NamedTuple):
    """How the user wants a bot to be run."""

    wrapper: Sequence[str]
    """The words to put before its command. There may be none."""
    has_step: bool
    """Whether a debugger is to run the bot up to a step by itself."""
    folder: Path


class WrappedSeat(ProcessSeat):
    """A seat that runs a copy of the built bot under a wrapper. The bot is told its limits, and has none."""

    def __init__(
        self,
        wrapping: Wrapping,
        runtime: BotRuntime,
        program: Program,
        limits: Limits,
        listener: MessageListener | None,
    ) -> None:
        super().__init__(runtime, program, replace(limits, sandbox="off"), None, listener)
        self.core_limit = None
        self.folder = wrapping.folder
        with located("--under: "):
            uses_stdio = program.transport != "grpc"
            self.wrapped = wrap(wrapping.wrapper, expand(program.command), uses_stdio, wrapping.has_step)
        self._copied: Mapping[Path, int] = {}

    def keep_written_files(self) -> list[Path]:
        """The files that were made or changed since the bot was copied. With none, the copy is removed."""
        written = sorted(path for path, stamp in self._stamps().items() if self._copied.get(path) != stamp)
        if not written:
            shutil.rmtree(self.folder, ignore_errors=True)
            with suppress(OSError):
                self.folder.parent.rmdir()
        return written

    async def stop_in_debugger(self, announce: Callable[[str], None]) -> None:
        """Call this before a turn is sent. `announce` is told how to go on. Other wrappers do not stop."""
        if (advice := self.wrapped.how_to_go_on) and isinstance(self.process, WrappedProcess):
            await self.process.interrupt(lambda: announce(advice))

    async def explain(self, violation: Violation) -> Violation:
        """A debugger's exit status says nothing of the bot, and its user has seen the cause."""
        if self.wrapped.is_debugger and violation.reason is FaultReason.CRASH:
            return replace(violation, detail="it ended in the debugger before it answered")
        return await super().explain(violation)

    async def _launch(self) -> Launch:
        launch = await super()._launch()
        if self._program.built:
            shutil.copytree(self._program.built, self.folder, symlinks=True, dirs_exist_ok=True)
        for name in FOLDER, _SCRATCH:
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self._copied = self._stamps()
        engine = self._program.details
        own_folder = engine.folder if isinstance(engine, Engine) else None
        return replace(launch, folder=own_folder or self.folder.resolve() / FOLDER)

    async def _start_process(
        self, launch: Launch, inbox: Inbox, on_output: Callable[[bytes], None] | None
    ) -> BotProcess:
        loop = asyncio.get_running_loop()
        process = WrappedProcess(
            self._runtime,
            replace(launch, command=self.wrapped.command),
            on_output,
            lambda: loop.call_later(_LAST_OUTPUT_S, inbox.deliver, CLOSED),
            self.folder.resolve() / _SCRATCH,
            self.wrapped.is_debugger,
        )
        await process.start()
        self.process = process
        return process

    def _stamps(self) -> dict[Path, int]:
        files = (
            path for path in self.folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts
        )
        return {path: path.stat().st_mtime_ns for path in files}


class _WrappedEngineSeat(WrappedSeat, EngineSeat):
    async def prepare(
        self, notation: Notation, parameters: Mapping[str, float], start_ms: int
    ) -> Violation | None:
        return await super().prepare(notation, parameters, UNTIMED.start_ms)


def wrapped_seat(
    wrapping: Wrapping,
    runtime: BotRuntime,
    program: Program,
    limits: Limits,
    listener: MessageListener | None,
) -> WrappedSeat:
    """Raises `InputError` if the wrapper does not suit the bot."""
    seat_class = _WrappedEngineSeat if isinstance(program.details, Engine) else WrappedSeat
    return seat_class(wrapping, runtime, program, limits, listener)
