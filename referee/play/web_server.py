"""A web server on the referee's own event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from referee.inputs.address import Address
from referee.inputs.errors import MachineError

_HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),  # with "no-referrer", a form would not say where it comes from
]


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # they are the command's


def listen(address: Address) -> socket.socket:
    try:
        return socket.create_server(
            address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET, backlog=512
        )
    except OSError as error:
        raise MachineError(f"cannot listen on {address}: {error.strerror}") from None


@asynccontextmanager
async def serving(
    app: ASGIApp,
    listener: socket.socket,
    certificate: tuple[Path, Path] | None = None,
    cache_control: str = "no-cache",
) -> AsyncIterator[str]:
    """Serves the app, and yields its URL. `certificate` is the files of a certificate chain and its key."""
    chain, key = certificate or (None, None)
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,  # anyone can send them, so they must not change a request's scheme or sender
        headers=[*_HEADERS, ("Cache-Control", cache_control)],
        timeout_graceful_shutdown=1,
        ssl_certfile=chain,
        ssl_keyfile=key,
    )
    server = _Server(config)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield f"{'https' if certificate else 'http'}://{Address(*listener.getsockname()[:2])}/"
    finally:
        server.should_exit = True
        await task
