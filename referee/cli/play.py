"""`referee play`."""

from functools import partial
from typing import Any

import click

from referee.cli.flags import from_flag, language_flag, match_flags, match_keys
from referee.cli.output import notify


@click.command()
@click.argument("game", default="epervier")
@click.argument("bots", nargs=-1, metavar="[BOT]...")
@click.option("--seed", metavar="N", help="Fix the dice.  [default: drawn at random]")
@click.option("--in-order", is_flag=True, help="Take seat 1, with no seating roll.")
@from_flag
@language_flag
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@match_flags
def play(
    game: str,
    bots: tuple[str, ...],
    seed: str | None,
    in_order: bool,
    start: str | None,
    language: str,
    no_browser: bool,
    **flags: Any,
) -> None:
    """Play GAME yourself, in a browser, against the BOTs. The default opponent is greedy, if the game has it.

    The clock applies only to the bots.
    """
    import threading
    import webbrowser

    from referee.report.terminal.matches import plain_console, show_match
    from referee.runtime.event_loop import run_to_completion
    from referee.tools.human_play import HumanMatch

    def show_address(url: str) -> None:
        click.echo(f"Play at {url}")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    match = HumanMatch(game, bots, match_keys(flags), language, notify, start)
    show_result = partial(show_match, plain_console(), match.config.rules)
    run_to_completion(match.play(seed, in_order, show_address, show_result))
