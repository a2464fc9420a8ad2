"""The gRPC service that bots connect to."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from referee.inputs.errors import InputError, MachineError
from referee.match.faults import Reason
from referee.players.link import CLOSED, Gone, Link
from referee.protocol.protobuf import read_protobuf, write_protobuf
from referee.protocol.replies import Hello
from referee.v1.referee_pb2 import DESCRIPTOR

SERVICE_NAME = DESCRIPTOR.services_by_name["RefereeService"].full_name
_HELLO_S = 3600  # a bot may connect first and load afterwards

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or a second server would silently share the first one's port
    ("grpc.keepalive_time_ms", 60_000),  # which finds a remote bot that has vanished
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_EOF: Any = grpc.aio.EOF


def play_handler(admit: Callable[[str], Link | None]) -> grpc.GenericRpcHandler:
    """`Play`, on raw bytes: a message that does not parse must be its sender's fault, not a server error."""

    async def play(_requests: object, context: Context) -> None:
        try:
            first = await asyncio.wait_for(context.read(), _HELLO_S)
        except TimeoutError:
            first = _EOF
        hello = None if first is _EOF else read_protobuf(first)
        if not isinstance(hello, Hello):
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the first message must be a hello")
        try:
            link = admit(hello.token)
        except InputError as refusal:
            await context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(refusal))
        if link is None:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is wrong, used or revoked")
        await _carry(link, hello, context)

    return grpc.method_handlers_generic_handler(
        SERVICE_NAME, {"Play": grpc.stream_stream_rpc_method_handler(play)}
    )


async def _carry(link: Link, hello: Hello, context: Context) -> None:
    outbox: asyncio.Queue[bytes | None] = asyncio.Queue()

    oversized = Gone(Reason.MALFORMED, f"sent a message longer than {link.most_bytes >> 10} KB")

    async def read() -> None:
        # A standing task, since a read that is cancelled loses the message that it was waiting for.
        try:
            while not link.gone and (data := await context.read()) is not _EOF:
                too_long = len(data) > link.most_bytes
                link.deliver(oversized if too_long else read_protobuf(data))
        except (grpc.aio.BaseError, asyncio.InvalidStateError):
            pass
        link.deliver(CLOSED)

    link.carry_by(write_protobuf, outbox.put_nowait, lambda: outbox.put_nowait(None))
    link.deliver(hello)
    reader = asyncio.create_task(read())
    try:
        while (data := await outbox.get()) is not None:
            await context.write(data)
    except (grpc.aio.BaseError, asyncio.InvalidStateError):
        pass
    finally:
        link.deliver(CLOSED)
        reader.cancel()


async def start_server(
    address: str,
    handlers: list[grpc.GenericRpcHandler],
    more: Mapping[str, Callable[[grpc.aio.Server], None]] | None = None,
    credentials: grpc.ServerCredentials | None = None,
) -> tuple[grpc.aio.Server, str]:
    """Serve with health and reflection. Returns the address too, with the port that a port of 0 became.

    `more` has, by their names, the functions that add other services.
    """
    server, more = grpc.aio.server(handlers=handlers, options=_OPTIONS), more or {}
    for add in more.values():
        add(server)
    probe = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(probe, server)
    for name in (SERVICE_NAME, *more):
        await probe.set(name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection(
        [SERVICE_NAME, *more, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    try:
        port = (
            server.add_secure_port(address, credentials) if credentials else server.add_insecure_port(address)
        )
    except RuntimeError:
        raise MachineError(f"cannot listen on {address}; is it in use?") from None
    await server.start()
    return server, address if address.startswith("unix:") else f"{address.rpartition(':')[0]}:{port}"
