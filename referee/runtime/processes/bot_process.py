"""The process of a bot that plays. Unlike a build, it is told its limits, kept to its cores and paused."""

import os
import shutil
from collections.abc import Callable
from dataclasses import replace

from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.processes.cpu_meter import CpuMeter
from referee.runtime.processes.process import Process
from referee.runtime.sandbox.portable import Launch
from referee.runtime.sandbox.runtime_limits import RuntimeMessages, limit_variables

_FLOOD_BYTES = 1 << 20


class BotProcess(Process):
    """One running bot, with all the processes that it starts."""

    def __init__(
        self,
        runtime: BotRuntime,
        launch: Launch,
        on_output: Callable[[bytes], None] | None,
        on_exit: Callable[[], object],
        echo: Callable[[str], object] | None,
        core_limit: CoreLimit | None,
    ) -> None:
        limits = launch.limits
        super().__init__(runtime, launch, on_output, on_exit, echo)
        if core_limit:
            self.tree.move_to(core_limit)
            launch = replace(launch, cores=core_limit.cores)
        # Without a sandbox, a bot also inherits the user's variables.
        own = launch.environment if runtime.sandboxes(limits) else {**os.environ, **launch.environment}
        variables = limit_variables(limits, len(launch.cores) or limits.cores, own)
        self._launch = replace(launch, environment={**variables, **launch.environment})
        self._output_bytes = 0
        self.cpu_meter = CpuMeter(self.tree)
        self.runtime_messages = RuntimeMessages(variables)

    async def start(self) -> None:
        try:
            await super().start()
        except OSError:
            self.tree.close()
            if hasattr(self, "_scratch"):
                shutil.rmtree(self._scratch, ignore_errors=True)
            raise

    def pause(self) -> None:
        if not self.tree.pause.is_on:
            self._runtime.monitor.pause(self.tree)

    def resume(self) -> None:
        if self.tree.pause.is_on:
            self.tree.pause.end()

    async def stop(self, grace_s: float) -> None:
        self.resume()  # so that it can read the end of its stream, and exit
        await super().stop(grace_s)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._output_bytes += len(data)
        if self._output_bytes > _FLOOD_BYTES:
            self._output_bytes = 0
            self._runtime.on_flood()
        if fd == 2 and not (data := self.runtime_messages.read(data)):
            return
        super().pipe_data_received(fd, data)
