"""The ways in of an entrant's commands: `submit`, `connect`, `standings`, `download` and `withdraw`."""

from collections.abc import Callable

from referee.arena.client.calls import download_records, fetch_standings, submit_bot, withdraw_bot
from referee.arena.client.channel import ArenaClient
from referee.authoring.check_steps import describe_step
from referee.build.sources import named_source
from referee.runtime.event_loop import run_to_completion
from referee.tournament.results import Results

__all__ = [
    "ArenaClient",
    "Results",
    "connect_bot",
    "describe_step",
    "download_records",
    "fetch_standings",
    "submit_bot",
    "withdraw_bot",
]


def connect_bot(client: ArenaClient, bot: str, on_log: Callable[[str], None]) -> None:
    """Play the bot in the arena from this machine, until it is interrupted."""
    from referee.arena.client.relay import relay_bot  # only this command starts a bot

    run_to_completion(relay_bot(named_source(bot), client, on_log))
