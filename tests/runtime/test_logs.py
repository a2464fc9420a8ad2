"""An answer never overtakes what the bot printed before it."""

import asyncio
import sys
from pathlib import Path

import pytest

from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import stopping
from tests.support.machine import lacking
from tests.support.seats import WIDE, process_seat, unruly


@lacking(sys.platform != "linux" and "there is no /proc")
@pytest.mark.parametrize("transport", ["grpc", "stdio"])
def test_what_was_printed_is_taken_even_before_the_event_loop_has_seen_it(transport):
    async def run():
        async with BotRuntime() as runtime:
            seat = await process_seat(runtime, unruly("none", transport=transport), Limits("off"))
            async with stopping([seat]):
                assert await seat.start(WIDE.start_ms) is None
                stderr = Path(f"/proc/{min(seat.process.tree.members)}/fd/2")
                stderr.write_text("first\n")
                taken = seat.log.take()
                stderr.write_text("second\n")
                return taken, seat.log.tail

    assert asyncio.run(run()) == ("first\n", "first\nsecond\n")
