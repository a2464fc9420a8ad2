import asyncio
import time

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from referee.runtime.transports.grpc_service import start_server


@pytest.mark.long
def test_calls_that_wait_half_a_minute_for_a_busy_server_are_still_answered():
    async def answers():
        server, address = await start_server("127.0.0.1:0", [])
        try:
            with grpc.insecure_channel(address) as channel:
                calls = [HealthStub(channel).Check.future(HealthCheckRequest()) for _ in range(10)]
                time.sleep(33)  # the server's loop is blocked for longer than gRPC waits by default
                return [(await asyncio.to_thread(call.result)).status for call in calls]
        finally:
            await server.stop(0)

    assert asyncio.run(answers()) == [HealthCheckResponse.SERVING] * 10
