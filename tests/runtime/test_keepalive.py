"""An arena drops a client that has gone silent, but a local bot may be paused for any length of time."""

import asyncio
import sys

import psutil
import pytest

from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.transports import grpc_service
from referee.runtime.transports.inbox import Inbox
from tests.support.folders import sdk_bot


@pytest.mark.long
@pytest.mark.parametrize(
    ("more", "is_dropped"), [({}, False), ({"arena": lambda server: None}, True)], ids=["local", "arena"]
)
def test_only_an_arena_drops_a_paused_bot(more, is_dropped, monkeypatch):
    monkeypatch.setattr(grpc_service, "_KEEPALIVE_MS", 1000)

    async def run():
        async with BotRuntime() as runtime:
            pending, now_ms = runtime.pending_connections, runtime.stopwatch.now_ms
            handlers = [grpc_service.play_handler(pending.claim)]
            server, address = await grpc_service.start_server("127.0.0.1:0", handlers, more)
            connection, token = pending.expect(Inbox(runtime.stopwatch))
            monkeypatch.setenv("REFEREE_ADDRESS", address)
            monkeypatch.setenv("REFEREE_TOKEN", token)
            bot = psutil.Popen([sys.executable, f"{sdk_bot('mine')}/bot.py"])
            try:
                assert (await connection.inbox.receive(now_ms() + 60_000)).message.token == token
                bot.suspend()  # as a debugger does
                await connection.inbox.receive(now_ms() + (40_000 if is_dropped else 6000))
                assert connection.inbox.is_closed == is_dropped
            finally:
                bot.kill()
                bot.wait()
                await server.stop(None)

    asyncio.run(run())
