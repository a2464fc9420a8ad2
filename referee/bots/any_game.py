"""A built-in bot by its name alone, for when the game is not known in advance."""

import pkgutil

from referee.sdk import Bot, MatchEnd, MatchStart, Turn


class AnyGameBot(Bot):
    """A bot that hands each match to the built-in bot of this name that comes with the match's game."""

    def __init__(self, name: str, *arguments: str) -> None:
        """`arguments` come from the bot's command line."""
        from referee.game.registry import installed_games

        self._players: dict[str, Bot] = {
            game.name: pkgutil.resolve_name(game.bots[name].target)(*arguments)
            for game in installed_games().games.values()
            if name in game.bots
        }

    def on_match_start(self, match: MatchStart) -> None:
        if match.game not in self._players:
            raise ValueError(f"this bot plays {' and '.join(self._players)}, and not {match.game}")
        player = self._player = self._players[match.game]
        player.match, player.random = match, self.random
        player.on_match_start(match)

    def choose(self, turn: Turn) -> str:
        return self._player.choose(turn)

    def on_match_end(self, end: MatchEnd) -> None:
        self._player.on_match_end(end)
