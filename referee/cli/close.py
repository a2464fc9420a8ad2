"""`referee close`."""

from pathlib import Path

import click

from referee.cli.flags import arena_folder_flag
from referee.cli.output import notify
from referee.inputs.errors import InputError
from referee.inputs.text import count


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
    from referee.api._organisers import close_arena, reopen_arena
    from referee.report.terminal.runs import describe_forecast

    if again and not final:
        raise InputError("--again goes with --final")
    if no_wait and not final:
        raise InputError("--no-wait goes with --final")
    if final and reopen:
        raise InputError("give --final or --reopen, not both")
    if reopen:
        reopen_arena(out)
        click.echo("Submissions are open.")
        return
    extensions, called = close_arena(out, final=final, again=again, no_wait=no_wait)
    click.echo("Submissions are closed.")
    if extensions:
        notify(
            f"{count(extensions, 'entrant')} may still submit by an extension"
            + ("; the final does not wait." if final else ".")
        )
    if called:
        click.echo(f"While the arena runs, it plays the final into {out / 'final'}.")
        unknown_size = "Its log gives the final's size before the first match."
        click.echo(describe_forecast(called.forecast) if called.forecast else unknown_size)
        notify(
            f"That is final {called.number}, which is kept in {called.folder}."
            + (" It had been called already; --again plays another." if called.was_called_already else "")
        )
