"""A seat for a bot whose process the referee starts."""

import asyncio
import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from referee.match.faults import FaultCode, FaultReason, Violation
from referee.match.limits import Limits
from referee.runtime.blame import check_violation
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.bot_process import BotProcess
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.processes.cpu_meter import CPU_TICK_MS
from referee.runtime.processes.held_threads import HeldThreads
from referee.runtime.program import FOLDER, Program, expand, why_it_cannot_run
from referee.runtime.sandbox.portable import Launch
from referee.runtime.seats.seat import MessageListener, Seat
from referee.runtime.seats.turn_timer import TimeDiscount
from referee.runtime.transports.connection import Connection
from referee.runtime.transports.inbox import CLOSED, Inbox
from referee.runtime.transports.stdio import LineReader, StdioConnection

# A process's last output and the news of its exit can arrive in either order, up to this far apart.
_EXIT_DELAY_S = 0.1
# How long a process whose stream has closed may take to exit.
_EXIT_MS = 1000

# An allocation that the system refuses never shows as memory in use. Only the bot's runtime can report it.
_OUT_OF_MEMORY = re.compile(
    "MemoryError|bad_alloc|out of memory|memory allocation of|(Cannot|Failed to) allocate memory"
)
_GRPC_OVERSIZED = "message larger than max"


