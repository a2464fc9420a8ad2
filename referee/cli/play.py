"""`referee play`."""

from typing import Any

import click

from referee.cli.terms import read_terms, terms_flags, warn_of_sandbox

_LAST_LOOK_S = 30


@click.command()
@click.argument("game", default="epervier")
@click.argument("bots", nargs=-1, metavar="[BOT]...")
@click.option("--seed", metavar="N", help="Fixes the dice.  [default: drawn]")
@click.option("--in-order", is_flag=True, help="Take seat 1, with no seating roll.")
@click.option(
    "--language", type=click.Choice(["en", "fr"], case_sensitive=False), default="en", help="The page's."
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@terms_flags
def play(
    game: str,
    bots: tuple[str, ...],
    seed: str | None,
    in_order: bool,
    language: str,
    no_browser: bool,
    **flags: Any,
) -> None:
    """Play GAME yourself, in a browser. The other seats are the BOTs', by default greedy's.

    The clock is for the bots alone.
    """
    import asyncio
    import threading
    import webbrowser
    from contextlib import suppress

    from referee.arena.http import listen, serving
    from referee.arena.person import Person
    from referee.arena.tls import Address
    from referee.cli.running import until_interrupted
    from referee.cli.seating import read_players
    from referee.match import dice
    from referee.report.site.rendering import words
    from referee.report.terminal import plain_console, show_match
    from referee.tournament.single import Guest, Single

    terms = read_terms(game, len(bots) + 1 if bots else None, flags)
    rivals = read_players(bots or ["greedy"] * (terms.rules.seats - 1))
    warn_of_sandbox(terms)

    async def run() -> None:
        person = Person(language)
        you = Guest(
            words(language)["play"]["you"], lambda host, number: person.take_seat(host.stopwatch, number)
        )
        async with serving(person.app(), listen(Address("127.0.0.1", 0))) as url:
            click.echo(f"Play at {url}{person.path}/")
            if not no_browser:
                threading.Thread(target=webbrowser.open, args=[f"{url}{person.path}/"], daemon=True).start()
            single = Single(terms, on_start=lambda match: setattr(person, "match", match))
            record = await single.play([you, *rivals], seed or dice.draw_seed(), in_order)
            show_match(plain_console(), terms.rules, record.result)
            with suppress(TimeoutError):
                await asyncio.wait_for(person.has_seen_the_end.wait(), _LAST_LOOK_S)

    until_interrupted(run())
