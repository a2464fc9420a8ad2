"""A seat taken by a process that the referee starts."""

import asyncio
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from referee.match.faults import Offence, Reason
from referee.players.host import Host
from referee.players.link import Gone, Link
from referee.players.process import Process
from referee.players.program import Program, expand
from referee.players.seat import Seat

# A process's last words and its exit reach us by different roads, in any order.
_SETTLE_S = 0.1


class ProcessSeat(Seat):
    def __init__(self, host: Host, program: Program) -> None:
        super().__init__()
        self._host = host
        self._program = program
        self._process: Process | None = None

    async def open(self) -> Link | Offence:
        host = self._host
        link = Link(host.stopwatch)
        self._scratch = Path(tempfile.mkdtemp(dir=host.folder))
        self._token = host.doorway.expect(link)
        environment = os.environ | {"REFEREE_ADDRESS": await host.address(), "REFEREE_TOKEN": self._token}
        process = Process(host.new_mark())
        loop = asyncio.get_running_loop()
        process.on_exit = lambda: loop.call_later(_SETTLE_S, link.deliver, Gone(Reason.CRASH, "exited"))
        command = expand(self._program.command)
        try:
            await process.start(command, self._program.folder or self._scratch, environment)
        except OSError as error:
            return Offence(Reason.NO_START, f"cannot run {command[0]}: {error.strerror}")
        self._process = process
        return link

    async def close(self, grace_s: float) -> None:
        process, self._process = self._process, None
        if process is not None:
            self._host.doorway.withdraw(self._token)
            await process.stop(grace_s)
            shutil.rmtree(self._scratch, ignore_errors=True)

    async def explain(self, offence: Offence) -> Offence:
        process = self._process
        assert process is not None
        if offence.reason is Reason.CRASH and await process.wait(10 * _SETTLE_S):
            offence = replace(offence, detail=process.describe_exit())
        await asyncio.sleep(_SETTLE_S / 10)
        return replace(offence, stderr=process.tail)
