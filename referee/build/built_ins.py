"""The built-in bots that the installed games offer."""

import difflib
from collections.abc import Callable
from typing import NamedTuple

from referee.bots import RANDOM_NAME, RANDOM_TARGET
from referee.build.manifest import Manifest
from referee.game.contract import Rules
from referee.game.plugin import BuiltInBot, Game
from referee.game.registry import DEFAULT_GAMES, find_game, game_names, installed_games
from referee.game.secrets import keeps_secrets, shows_its_chances
from referee.inputs.errors import InputError
from referee.inputs.values import fold, quote
from referee.translations.message import Message

_RANDOM = BuiltInBot(RANDOM_TARGET, version=1)
_SEARCH_NAME, _SEARCH_TARGET = "search", "referee.bots.monte_carlo:MonteCarloBot"
_COMMAND = ["{python}", "-P", "-m", "referee.bots"]


class BuiltIn(NamedTuple):
    """How to run a built-in bot."""

    name: str
    manifest: Manifest
    version: str
    """It stands for the hash of the bot's files."""
    refusal: Callable[[Rules], Message | None] | None


def find_built_in(typed: str, game: str | None) -> BuiltIn | None:
    """None if no built-in bot has that name. Raises `InputError` for a `FAMILY:BOT` that the family lacks."""
    name = fold(typed)
    prefix, colon, _ = name.partition(":")
    family = installed_games().families.get(prefix) if colon and prefix in game_names() else None
    if family is None:
        return built_in_bots(game).get(name)
    bots = family.bots()
    spellings = {fold(own): own for own in bots}
    if name in spellings:
        return _built_in(spellings[name], bots[spellings[name]], [f"{prefix}:*"])
    endings = {own.partition(":")[2]: spelling for own, spelling in spellings.items()}
    if close := difflib.get_close_matches(name.partition(":")[2][:80], endings, n=1, cutoff=0.7):
        raise InputError(
            Message("built_ins.misspelt", family=prefix, bot=quote(typed), close=endings[close[0]])
        )
    raise InputError(Message("built_ins.unknown", family=prefix, bot=quote(typed)))


def built_in_bots(game: str | None) -> dict[str, BuiltIn]:
    """The built-in bots by name, set up for that game, or else for every game that they play.

    The default games' bots are always listed, so that `greedy` never turns into the name of a folder.
    """
    if game is None:
        games = list(installed_games().games.values())
    else:
        games = [find_game(name) for name in (game, *DEFAULT_GAMES)]
    found = {RANDOM_NAME: _built_in(RANDOM_NAME, _RANDOM, ["*"])}
    for name in dict.fromkeys(name for offering in games for name in offering.bots):
        playing = {offering.name: offering.bots[name] for offering in games if name in offering.bots}
        for_any_game = BuiltInBot(name, max(bot.version for bot in playing.values()))
        found[name] = _built_in(name, for_any_game, list(playing))
    if game is not None:
        found |= {name: _built_in(name, bot, [games[0].name]) for name, bot in _bots_of(games[0]).items()}
    return found


def bots_that_play(rules: Rules) -> list[str]:
    """The names of the built-in bots that can play under these rules."""
    return [
        name
        for name, bot in built_in_bots(rules.name).items()
        if bot.manifest.plays(rules.name) and not (bot.refusal and bot.refusal(rules))
    ]


def built_in_names(game: Game) -> list[str]:
    """The bots that play the game, as far as can be told without its options."""
    return [RANDOM_NAME, *(game.bots if game.rules.has_secrets else _bots_of(game))]


def _bots_of(game: Game) -> dict[str, BuiltInBot]:
    """Its own, and the general `search` unless it has one of that name."""
    bots = dict(game.bots)
    bots.setdefault(_SEARCH_NAME, BuiltInBot(_SEARCH_TARGET, 1, (game.name,), _search_refusal))
    return bots


def _search_refusal(rules: Rules) -> Message | None:
    if keeps_secrets(rules):
        return Message("built_ins.needs_whole_state")
    return None if shows_its_chances(rules) else Message("built_ins.unshown_chance")


def _built_in(name: str, bot: BuiltInBot, games: list[str]) -> BuiltIn:
    manifest = Manifest(run=[*_COMMAND, bot.target, *bot.arguments], transport="stdio", games=games)
    return BuiltIn(name, manifest, f"{name}-{bot.version}", bot.refusal)
