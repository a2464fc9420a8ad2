"""The SDK's own gRPC client, against grpcio's server."""

import asyncio
import random
import socket
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import grpc
import pytest

from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.transports.grpc_service import start_server
from referee.sdk._local_call import CallError, LocalCall
from tests.support.folders import sdk_bot


def call_to(serve, client):
    """What `client` returns, when it is given a call that `serve` answers."""

    async def run():
        with tempfile.TemporaryDirectory(dir="/tmp") as folder:
            methods = {"Play": grpc.stream_stream_rpc_method_handler(handle)}
            handler = grpc.method_handlers_generic_handler("test", methods)
            server, _ = await start_server(f"unix:{folder}/socket", [handler])
            try:
                return await asyncio.wait_for(asyncio.to_thread(talk, f"{folder}/socket"), 60)
            finally:
                await server.stop(None)

    async def handle(_, context):
        await serve(context)

    def talk(path):
        with closing(LocalCall(path, "/test/Play")) as call:
            return client(call)

    return asyncio.run(run())


def test_messages_of_any_size_go_both_ways_far_past_every_window():
    lots = random.Random(1)
    sizes = [0, 1, 16_379, 16_380, 65_536, 3_000_000, *lots.choices(range(40_000), k=300)]
    messages = [lots.randbytes(size) for size in sizes]

    async def echo(context):
        for _ in messages:
            await context.write(await context.read())

    def client(call):
        replies, echoed = call.messages(), []
        for message in messages:
            call.send(message)
            echoed.append(next(replies))
        return [*echoed, *replies]

    assert call_to(echo, client) == messages


def test_messages_that_came_before_the_end_are_all_read_even_if_a_send_is_too_late():
    async def serve(context):
        for number in range(100):
            await context.write(bytes([number]))

    def client(call):
        call.send(bytes(10_000_000))  # nobody reads it, so this returns only once the call has ended
        return list(call.messages())

    assert call_to(serve, client) == [bytes([number]) for number in range(100)]


@pytest.mark.parametrize("cause", ["refusé à 100%", "x" * 126, "x" * 127, "long " * 200 + "end"], ids=len)
@pytest.mark.parametrize("replies", [0, 1])
def test_a_refusal_keeps_its_cause(cause, replies):
    async def refuse(context):
        for _ in range(replies):
            await context.write(b"")
        await context.abort(grpc.StatusCode.FAILED_PRECONDITION, cause)

    with pytest.raises(CallError) as refusal:
        call_to(refuse, lambda call: list(call.messages()))
    assert str(refusal.value) == cause


def test_a_referee_that_is_gone_is_an_error():
    with pytest.raises(CallError, match="failed to connect: No such file"):
        LocalCall("gone", "/test/Play")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket")
        listener.listen()
        with closing(LocalCall("socket", "/test/Play")) as call:
            listener.accept()[0].close()
            call.send(b"unheard")
            with pytest.raises(CallError, match="the connection was closed"):
                list(call.messages())


@pytest.mark.parametrize("over", ["socket", "loopback"])
def test_both_clients_of_the_sdk_say_why_a_bot_was_refused(over, monkeypatch):
    async def run():
        async with BotRuntime() as runtime:
            if over == "loopback":
                runtime.socket = Path("no socket")
            monkeypatch.setenv("REFEREE_ADDRESS", address := await runtime.address())
            assert address.startswith("unix:") == (over == "socket")
            bot = await asyncio.create_subprocess_exec(
                sys.executable, f"{sdk_bot('mine')}/bot.py", stderr=asyncio.subprocess.PIPE
            )
            return (await bot.communicate())[1].decode()

    assert "ended the stream: the token is wrong, used or revoked" in asyncio.run(run())
