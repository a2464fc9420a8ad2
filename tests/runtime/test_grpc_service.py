import asyncio

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from referee.inputs.errors import MachineError
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.transports.grpc_service import start_server
from referee.runtime.transports.inbox import Inbox
from referee.v1.referee_pb2 import Hello, PlayRequest
from referee.v1.referee_pb2_grpc import RefereeServiceStub


def with_channel(test):
    async def run():
        async with BotRuntime() as runtime, grpc.aio.insecure_channel(await runtime.address()) as channel:
            await test(runtime, channel)

    asyncio.run(run())


def test_probes_and_reflection_work():
    async def test(_, channel):
        health = await health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())
        assert health.status == health.SERVING
        request = reflection_pb2.ServerReflectionRequest(file_containing_symbol="referee.v1.RefereeService")
        reply = await reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo([request]).read()
        assert b"PlayRequest" in reply.file_descriptor_response.file_descriptor_proto[0]

    with_channel(test)


def test_a_token_admits_one_stream_once():
    async def test(runtime, channel):
        async def greet(token):
            call = RefereeServiceStub(channel).Play()
            await call.write(PlayRequest(hello=Hello(token=token)))
            return call

        connection, token = runtime.pending_connections.expect(Inbox(runtime.stopwatch))
        assert await (await greet("wrong")).code() == grpc.StatusCode.UNAUTHENTICATED
        admitted = await greet(token)
        assert (await connection.inbox.receive(runtime.stopwatch.now_ms() + 30_000)).message.token == token
        assert await (await greet(token)).code() == grpc.StatusCode.UNAUTHENTICATED
        connection.close()
        assert await admitted.code() == grpc.StatusCode.OK

    with_channel(test)


def test_a_second_server_does_not_share_the_first_ones_port():
    async def test():
        server, address = await start_server("127.0.0.1:0", [])
        with pytest.raises(MachineError, match="in use"):
            await start_server(address, [])
        await server.stop(None)

    asyncio.run(test())
