"""One running command: its output, its end, and how to make it end."""

import asyncio
import signal
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from referee.players.warden import MARK, kill_group, sweep

TAIL_BYTES = 2000
_TERM_GRACE_S = 0.3


class Process(asyncio.SubprocessProtocol):
    def __init__(self, mark: str) -> None:
        self._mark = mark
        self._tail = b""
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()
        self.on_exit: Callable[[], object] = lambda: None

    async def start(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        # A session of its own keeps Ctrl-C for the referee, which then stops bots in good order.
        self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
            lambda: self, *command, cwd=folder, env={**environment, MARK: self._mark}, start_new_session=True
        )

    @property
    def status(self) -> int | None:
        return self._transport.get_returncode()

    @property
    def tail(self) -> str:
        return self._tail.decode(errors="replace")

    def forget_output(self) -> None:
        self._tail = b""

    def describe_exit(self) -> str:
        status = self.status or 0
        with suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
        return f"exited with status {status}"

    async def wait(self, seconds: float) -> bool:
        """Whether it exits within that time."""
        return await _within(self._exited, seconds)

    async def stop(self, grace_s: float) -> None:
        """Let it exit by itself for that long, then end it and all that it started."""
        try:
            if not await self.wait(grace_s):
                with suppress(psutil.Error):
                    root = psutil.Process(self._transport.get_pid())
                    for member in (*root.children(recursive=True), root):
                        member.terminate()
                await self.wait(_TERM_GRACE_S)
        finally:
            kill_group(self._transport.get_pid())
            sweep(self._mark)
            await _within(self._drained, 1)
            self._transport.close()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._tail = (self._tail + data[-TAIL_BYTES:])[-TAIL_BYTES:]

    def process_exited(self) -> None:
        self._exited.set()
        self.on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()


async def _within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