class ProcessSeat(Seat):
    """A seat that starts a built bot, connects to it over its transport, and stops it again."""

    def __init__(
        self,
        runtime: BotRuntime,
        program: Program,
        limits: Limits,
        echo: Callable[[str], object] | None = None,
        listener: MessageListener | None = None,
    ) -> None:
        """`echo` is shown the bot's log as it is written."""
        super().__init__(listener)
        self.parameters = program.parameters
        self.process: BotProcess | None = None
        self.core_limit = runtime.core_limit(limits)
        self._held_threads = HeldThreads()
        self._runtime = runtime
        self._program = program
        self._limits = limits
        self._echo = echo
        self._token = ""
        self._build_stamp: object = None
        self._private_copy: Path | None = None

    async def open(self) -> Connection | Violation:
        inbox = Inbox(self._runtime.stopwatch, self._limits.message_kb)
        self._build_stamp = self._program.build_stamp()
        launch = await self._launch()
        if violation := why_it_cannot_run(launch.command[0], launch.folder):
            return await self._if_bot_is_to_blame(violation)
        try:
            return await self._connect(launch, inbox)
        except OSError as error:
            program = self._program.command[0]
            return await self._if_bot_is_to_blame(
                Violation.of(FaultCode.CANNOT_RUN, program=program, error=str(error.strerror))
            )

    async def start(self, start_ms: float) -> Violation | None:
        violation = await super().start(start_ms)
        if self.connection and self.process:
            self.process.read_directly()
            if self.core_limit and self._limits.cores == 1:
                self.process.tree.held_threads = self._held_threads
            self._runtime.monitor.scan()  # so that the first reading of its CPU time misses no process
        else:
            await self.close(0)  # a bot that could not be run at all may still have a copy of its folder
        return violation

    async def close(self, grace_s: float) -> None:
        process, self.process = self.process, None
        self._runtime.pending_connections.claim(self._token)  # so that nothing else can use the token
        if process is not None:
            await process.stop(grace_s)
        if self._private_copy is not None:
            shutil.rmtree(self._private_copy, ignore_errors=True)
            self._private_copy = None

    def pause(self) -> None:
        if self.process:
            self.process.pause()

    def resume(self) -> None:
        if self.process:
            self.process.resume()

    def move_to(self, core_limit: CoreLimit) -> None:
        if self.process and core_limit is not self.core_limit:
            self.process.tree.move_to(core_limit)
        self.core_limit = core_limit

    @property
    def has_held_threads(self) -> bool:
        return self._held_threads.were_seen

    def read_cpu(self, real_ms: float) -> None:
        assert self.process is not None
        self.process.cpu_meter.read(real_ms)

    def busy_ms(self, since_real_ms: float) -> float:
        assert self.process is not None
        return self.process.cpu_meter.busy_ms(since_real_ms)

    async def explain(self, violation: Violation) -> Violation:
        process = self.process
        assert process is not None
        exited = violation.reason is FaultReason.CRASH and await self._exits_soon(process)
        await asyncio.sleep(_EXIT_DELAY_S / 10)
        tail = process.log.tail
        if process.exceeded_limit:
            violation = process.exceeded_limit
        elif exited and (process.runtime_messages.ran_out_of_memory or _OUT_OF_MEMORY.search(tail)):
            violation = Violation.of(FaultCode.OUT_OF_MEMORY)
        elif violation.reason is FaultReason.CRASH and _GRPC_OVERSIZED in tail:
            violation = Violation.of(FaultCode.MESSAGE_TOO_LONG, limit_kb=self._limits.message_kb)
        elif exited:
            violation = process.how_it_ended()
        return await self._if_bot_is_to_blame(replace(violation, stderr=tail))

    async def _exits_soon(self, process: BotProcess) -> bool:
        """Only its exit tells why a stream closed. As in a turn, waiting for a core does not count."""
        stopwatch, discount = self._runtime.stopwatch, self.start_discount()
        began_ms = stopwatch.now_ms()
        while not await process.wait(_EXIT_DELAY_S):
            elapsed_ms = stopwatch.now_ms() - began_ms
            if discount(elapsed_ms) > _EXIT_MS or elapsed_ms > self.longest_turn_factor * _EXIT_MS:
                return False
        return True

    async def _if_bot_is_to_blame(self, violation: Violation) -> Violation:
        """Every violation of this seat passes through here. Raises `MachineError` if it is not the bot's."""
        await check_violation(violation, self._program, self._build_stamp, self._runtime.folder)
        return violation

    def start_discount(self) -> TimeDiscount:
        """Time spent waiting for a core is not charged, but the CPU time that the bot used always is."""
        assert self.process is not None
        self._runtime.share_one_core(False)
        tree, system = self.process.tree, self._runtime.system
        waits_before, cpu_before_ms = system.waits_ms(tree.members), tree.cpu_ms()

        def discount(ms: float) -> float:
            waits = system.waits_ms(tree.members)
            waited_ms = sum(wait - waits_before.get(thread, 0) for thread, wait in waits.items())
            cpu_ms = tree.cpu_ms() - cpu_before_ms - CPU_TICK_MS
            return min(ms, max(ms - waited_ms, cpu_ms, 0))

        return discount

    async def _launch(self) -> Launch:
        runtime, program = self._runtime, self._program
        built = program.built
        if built is not None and not runtime.sandboxes(self._limits):
            # Without a sandbox the bot can write to its folder, and so remember dice. It gets a copy.
            built = self._private_copy = Path(tempfile.mkdtemp(dir=runtime.folder))
            await asyncio.to_thread(
                shutil.copytree, str(program.built), built, symlinks=True, dirs_exist_ok=True
            )
        folder = built / FOLDER if built else Path(runtime.folder.anchor)
        environment = {**program.environment, "REFEREE_TRANSPORT": program.transport}
        return Launch(expand(program.command), folder, self._limits, environment, program.readable)

    async def _connect(self, launch: Launch, inbox: Inbox) -> Connection:
        if self._program.transport == "grpc":
            return await self._open_grpc(launch, inbox)
        reader = LineReader(inbox)
        return StdioConnection(reader, await self._start_process(launch, inbox, reader.feed))

    async def _open_grpc(self, launch: Launch, inbox: Inbox) -> Connection:
        runtime = self._runtime
        connection, self._token = runtime.pending_connections.expect(inbox)
        variables = {"REFEREE_ADDRESS": await runtime.address(), "REFEREE_TOKEN": self._token}
        launch = replace(
            launch,
            environment={**launch.environment, **variables},
            readable=(*launch.readable, runtime.socket),
        )
        process = await self._start_process(launch, inbox, None)
        process.stdin.close()
        return connection

    async def _start_process(
        self, launch: Launch, inbox: Inbox, on_output: Callable[[bytes], None] | None
    ) -> BotProcess:
        loop = asyncio.get_running_loop()
        process = BotProcess(
            self._runtime,
            launch,
            on_output=on_output,
            on_exit=lambda: loop.call_later(_EXIT_DELAY_S, inbox.deliver, CLOSED),
            echo=self._echo,
            core_limit=self.core_limit,
        )
        self.log = process.log
        await process.start()
        self.process = process
        return process
