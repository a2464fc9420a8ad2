"""The process of a wrapper and its bot. It shares the user's terminal, and has no sandbox and no limits."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.bot_process import BotProcess
from referee.runtime.processes.orphan_reaper import PROCESS_TAG
from referee.runtime.sandbox.portable import Launch, System
from referee.runtime.wrapping.commands import INPUT, OUTPUT, PID_FILE

_POLL_S = 0.02
_MOST_POLLS = 100
_INTERRUPTED_GRACE_S = 2


class _Output(asyncio.Protocol):
    """Reads the pipe that the bot answers on."""

    def __init__(self, on_output: Callable[[bytes], None]) -> None:
        self._on_output = on_output

    def data_received(self, data: bytes) -> None:
        self._on_output(data)

    def eof_received(self) -> None:
        self._on_output(b"")


class WrappedProcess(BotProcess):
    """A process that only its user ends. Its log goes straight to the terminal."""

    def __init__(
        self,
        runtime: BotRuntime,
        launch: Launch,
        on_output: Callable[[bytes], None] | None,
        on_exit: Callable[[], object],
        scratch: Path,
        is_debugger: bool,
    ) -> None:
        """`on_output` is None for a gRPC bot, which needs no pipes."""
        super().__init__(runtime, launch, on_output, on_exit, None, None)
        self._uses_stdio = on_output is not None
        self._scratch = scratch
        self._is_debugger = is_debugger
        self._pid_file = runtime.folder / "pid"
        self._start_marker = b""
        self._on_stop = ExitStack()
        self._starter = asyncio.current_task()

    async def start(self) -> None:
        loop = asyncio.get_running_loop()
        words, environment, _ = System().unconfined(self._launch, self._scratch)
        (bot_reads, to_bot), (from_bot, bot_writes) = os.pipe(), os.pipe()
        self.stdin, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(to_bot, "wb"))
        output, _ = await loop.connect_read_pipe(lambda: _Output(self._on_output), os.fdopen(from_bot, "rb"))
        self._on_stop.callback(output.close)
        places = {
            INPUT: f"/dev/fd/{bot_reads}",
            OUTPUT: f"/dev/fd/{bot_writes}",
            PID_FILE: str(self._pid_file),
        }
        for placeholder, path in places.items():
            words = [word.replace(placeholder, path) for word in words]
        passes_pipes_on = self._uses_stdio and not self._is_debugger
        try:
            self._transport, _ = await loop.subprocess_exec(
                lambda: self,
                *words,
                cwd=self._launch.folder,
                env={**environment, PROCESS_TAG: self.tree.tag},
                stdin=bot_reads if passes_pipes_on else None,
                stdout=bot_writes if passes_pipes_on else None,
                stderr=None,
                pass_fds=(bot_reads, bot_writes),
            )
        finally:
            os.close(bot_reads)
            os.close(bot_writes)
        if self._is_debugger and threading.current_thread() is threading.main_thread():
            earlier = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is now meant for the debugger
            self._on_stop.callback(signal.signal, signal.SIGINT, earlier)

    def read_directly(self) -> None:
        """Speed does not matter here."""

    async def interrupt(self, announce: Callable[[], None]) -> None:
        """Have the debugger stop the bot, once that has dealt with all that it was sent."""
        with suppress(psutil.Error, OSError, ValueError):  # a bot that has ended is reported at its turn
            bot = psutil.Process(int(self._pid_file.read_text()))
            await _wait_until(lambda: bot.status() == psutil.STATUS_SLEEPING)
            announce()
            bot.send_signal(signal.SIGTRAP)
            await _wait_until(lambda: bot.status() != psutil.STATUS_RUNNING)

    async def stop(self, grace_s: float) -> None:
        """Wait for as long as it takes, since a profiler is writing, or a person is reading a stack."""
        try:
            if self._starter and self._starter.cancelling():
                await self.wait(_INTERRUPTED_GRACE_S)
            else:
                await self._exited.wait()
        finally:
            self._on_stop.close()
            self._transport.close()
            self.tree.close()


async def _wait_until(condition: Callable[[], bool]) -> None:
    """It gives up after a while, since a bot that thinks between its turns never rests."""
    for _ in range(_MOST_POLLS):
        await asyncio.sleep(_POLL_S)
        if condition():
            return
