"""`referee close`."""

from pathlib import Path

import click

from referee.cli.flags import arena_folder_flag
from referee.inputs.errors import InputError


@click.command()
@arena_folder_flag
@click.option(
    "--final", is_flag=True, help="Also stop the ladder, and play the tournament file once, on new deals."
)
@click.option("--reopen", is_flag=True, help="Accept submissions again, and go back to the ladder.")
def close(out: Path, final: bool, reopen: bool) -> None:
    """Close an arena's submissions. If the arena is running, this takes effect at once."""
    from referee.store.arena_state import ArenaState
    from referee.store.opening import open_store

    if final and reopen:
        raise InputError("give --final or --reopen, not both")
    with open_store(out) as store:
        if reopen:
            ArenaState(store).reopen()
        else:
            ArenaState(store).close(call_final=final)
    click.echo("Submissions are open." if reopen else "Submissions are closed.")
    if final:
        click.echo(f"While the arena runs, it plays the final into {out / 'final'}.")
