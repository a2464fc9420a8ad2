"""`referee play`."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from referee.cli.flags import from_flag, language_flag, match_flags, match_keys
from referee.cli.output import notify


@click.command()
@click.argument("game", required=False)
@click.argument("bots", nargs=-1, metavar="[BOT]...")
@click.option("--seed", metavar="N", help="Fix the first match's dice.  [default: drawn at random]")
@click.option("--in-order", is_flag=True, help="Take seat 1, with no seating roll.")
@from_flag
@language_flag
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The page's port.  [default: any free one]",
)
@click.option(
    "--records",
    type=click.Path(file_okay=False, path_type=Path),
    default="records",
    show_default=True,
    metavar="DIR",
    help="The folder to save finished matches in.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@match_flags
def play(
    game: str | None,
    bots: tuple[str, ...],
    seed: str | None,
    in_order: bool,
    start: str | None,
    language: str,
    port: int,
    records: Path,
    no_browser: bool,
    **flags: Any,
) -> None:
    """Play GAME yourself, in a browser, against the BOTs. The default opponent is greedy, if the game has it.

    With no GAME, a page lets you choose. The clock applies only to the bots. It runs until you press Ctrl-C.
    """
    import threading
    import webbrowser

    from referee.api._play import serve_play_page

    def show_address(url: str) -> None:
        click.echo(f"Play at {url}")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve_play_page(
            game,
            bots,
            match_keys(flags),
            seed=seed,
            in_order=in_order,
            start=start,
            language=language,
            port=port,
            records=records,
            on_address=show_address,
            on_match=lambda record: record.show(),
            on_notice=notify,
        )
