"""`referee invite`."""

from pathlib import Path
from typing import Any

import click

from referee.cli.class_lists import list_flags, notify_all, print_csv
from referee.cli.flags import FILE, PATH, arena_folder_flag
from referee.inputs.errors import InputError, located

_LIST_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


@click.command()
@click.argument("name", required=False)
@arena_folder_flag
@click.option(
    "--list",
    "list_file",
    type=FILE,
    help="Invite a class from a CSV file or a workbook, and print names and tokens.",
)
@list_flags
@click.option("--teams", is_flag=True, help="The members of each group on the list share a bot and a grade.")
@click.option("--organiser", is_flag=True, help="Print the token for the organiser's page.")
@click.option(
    "--from", "first", type=PATH, metavar="DIR", help="Accept the tokens of the arena in this folder."
)
@click.option(
    "--renew", is_flag=True, help="Give a new token to someone who has one. The old one stops working."
)
@click.option("--revoke", is_flag=True, help="Cancel the token, and take the entrant's bots off the ladder.")
def invite(
    name: str | None,
    out: Path,
    list_file: Path | None,
    match_file: Path | None,
    teams: bool,
    organiser: bool,
    first: Path | None,
    renew: bool,
    revoke: bool,
    **flags: Any,
) -> None:
    """Print a token for the entrant NAME. Only its hash is stored, so it cannot be shown again."""
    from referee.api._classes import check_name, invitations, read_list, share_tokens, tokens_csv

    if name and name.lower().endswith(_LIST_SUFFIXES) and not list_file:
        list_file, name = Path(name), None
    if [name is not None, list_file is not None, organiser, first is not None].count(True) != 1:
        raise InputError("give either a NAME or --list FILE, or else --organiser or --from DIR")
    if first and revoke:
        raise InputError("--from cannot be used with --revoke")
    if (teams or match_file) and not list_file:
        raise InputError("--teams and --match need --list FILE")
    class_list = read_list(list_file, flags, notify_all)
    with located("NAME: "):
        name = None if name is None else check_name(name)

    if revoke:
        if organiser:
            invitations.revoke_organiser(out)
            revoked = ["the organiser's token"]
        elif name:
            revoked = [invitations.revoke_entrant(out, name)]
        elif class_list:
            revoked = invitations.revoke_class(out, class_list, match_file)
        notify_all([f"Revoked: {', '.join(revoked)}"])
        return
    if not out.exists() and not first:
        notify_all([f"{out} is a new arena's folder."])
    if first:
        notify_all(share_tokens(first, out, renew))
    elif organiser:
        click.echo(invitations.invite_organiser(out, renew))
    elif name:
        click.echo(invitations.invite_entrant(out, name, renew))
    elif class_list:
        in_teams = teams or bool(flags["group_column"])
        invited, notices = invitations.invite_class(out, class_list, match_file, renew, in_teams)
        notify_all(notices)
        print_csv(tokens_csv(invited, class_list))
