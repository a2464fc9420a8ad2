"""Fetches a bot's dependencies. An outage of the package index is the machine's failure, not the bot's."""

import asyncio
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from referee.build.cache import filling
from referee.build.dependencies import Ecosystem, network_settings, with_env_path
from referee.inputs.errors import InputError, MachineError
from referee.inputs.text import printable
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.build_commands import StalledError, run_build_command
from referee.runtime.program import expand
from referee.runtime.sandbox.portable import Launch
from referee.translations.message import Message

_ATTEMPTS = 3
_SLOW_S = 60
"""A fetch that has been failing for this long is tried only twice, since other bots wait for it."""


class FetchError(InputError):
    """The error raised when a bot's dependencies could not be fetched, or may not be."""


class OutageError(MachineError):
    """The error raised when the package index does not answer as it should."""


@dataclass(frozen=True)
class Fetcher:
    """Runs one package manager for one bot."""

    runtime: BotRuntime
    limits: Limits
    seconds: int
    ecosystem: Ecosystem
    bot: str

    async def fetch(self, folder: Path, env: Path) -> None:
        """Fill `env` with the packages that the bot in `folder` needs.

        A fetch that fails although the probe works is tried again, since an outage may just have ended.
        """
        began = time.monotonic()
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                with filling(env, hash_files=False) as draft:
                    await self._run(self.ecosystem, folder, draft)
                return
            except InputError as error:
                is_last = attempt == _ATTEMPTS or (attempt > 1 and time.monotonic() - began > _SLOW_S)
                if not await self._index_has_the_packages(folder, env.parent) or is_last:
                    raise FetchError(*error.problems) from None

    async def _index_has_the_packages(self, folder: Path, home: Path) -> bool:
        """Run the probe. Raises `OutageError` if the index gives no answer."""
        probe, output = self.ecosystem.probe, list[str]()
        files = await asyncio.to_thread(probe.files, folder)
        if not files or not shutil.which(expand(self.ecosystem.fetch)[0]):
            return False
        probing = replace(
            self.ecosystem,
            fetch=(*self.ecosystem.fetch, *probe.flags),
            variables={**self.ecosystem.variables, **await asyncio.to_thread(probe.variables)},
        )
        with tempfile.TemporaryDirectory(dir=home) as project, tempfile.TemporaryDirectory(dir=home) as env:
            for name, text in files.items():
                Path(project, name).write_text(text, encoding="utf-8")
            try:
                await self._run(probing, Path(project), Path(env), output.append)
            except InputError as error:
                if sign := probe.outage_in("".join(output)):
                    raise self._outage(sign) from None
                if isinstance(error, StalledError):
                    raise self._outage(f"no answer within {self.seconds} s") from None
                return False
        return True

    def _outage(self, sign: str) -> OutageError:
        return OutageError(
            printable(f"the package index is down, so {self.bot} cannot be built for now: {sign[:400]}")
        )

    async def _run(
        self, ecosystem: Ecosystem, folder: Path, env: Path, echo: Callable[[str], object] | None = None
    ) -> None:
        with tempfile.TemporaryDirectory(dir=self.runtime.folder) as settings:
            ecosystem.prepare(folder, env)
            variables, readable = network_settings(Path(settings))
            variables |= home_variables(self.runtime, self.limits, Path(settings))
            variables |= with_env_path(ecosystem.variables, env)
            command = expand(word.replace("{env}", str(env)) for word in ecosystem.fetch)
            writable = (folder, env, Path(settings))
            launch = Launch(command, folder, self.limits, variables, tuple(readable), writable, network=True)
            await run_build_command(self.runtime, Message("build.fetch"), launch, self.seconds, echo)


def home_variables(runtime: BotRuntime, limits: Limits, home: Path) -> dict[str, str]:
    """Outside a sandbox the real home is kept, since toolchains find themselves by it."""
    return {"HOME": str(home)} if runtime.sandboxes(limits) else {}
