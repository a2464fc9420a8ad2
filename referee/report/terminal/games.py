"""What `referee games` prints."""

import textwrap

from referee.build.built_ins import built_in_names
from referee.game.contract import Json
from referee.game.plugin import GameFamily
from referee.game.registry import InstalledGames
from referee.inputs.errors import InputError
from referee.inputs.text import printable_lines

_LINE_WIDTH = 110


def describe_games(installed: InstalledGames) -> str:
    width = max(map(len, [*installed.games, *(f"{name}:NAME" for name in installed.families)]), default=0)
    lines = []
    for name, game in installed.games.items():
        seats, bots = game.rules.seat_counts, ", ".join(built_in_names(game))
        players = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else seats[0]
        lines.append(f"{name:<{width}}  {game.label}, for {players} players. Built-in bots: {bots}")
    for name, family in installed.families.items():
        lines.append(f"{name + ':NAME':<{width}}  Many games. `referee games {name}` lists them.")
        if own_bots := _bots_of(family):
            indent = " " * (width + 2)
            listed = f"Built-in bots, for some of them: {', '.join(own_bots)}"
            lines += textwrap.wrap(listed, _LINE_WIDTH, initial_indent=indent, subsequent_indent=indent)
    return printable_lines("\n".join(lines))


def games_json(installed: InstalledGames) -> Json:
    games = [
        {
            "name": name,
            "label": game.label,
            "seats": list(game.rules.seat_counts),
            "bots": built_in_names(game),
        }
        for name, game in installed.games.items()
    ]
    return {
        "games": games,
        "families": list(installed.families),
        "family_bots": {name: _bots_of(family) for name, family in installed.families.items()},
        "broken": installed.broken,
    }


def _bots_of(family: GameFamily) -> list[str]:
    try:
        return list(family.bots())
    except InputError:  # its library is not installed
        return []
