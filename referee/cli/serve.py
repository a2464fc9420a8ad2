"""`referee serve`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from referee.cli.flags import FILE, PATH, arena_folder_flag
from referee.cli.output import notify


@click.command()
@click.argument("file", type=PATH)
@arena_folder_flag
@click.option(
    "--listen", default="127.0.0.1:50051", show_default=True, metavar="ADDR", help="The gRPC address."
)
@click.option("--web", metavar="ADDR", help="The site's address.  [default: the port after --listen's]")
@click.option(
    "--self-signed", is_flag=True, help="Use TLS with the arena's own certificate, which each token pins."
)
@click.option("--tls-cert", type=FILE, help="Use TLS with the certificate chain in this file.")
@click.option("--tls-key", type=FILE, help="The private key of --tls-cert.")
@click.option("--insecure", is_flag=True, help="Allow other machines to connect without TLS.")
@click.option("--allow-unsandboxed-uploads", is_flag=True, help="Run entrants' code even with no sandbox.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many matches to play at a time.  [default: one fewer than the cores]",
)
def serve(file: Path, out: Path, listen: str, web: str | None, **flags: Any) -> None:
    """Host an arena for the tournament in FILE: entrants submit bots, and a ladder keeps playing them."""
    import logging

    from referee.api._organisers import ServerOptions, host_arena
    from referee.inputs.address import Address

    options = ServerOptions(Address.parse(listen), Address.parse(web) if web else None, **flags)
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    logging.getLogger("referee").setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        host_arena(file, out, options, notify)
    notify("The arena has stopped. Start it again to go on.")
