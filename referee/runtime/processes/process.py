"""Starts a command as a child process, reads its output and stops it."""

import asyncio
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from referee.inputs.errors import MachineError
from referee.match.faults import FaultCode, Violation
from referee.runtime.blame import check_descriptors, check_start_error
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.log import Log
from referee.runtime.processes.monitor import ProcessTree
from referee.runtime.processes.orphan_reaper import PROCESS_TAG, kill_group
from referee.runtime.processes.pipes import DirectPipes
from referee.runtime.sandbox.portable import OWN_PROCESS_GROUP, Launch

_TERM_GRACE_S = 0.3
_SIGNALLED = 128  # added to a signal's number by the sandbox, as by a shell


class Process(asyncio.SubprocessProtocol):
    """One running command, with all the processes that it starts."""

    def __init__(
        self,
        runtime: BotRuntime,
        launch: Launch,
        on_output: Callable[[bytes], None] | None = None,
        on_exit: Callable[[], object] = lambda: None,
        echo: Callable[[str], object] | None = None,
    ) -> None:
        """`on_output` is given standard output, and empty bytes at its end. Without it, output is logged."""
        self._runtime = runtime
        self._launch = launch
        self._direct: DirectPipes | None = None
        self._exited = asyncio.Event()
        self._drained = asyncio.Event()
        self.tree = ProcessTree(runtime.new_process_tag(), launch.limits, self._kill_for_limit)
        self.log = Log(launch.limits.log_kb << 10, f"{launch.folder}{os.sep}", echo, self._catch_up)
        self.exceeded_limit: Violation | None = None
        """The limit that the process was killed for exceeding, if any."""
        self._on_exit = on_exit
        self._on_output = on_output or self.log.write

    async def start(self) -> None:
        """Raises `OSError` if the command is at fault."""
        runtime, launch = self._runtime, self._launch
        # Unpin first, or the new process would see only one core and keep to it.
        runtime.share_one_core(False)
        launch = replace(launch, environment={**launch.environment, PROCESS_TAG: self.tree.tag})
        launch = replace(launch, cores=launch.cores or runtime.spare_cores)
        self._scratch = Path(tempfile.mkdtemp(dir=runtime.folder))
        if runtime.sandboxes(launch.limits):
            command, environment, self._start_marker = runtime.system.sandboxed(
                launch, runtime.secrets, self._scratch
            )
        else:
            command, environment, self._start_marker = runtime.system.unconfined(launch, self._scratch)
        starting = asyncio.create_task(self._spawn(command, environment))
        try:
            await asyncio.shield(starting)
        except asyncio.CancelledError:
            # If asyncio's own start is cancelled, it may wait for ever on pipes that it has not connected.
            with suppress(OSError, MachineError):
                await starting
                await self.stop(0)
            raise

    async def _spawn(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        check_descriptors()
        try:
            self._transport, _ = await asyncio.get_running_loop().subprocess_exec(
                lambda: self, *command, cwd=self._launch.folder, env=environment, **OWN_PROCESS_GROUP
            )
        except OSError as error:
            check_start_error(error)
            raise
        self._runtime.monitor.add(self.tree, self._transport.get_pid())
        stdin = self._transport.get_pipe_transport(0)
        assert isinstance(stdin, asyncio.WriteTransport)
        self.stdin = stdin

    def read_directly(self) -> None:
        """Take its pipes over from asyncio, where the system allows, so that `take_output` can read them."""
        if self._runtime.system.polls_pipes:
            pipes: list[Any] = [self._transport.get_pipe_transport(fd) for fd in (1, 2)]
            self._direct = DirectPipes(
                [(pipe, partial(self.pipe_data_received, fd)) for fd, pipe in enumerate(pipes, 1)]
            )

    def take_output(self, most_ms: int) -> bytes:
        """Any standard output that comes within that time, which `on_output` then does not get.

        The event loop is blocked meanwhile. The log gets all that was written before that output.
        """
        return self._direct.take_from_first(most_ms) if self._direct else b""

    def _catch_up(self) -> None:
        if self._direct:
            self._direct.catch_up()

    @property
    def status(self) -> int | None:
        return self._transport.get_returncode()

    def how_it_ended(self) -> Violation:
        """The exit status or signal, as a violation.

        Raises `MachineError` if the sandbox failed before it ran the command.
        """
        if self._start_marker:
            self._runtime.system.distrust_sandbox()
            raise MachineError(f"the sandbox failed: {self.log.tail.strip()}")
        status = self.status or 0
        with suppress(ValueError):
            name = signal.Signals(-status if status < 0 else status - _SIGNALLED).name
            return Violation.of(FaultCode.KILLED, signal=name)
        return Violation.of(FaultCode.EXITED, status=status)

    async def wait(self, seconds: float) -> bool:
        """Wait for the process to exit. Returns whether it did so within that time."""
        return await _is_set_within(self._exited, seconds)

    async def stop(self, grace_s: float) -> None:
        """Give the process `grace_s` to exit by itself, then end it and all that it started."""
        try:
            if not await self.wait(grace_s):
                self._runtime.monitor.scan()
                for member in self.tree.members.values():
                    with suppress(psutil.Error):
                        # Ending bwrap would kill everything in the sandbox at once. Only Linux has it.
                        if sys.platform != "linux" or member.name() != "bwrap":
                            member.terminate()
                await self.wait(_TERM_GRACE_S)
        finally:
            self._kill()
            if self._direct:
                self._direct.close()
            self._runtime.monitor.remove(self.tree)
            await _is_set_within(self._drained, 1)
            self._transport.close()
            shutil.rmtree(self._scratch, ignore_errors=True)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 1:
            self._on_output(data)
            return
        if self._start_marker and data.startswith(self._start_marker):
            data, self._start_marker = data.removeprefix(self._start_marker), b""
        self.log.write(data)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._on_output(b"")

    def process_exited(self) -> None:
        self._exited.set()
        self._on_exit()

    def connection_lost(self, exc: Exception | None) -> None:
        self._drained.set()

    def _kill_for_limit(self, violation: Violation) -> None:
        self.exceeded_limit = self.exceeded_limit or violation
        self._kill()

    def _kill(self) -> None:
        kill_group(self._transport.get_pid())
        killed: set[int] = set()
        for _ in range(10):  # a process may fork between the scan and the kill
            self._runtime.monitor.scan()
            if not (left := self.tree.members.keys() - killed):
                break
            for pid in left:
                with suppress(psutil.Error):
                    self.tree.members[pid].kill()
            killed |= left


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
