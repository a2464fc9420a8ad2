"""A seat taken by a process that the referee starts."""

import asyncio
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from referee.match.faults import Offence, Reason
from referee.match.limits import Limits
from referee.players.host import Host
from referee.players.link import Gone, Link
from referee.players.process import Process
from referee.players.program import FOLDER, Program, expand, why_it_cannot_run
from referee.players.seat import Discount, Seat
from referee.players.stdio import LineReader
from referee.players.system.portable import Launch
from referee.protocol.lines import write_line

# A process's last words and its exit reach us by different roads, in any order.
_SETTLE_S = 0.1
_CPU_TICK_MS = 10

# A request that the system refuses outright never shows as memory in use; only the runtime can tell of it.
_OUT_OF_MEMORY = re.compile("MemoryError|bad_alloc|out of memory|memory allocation of|Cannot allocate memory")
_OVERSIZED = "message larger than max"


class ProcessSeat(Seat):
    def __init__(
        self, host: Host, program: Program, limits: Limits, echo: Callable[[str], object] | None = None
    ) -> None:
        """`echo` is shown the bot's log as it is written."""
        super().__init__()
        self._echo = echo
        self.process: Process | None = None
        self._host = host
        self._program = program
        self._limits = limits
        self._token = ""
        self._copy: Path | None = None

    async def open(self) -> Link | Offence:
        host, program = self._host, self._program
        link = Link(host.stopwatch, self._limits.message_kb)
        launch = await self._launch(link)
        if problem := why_it_cannot_run(launch.command[0], launch.folder):
            return Offence(Reason.NO_START, problem)
        process = Process(host, launch)
        self.log, process.log.echo = process.log, self._echo
        loop = asyncio.get_running_loop()
        process.on_exit = lambda: loop.call_later(_SETTLE_S, link.deliver, Gone(Reason.CRASH, "exited"))
        if program.transport == "stdio":
            process.on_output = LineReader(link).feed
        try:
            await process.start()
        except OSError as error:
            return Offence(Reason.NO_START, f"cannot run {program.command[0]}: {error.strerror}")
        self.process = process
        if program.transport == "stdio":
            stdin = process.stdin
            link.carry_by(
                write_line, lambda data: None if stdin.is_closing() else stdin.write(data), stdin.close
            )
        else:
            process.stdin.close()
        return link

    async def start(self, start_ms: float) -> Offence | None:
        offence = await super().start(start_ms)
        if self.link and self.process:
            pull = self.process.read_directly()
            if self._program.transport == "stdio":
                self.link.pull = pull
        return offence

    async def close(self, grace_s: float) -> None:
        process, self.process = self.process, None
        self._host.doorway.admit(self._token)  # so that nothing else can use it
        if process is not None:
            await process.stop(grace_s)
        if self._copy is not None:
            shutil.rmtree(self._copy, ignore_errors=True)

    async def explain(self, offence: Offence) -> Offence:
        process = self.process
        assert process is not None
        exited = offence.reason is Reason.CRASH and await process.wait(10 * _SETTLE_S)
        await asyncio.sleep(_SETTLE_S / 10)
        tail = process.log.tail
        if process.excess:
            offence = process.excess
        elif exited and _OUT_OF_MEMORY.search(tail):
            offence = Offence(Reason.MEMORY, f"ran out of memory and {process.describe_exit()}")
        elif exited and _OVERSIZED in tail:
            offence = Offence(Reason.MALFORMED, f"sent a message longer than {self._limits.message_kb} KB")
        elif exited:
            offence = replace(offence, detail=process.describe_exit())
        return replace(offence, stderr=tail)

    def watch(self) -> Discount:
        """Waits for a core are taken off, but the bot never pays for less than the CPU that it used."""
        assert self.process is not None
        self._host.share_one_core(False)
        family, system = self.process.family, self._host.system
        waits_before, cpu_before_ms = system.waits_ms(family.members), family.cpu_ms()

        def discount(ms: float) -> float:
            waits = system.waits_ms(family.members)
            waited_ms = sum(wait - waits_before.get(thread, 0) for thread, wait in waits.items())
            return min(ms, max(ms - waited_ms, family.cpu_ms() - cpu_before_ms - _CPU_TICK_MS, 0))

        return discount

    async def _launch(self, link: Link) -> Launch:
        host, program = self._host, self._program
        environment = {**program.environment, "REFEREE_TRANSPORT": program.transport}
        readable = list(program.readable)
        if program.transport == "grpc":
            self._token = host.doorway.expect(link)
            environment |= {"REFEREE_ADDRESS": await host.address(), "REFEREE_TOKEN": self._token}
            readable.append(host.socket)
        built = program.built
        if built is not None and not host.sandboxes(self._limits):
            # Nothing else keeps it from writing to its folder, and so from remembering dice.
            built = self._copy = Path(tempfile.mkdtemp(dir=host.folder))
            await asyncio.to_thread(
                shutil.copytree, str(program.built), built, symlinks=True, dirs_exist_ok=True
            )
        folder = built / FOLDER if built else Path(host.folder.anchor)
        return Launch(expand(program.command), folder, self._limits, environment, tuple(readable))
