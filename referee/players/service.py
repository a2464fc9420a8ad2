"""The gRPC service that bots connect to."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from referee.games.contract import Json
from referee.inputs.errors import MachineError
from referee.match.faults import Reason
from referee.players.link import Gone, Link
from referee.protocol.replies import Hello, read_protobuf
from referee.v1.referee_pb2 import DESCRIPTOR, PlayResponse

SERVICE_NAME = DESCRIPTOR.services_by_name["RefereeService"].full_name

Context = Any  # grpc.aio.ServicerContext over raw bytes, whose stubs leave out EOF


class Doorway:
    """Admits each stream by a token that works once, and ties it to the link that waits for it."""

    def __init__(self) -> None:
        self._expected: dict[str, Link] = {}

    def expect(self, link: Link) -> str:
        token = secrets.token_hex(16)
        self._expected[token] = link
        return token

    def withdraw(self, token: str) -> None:
        self._expected.pop(token, None)

    def admit(self, token: str) -> Link | None:
        return self._expected.pop(token, None)


def play_handler(admit: Callable[[str], Link | None]) -> grpc.GenericRpcHandler:
    """`Play`, on raw bytes: a message that does not parse must be its sender's fault, not a server error."""

    async def play(_requests: object, context: Context) -> None:
        first = await context.read()
        hello = None if first is grpc.aio.EOF else read_protobuf(first)
        if not isinstance(hello, Hello):
            await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the first message must be a hello")
        elif (link := admit(hello.token)) is None:
            await context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is wrong or was already used")
        else:
            await _carry(link, hello, context)

    return grpc.method_handlers_generic_handler(
        SERVICE_NAME, {"Play": grpc.stream_stream_rpc_method_handler(play)}
    )


async def _carry(link: Link, hello: Hello, context: Context) -> None:
    outbox: asyncio.Queue[bytes | None] = asyncio.Queue()

    def send(message: Json) -> None:
        outbox.put_nowait(PlayResponse(**message).SerializeToString())

    async def read() -> None:
        # A standing task, since a read that is cancelled loses the message that it was waiting for.
        try:
            while not link.gone and (data := await context.read()) is not grpc.aio.EOF:
                link.deliver(read_protobuf(data))
        except (grpc.aio.BaseError, asyncio.InvalidStateError):
            pass
        link.deliver(Gone(Reason.CRASH, "closed its stream"))

    link.send = send
    link.hang_up = lambda: outbox.put_nowait(None)
    link.deliver(hello)
    reader = asyncio.create_task(read())
    try:
        while (data := await outbox.get()) is not None:
            await context.write(data)
    except (grpc.aio.BaseError, asyncio.InvalidStateError):
        pass
    finally:
        link.deliver(Gone(Reason.CRASH, "closed its stream"))
        reader.cancel()


async def start_server(address: str, handlers: list[grpc.GenericRpcHandler]) -> tuple[grpc.aio.Server, str]:
    """Serve with health and reflection. Returns the address too, with the port that a port of 0 became."""
    # By default a second server would silently share the first one's port.
    server = grpc.aio.server(handlers=handlers, options=[("grpc.so_reuseport", 0)])
    probe = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(probe, server)
    await probe.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection([SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    try:
        port = server.add_insecure_port(address)
    except RuntimeError:
        raise MachineError(f"cannot listen on {address}; is it in use?") from None
    await server.start()
    return server, address if address.startswith("unix:") else f"{address.rpartition(':')[0]}:{port}"
