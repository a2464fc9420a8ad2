"""How matches ended, in English, for the terminal and the summary."""

from collections.abc import Mapping

from referee.game.registry import find_game
from referee.game.text import ScoreSheet, TextRenderer
from referee.match.endings import BY_THE_RULES, commonest_first
from referee.match.record import Result


def ending_text(ending: str) -> str:
    return "by the rules" if ending == BY_THE_RULES else ending


def describe_endings(counts: Mapping[str, int]) -> str:
    """One line, such as `Endings: checkmate 12, repetition 5, time 1`."""
    listed = (f"{ending_text(ending)} {matches:,}" for ending, matches in commonest_first(counts).items())
    return f"Endings: {', '.join(listed)}"


def score_sheet(result: Result) -> ScoreSheet:
    """The game's own sheet, or the plain one if the match was stopped before the game had figures for it."""
    return (TextRenderer() if result.lacks_details else find_game(result.game).text).score_sheet(result)
