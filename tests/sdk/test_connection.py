import asyncio
import sys
from pathlib import Path

import pytest

from referee.runtime.bot_runtime import BotRuntime
from tests.support.folders import sdk_bot


@pytest.mark.parametrize("over", ["socket", "loopback"])
def test_the_sdk_says_why_a_bot_was_refused(over, monkeypatch):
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
