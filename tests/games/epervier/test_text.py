"""Épervier's moves and prompts in words."""

import pytest

from referee.game.registry import find_game
from referee.game.text import Narrator

GAME = find_game("epervier")


def narrator(language):
    return Narrator(language, GAME.translations(language), ["Hawk", "Runner"])


@pytest.mark.parametrize(
    ("move", "english", "french"),
    [
        ("c7-c6:1", "c7 to c6 in 1 step", "De c7 à c6 en 1 pas"),
        ("c7-a3:6xc5", "c7 to a3 in 6 steps, capturing c5", "De c7 à a3 en 6 pas, en prenant c5"),
        ("c7-c7:6", "Stay on c7, using up 6 steps", "Rester en c7 et y dépenser 6 pas"),
        ("c7-c7:6xb8xd7", "Capture b8, d7 and return to c7", "Prendre b8, d7 et revenir en c7"),
    ],
)
def test_a_walk_that_captures_and_returns_is_not_called_staying(move, english, french):
    view = {"phase": "walk", "dice": [3, 3], "moved": ""}
    labels = [GAME.text.show_move(move, view, narrator(language)).label for language in ("en", "fr")]
    assert labels == [english, french]


@pytest.mark.parametrize(
    ("squares", "prompt"), [(["b10", "c1"], "Choose a pawn"), (["b10", "a13"], "Your last pawn in play")]
)
def test_the_dice_can_be_shared_only_with_another_pawn_of_that_seat_in_play(squares, prompt):
    pawns = [{"seat": 2, "square": square} for square in squares] + [{"seat": 3, "square": "h2"}]
    view = {"phase": "walk", "hawk_seat": 1, "to_move": 2, "dice": [1, 2], "moved": "", "attackers": pawns}
    assert GAME.text.explain_turn(view, narrator("en")).startswith(prompt)
