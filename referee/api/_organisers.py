"""The ways in of an organiser's commands: `serve`, `close`, `extend` and `withdraw`."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from referee.arena.extensions import extend_by, extend_until
from referee.arena.final_size import final_forecast
from referee.arena.server.options import ServerOptions
from referee.inputs.errors import located
from referee.runtime.event_loop import run_to_completion
from referee.store.arena_state import ArenaState
from referee.store.deadlines import Deadlines
from referee.store.entrants import Entrant, Entrants, Version
from referee.store.finals import final_folder
from referee.store.opening import open_store
from referee.tournament.forecast import Forecast

__all__ = [
    "ServerOptions",
    "close_arena",
    "extend_deadline",
    "host_arena",
    "reopen_arena",
    "withdraw_as_organiser",
]


class CalledFinal(NamedTuple):
    """The final that an arena is to play."""

    number: int
    folder: Path
    was_called_already: bool
    forecast: Forecast | None
    """None if only the running arena can tell its size."""


class Closing(NamedTuple):
    """What follows from the closing of an arena."""

    open_extensions: int
    final: CalledFinal | None


class Extension(NamedTuple):
    """An entrant's own deadline."""

    entrant: str
    until: datetime | None
    called_final: int | None
    """The number of a final that has been called already, and does not wait for it."""


def host_arena(file: Path, out: Path, options: ServerOptions, on_notice: Callable[[str], None]) -> None:
    """Serve until it is interrupted."""
    from referee.arena.server.arena import serve_arena  # only this command needs the servers

    run_to_completion(serve_arena(file, out, options, on_notice))


def close_arena(out: Path, *, final: bool, again: bool, no_wait: bool) -> Closing:
    with open_store(out) as store:
        state = ArenaState(store)
        earlier = state.final_number
        state.close(call_final=final, again=again)
        if no_wait:
            state.stop_waiting()
        open_extensions = sum(until > datetime.now(UTC) for until in Deadlines(store).extensions().values())
        if not (final and (number := state.final_number)):
            return Closing(open_extensions, None)
        called = CalledFinal(number, final_folder(out, number), number == earlier, final_forecast(store))
        return Closing(open_extensions, called)


def reopen_arena(out: Path) -> None:
    with open_store(out) as store:
        Deadlines(store).reopen()


def extend_deadline(out: Path, name: str, *, until: str | None, hours: float | None) -> Extension:
    """With neither a time nor hours, the entrant's extension is taken back."""
    with open_store(out) as store:
        entrant, end = Entrants(store).named(name), None
        if hours:
            end = extend_by(store, entrant, hours)
        elif until is not None:
            with located("--until: "):
                end = extend_until(store, entrant, until)
        else:
            Deadlines(store).extend(entrant, None)
        return Extension(entrant.name, end, ArenaState(store).final_number)


def withdraw_as_organiser(out: Path, bot: str) -> tuple[Entrant, Version]:
    with open_store(out) as store, store.transaction():
        return Entrants(store).withdraw(bot)
