"""`referee standings`."""

from typing import Any

import click

from referee.cli.flags import arena_client, client_flags


@click.command()
@client_flags("--from", needs_token=False)
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON, in the shape of results.json.")
def standings(as_json: bool, **flags: Any) -> None:
    """Show an arena's standings. A token is needed only if the arena has a self-signed certificate."""
    from referee.api._entrants import Results, fetch_standings
    from referee.report.terminal.matches import plain_console
    from referee.report.terminal.standings import show_standings

    text = fetch_standings(arena_client(flags))
    if as_json:
        click.echo(text, nl=False)
    else:
        show_standings(plain_console(), Results.model_validate_json(text))
