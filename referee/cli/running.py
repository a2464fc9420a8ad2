"""Runs a command's coroutine so that Ctrl-C and SIGTERM unwind it in good order."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

import click

from referee.report.text import printable, printable_lines

T = TypeVar("T")


def until_interrupted(work: Coroutine[Any, Any, T]) -> T:
    """Raises `KeyboardInterrupt` once the work has cleaned up after a signal. More signals change nothing."""

    async def guarded() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None

        def interrupt(*_: object) -> None:
            if not loop.is_closed():
                loop.call_soon_threadsafe(lambda: task.cancelling() or task.cancel())

        for number in before:
            signal.signal(number, interrupt)
        return await work

    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def announce_build(bot: str) -> None:
    click.echo(f"Building {printable(bot)}", err=True)


def echo_log(text: str) -> None:
    click.echo(printable_lines(text), nl=False, err=True)
