"""A scene as text, and the squares that it finds in a move."""

import pytest

from referee.game import Scene, SceneArea, ScenePiece

LETTERED = Scene(26, 12, (), "abcdefghijklmnopqrstuvwxyz", [str(row) for row in range(1, 13)])
COLUMNS = Scene(
    12, 2, column_labels=[str(column) for column in range(1, 13)], areas=[SceneArea("home", 1, 1)]
)


@pytest.mark.parametrize(
    ("scene", "move", "squares"),
    [
        (LETTERED, "e4", ["e4"]),
        (LETTERED, "a1a12", ["a1", "a12"]),
        (LETTERED, "e2-e4", ["e2", "e4"]),
        (LETTERED, "c3xe5xg7", ["c3", "e5", "g7"]),
        (LETTERED, "w1x2", ["w1", "x2"]),
        (LETTERED, "e7e8q", ["e7", "e8"]),
        (LETTERED, "e7-e8=Q", ["e7", "e8"]),
        (LETTERED, "E4", ["e4"]),
        (LETTERED, "a13", []),
        (LETTERED, "pass", []),
        (LETTERED, "e", []),
        (COLUMNS, "11", ["11"]),
        (COLUMNS, "13", []),
        (COLUMNS, "3/home", ["3", "home"]),
        (Scene(3, 3), "1", []),
        (Scene(2, 1, column_labels=["", "b"]), "c", []),
    ],
)
def test_a_move_is_clicked_on_the_squares_that_it_names(scene, move, squares):
    assert scene.squares_of(move) == squares


def test_its_text_tells_the_pieces_apart_and_leaves_out_those_that_are_gone():
    pieces = [ScenePiece(1, 1, 1), ScenePiece(2, 1, 2, shape="king"), ScenePiece(2, 2, 2, faded=True)]
    assert Scene(2, 2, pieces).to_text().split() == [".", ".", "1", "king2"]
