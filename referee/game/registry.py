"""Finds the installed games, through the entry points of the group `referee.games`."""

import inspect
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib import metadata
from typing import NamedTuple

from referee.game.contract import Json, Rules
from referee.game.plugin import Game, GameFamily
from referee.inputs.errors import InputError, located
from referee.inputs.values import one_of, quote

GROUP = "referee.games"

DEFAULT_GAMES = ("epervier", "strategie")
"""The games of a bot whose manifest lists none. Stored manifests rely on it, so it never grows."""

_imported_by: dict[str, set[str]] = {}


class BrokenGameError(InputError):
    """A game is installed but cannot be loaded."""


class InstalledGames(NamedTuple):
    """All that the entry points give, each by its name."""

    games: dict[str, Game]
    families: dict[str, GameFamily]
    broken: dict[str, str]
    """What is wrong with each game that cannot be loaded."""


def find_game(name: object) -> Game:
    """Loads that game and no other. Letter case and accents do not matter."""
    return _find_game(name) if isinstance(name, str) else _find_game(quote(name))


def game_label(name: str) -> str:
    """What to call a game that may not be installed here, such as a remote arena's."""
    try:
        return find_game(name).label
    except InputError:
        return name


def game_names() -> list[str]:
    """The names of the entry points. Nothing is loaded."""
    return list(_entry_points())


def installed_games() -> InstalledGames:
    """Loads every game. One that is broken does not stop the others."""
    installed = InstalledGames({}, {}, {})
    for name in _entry_points():
        try:
            loaded = _load(name)
        except BrokenGameError as error:
            installed.broken[name] = str(error)
            continue
        if isinstance(loaded, Game):
            installed.games[name] = loaded
        else:
            installed.families[name] = loaded
    return installed


def games_of_protocol(protocol: str) -> list[str]:
    """The installed games that the engines of this protocol play."""
    installed = installed_games()
    games = list(installed.games.values())
    for family in installed.families.values():
        with suppress(InputError):  # its library is not installed
            games += map(family.game, family.members_with_notation())
    return [game.name for game in games if game.protocol == protocol]


def game_packages() -> dict[str, str]:
    """The top-level Python package of each game that is not part of the referee, by the game's name."""
    packages = {name: points[0].module.partition(".")[0] for name, points in _entry_points().items()}
    return {name: package for name, package in packages.items() if package != "referee"}


def modules_of_game(name: str) -> set[str]:
    """The top-level modules that loading this entry point imported, and those of its built-in bots."""
    loaded = _load(name)
    bots = loaded.bots if isinstance(loaded, Game) else loaded.bots()
    modules = [*_imported_by[name], *(bot.target.partition(":")[0] for bot in bots.values())]
    return {module.partition(".")[0] for module in modules}


def stored_rules(name: str, version: int, options: Json, seats: int) -> Rules:
    """The rules that a stored match was played under. Raises `InputError` if this referee lacks them."""
    with located("it was played with a game that is not available here: "):
        game = find_game(name).rules
    try:
        rules = game.configure_version(version, {**game.added_options, **options}, seats)
    except InputError as error:
        raise InputError(
            f"it was played with settings of {game.label} that this referee does not accept "
            f"({'; '.join(error.problems)}); if a newer release wrote it, upgrade the referee"
        ) from None
    if rules.version != version:
        raise InputError(
            f"it was played under version {version} of the {game.label} rules, "
            f"and this referee has version {rules.version}; upgrade it"
        )
    return rules


@cache
def _find_game(typed: str) -> Game:
    head, colon, member = typed.partition(":")
    name = one_of(head, _entry_points())
    loaded = _load(name)
    if isinstance(loaded, Game):
        if colon:
            raise InputError(f"{quote(typed)} is not known; did you mean {name}?")
        return loaded
    if not member.strip():
        raise InputError(f"{name} has many games; write {name}:NAME. `referee games {name}` lists them")
    return loaded.game(member.strip())


@cache
def _entry_points() -> dict[str, list[metadata.EntryPoint]]:
    found: dict[str, list[metadata.EntryPoint]] = {}
    for point in sorted(metadata.entry_points(group=GROUP), key=lambda point: point.name):
        found.setdefault(point.name, []).append(point)
    for name, points in found.items():
        # Another package cannot take over one of the referee's own games.
        found[name] = [point for point in points if point.module.startswith("referee.")] or points
    return found


@cache
def _load(name: str) -> Game | GameFamily:
    point, *others = _entry_points()[name]
    broken = f"the game {name} ({point.value}) is broken"
    if others:
        raise BrokenGameError(f"{broken}: {others[0].value} has the same name; uninstall one of them")
    modules_before = set(sys.modules)
    try:
        with redirect_stdout(sys.stderr):  # standard output may be carrying JSON
            loaded = point.load()
    except (Exception, SystemExit) as error:
        raise BrokenGameError(f"{broken}: {type(error).__name__}: {error}") from None
    _imported_by[name] = set(sys.modules) - modules_before
    if isinstance(loaded, GameFamily):
        return loaded
    game = loaded if isinstance(loaded, Game) else Game(loaded)
    if not (isinstance(game.rules, type) and issubclass(game.rules, Rules)):
        raise BrokenGameError(f"{broken}: it is neither a Game nor a subclass of Rules")
    if inspect.isabstract(game.rules):
        raise BrokenGameError(f"{broken}: its rules lack {', '.join(sorted(game.rules.__abstractmethods__))}")
    if getattr(game.rules, "name", None) != name:
        raise BrokenGameError(f"{broken}: its rules must have name = {quote(name)}")
    return game
