"""A worker process: reads blocks on its input, plays them, and writes each match as it ends.

Matches are spread over processes, not threads, because a thread that waits for the interpreter's lock would
charge its wait to a bot. The end of the input, however it comes, stops the worker and its bots.
"""

import asyncio
import gc
import os
import pickle
import signal
import threading
import traceback
from contextlib import suppress
from typing import BinaryIO

from referee.game.blame import whose_bug
from referee.inputs.errors import InputError, MachineError
from referee.match.record import Record
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.match_runner import play_block
from referee.runtime.seats.process_seat import ProcessSeat
from referee.store.stored_match import StoredMatch, pack
from referee.workers.pool import Block, Deliver, claim_standard_output, frame

_QUICK_MS = 1.5
_SENDING_DELAY_S = 0.05


async def play(runtime: BotRuntime, block: Block, deliver: Deliver) -> None:
    def report(record: Record) -> None:
        deliver(pack(record))
        all_are_quick = all(seat.total_ms < _QUICK_MS * seat.decisions for seat in record.result.thinking)
        runtime.share_one_core(all_are_quick and record.scheduled is not block.matches[-1])

    limits = block.matches[0].config.limits
    runtime.secrets.update(block.secrets)
    runtime.cache_user.use_only(folder for program in block.programs for folder in program.readable)
    seats = [ProcessSeat(runtime, program, limits) for program in block.programs]
    on_live_update = deliver if block.is_live else None
    await play_block(
        block.matches, seats, runtime.containment(limits), report, on_live_update, parameters=block.parameters
    )
    runtime.cache_user.use_only(())


async def _work(requests: BinaryIO, reports: BinaryIO) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    blocks: asyncio.Queue[bytes] = asyncio.Queue()
    sending: asyncio.Task[None] | None = None

    def read_blocks() -> None:
        with suppress(RuntimeError):  # the loop has closed
            while size := int.from_bytes(requests.read(4)):
                loop.call_soon_threadsafe(blocks.put_nowait, requests.read(size))
            loop.call_soon_threadsafe(task.cancel)

    async def send_soon() -> None:
        await asyncio.sleep(_SENDING_DELAY_S)
        with suppress(BrokenPipeError):  # the run has died, which also ends the input
            reports.flush()

    def report_now(message: StoredMatch | LiveUpdate | None) -> None:
        reports.write(frame(message))
        reports.flush()

    def report_soon(message: StoredMatch | LiveUpdate) -> None:
        """Matches that end soon after each other are sent together, so that the run wakes only once."""
        nonlocal sending
        reports.write(frame(message))
        if sending is None or sending.done():
            sending = asyncio.create_task(send_soon())

    threading.Thread(target=read_blocks, daemon=True).start()
    async with BotRuntime() as runtime:
        # The work of reading a flood is done on the flooder's core, and not on another table's.
        runtime.on_flood = lambda: runtime.share_one_core(True)
        while True:
            block: Block = pickle.loads(await blocks.get())
            await play(runtime, block, report_now if block.is_live or block.is_retry else report_soon)
            report_now(None)


def collect_garbage_rarely() -> None:
    """Imported objects and most cached ones are never freed, so looking through them is wasted time."""
    gc.freeze()
    gc.set_threshold(20_000)


if __name__ == "__main__":
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, lambda *_: None)  # on Windows Ctrl-C reaches every process of the console
    reports = claim_standard_output()
    with suppress(asyncio.CancelledError, BrokenPipeError):
        try:
            asyncio.run(_work(os.fdopen(os.dup(0), "rb"), reports))
        except (InputError, MachineError, OSError) as error:
            reports.write(frame(str(error)))
        except Exception as error:
            traceback.print_exc()
            reports.write(frame(f"{error!r}, which is a bug in {whose_bug(error)}"))
        reports.flush()
    os._exit(0)  # the reading thread may hold a lock that an orderly exit would wait for
