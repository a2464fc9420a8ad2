"""Says whose code an unexpected exception came from."""

import traceback

from referee.game.registry import game_packages


def whose_bug(error: BaseException) -> str:
    """`the game NAME` if the exception passed through an installed game's code, or else `the referee`."""
    modules = {
        frame.f_globals.get("__name__", "").partition(".")[0]
        for frame, _ in traceback.walk_tb(error.__traceback__)
    }
    games = [name for name, package in game_packages().items() if package in modules]
    return f"the game {' or '.join(games)}" if games else "the referee"
