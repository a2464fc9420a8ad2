"""`referee close`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from referee.cli.flags import arena_folder_flag
from referee.cli.output import notify
from referee.inputs.errors import InputError
from referee.inputs.text import count

if TYPE_CHECKING:
    from referee.store.store import Store


@click.command()
@arena_folder_flag
@click.option(
    "--final", is_flag=True, help="Also stop the ladder, and play the tournament file once, on new deals."
)
@click.option("--again", is_flag=True, help="With --final: play a new final, though one has been called.")
@click.option(
    "--no-wait", is_flag=True, help="With --final: leave out uploads that the machine cannot check."
)
@click.option("--reopen", is_flag=True, help="Accept submissions again, and go back to the ladder.")
def close(out: Path, final: bool, again: bool, no_wait: bool, reopen: bool) -> None:
    """Close an arena's submissions. If the arena is running, this takes effect at once."""
    from datetime import UTC, datetime

    from referee.store.arena_state import ArenaState
    from referee.store.deadlines import Deadlines
    from referee.store.finals import final_folder
    from referee.store.opening import open_store

    if again and not final:
        raise InputError("--again goes with --final")
    if no_wait and not final:
        raise InputError("--no-wait goes with --final")
    if final and reopen:
        raise InputError("give --final or --reopen, not both")
    with open_store(out) as store:
        state, deadlines = ArenaState(store), Deadlines(store)
        earlier = state.final_number
        if reopen:
            deadlines.reopen()
        else:
            state.close(call_final=final, again=again)
        if no_wait:
            state.stop_waiting()
        number, size = state.final_number, _size_of_final(store) if final else ""
        extensions = sum(until > datetime.now(UTC) for until in deadlines.extensions().values())
    click.echo("Submissions are open." if reopen else "Submissions are closed.")
    if extensions and not reopen:
        notify(
            f"{count(extensions, 'entrant')} may still submit by an extension"
            + ("; the final does not wait." if final else ".")
        )
    if final and number:
        click.echo(f"While the arena runs, it plays the final into {out / 'final'}.")
        click.echo(size)
        notify(
            f"That is final {number}, which is kept in {final_folder(out, number)}."
            + (" It had been called already; --again plays another." if number == earlier else "")
        )


def _size_of_final(arena: "Store") -> str:
    from referee.arena.final_size import final_forecast
    from referee.report.terminal.runs import describe_forecast

    forecast = final_forecast(arena)
    return (
        describe_forecast(forecast) if forecast else "Its log gives the final's size before the first match."
    )
