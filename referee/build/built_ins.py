"""The built-in bots that the installed games offer."""

from typing import NamedTuple

from referee.bots import RANDOM_NAME, RANDOM_TARGET
from referee.build.manifest import Manifest
from referee.game.plugin import BuiltInBot
from referee.game.registry import DEFAULT_GAMES, find_game, installed_games

_RANDOM = BuiltInBot(RANDOM_TARGET, version=1)
_COMMAND = ["{python}", "-P", "-m", "referee.bots"]


class BuiltIn(NamedTuple):
    """How to run a built-in bot."""

    manifest: Manifest
    version: str
    """It stands for the hash of the bot's files."""


def built_in_bots(game: str | None) -> dict[str, BuiltIn]:
    """The built-in bots by name, set up for that game, or else for every game that they play.

    The default games' bots are always listed, so that `greedy` never turns into the name of a folder.
    """
    if game is None:
        games = list(installed_games().games.values())
    else:
        games = [find_game(name) for name in (game, *DEFAULT_GAMES)]
    found = {RANDOM_NAME: _built_in(RANDOM_NAME, _RANDOM.target, _RANDOM.version, ["*"])}
    for name in dict.fromkeys(name for offering in games for name in offering.bots):
        playing = {offering.name: offering.bots[name] for offering in games if name in offering.bots}
        if game is not None and games[0].name in playing:
            bot = playing[games[0].name]
            found[name] = _built_in(name, bot.target, bot.version, [games[0].name])
        else:
            found[name] = _built_in(name, name, max(bot.version for bot in playing.values()), list(playing))
    return found


def _built_in(name: str, target: str, version: int, games: list[str]) -> BuiltIn:
    return BuiltIn(Manifest(run=[*_COMMAND, target], transport="stdio", games=games), f"{name}-{version}")
