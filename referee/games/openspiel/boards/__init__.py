"""How OpenSpiel's games are shown to people."""

from collections.abc import Callable

from referee.game.contract import Json
from referee.game.scene import Scene
from referee.game.text import TextRenderer


class OpenSpielText(TextRenderer):
    """Shows people the text of a view, and leaves out the tensor."""

    def board(self, view: Json) -> str:
        return str(view["text"]).strip("\n")


def text_of(short_name: str) -> TextRenderer:
    return OpenSpielText()


def scene_of(short_name: str) -> Callable[[Json], Scene] | None:
    return None
