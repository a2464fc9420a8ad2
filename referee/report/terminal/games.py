"""What `referee games` prints."""

from referee.game.contract import Json
from referee.game.registry import InstalledGames
from referee.inputs.text import printable_lines


def describe_games(installed: InstalledGames) -> str:
    width = max(map(len, [*installed.games, *(f"{name}:NAME" for name in installed.families)]), default=0)
    lines = []
    for name, game in installed.games.items():
        seats, bots = game.rules.seat_counts, ", ".join(["random", *game.bots])
        players = f"{seats[0]} to {seats[-1]}" if len(seats) > 1 else seats[0]
        lines.append(f"{name:<{width}}  {game.label}, for {players} players. Built-in bots: {bots}")
    for name in installed.families:
        lines.append(f"{name + ':NAME':<{width}}  Many games. `referee games {name}` lists them.")
    return printable_lines("\n".join(lines))


def games_json(installed: InstalledGames) -> Json:
    games = [
        {
            "name": name,
            "label": game.label,
            "seats": list(game.rules.seat_counts),
            "bots": ["random", *game.bots],
        }
        for name, game in installed.games.items()
    ]
    return {"games": games, "families": list(installed.families), "broken": installed.broken}
