"""A quick bot's answer is read without the event loop. However it is written, it means the same."""

import asyncio
from pathlib import Path

import pytest

from referee.match.faults import FaultCode
from referee.match.limits import Limits
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.match_runner import play_block
from referee.runtime.seats.in_process_seat import InProcessSeat
from referee.runtime.transports.stdio import StdioConnection
from tests.support.folders import quick_bot
from tests.support.matches import scheduled_match
from tests.support.seats import WIDE, play, process_seat


def bot_that_writes(statement):
    """`line` is its answer, with no newline. It plays its first move."""
    folder = quick_bot("writer")
    Path(folder, "bot.py").write_text(
        "import json, os, sys\n"
        "os.write(1, b'{\"hello\": {}}\\n')\n"
        "for text in sys.stdin:\n"
        "    if turn := json.loads(text).get('turn'):\n"
        "        line = json.dumps({'answer': {'id': turn['id'], 'move': turn['moves'][0]}}).encode()\n"
        f"        {statement}\n"
    )
    return folder


@pytest.mark.parametrize(
    "statement",
    [
        r"os.write(1, line[:9]); os.write(1, line[9:] + b'\n')",
        r"os.write(1, b'\n' + line + b'\r\n\n')",
        r"os.write(1, line + b'\n '); os.write(1, b'\n')",
    ],
)
def test_an_answer_may_come_in_pieces_or_among_blank_lines(statement):
    (record,), (plain,) = play(bot_that_writes(statement), None), play(None, None)
    assert record.result.faults == ()
    assert record.move_indexes == plain.move_indexes


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        (r"os.write(1, (line + b'\n') * 2)", FaultCode.WRONG_ID),
        (r"os.write(1, line + b' ' * 1024 + b'\n')", FaultCode.LINE_TOO_LONG),
        (r"os.write(1, line + b'\nx' if turn['id'] == 1 else line + b'\n')", FaultCode.NOT_JSON),
    ],
)
def test_a_quick_answer_does_not_hide_a_fault(statement, code):
    (record,) = play(bot_that_writes(statement), None, limits=Limits(message_kb=1))
    assert [fault.code for fault in record.result.faults] == [code]


def test_each_print_is_logged_beside_its_own_move():
    bot = bot_that_writes(r"os.write(2, turn['moves'][0].encode()); os.write(1, line + b'\n')")
    for record in play(bot, bot, matches=3):
        assert len(record.logs) == record.result.decisions
        assert all(entry.text == record.history[entry.step].text for entry in record.logs)


def test_other_tasks_run_while_quick_bots_play():
    async def run():
        async with BotRuntime() as runtime:
            seats = [await process_seat(runtime, quick_bot("quick"), Limits()) for _ in range(2)]
            matches = [scheduled_match("epervier", 2, seed, {}, clock=WIDE) for seed in range(300)]
            records, loop = [], asyncio.get_running_loop()

            def stop_after_first(record):
                records.append(record)
                if len(records) == 1:
                    loop.call_soon(block.cancel)

            block = asyncio.create_task(play_block(matches, seats, {}, stop_after_first))
            await asyncio.wait([block])
            return len(records)

    assert 1 <= asyncio.run(run()) < 30


def test_no_table_blocks_the_loop_while_another_tables_bot_is_thinking(monkeypatch):
    blocked, quick_answer = [], StdioConnection.quick_answer
    monkeypatch.setattr(
        StdioConnection, "quick_answer", lambda *call: blocked.append(1) or quick_answer(*call)
    )

    async def run():
        async with BotRuntime() as runtime:
            matches = [scheduled_match("epervier", 2, 1, {}, clock=WIDE)]
            quick = [await process_seat(runtime, quick_bot("quick"), Limits()) for _ in range(2)]
            silent = [InProcessSeat(runtime.stopwatch, lambda *_: None) for _ in range(2)]
            other_table = asyncio.create_task(play_block(matches, silent, {}, lambda _: None))
            await play_block(matches, quick, {}, lambda _: None)
            assert not blocked
            other_table.cancel()
            await asyncio.wait([other_table])
            await play_block(matches, quick, {}, lambda _: None)
            assert blocked

    asyncio.run(run())
