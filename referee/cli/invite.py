"""`referee invite`."""

import sys
from pathlib import Path

import click

from referee.cli.flags import FILE, arena_folder_flag
from referee.cli.output import notify
from referee.inputs.errors import InputError, located
from referee.inputs.text import printable


@click.command()
@click.argument("name", required=False)
@arena_folder_flag
@click.option(
    "--list", "class_list", type=FILE, help="Invite a class from a CSV file, and print names and tokens."
)
@click.option(
    "--renew", is_flag=True, help="Give a new token to someone who has one. The old one stops working."
)
@click.option("--revoke", is_flag=True, help="Cancel the token, and take the entrant's bots off the ladder.")
def invite(name: str | None, out: Path, class_list: Path | None, renew: bool, revoke: bool) -> None:
    """Print a token for the entrant NAME. Only its hash is stored, so it cannot be shown again."""
    import csv

    from referee.arena.server.class_list import read_class_list
    from referee.arena.server.invitations import invite_entrants, revoke_entrants
    from referee.build.manifest import check_name
    from referee.report.exports.tables import csv_cell

    if name and name.lower().endswith(".csv") and not class_list:
        class_list, name = Path(name), None
    if (name is None) == (class_list is None):
        raise InputError("give either a NAME or --list FILE")
    with located("NAME: " if name is not None else ""):
        names = read_class_list(class_list) if class_list else [check_name(name or "")]
    if revoke:
        revoke_entrants(out, names)
        notify(printable(f"Revoked: {', '.join(names)}"))
        return
    if not out.exists():
        notify(f"{out} is a new arena's folder.")
    tokens, already_invited = invite_entrants(out, names, renew)
    if not class_list:
        if already_invited:
            raise InputError(f"{already_invited[0]} has a token already; --renew replaces it")
        click.echo(tokens[names[0]])
        return
    if already_invited:
        notify(printable(f"These keep the tokens that they have: {', '.join(already_invited)}"))
    rows = [("name", "token"), *((csv_cell(entrant), token) for entrant, token in tokens.items())]
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
