"""What the bots of one referee process share: the service, the stopwatch, a scratch folder and the warden."""

import asyncio
import secrets
import sys
import tempfile
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from typing import Self

from referee.players import warden
from referee.players.service import Doorway, play_handler, start_server
from referee.players.stopwatch import Stopwatch

_SOCKET_PATH_LENGTH = 100  # the kernel's limit is 107 on Linux and 103 on macOS


class Host:
    def __init__(self) -> None:
        self.stopwatch = Stopwatch()
        self.doorway = Doorway()
        self._mark = secrets.token_hex(8)
        self._marks = count(1)
        self._address: asyncio.Task[str] | None = None
        self._exit = AsyncExitStack()

    async def __aenter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="referee-"))
        guard = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", warden.__file__, self._mark, self.folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            start_new_session=True,
        )
        self._exit.push_async_callback(guard.communicate, b"\n")
        self._exit.callback(asyncio.create_task(self.stopwatch.run()).cancel)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._exit.aclose()

    def new_mark(self) -> str:
        return f"{self._mark}-{next(self._marks)}."

    async def address(self) -> str:
        """Where the service listens. It starts with the first bot that needs it."""
        self._address = self._address or asyncio.create_task(self._serve())
        return await asyncio.shield(self._address)

    async def _serve(self) -> str:
        socket = self.folder / "socket"
        plain = len(bytes(socket)) <= _SOCKET_PATH_LENGTH and socket.as_uri() == f"file://{socket}"
        server, address = await start_server(
            f"unix:{socket}" if plain else "127.0.0.1:0", [play_handler(self.doorway.admit)]
        )
        self._exit.push_async_callback(server.stop, None)
        return address
