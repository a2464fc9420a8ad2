"""The gRPC service that bots connect to."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from referee.inputs.errors import InputError, MachineError
from referee.match.faults import FaultCode, Violation
from referee.protocol.protobuf import read_protobuf
from referee.protocol.replies import Hello
from referee.runtime.transports.grpc_connection import GrpcConnection
from referee.runtime.transports.inbox import CLOSED, Disconnected
from referee.v1.referee_pb2 import DESCRIPTOR

SERVICE_NAME = DESCRIPTOR.services_by_name["RefereeService"].full_name
_HELLO_S = 3600  # a bot may connect first and load afterwards
_KEEPALIVE_MS = 60_000
_NEVER_MS = 2**31 - 1  # gRPC's value for no limit

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = [
    ("grpc.so_reuseport", 0),  # or a second server would silently share the first one's port
    # A busy server takes up calls slowly, and by default gRPC cancels one that has waited 30 seconds.
    ("grpc.server_max_unrequested_time_in_server", 600),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_EOF: Any = grpc.aio.EOF


def play_handler(admit: Callable[[str], GrpcConnection | None]) -> grpc.GenericRpcHandler:
    """The handler of the `Play` method.

    It works on raw bytes, so that a message that does not parse is its sender's fault and not a server error.
    """

    async def play(_requests: object, context: Context) -> None:
        try:
            first = await asyncio.wait_for(context.read(), _HELLO_S)
        except TimeoutError:
            first = _EOF
        hello = None if first is _EOF else read_protobuf(first)
        if not isinstance(hello, Hello):
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the first message must be a hello")
        try:
            connection = admit(hello.token)
        except InputError as refusal:
            await context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(refusal))
        if connection is None:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is wrong, used or revoked")
        await _forward_messages(connection, hello, context)

    return grpc.method_handlers_generic_handler(
        SERVICE_NAME, {"Play": grpc.stream_stream_rpc_method_handler(play)}
    )


async def _forward_messages(connection: GrpcConnection, hello: Hello, context: Context) -> None:
    """Moves messages between the stream and the connection, until either ends."""
    inbox, outbox = connection.inbox, connection.outbox
    too_long = Disconnected(Violation.of(FaultCode.MESSAGE_TOO_LONG, limit_kb=inbox.message_kb))

    async def read() -> None:
        # One task does all the reading, since a cancelled read loses the message that it was waiting for.
        try:
            while not inbox.is_closed and (data := await context.read()) is not _EOF:
                inbox.deliver(too_long if len(data) > inbox.message_kb << 10 else read_protobuf(data))
        except (grpc.aio.BaseError, asyncio.InvalidStateError):
            pass
        inbox.deliver(CLOSED)

    inbox.deliver(hello)
    reader = asyncio.create_task(read())
    try:
        while (data := await outbox.get()) is not None:
            await context.write(data)
    except (grpc.aio.BaseError, asyncio.InvalidStateError):
        pass
    finally:
        inbox.deliver(CLOSED)
        reader.cancel()


def _ping_options(is_arena: bool) -> list[tuple[str, int]]:
    """An arena pings its clients, and drops one that does not reply, since a remote machine can vanish.

    Any other server has only local bots, whose connections the system closes when they end. A local bot that
    does not reply may be paused in a debugger, so it is never dropped.
    """
    wait_ms = _KEEPALIVE_MS if is_arena else _NEVER_MS
    options = [("grpc.keepalive_time_ms", wait_ms), ("grpc.http2.ping_timeout_ms", wait_ms)]
    if not is_arena:  # gRPC also pings to measure the link, and waits for its settings to be confirmed
        options += [("grpc.http2.bdp_probe", 0), ("grpc.http2.settings_timeout", _NEVER_MS)]
    return options


async def start_server(
    address: str,
    handlers: list[grpc.GenericRpcHandler],
    more: Mapping[str, Callable[[grpc.aio.Server], None]] | None = None,
    credentials: grpc.ServerCredentials | None = None,
) -> tuple[grpc.aio.Server, str]:
    """Start a gRPC server with the health and reflection services.

    Returns the server and its address, in which a port of 0 is replaced by the real one. `more` maps the name
    of each further service to the function that adds it. Only an arena has further services.
    """
    more = more or {}
    server = grpc.aio.server(handlers=handlers, options=_OPTIONS + _ping_options(is_arena=bool(more)))
    for add in more.values():
        add(server)
    health_service = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    for name in (SERVICE_NAME, *more):
        await health_service.set(name, health_pb2.HealthCheckResponse.SERVING)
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
