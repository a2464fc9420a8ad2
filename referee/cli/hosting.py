"""`referee serve`, `referee invite` and `referee close`: an organiser's commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from referee.cli.terms import warn_of_sandbox
from referee.inputs.errors import InputError, located

if TYPE_CHECKING:
    from referee.arena.server import Hosting

_FILE = click.Path(dir_okay=False, path_type=Path)
_out = click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="The arena's folder."
)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@_out
@click.option("--listen", default="127.0.0.1:50051", show_default=True, metavar="ADDR", help="For gRPC.")
@click.option("--web", metavar="ADDR", help="For the site.  [default: the next port]")
@click.option(
    "--self-signed", is_flag=True, help="TLS by the arena's own certificate, which each token pins."
)
@click.option("--tls-cert", type=_FILE, help="TLS by this certificate chain.")
@click.option("--tls-key", type=_FILE, help="Its key.")
@click.option("--insecure", is_flag=True, help="Allow an address beyond loopback without TLS.")
@click.option("--allow-unsandboxed-uploads", is_flag=True, help="Run entrants' code even with no sandbox.")
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Matches at a time.  [default: cores - 1]"
)
def serve(file: Path, out: Path, **flags: Any) -> None:
    """Host an arena: entrants submit bots, and a ladder plays them without end."""
    import logging
    from contextlib import suppress

    from referee.arena.server import Arena
    from referee.cli.running import announce_build, until_interrupted
    from referee.tournament.field import build_field, find_field
    from referee.tournament.file import read_tournament
    from referee.tournament.store import open_store

    tournament, hosting = read_tournament(file), _hosting(flags)
    field = find_field(tournament)
    warn_of_sandbox(tournament.terms)
    if tournament.form.seed is not None:
        click.echo(
            "The file's seed is not used: entrants must not be able to know an arena's dice.", err=True
        )
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("referee").setLevel(logging.INFO)
    with open_store(out, create=True, claim=True) as store, suppress(KeyboardInterrupt):
        if flags["self_signed"]:
            from dataclasses import replace

            from referee.arena.tls import own_certificate

            hosting = replace(hosting, certificate=own_certificate(out))
        until_interrupted(build_field(tournament, field, out, announce_build))
        until_interrupted(Arena(tournament, field, store, hosting).run())
    click.echo("The arena has stopped. Start it again to go on.", err=True)


def _hosting(flags: dict[str, Any]) -> "Hosting":
    from referee.arena.server import Hosting
    from referee.arena.tls import Address, Certificate

    chain, key = flags["tls_cert"], flags["tls_key"]
    if bool(chain) != bool(key) or (chain and flags["self_signed"]):
        raise InputError("for TLS give both --tls-cert and --tls-key, or else --self-signed")
    certificate = Certificate(chain, key) if chain else None
    if certificate:
        certificate.check()
    listen, web = Address.parse(flags["listen"]), Address.parse(flags["web"]) if flags["web"] else None
    for address in filter(None, (listen, web)):
        if not (address.is_loopback or certificate or flags["self_signed"] or flags["insecure"]):
            raise InputError(
                f"{address} is beyond loopback, where tokens would travel in clear; "
                "add --self-signed, or --tls-cert and --tls-key, or --insecure"
            )
    return Hosting(listen, web, certificate, flags["jobs"], flags["allow_unsandboxed_uploads"])


@click.command()
@click.argument("name", required=False)
@_out
@click.option(
    "--list", "class_list", type=_FILE, help="Invite a class from a CSV file, and print names and tokens."
)
@click.option(
    "--renew", is_flag=True, help="Give a new token to someone who has one. The old one stops working."
)
@click.option("--revoke", is_flag=True, help="Cancel the token, and take the entrant's bots off the ladder.")
def invite(name: str | None, out: Path, class_list: Path | None, renew: bool, revoke: bool) -> None:
    """Print a token for the entrant NAME. It is stored hashed, so it is shown only this once."""
    import csv
    import sys

    from referee.arena.class_list import read_class_list
    from referee.arena.registry import Registry
    from referee.arena.tls import own_certificate
    from referee.players.building.manifest import check_name
    from referee.report.exports.tables import csv_cell
    from referee.report.text import printable
    from referee.tournament.store import open_store

    if name and name.lower().endswith(".csv") and not class_list:
        class_list, name = Path(name), None
    if (name is None) == (class_list is None):
        raise InputError("give either a NAME or --list FILE")
    with located("NAME: " if name is not None else ""):
        names = read_class_list(class_list) if class_list else [check_name(name or "")]
    if not (revoke or out.exists()):
        click.echo(f"{out} is a new arena's folder.", err=True)
    with open_store(out, create=not revoke) as store, store.transaction():
        registry, pin = Registry(store), own_certificate(out).pin
        if revoke:
            for entrant in names:
                registry.revoke(entrant)
            click.echo(printable(f"Revoked: {', '.join(names)}"), err=True)
            return
        known = [entrant for entrant in names if registry.is_invited(entrant) and not renew]
        if known and not class_list:
            raise InputError(f"{known[0]} has a token already; --renew replaces it")
        tokens = {entrant: f"{registry.invite(entrant)}.{pin}" for entrant in names if entrant not in known}
    if known:
        click.echo(printable(f"These keep the tokens that they have: {', '.join(known)}"), err=True)
    rows = [("name", "token"), *((csv_cell(n), token) for n, token in tokens.items())]
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows if class_list else [tokens.values()])


@click.command()
@_out
@click.option(
    "--final", is_flag=True, help="Also stop the ladder, and play the tournament file once, on new deals."
)
@click.option("--reopen", is_flag=True, help="Take submissions, and play the ladder, again.")
def close(out: Path, final: bool, reopen: bool) -> None:
    """Close an arena's submissions. A running arena follows at once."""
    from referee.tournament.store import open_store

    if final and reopen:
        raise InputError("give --final or --reopen, not both")
    with open_store(out) as store, store.transaction():
        store.set_fact("closed", not reopen)
        if reopen:
            store.set_fact("final", None)
        elif final and not store.fact("final"):  # each final has a number, and deals, of its own
            store.set_fact("finals", number := (store.fact("finals") or 0) + 1)
            store.set_fact("final", number)
    click.echo("Submissions are open." if reopen else "Submissions are closed.")
    if final:
        click.echo(f"While the arena runs, it plays the final into {out / 'final'}.")
