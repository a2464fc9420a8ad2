"""One running command: its output, its end, and how to make it end."""

import asyncio
import errno
import os
import shutil
import signal
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from referee.inputs.errors import MachineError
from referee.match.faults import Offence, Reason
from referee.players.census import Family
from referee.players.host import Host
from referee.players.log import Log
from referee.players.system.pipes import DirectPipes
from referee.players.system.portable import Launch
from referee.players.warden import MARK, kill_group

CLEAN_EXIT = "exited with status 0"

_TERM_GRACE_S = 0.3
_MACHINE_ERRORS = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ENOSPC)
_SIGNALLED = 128  # added to a signal's number by the sandbox, as by a shell


class Process(asyncio.SubprocessProtocol):
    def __init__(self, host: Host, launch: Launch) -> None:
        self._host = host
        self._launch = launch
        self._direct: DirectPipes | None = None
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()
        self.family = Family(host.new_mark(), launch.limits, self._end_excess)
        self.log = Log(launch.limits.log_kb << 10, f"{launch.folder}{os.sep}")
        self.excess: Offence | None = None
        """The limit that it was killed for."""
        self.on_exit: Callable[[], object] = lambda: None
        self.on_output: Callable[[bytes], None] = self.log.write
        """Is given standard output, and then no bytes at its end."""

    async def start(self) -> None:
        """Raises `OSError` if the command is at fault."""
        host, launch = self._host, self._launch
        host.share_one_core(False)  # or the new process would count one core, and keep to it
        launch = replace(launch, environment={**launch.environment, MARK: self.family.mark})
        self._scratch = Path(tempfile.mkdtemp(dir=host.folder))
        if host.sandboxes(launch.limits):
            command, environment, self._herald = host.system.sandboxed(launch, host.secrets)
        else:
            command, environment, self._herald = host.system.unconfined(launch, self._scratch)
        try:
            # A session of its own keeps Ctrl-C for the referee, which then stops bots in good order.
            self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: self, *command, cwd=launch.folder, env=environment, start_new_session=True
            )
        except OSError as error:
            if error.errno in _MACHINE_ERRORS:
                raise MachineError(f"cannot start a process: {error.strerror}") from None
            raise
        host.census.add(self.family, self._transport.get_pid())
        stdin = self._transport.get_pipe_transport(0)
        assert isinstance(stdin, asyncio.WriteTransport)
        self.stdin = stdin

    def read_directly(self) -> Callable[[int], None] | None:
        """A function that waits some milliseconds for output and takes it in, where the system allows."""
        if self._host.system.polls_pipes:
            pipes: list[Any] = [self._transport.get_pipe_transport(fd) for fd in (2, 1)]
            self._direct = DirectPipes(
                [(pipes[0], partial(self.pipe_data_received, 2)), (pipes[1], self.on_output)]
            )
            self.log.catch_up = partial(self._direct.pull, 0)
        return self._direct.pull if self._direct else None

    @property
    def status(self) -> int | None:
        return self._transport.get_returncode()

    def describe_exit(self) -> str:
        """Raises `MachineError` if the command was never reached."""
        if self._herald:
            raise MachineError(f"the sandbox failed: {self.log.tail.strip()}")
        status = self.status or 0
        with suppress(ValueError):
            return f"was killed by {signal.Signals(-status if status < 0 else status - _SIGNALLED).name}"
        return f"exited with status {status}"

    async def wait(self, seconds: float) -> bool:
        """Whether it exits within that time."""
        return await _within(self._exited, seconds)

    async def stop(self, grace_s: float) -> None:
        """Let it exit by itself for that long, then end it and all that it started."""
        try:
            if not await self.wait(grace_s):
                self._host.census.look()
                for member in self.family.members.values():
                    with suppress(psutil.Error):
                        if member.name() != "bwrap":  # its end would be everyone's, at once
                            member.terminate()
                await self.wait(_TERM_GRACE_S)
        finally:
            self._kill()
            if self._direct:
                self._direct.close()
            self._host.census.remove(self.family)
            await _within(self._drained, 1)
            self._transport.close()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self.on_output(data)
            return
        if self._herald and data.startswith(self._herald):
            data, self._herald = data.removeprefix(self._herald), b""
        self.log.write(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self.on_output(b"")

    def process_exited(self) -> None:
        self._exited.set()
        self.on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()

    def _end_excess(self, reason: Reason, detail: str) -> None:
        self.excess = self.excess or Offence(reason, detail)
        self._kill()

    def _kill(self) -> None:
        kill_group(self._transport.get_pid())
        killed: set[int] = set()
        for _ in range(10):  # a process may fork between the look and the kill
            self._host.census.look()
            if not (left := self.family.members.keys() - killed):
                break
            for pid in left:
                with suppress(psutil.Error):
                    self.family.members[pid].kill()
            killed |= left


async def _within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
