"""The services that all the bots of one referee process share."""

import asyncio
import secrets
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from typing import Self

from referee.build.cache import cache_folder
from referee.build.cache_pruning import CacheUser, cache_limit_mb
from referee.game.contract import Json
from referee.inputs.secret_variables import inherited_environment
from referee.match.config import MatchConfig
from referee.match.limits import Limits
from referee.runtime.blame import check_descriptors
from referee.runtime.processes import orphan_reaper
from referee.runtime.processes.core_limit import CoreLimit
from referee.runtime.processes.monitor import ProcessMonitor
from referee.runtime.sandbox import this_system
from referee.runtime.sandbox_check import missing_sandbox
from referee.runtime.stopwatch import Stopwatch
from referee.runtime.transports.pending_connections import PendingConnections

_SOCKET_PATH_LENGTH = 100  # the kernel's limit is 107 on Linux and 103 on macOS


class BotRuntime:
    """An async context manager that owns the gRPC server, stopwatch, process monitor and orphan reaper."""

    def __init__(self, secret_paths: Iterable[Path] = ()) -> None:
        self.system = this_system()
        self.secrets = {path.resolve() for path in (*secret_paths, Path(), cache_folder())}
        """The paths that a sandbox must hide, even if they lie inside a system folder that it shows."""
        self.stopwatch = Stopwatch()
        self.pending_connections = PendingConnections()
        self.monitor = ProcessMonitor()
        self.cache_user = CacheUser()
        self.spare_cores: tuple[int, ...] = ()
        """If there are any, the processes that start here keep to them, and tables elsewhere leave them."""
        self.on_flood: Callable[[], None] = lambda: None
        """Called after each megabyte that a bot writes."""
        self._cpu_affinity = self.system.cpu_affinity()
        self._tag_prefix = secrets.token_hex(8)
        self._tag_numbers = count(1)
        self._address: asyncio.Task[str] | None = None
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        check_descriptors()
        cache_limit_mb()  # a wrong setting is reported now, and not after the builds
        # A sandboxed bot cannot reach loopback and needs a Unix socket. So /tmp is used if the path of TMPDIR
        # does not suit a socket.
        places = (tempfile.gettempdir(), "/tmp")
        place = next((p for p in places if _suits_a_socket(Path(p, "referee-12345678", "socket"))), None)
        self.folder = Path(tempfile.mkdtemp(prefix="referee-", dir=place)).resolve()
        self.socket = self.folder / "socket"
        reaper = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", orphan_reaper.__file__, self._tag_prefix, self.folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            env=inherited_environment(),
            start_new_session=True,
        )
        self._exit.push_async_callback(self._clear_away, reaper)
        for background_work in self.stopwatch.run(), self.monitor.run(self.stopwatch):
            self._exit.callback(asyncio.create_task(background_work).cancel)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()
        if self.cache_user.has_added:
            await asyncio.to_thread(self.cache_user.prune)
        self.cache_user.close()

    async def _clear_away(self, reaper: asyncio.subprocess.Process) -> None:
        """Do the reaper's work here, since it would first have to import what this process already has."""
        orphan_reaper.clear_away(self._tag_prefix, str(self.folder))
        await reaper.communicate(orphan_reaper.DISMISSAL)

    def new_process_tag(self) -> str:
        return f"{self._tag_prefix}-{next(self._tag_numbers)}."

    def share_one_core(self, wanted: bool) -> None:
        """Pin this process and all of its bots to one core, or unpin them."""
        if wanted == self._cpu_affinity.is_pinned:
            return
        if wanted:
            self._cpu_affinity.pin(self.monitor.cores_by_process())
        else:
            self._cpu_affinity.unpin(self.monitor.cores_by_process())

    def core_limit(self, limits: Limits) -> CoreLimit | None:
        """New cores for a bot or a table, if the limits ask for it and the system can do it."""
        if not (limits.cores and self.system.limits_cores):
            return None
        available = self.spare_cores or self._cpu_affinity.cores
        return CoreLimit(limits.cores, available, on_move=lambda: self.share_one_core(False))

    def keep_off_tables(self, config: MatchConfig, tables: int) -> None:
        """Keep the builds and the checks that run here to the cores that so many tables leave."""
        cores = self._cpu_affinity.cores
        if config.limits.cores and (count := len(cores) - tables * config.cores_of_a_table) > 0:
            spare = CoreLimit(count, cores)
            spare.add_user(self)
            self._exit.callback(spare.remove_user, self)
            self.spare_cores = spare.cores

    def sandboxes(self, limits: Limits) -> bool:
        return limits.sandbox != "off" and missing_sandbox(limits) is None

    def containment(self, limits: Limits) -> Json:
        return limits.in_force(self.sandboxes(limits), self.system.limits_files, self.system.limits_cores)

    async def address(self) -> str:
        """The address of the gRPC server, which is started when the first bot needs it."""
        self._address = self._address or asyncio.create_task(self._serve())
        return await asyncio.shield(self._address)

    async def _serve(self) -> str:
        from referee.runtime.transports.grpc_service import (  # stdio bots need not wait for gRPC
            play_handler,
            start_server,
        )

        server, address = await start_server(
            f"unix:{self.socket}" if _suits_a_socket(self.socket) else "127.0.0.1:0",
            [play_handler(self.pending_connections.claim)],
        )
        self._exit.push_async_callback(server.stop, None)
        return address


def _suits_a_socket(path: Path) -> bool:
    return (
        path.is_absolute() and len(bytes(path)) <= _SOCKET_PATH_LENGTH and path.as_uri() == f"file://{path}"
    )
