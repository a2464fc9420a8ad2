"""A worker process: it is sent blocks, plays them, and sends back each match as it ends.

Matches are spread over processes, not threads, because a thread that waits for the interpreter's lock would
charge its wait to a bot. The end of the input, however it comes, stops the worker and its bots.
"""

import asyncio
import gc
import pickle
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from referee.game.blame import whose_bug
from referee.inputs.errors import InputError, MachineError
from referee.match.record import Record
from referee.runtime.bot_runtime import BotRuntime
from referee.runtime.live_updates import LiveUpdate
from referee.runtime.match_runner import play_block
from referee.runtime.seats.factory import new_seat
from referee.store.stored_match import StoredMatch, pack
from referee.workers.helper_main import Parent
from referee.workers.pool import Block, Deliver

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
    seats = [new_seat(runtime, program, limits) for program in block.programs]
    on_live_update = deliver if block.is_live else None
    await play_block(
        block.matches, seats, runtime.containment(limits), report, on_live_update, parameters=block.parameters
    )
    runtime.cache_user.use_only(())


class _Reports:
    """Matches that end soon after each other are sent together, so that the run wakes only once."""

    def __init__(self, parent: Parent) -> None:
        self._parent = parent
        self._waiting: list[StoredMatch | LiveUpdate] = []

    def send_soon(self, report: StoredMatch | LiveUpdate) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(_SENDING_DELAY_S, self.flush)
        self._waiting.append(report)

    def send_now(self, report: StoredMatch | LiveUpdate) -> None:
        self._parent.send([report])

    def flush(self) -> None:
        if self._waiting:
            self._parent.send(self._waiting)
            self._waiting = []


async def _work(parent: Parent) -> None:
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task is not None
    blocks: asyncio.Queue[bytes] = asyncio.Queue()
    reports = _Reports(parent)

    def in_loop(function: Callable[..., object], *arguments: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(function, *arguments)

    parent.listen(partial(in_loop, blocks.put_nowait), partial(in_loop, task.cancel))
    async with BotRuntime() as runtime:
        # The work of reading a flood is done on the flooder's core, and not on another table's.
        runtime.on_flood = lambda: runtime.share_one_core(True)
        while True:
            block: Block = pickle.loads(await blocks.get())
            try:
                await play(
                    runtime, block, reports.send_now if block.is_live or block.is_retry else reports.send_soon
                )
            finally:
                reports.flush()
            parent.send(None)


def collect_garbage_rarely() -> None:
    """Imported objects and most cached ones are never freed, so looking through them is wasted time."""
    gc.freeze()
    gc.set_threshold(20_000)


def serve(parent: Parent) -> None:
    collect_garbage_rarely()
    try:
        with suppress(asyncio.CancelledError):
            asyncio.run(_work(parent))
    except (InputError, MachineError, OSError) as error:
        parent.send(str(error))
    except Exception as error:
        traceback.print_exc()
        parent.send(f"{error!r}, which is a bug in {whose_bug(error)}")
